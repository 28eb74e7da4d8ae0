//! The three services and the mechanisms built on them. Nothing here knows what is being sold.

pub mod backup;
pub mod batcher;
pub mod blocking;
pub mod cache;
pub mod expiry;
pub mod faults;
pub mod health;
mod invalidations;
pub mod nats;
pub mod outbox;
mod panics;
pub mod postgres;
pub mod priority;
pub mod public;
pub mod redis;
pub mod signer;
pub mod stack;
pub mod tasks;
pub mod telemetry;
mod transaction;
pub mod webhook;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use sqlx::PgPool;

use self::health::ServiceHealth;
use self::nats::Nats;
use self::redis::Redis;
use self::signer::Signer;
use self::tasks::Tasks;
pub use self::transaction::{BeforeCommit, Transaction};

/// A service could not do its part. Trying again later is the only remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Outage(Arc<str>);

impl Outage {
    pub fn new(service: &str, cause: impl std::fmt::Display) -> Self {
        Self(format!("{service}: {cause}").into())
    }
}

impl From<sqlx::Error> for Outage {
    fn from(error: sqlx::Error) -> Self {
        Self::new("PostgreSQL", error)
    }
}

/// Gives up on `work` after `limit`, since a link that swallows packets raises no error.
pub async fn within<T>(
    limit: Duration,
    what: &str,
    work: impl Future<Output = Result<T, Outage>>,
) -> Result<T, Outage> {
    tokio::time::timeout(limit, work).await.unwrap_or_else(|_| Err(Outage::new(what, "timed out")))
}

/// Chooses the cryptography for every TLS client in the process.
pub fn install_tls() {
    // Ring lacks post-quantum key exchange, but the other provider is a far heavier build.
    #[allow(deprecated)]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only when it has been done already.
    let _ = provider.install_default();
}

/// Where the three services are.
#[derive(Clone, Debug, clap::Args)]
pub struct ServiceUrls {
    /// PostgreSQL, such as postgres://user:password@host/database
    #[arg(long, env = "FLASHSALE_DATABASE_URL", hide_env_values = true)]
    pub database_url: String,
    /// Redis, such as redis://:password@host:6379
    #[arg(long, env = "FLASHSALE_REDIS_URL", hide_env_values = true)]
    pub redis_url: String,
    /// NATS with JetStream, such as nats://user:password@host:4222; commas separate several
    #[arg(long, env = "FLASHSALE_NATS_URL", hide_env_values = true)]
    pub nats_url: String,
    /// A .creds file, for a NATS that authenticates by JWT
    #[arg(long, env = "FLASHSALE_NATS_CREDENTIALS", value_name = "FILE")]
    pub nats_credentials: Option<PathBuf>,
}

/// Connections to the three services, and what a node shares among its capabilities.
#[derive(Clone)]
pub struct Services {
    pub db: PgPool,
    pub postgres: ServiceHealth,
    /// The run of the database that this node started in. A restore begins another.
    pub epoch: Arc<str>,
    pub redis: Redis,
    pub nats: Nats,
    pub signer: Signer,
    pub tasks: Tasks,
}

pub const DEFAULT_PREFIX: &str = "flashsale";

/// Names in Redis and NATS carry the shop's id after `prefix`, so two shops can share those
/// servers and never see each other's sessions or purchases.
pub fn namespace(prefix: &str, shop: uuid::Uuid) -> String {
    format!("{prefix}_{:08x}", shop.as_fields().0)
}

impl Services {
    pub async fn connect(urls: &ServiceUrls, prefix: &str) -> anyhow::Result<Self> {
        let tasks = Tasks::default();
        tokio::spawn(faults::monitor());
        let db = postgres::open(&urls.database_url).await?;
        let shop = postgres::shop(&db).await?;
        let namespace = namespace(prefix, shop.id);
        let redis = Redis::connect(&urls.redis_url, &namespace, &tasks)
            .await
            .context("cannot use Redis; check FLASHSALE_REDIS_URL")?;
        let nats =
            Nats::connect(&urls.nats_url, urls.nats_credentials.as_deref(), &namespace, &tasks)
                .await
                .context("cannot use NATS; check FLASHSALE_NATS_URL")?;
        let (postgres, signer) = (postgres::watch(&db, &tasks), Signer::new(&shop.signing_key)?);
        Ok(Self { db, postgres, epoch: shop.epoch.into(), redis, nats, signer, tasks })
    }

    /// Says what is wrong, if a service is not answering or answers but cannot do its work.
    pub fn check_up(&self) -> Result<(), Outage> {
        faults::check()?;
        [&self.postgres, &self.redis.health, &self.nats.health]
            .into_iter()
            .try_for_each(ServiceHealth::check)
    }
}
