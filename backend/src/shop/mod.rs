//! The shop itself: who runs it, where it is and what it looks like. The merchant edits this in the
//! console, and every node follows without a restart.

mod accent;
pub mod api;
mod changes;
mod identity;
pub mod legal;
mod settings;
mod store;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use arc_swap::ArcSwap;
use sqlx::PgPool;
use tokio::sync::Mutex;

pub use self::accent::{Color, Colors};
pub use self::identity::{Identity, Profile};
pub use self::settings::{CountrySetting, Settings};
use crate::infra::Outage;
use crate::infra::cache::{Cache, Cached, Caches, Only, Policy};
use crate::infra::tasks::Tasks;

const PROFILE: Policy = Policy {
    name: "shop",
    capacity: 16,
    fresh: Duration::from_secs(30),
    max_age: Duration::from_secs(120),
};
const FOLLOW_EVERY: Duration = Duration::from_millis(250);

impl Cached for Profile {}

/// The handle through which every layer reads the shop's [`Identity`].
#[derive(Clone)]
pub struct Shop(Arc<Inner>);

struct Inner {
    db: PgPool,
    settings: Settings,
    listen: SocketAddr,
    stored: Cache<Only, Profile>,
    identity: ArcSwap<Identity>,
    /// Keeps a slow refresh from replacing what a later one has found.
    refreshing: Mutex<()>,
}

impl Shop {
    /// A cache of something made from the identity follows these, and loads with [`Shop::latest`].
    pub const CACHES: &[&str] = &[PROFILE.name];

    pub async fn open(
        db: &PgPool,
        caches: &Caches,
        settings: &Settings,
        listen: SocketAddr,
    ) -> anyhow::Result<Self> {
        if let Some(zone) = &settings.time_zone {
            let known = sqlx::query_scalar!("select now() at time zone $1 is not null", zone);
            known.fetch_one(db).await.context("check FLASHSALE_TIME_ZONE")?;
        }
        let identity = Identity::new(&store::load(db).await?, settings, listen);
        Ok(Self(Arc::new(Inner {
            db: db.clone(),
            settings: settings.clone(),
            listen,
            stored: caches.stored(PROFILE, |db, _| async move {
                Ok(HashMap::from([(Only::Value, store::load(&db).await?)]))
            }),
            identity: ArcSwap::from_pointee(identity),
            refreshing: Mutex::default(),
        })))
    }

    /// It never waits or fails, and shows an edit within a second. Ask again for each use.
    pub fn identity(&self) -> Arc<Identity> {
        self.0.identity.load_full()
    }

    /// The identity with every edit that this node has heard of. In an outage it is the last known.
    pub async fn latest(&self) -> Arc<Identity> {
        self.refresh().await.unwrap_or_else(|_| self.identity())
    }

    pub fn follow_edits(&self, tasks: &Tasks) {
        tasks.every("follow the shop's identity", FOLLOW_EVERY, self.clone(), |shop| async move {
            Ok(shop.refresh().await.map(drop)?)
        });
    }

    async fn refresh(&self) -> Result<Arc<Identity>, Outage> {
        let Inner { settings, listen, stored, identity, refreshing, .. } = &*self.0;
        let _one_at_a_time = refreshing.lock().await;
        let latest = Arc::new(Identity::new(&*stored.value().await?, settings, *listen));
        identity.store(latest.clone());
        Ok(latest)
    }
}

/// For a command, which has no caches.
pub async fn read_profile(db: &PgPool) -> sqlx::Result<Profile> {
    store::load(db).await
}
