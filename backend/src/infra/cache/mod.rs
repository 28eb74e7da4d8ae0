//! The cache behind every cached read: process memory, then Redis, then a loader.
//!
//! All misses of a cache go through one batcher, so a key has one loader however many ask for it,
//! and cold keys are loaded together. While the layers behind are down, the last good copy is served.

mod memory;
mod shared;

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::memory::{Lookup, Memory, Old};
use self::shared::Shared;
use super::batcher::Batcher;
use super::invalidations::{Invalidation, Invalidations};
use super::{Outage, Services, Transaction};
use crate::types::Timestamp;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "cache")]
pub struct Settings {
    /// Keep hot reads in process memory
    #[arg(long, env = "FLASHSALE_MEMORY_CACHE", default_value_t = true, action = clap::ArgAction::Set)]
    pub memory_cache: bool,
    /// Share cached reads between nodes through Redis
    #[arg(long, env = "FLASHSALE_REDIS_CACHE", default_value_t = true, action = clap::ArgAction::Set)]
    pub redis_cache: bool,
}

#[derive(Clone, Copy)]
pub struct Policy {
    pub name: &'static str,
    /// Entries in memory, counting those that record an absence.
    pub capacity: usize,
    /// At about this age a read starts a refresh in the background.
    pub fresh: Duration,
    /// At this age a read waits for the refresh.
    pub max_age: Duration,
}

impl Policy {
    /// Has every node drop its copies of these keys when `tx` commits.
    pub fn invalidate(self, tx: &mut Transaction, keys: impl IntoIterator<Item: Display>) {
        let invalidation = |key| Invalidation { cache: self.name, key };
        tx.invalidate(keys.into_iter().map(|key| key.to_string()).map(invalidation));
    }
}

pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {}
impl<K: Clone + Eq + Hash + Send + Sync + 'static> Key for K {}

pub trait Cached: Send + Sync + 'static {
    /// When the passing of time alone makes this value wrong.
    fn outdated_at(&self) -> Option<Timestamp> {
        None
    }
}

/// The key of a cache that holds one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
pub enum Only {
    Value,
}

/// Makes caches, and carries invalidations to them from every node.
#[derive(Clone)]
pub struct Caches {
    settings: Settings,
    services: Services,
    invalidations: Arc<Invalidations>,
}

impl Caches {
    pub fn new(services: &Services, settings: &Settings) -> Self {
        let invalidations = Arc::new(Invalidations::new(services));
        Self { settings: settings.clone(), services: services.clone(), invalidations }
    }

    /// Starts following invalidations. Call it once every cache is made, before the first read.
    pub async fn start(&self) -> anyhow::Result<()> {
        self.invalidations.follow(&self.services.tasks).await
    }

    /// A cache of what PostgreSQL stores. `load` leaves out the keys that do not exist.
    pub fn stored<K, V, F>(
        &self,
        policy: Policy,
        load: fn(sqlx::PgPool, Vec<K>) -> F,
    ) -> Cache<K, V>
    where
        K: Key + Display + FromStr,
        V: Cached + Serialize + DeserializeOwned,
        F: Future<Output = sqlx::Result<HashMap<K, V>>> + Send + 'static,
    {
        let memory = Arc::new(Memory::new(policy, self.settings.memory_cache));
        let redis = self.settings.redis_cache.then(|| self.services.redis.clone());
        let shared =
            Shared { services: Arc::new(self.services.clone()), redis, memory: memory.clone() };
        self.invalidations.on(policy.name, {
            let memory = memory.clone();
            move |key| match key {
                Some(key) => {
                    key.parse().into_iter().for_each(|key| memory.invalidate(key, Old::Drop))
                }
                None => memory.invalidate_all(),
            }
        });
        self.cache(memory, shared, move |shared, keys| async move { shared.load(keys, load).await })
    }

    /// A cache, in memory alone, of values made from other caches. Any invalidation in one of the
    /// caches that it `follows` outdates all of it.
    pub fn derived<S, K, V, F>(
        &self,
        policy: Policy,
        follows: &[&'static str],
        state: S,
        load: fn(S, Vec<K>) -> F,
    ) -> Cache<K, V>
    where
        S: Clone + Send + Sync + 'static,
        K: Key,
        V: Cached,
        F: Future<Output = Result<HashMap<K, V>, Outage>> + Send + 'static,
    {
        let memory = Arc::new(Memory::new(policy, self.settings.memory_cache));
        for source in follows {
            let memory = memory.clone();
            self.invalidations.on(source, move |_| memory.outdate_all());
        }
        self.cache(memory, state, load)
    }

    fn cache<S, K, V, F>(
        &self,
        memory: Arc<Memory<K, V>>,
        state: S,
        load: impl Fn(S, Vec<K>) -> F + Copy + Send + 'static,
    ) -> Cache<K, V>
    where
        S: Clone + Send + Sync + 'static,
        K: Key,
        V: Cached,
        F: Future<Output = Result<HashMap<K, V>, Outage>> + Send + 'static,
    {
        let name = memory.policy.name;
        let loader =
            Batcher::new(name, (memory.clone(), state), move |(memory, state), keys| async move {
                memory.fill(keys, move |missing| load(state, missing)).await
            });
        Cache { memory, loader }
    }
}

pub struct Cache<K, V> {
    memory: Arc<Memory<K, V>>,
    loader: Batcher<K, Option<Arc<V>>>,
}

impl<K, V> Clone for Cache<K, V> {
    fn clone(&self) -> Self {
        Self { memory: self.memory.clone(), loader: self.loader.clone() }
    }
}

impl<K: Key, V: Cached> Cache<K, V> {
    pub async fn get(&self, key: &K) -> Result<Option<Arc<V>>, Outage> {
        if let Some(known) = self.in_memory(key) {
            return Ok(known);
        }
        self.loader
            .call(key.clone())
            .await
            .or_else(|outage| self.memory.last_good(key).ok_or(outage))
    }

    /// What [`Cache::get`] would answer without waiting.
    pub fn in_memory(&self, key: &K) -> Option<Option<Arc<V>>> {
        match self.memory.look_up(key) {
            Lookup::Fresh(value) => Some(value),
            Lookup::Refresh(value) => {
                drop(self.loader.call(key.clone()));
                Some(value)
            }
            Lookup::Miss => None,
        }
    }

    /// The values that exist, in the order of their keys.
    pub async fn get_many(&self, keys: &[K]) -> Result<Vec<Arc<V>>, Outage> {
        let values = try_join_all(keys.iter().map(|key| self.get(key))).await?;
        Ok(values.into_iter().flatten().collect())
    }

    /// Has this node's next read of `key` load it again. The old copy stays as the last good one.
    pub fn outdate(&self, key: K) {
        self.memory.invalidate(key, Old::Keep);
    }
}

impl<V: Cached> Cache<Only, V> {
    pub async fn value(&self) -> Result<Arc<V>, Outage> {
        let value = self.get(&Only::Value).await?;
        value.ok_or_else(|| Outage::new(self.memory.policy.name, "nothing was loaded"))
    }
}
