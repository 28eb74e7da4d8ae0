//! A cache's layer in Redis, which spares PostgreSQL when a node starts or a buyer changes node.
//!
//! Nothing is ever deleted from it. Instead every node goes around Redis for a key that was
//! invalidated, until any older copy there has expired. That holds even if Redis was down at the
//! time, or comes back from a snapshot.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::PgPool;

use super::memory::{Memory, READS, jittered};
use super::{Cached, Key};
use crate::infra::invalidations::REMEMBERED_FOR;
use crate::infra::redis::{Redis, Script, Value, script};
use crate::infra::telemetry::{Labelled, register};
use crate::infra::{Outage, Services};

const LIFETIME: Duration = Duration::from_secs(REMEMBERED_FOR.as_secs() / 2);
/// A slow Redis is skipped, so that the loader still has time to answer.
const READ_TIMEOUT: Duration = Duration::from_millis(300);

static READ: LazyLock<Script> = script!("read.lua");
static WRITE: LazyLock<Script> = script!("write.lua");
static QUERIES: LazyLock<Labelled<1>> = LazyLock::new(|| {
    register("cache_queries", "Loads from PostgreSQL made to fill a cache", Labelled::default())
});

pub struct Shared<K, V> {
    pub services: Arc<Services>,
    pub redis: Option<Redis>,
    pub memory: Arc<Memory<K, V>>,
}

impl<K, V> Clone for Shared<K, V> {
    fn clone(&self) -> Self {
        Self {
            services: self.services.clone(),
            redis: self.redis.clone(),
            memory: self.memory.clone(),
        }
    }
}

impl<K: Key + Display, V: Cached + Serialize + DeserializeOwned> Shared<K, V> {
    pub async fn load<F>(
        &self,
        mut keys: Vec<K>,
        load: fn(PgPool, Vec<K>) -> F,
    ) -> Result<HashMap<K, V>, Outage>
    where
        F: Future<Output = sqlx::Result<HashMap<K, V>>>,
    {
        let cache = ("cache", self.memory.policy.name);
        let mut found = self.read(&keys).await.unwrap_or_default();
        READS.get_or_create(&[cache, ("layer", "redis")]).inc_by(found.len() as u64);
        keys.retain(|key| !found.contains_key(key));
        if !keys.is_empty() {
            self.services.postgres.check()?;
            QUERIES.get_or_create(&[cache]).inc();
            READS.get_or_create(&[cache, ("layer", "postgres")]).inc_by(keys.len() as u64);
            let loaded = load(self.services.db.clone(), keys).await?;
            self.write(&loaded);
            found.extend(loaded);
        }
        Ok(found)
    }

    /// The release is in the name because nodes of two releases may disagree on a value's shape,
    /// and the epoch because a restored database may lack what was copied from the old one.
    fn name(&self, redis: &Redis, key: &K) -> String {
        let group = format_args!("cache:{}", self.memory.policy.name);
        redis
            .key(group, format_args!("{}:{}:{key}", env!("CARGO_PKG_VERSION"), self.services.epoch))
    }

    async fn read(&self, keys: &[K]) -> Option<HashMap<K, V>> {
        let redis = self.redis.as_ref()?;
        let keys: Vec<&K> =
            keys.iter().filter(|key| !self.memory.was_just_invalidated(key)).collect();
        keys.first()?;
        let names = keys.iter().map(|key| self.name(redis, key)).collect();
        let reading = redis.run::<Vec<Bytes>>(&READ, names, vec![]);
        let values = tokio::time::timeout(READ_TIMEOUT, reading).await.ok()?.ok()?;
        let parsed = keys.into_iter().zip(values).filter(|(_, json)| !json.is_empty());
        Some(
            parsed
                .filter_map(|(key, json)| Some((key.clone(), serde_json::from_slice(&json).ok()?)))
                .collect(),
        )
    }

    fn write(&self, values: &HashMap<K, V>) {
        let Some(redis) = self.redis.clone() else { return };
        let mut names = Vec::new();
        let mut args = vec![Value::from(jittered(LIFETIME).as_millis() as i64)];
        for (key, value) in values.iter().filter(|(key, _)| !self.memory.was_just_invalidated(key))
        {
            if let Ok(json) = serde_json::to_vec(value) {
                names.push(self.name(&redis, key));
                args.push(Bytes::from(json).into());
            }
        }
        if !names.is_empty() {
            tokio::spawn(async move { redis.run::<()>(&WRITE, names, args).await });
        }
    }
}
