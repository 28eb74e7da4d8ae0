//! Pictures that people upload. Only pixels that this program has encoded itself are ever served,
//! under a name that follows from them. Whether a name is still to be served is asked of the cache,
//! so a removed picture is gone from every node, whatever copies of its bytes they hold.

pub mod api;
mod colour;
mod convert;
mod decode;
mod files;
mod shape;
mod spool;
mod store;
mod unused;
mod upload;

use std::sync::Arc;
use std::time::{Duration, Instant};

use poem_openapi::Object;
use sha2::{Digest, Sha256};
use sqlx::PgPool;

use self::convert::{convert, small_copy};
use self::files::{FileKey, Files};
use self::shape::Shape;
pub use self::store::{Avatar, delete_avatar, save_avatar};
use self::store::{Kind, PICTURES};
pub use self::unused::keep_deleting_unused;
pub use self::upload::Upload;
use crate::infra::blocking::BlockingPool;
use crate::infra::cache::{Cache, Caches};
use crate::infra::signer::Signer;
use crate::infra::tasks::Tasks;
use crate::infra::{Services, Transaction};
use crate::types::AccountId;
use crate::web::{Code, Prepared, Result};

pub const URL_PREFIX: &str = "/api/v1/pictures/";
const PURPOSE: &str = "picture 1";
const HASH_BYTES: usize = 16;
/// Each waiting upload holds its bytes, and the running one its decoded pixels.
const MAX_WAITING_UPLOADS: usize = 7;
const MAKE_SMALL_COPIES_EVERY: Duration = Duration::from_secs(10);
const MAX_SMALL_COPIES_ROUND: Duration = Duration::from_secs(3);

/// A picture that is kept elsewhere has no small copy, and stands for its own.
pub fn small_copy_url(url: &str) -> String {
    url.strip_prefix(URL_PREFIX)
        .map_or_else(|| url.to_owned(), |name| format!("{URL_PREFIX}small/{name}"))
}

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
    kinds: Cache<String, Kind>,
    files: Arc<Files>,
    /// Buyers have a pool of their own, so that they cannot keep the merchant waiting.
    avatars: BlockingPool,
    others: BlockingPool,
}

impl Pictures {
    pub fn new(services: &Services, caches: &Caches) -> Self {
        Self {
            db: services.db.clone(),
            signer: services.signer.clone(),
            kinds: caches.stored(PICTURES, store::kinds),
            files: Arc::new(Files::new(&services.db)),
            avatars: BlockingPool::new("avatars", 1, MAX_WAITING_UPLOADS),
            others: BlockingPool::new("pictures", 1, MAX_WAITING_UPLOADS),
        }
    }

    /// Makes a small square picture, for [`save_avatar`].
    pub async fn make_avatar(&self, account: AccountId, upload: Upload) -> Result<Avatar> {
        let place = self.avatars.reserve()?;
        let file = upload.read().await?;
        let converted = place.run(move || convert(&file, Shape::AVATAR)).await??;
        let name = self.name(&converted.file, converted.extension, Some(account));
        Ok(Avatar { account, name, file: converted.file })
    }

    /// Stores a drawing that comes with this program, and returns its URL. An SVG can hold script,
    /// so none is taken from a caller.
    pub async fn save_drawing(&self, svg: &str) -> Result<String> {
        self.keep(svg.as_bytes(), svg.as_bytes(), "svg").await
    }

    async fn save(&self, upload: Upload) -> Result<Picture> {
        let place = self.others.reserve()?;
        let file = upload.read().await?;
        let converting =
            move || convert(&file, Shape::LARGE).map(|large| (small_copy(&large.file), large));
        let (small, large) = place.run(converting).await??;
        let url = self.keep(&large.file, &small, large.extension).await?;
        Ok(Picture { url, width: large.width, height: large.height })
    }

    async fn keep(&self, file: &[u8], small: &[u8], extension: &str) -> Result<String> {
        let name = self.name(file, extension, None);
        let mut tx = Transaction::begin(&self.db).await?;
        store::save(&mut tx, &name, file, small).await?;
        tx.commit().await?;
        Ok(format!("{URL_PREFIX}{name}"))
    }

    /// Gives small copies to the pictures that release 0.1.0 stored without them.
    pub fn make_missing_small_copies(&self, tasks: &Tasks) {
        tasks.every(
            "make small pictures",
            MAKE_SMALL_COPIES_EVERY,
            self.clone(),
            |pictures| async move {
                let started = Instant::now();
                while started.elapsed() < MAX_SMALL_COPIES_ROUND
                    && let Some((name, file)) = store::without_small_copy(&pictures.db).await?
                {
                    let small = pictures.others.run(move || small_copy(&file)).await?;
                    let mut tx = Transaction::begin(&pictures.db).await?;
                    store::save_small_copy(&mut tx, &name, &small).await?;
                    tx.commit().await?;
                }
                Ok(())
            },
        );
    }

    /// The owner is hashed too, so that deleting one's avatar never deletes another's.
    fn name(&self, file: &[u8], extension: &str, owner: Option<AccountId>) -> String {
        let owner_id = owner.map(|account| account.0).unwrap_or_default();
        let hash = Sha256::new().chain_update(owner_id).chain_update(file).finalize();
        let hash = &hash[..HASH_BYTES];
        let tag = self.signer.sign(PURPOSE, &[hash, extension.as_bytes()]);
        format!("{}{}.{extension}", hex::encode(hash), hex::encode(tag))
    }

    /// Names are signed, so a made-up one costs no query.
    fn is_ours(&self, name: &str) -> Option<()> {
        let (stem, extension) = name.split_once('.')?;
        let bytes = hex::decode(stem).ok().filter(|bytes| hex::encode(bytes) == stem)?;
        let (hash, tag) = bytes.split_at_checked(HASH_BYTES)?;
        self.signer.verify(PURPOSE, &[hash, extension.as_bytes()], tag).then_some(())
    }

    async fn load(&self, name: &str, small: bool) -> Result<Arc<Prepared>> {
        self.is_ours(name).ok_or(Code::NotFound)?;
        let name = name.to_owned();
        let (small, cache_control) = match *self.kinds.get(&name).await?.ok_or(Code::NotFound)? {
            // No CDN may keep a face that its owner has taken back, or a stand-in for a small copy.
            Kind::Avatar => (false, Prepared::ONE_SECOND),
            Kind::WithoutSmallCopy if small => (false, Prepared::ONE_SECOND),
            Kind::WithoutSmallCopy | Kind::WithSmallCopy => (small, Prepared::IMMUTABLE),
        };
        self.files.get(&FileKey { name, small, cache_control }).await
    }
}
