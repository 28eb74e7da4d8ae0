//! A node's copies of pictures' bytes: the most read in memory, and many more on its disk. The bytes
//! of a name never change, so nothing here is ever invalidated. They stay out of Redis, where they
//! would take the gate's memory and hold up its connection.

use std::sync::Arc;

use bytes::Bytes;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use sqlx::PgPool;
use tokio::task::spawn_blocking;

use super::spool::{Extent, Spool};
use super::store;
use crate::web::{Code, Prepared, Problem, Result};

const MEMORY_BYTES: u64 = 64 << 20;
const DISK_BYTES: u64 = 2 << 30;
const MAX_FILES_ON_DISK: usize = 100_000;
const TYPICAL_FILES_IN_MEMORY: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileKey {
    pub name: String,
    pub small: bool,
    pub cache_control: &'static str,
}

pub struct Files {
    db: PgPool,
    memory: Cache<FileKey, Loaded, BySize>,
    /// Absent if no temporary file can be made.
    spool: Option<Arc<Spool>>,
    on_disk: Cache<FileKey, Extent>,
}

#[derive(Clone)]
struct Loaded {
    response: Arc<Prepared>,
    bytes: usize,
}

#[derive(Clone)]
struct BySize;

impl Weighter<FileKey, Loaded> for BySize {
    fn weight(&self, _: &FileKey, file: &Loaded) -> u64 {
        file.bytes as u64
    }
}

impl Files {
    pub fn new(db: &PgPool) -> Self {
        let spool = Spool::new(DISK_BYTES).inspect_err(|error| {
            tracing::warn!("pictures are kept in memory alone; check TMPDIR: {error}");
        });
        Self {
            db: db.clone(),
            memory: Cache::with_weighter(TYPICAL_FILES_IN_MEMORY, MEMORY_BYTES, BySize),
            spool: spool.ok().map(Arc::new),
            on_disk: Cache::new(MAX_FILES_ON_DISK),
        }
    }

    /// Of many who ask for one file at once, one loads it.
    pub async fn get(&self, key: &FileKey) -> Result<Arc<Prepared>> {
        let loading = async {
            let file = match self.read_disk(key).await {
                Some(file) => file,
                None => {
                    let file = store::load(&self.db, &key.name, key.small).await?;
                    let file = Bytes::from(file.ok_or(Code::NotFound)?);
                    self.write_disk(key, file.clone()).await;
                    file
                }
            };
            let kind = mime_guess::from_path(&key.name).first_raw().ok_or(Code::NotFound)?;
            let bytes = file.len();
            let response = Arc::new(Prepared::new(file, kind, key.cache_control));
            Ok::<_, Problem>(Loaded { response, bytes })
        };
        Ok(self.memory.get_or_insert_async(key, loading).await?.response)
    }

    async fn read_disk(&self, key: &FileKey) -> Option<Bytes> {
        let (spool, extent) = (self.spool.clone()?, self.on_disk.get(key)?);
        spawn_blocking(move || spool.get(extent)).await.ok()?.map(Bytes::from)
    }

    /// If the disk is full, the file is read from PostgreSQL again when it is next needed.
    async fn write_disk(&self, key: &FileKey, file: Bytes) {
        if let Some(spool) = self.spool.clone()
            && let Ok(Ok(extent)) = spawn_blocking(move || spool.put(&file)).await
        {
            self.on_disk.insert(key.clone(), extent);
        }
    }
}
