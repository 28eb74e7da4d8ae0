//! Pictures that people upload. Only pixels that this program has encoded itself are ever served,
//! under a name that follows from them, so any node and any cache can keep them for ever.

pub mod api;
mod convert;
mod store;
mod upload;

use std::sync::Arc;

use bytes::Bytes;
use poem_openapi::Object;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use sha2::{Digest, Sha256};
use sqlx::PgPool;

use self::convert::Shape;
pub use self::store::delete_avatar;
pub use self::upload::Upload;
use crate::infra::Services;
use crate::infra::blocking::BlockingPool;
use crate::infra::signer::Signer;
use crate::types::AccountId;
use crate::web::{Code, Prepared, Problem, Result};

pub const URL_PREFIX: &str = "/api/v1/pictures/";
const PURPOSE: &str = "picture 1";
const HASH_BYTES: usize = 16;
const MEMORY_BYTES: u64 = 64 << 20;
const TYPICAL_PICTURES: usize = 32;
/// Each waiting upload holds its bytes, and the running one its decoded pixels.
const MAX_WAITING_UPLOADS: usize = 7;

#[derive(Object)]
pub struct Picture {
    /// Relative to the shop's origin. Use it wherever a picture's URL is asked for.
    pub url: String,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone)]
pub struct Pictures {
    db: PgPool,
    signer: Signer,
    memory: Arc<Cache<String, Loaded, BySize>>,
    /// Buyers have a pool of their own, so that they cannot keep the merchant waiting.
    avatars: BlockingPool,
    others: BlockingPool,
}

#[derive(Clone)]
struct Loaded {
    response: Arc<Prepared>,
    bytes: usize,
}

#[derive(Clone)]
struct BySize;

impl Weighter<String, Loaded> for BySize {
    fn weight(&self, _: &String, picture: &Loaded) -> u64 {
        picture.bytes as u64
    }
}

impl Pictures {
    pub fn new(services: &Services) -> Self {
        Self {
            db: services.db.clone(),
            signer: services.signer.clone(),
            memory: Arc::new(Cache::with_weighter(TYPICAL_PICTURES, MEMORY_BYTES, BySize)),
            avatars: BlockingPool::new("avatars", 1, MAX_WAITING_UPLOADS),
            others: BlockingPool::new("pictures", 1, MAX_WAITING_UPLOADS),
        }
    }

    /// Stores a small square picture in place of the account's earlier one.
    pub async fn save_avatar(&self, account: AccountId, upload: Upload) -> Result<Picture> {
        self.save(upload, Some(account)).await
    }

    /// Stores a drawing that comes with this program, and returns its URL. An SVG can hold script,
    /// so none is taken from a caller.
    pub async fn save_drawing(&self, svg: &str) -> Result<String> {
        self.keep(svg.as_bytes(), "svg", None).await
    }

    async fn save(&self, upload: Upload, avatar_of: Option<AccountId>) -> Result<Picture> {
        let (place, shape) = match avatar_of {
            Some(_) => (self.avatars.reserve()?, Shape::AVATAR),
            None => (self.others.reserve()?, Shape::LARGE),
        };
        let file = upload.read().await?;
        let converted = place.run(move || convert::convert(&file, shape)).await??;
        let url = self.keep(&converted.file, converted.extension, avatar_of).await?;
        Ok(Picture { url, width: converted.width, height: converted.height })
    }

    /// The owner is hashed too, so that deleting one's avatar never deletes another's.
    async fn keep(&self, file: &[u8], extension: &str, owner: Option<AccountId>) -> Result<String> {
        let owner_id = owner.map(|account| account.0).unwrap_or_default();
        let hash = Sha256::new().chain_update(owner_id).chain_update(file).finalize();
        let hash = &hash[..HASH_BYTES];
        let tag = self.signer.sign(PURPOSE, &[hash, extension.as_bytes()]);
        let name = format!("{}{}.{extension}", hex::encode(hash), hex::encode(tag));
        store::save(&self.db, &name, file, owner).await?;
        Ok(format!("{URL_PREFIX}{name}"))
    }

    /// Names are signed, so a made-up one costs no query.
    fn is_ours(&self, name: &str) -> Option<()> {
        let (stem, extension) = name.split_once('.')?;
        let bytes = hex::decode(stem).ok().filter(|bytes| hex::encode(bytes) == stem)?;
        let (hash, tag) = bytes.split_at_checked(HASH_BYTES)?;
        self.signer.verify(PURPOSE, &[hash, extension.as_bytes()], tag).then_some(())
    }

    async fn load(&self, name: &str) -> Result<Arc<Prepared>> {
        self.is_ours(name).ok_or(Code::NotFound)?;
        let loading = async {
            let file = Bytes::from(store::load(&self.db, name).await?.ok_or(Code::NotFound)?);
            let kind = mime_guess::from_path(name).first_raw().ok_or(Code::NotFound)?;
            let bytes = file.len();
            let response = Arc::new(Prepared::new(file, kind, Prepared::IMMUTABLE));
            Ok::<_, Problem>(Loaded { response, bytes })
        };
        Ok(self.memory.get_or_insert_async(name, loading).await?.response)
    }
}
