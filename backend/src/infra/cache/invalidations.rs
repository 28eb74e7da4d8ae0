//! Carries invalidations to every node through a log in PostgreSQL. Nodes read the log on a timer,
//! and a broadcast only makes them read it sooner.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::{Mutex, RwLock};
use sqlx::PgPool;

use super::memory::REMEMBER_INVALIDATION;
use crate::infra::nats::Nats;
use crate::infra::tasks::Tasks;
use crate::infra::{Outage, Services, within};
use crate::types::Timestamp;

const TOPIC: &str = "invalidated";
const READ_EVERY: Duration = Duration::from_millis(500);
const QUERY_TIMEOUT: Duration = Duration::from_secs(2);
/// Rows commit out of order, so each read goes back this far over the last one.
const OVERLAP: Duration = Duration::from_secs(5);
const CLEAR_EVERY: Duration = Duration::from_secs(600);

type Listener = (&'static str, Box<dyn Fn(&str) + Send + Sync>);

pub struct Invalidations {
    db: PgPool,
    nats: Nats,
    listeners: RwLock<Vec<Listener>>,
    last_read: Mutex<LastRead>,
}

#[derive(Default)]
struct LastRead {
    at: Option<Timestamp>,
    ids: HashSet<i64>,
}

pub async fn record(
    db: impl sqlx::PgExecutor<'_>,
    cache: &str,
    keys: &[String],
) -> sqlx::Result<Vec<i64>> {
    sqlx::query_scalar!(
        "insert into invalidations (cache, key) select $1, unnest($2::text[]) returning id",
        cache,
        keys
    )
    .fetch_all(db)
    .await
}

impl Invalidations {
    pub fn new(services: &Services) -> Self {
        let (db, nats) = (services.db.clone(), services.nats.clone());
        Self { db, nats, listeners: RwLock::default(), last_read: Mutex::default() }
    }

    /// Listeners are called in the order they were added: a source before what derives from it.
    pub fn on(&self, cache: &'static str, listener: impl Fn(&str) + Send + Sync + 'static) {
        self.listeners.write().push((cache, Box::new(listener)));
    }

    fn apply(&self, cache: &str, key: &str) {
        for (_, listener) in self.listeners.read().iter().filter(|(name, _)| *name == cache) {
            listener(key);
        }
    }

    pub async fn announce(&self, cache: &str, keys: &[String]) -> Result<(), Outage> {
        if keys.is_empty() {
            return Ok(());
        }
        keys.iter().for_each(|key| self.apply(cache, key));
        let ids = record(&self.db, cache, keys).await?;
        self.last_read.lock().ids.extend(ids);
        self.nats.broadcast(TOPIC, Bytes::new());
        Ok(())
    }

    pub async fn follow(self: &Arc<Self>, tasks: &Tasks) -> anyhow::Result<()> {
        self.read().await?;
        let reader =
            tasks.every("follow invalidations", READ_EVERY, self.clone(), |log| async move {
                Ok(within(QUERY_TIMEOUT, "PostgreSQL", log.read()).await?)
            });
        tasks.every("clear invalidations", CLEAR_EVERY, self.db.clone(), |db| async move {
            sqlx::query!("delete from invalidations where at < now() - interval '1 hour'")
                .execute(&db)
                .await?;
            Ok(())
        });
        self.nats.listen(TOPIC, move |_| reader.trigger()).await
    }

    async fn read(&self) -> Result<(), Outage> {
        let since = self.last_read.lock().at.map(|at| at - OVERLAP);
        let rows = sqlx::query!(
            r#"select now as "now!", id as "id?", cache as "cache?", key as "key?"
               from now() left join invalidations
                   on at > coalesce($1, now() - make_interval(secs => $2))"#,
            since,
            REMEMBER_INVALIDATION.as_secs_f64(),
        )
        .fetch_all(&self.db)
        .await?;

        let mut last = self.last_read.lock();
        let mut this = LastRead::default();
        for row in rows {
            this.at = Some(row.now);
            if let (Some(id), Some(cache), Some(key)) = (row.id, row.cache, row.key) {
                this.ids.insert(id);
                if !last.ids.contains(&id) {
                    self.apply(&cache, &key);
                }
            }
        }
        *last = this;
        Ok(())
    }
}
