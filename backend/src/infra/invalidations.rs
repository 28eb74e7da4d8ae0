//! Carries cache invalidations to every node through a log in PostgreSQL. Nodes read the log on a
//! timer, and a broadcast only makes them read it sooner.
//!
//! A read takes the rows of the transactions that have committed since the last read's snapshot,
//! so it misses none however they interleave, and sees none twice. It takes a bounded number for
//! each cache, so a flood in one cache cannot delay a sign-out.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use itertools::Itertools;
use parking_lot::{Mutex, RwLock};
use sqlx::{PgConnection, PgPool};

use super::nats::Nats;
use super::tasks::Tasks;
use super::{Outage, Services, within};

/// How long a node remembers an invalidation. It outlasts any copy that Redis took before it.
pub const REMEMBERED_FOR: Duration = Duration::from_secs(60);
/// If one cache has more new invalidations than this, all of that cache is dropped instead.
const MAX_KEYS_PER_READ: usize = 10_000;
const TOPIC: &str = "invalidated";
const READ_EVERY: Duration = Duration::from_millis(500);
/// Limits how often a stream of broadcasts can make a node read.
const MIN_READ_GAP: Duration = Duration::from_millis(25);
const QUERY_TIMEOUT: Duration = Duration::from_secs(2);
const CLEAR_EVERY: Duration = Duration::from_secs(5);
const MAX_CLEARED: i64 = 50_000;

/// Set once the process is a node. A command has no caches, and only writes to the log.
static THIS_NODE: OnceLock<Arc<Invalidations>> = OnceLock::new();

pub struct Invalidation {
    pub cache: &'static str,
    pub key: String,
}

/// Is given the key that is invalid, or `None` if every key is.
type Listener = Box<dyn Fn(Option<&str>) + Send + Sync>;

pub struct Invalidations {
    db: PgPool,
    nats: Nats,
    listeners: RwLock<Vec<(&'static str, Listener)>>,
    position: Mutex<Position>,
    /// This node's own transactions since the last read, which it has applied already.
    applied: Mutex<Vec<String>>,
}

/// How far the log has been read. Transaction ids are comparable only within one epoch.
#[derive(Clone, Default)]
struct Position {
    epoch: String,
    snapshot: Option<String>,
}

/// Returns the id of the transaction.
pub(super) async fn record(tx: &mut PgConnection, all: &[Invalidation]) -> sqlx::Result<String> {
    let (caches, keys): (Vec<_>, Vec<_>) = all.iter().map(|one| (one.cache, &*one.key)).unzip();
    sqlx::query_scalar!(
        r#"with recorded as (insert into invalidations (cache, key) select unnest($1::text[]), unnest($2::text[]))
           select pg_current_xact_id()::text as "id!""#,
        &caches as _,
        &keys as _,
    )
    .fetch_one(tx)
    .await
}

/// Applies what a transaction has just committed, and tells the other nodes to read the log.
pub(super) fn announce(transaction_id: String, all: &[Invalidation]) {
    let Some(log) = THIS_NODE.get() else { return };
    all.iter().for_each(|one| log.apply(one.cache, Some(&one.key)));
    log.applied.lock().push(transaction_id);
    log.nats.broadcast(TOPIC, Bytes::new());
}

impl Invalidations {
    pub fn new(services: &Services) -> Self {
        Self {
            db: services.db.clone(),
            nats: services.nats.clone(),
            listeners: RwLock::default(),
            position: Mutex::default(),
            applied: Mutex::default(),
        }
    }

    /// Listeners are called in the order they were added: a source before what derives from it.
    pub fn on(&self, cache: &'static str, listener: impl Fn(Option<&str>) + Send + Sync + 'static) {
        self.listeners.write().push((cache, Box::new(listener)));
    }

    fn apply(&self, cache: &str, key: Option<&str>) {
        for (_, listener) in self.listeners.read().iter().filter(|(name, _)| *name == cache) {
            listener(key);
        }
    }

    pub async fn follow(self: &Arc<Self>, tasks: &Tasks) -> anyhow::Result<()> {
        anyhow::ensure!(THIS_NODE.set(self.clone()).is_ok(), "a process can run only one node");
        self.read().await?;
        let reader =
            tasks.every("follow invalidations", READ_EVERY, self.clone(), |log| async move {
                within(QUERY_TIMEOUT, "PostgreSQL", log.read()).await?;
                tokio::time::sleep(MIN_READ_GAP).await;
                Ok(())
            });
        tasks.every("clear invalidations", CLEAR_EVERY, self.db.clone(), clear);
        self.nats.listen(TOPIC, move |_| reader.trigger()).await
    }

    /// The first read of an epoch goes back by time instead, as far as Redis may hold older copies.
    async fn read(&self) -> Result<(), Outage> {
        let caches = self.listeners.read().iter().map(|(name, _)| *name).unique().collect_vec();
        let (last, applied) =
            (self.position.lock().clone(), std::mem::take(&mut *self.applied.lock()));
        let rows = sqlx::query!(
            r#"select name as "cache!", epoch as "epoch!", snapshot::text as "snapshot!", array(
                   select key from (
                       select key, transaction_id from invalidations
                       where epoch = $2 and cache = name and transaction_id >= pg_snapshot_xmax(last)
                         and transaction_id < pg_snapshot_xmax(snapshot)
                       union all
                       select key, transaction_id from invalidations
                       where epoch = $2 and cache = name and transaction_id = any(array(select pg_snapshot_xip(last)))
                       union all
                       select key, transaction_id from invalidations
                       where epoch <> $2 and cache = name and at > now() - make_interval(secs => $4)
                   ) as new
                   where transaction_id <> all($5::text[]::xid8[]) limit $6
               ) as "keys!"
               from unnest($1::text[]) as name,
                    (select ledger_epoch() as epoch, pg_current_snapshot() as snapshot,
                            $3::text::pg_snapshot as last offset 0) as position"#,
            &caches as _,
            last.epoch,
            last.snapshot,
            REMEMBERED_FOR.as_secs_f64(),
            &applied,
            MAX_KEYS_PER_READ as i64 + 1,
        )
        .fetch_all(&self.db)
        .await?;
        for row in rows {
            if row.keys.len() > MAX_KEYS_PER_READ {
                self.apply(&row.cache, None);
            } else {
                row.keys.iter().for_each(|key| self.apply(&row.cache, Some(key)));
            }
            *self.position.lock() = Position { epoch: row.epoch, snapshot: Some(row.snapshot) };
        }
        Ok(())
    }
}

/// An hour is longer than any cache keeps an entry, so a node that was cut off for that long has
/// nothing left to invalidate.
async fn clear(db: PgPool) -> anyhow::Result<()> {
    sqlx::query!(
        "delete from invalidations where id = any(array(
             select id from invalidations where at < now() - interval '1 hour' limit $1 for update skip locked))",
        MAX_CLEARED
    )
    .execute(&db)
    .await?;
    Ok(())
}
