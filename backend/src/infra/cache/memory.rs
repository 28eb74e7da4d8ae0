//! A cache's layer in process memory. A load that began before an invalidation never outlives it.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use itertools::Itertools;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;

use super::{Cached, Key, Policy};
use crate::infra::Outage;
use crate::infra::invalidations::REMEMBERED_FOR;
use crate::infra::telemetry::{Labelled, register};
use crate::types::Timestamp;

/// Past this many, a node stops telling invalidated keys apart, and goes around Redis for all.
const MAX_REMEMBERED_KEYS: usize = 200_000;
/// How long a refresh may take, or a failed one wait, before another is started.
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub static READS: LazyLock<Labelled<2>> = LazyLock::new(|| {
    register("cache_reads", "Cached reads, by the layer that answered", Labelled::default())
});

struct Entry<V> {
    value: Option<Arc<V>>,
    era: u64,
    refresh_at: Instant,
    /// After `refresh_at`, when a refresh may next be started.
    retry_at: Mutex<Instant>,
    usable_until: Instant,
    /// A refresh has been asked for.
    due: AtomicBool,
}

pub enum Lookup<V> {
    Fresh(Option<Arc<V>>),
    /// Good to serve, and this caller is the one to start its refresh.
    Refresh(Option<Arc<V>>),
    Miss,
}

/// Whether an invalidated value may still be served while no other can be loaded.
pub enum Old {
    Keep,
    Drop,
}

/// When keys were last invalidated, for as long as an older copy may turn up.
struct Invalidated<K> {
    keys: HashMap<K, Instant>,
    all: Option<Instant>,
}

impl<K: Key> Invalidated<K> {
    fn at(&self, key: &K) -> Option<Instant> {
        self.keys.get(key).copied().or(self.all)
    }

    fn add(&mut self, key: K) {
        // Sweeping only when the map would grow keeps the cost per invalidation constant.
        if self.keys.len() == self.keys.capacity() {
            self.keys.retain(|_, at| at.elapsed() < REMEMBERED_FOR);
        }
        self.keys.insert(key, Instant::now());
        if self.keys.len() > MAX_REMEMBERED_KEYS {
            self.add_all();
        }
    }

    fn add_all(&mut self) {
        *self = Self { keys: HashMap::new(), all: Some(Instant::now()) };
    }
}

pub struct Memory<K, V> {
    pub policy: Policy,
    enabled: bool,
    entries: quick_cache::sync::Cache<K, Arc<Entry<V>>>,
    /// Entries of an earlier era are outdated.
    era: AtomicU64,
    invalidated: Mutex<Invalidated<K>>,
    hits: Counter,
}

impl<K: Key, V: Cached> Memory<K, V> {
    pub fn new(policy: Policy, enabled: bool) -> Self {
        Self {
            policy,
            enabled,
            entries: quick_cache::sync::Cache::new(policy.capacity),
            era: AtomicU64::new(0),
            invalidated: Mutex::new(Invalidated { keys: HashMap::new(), all: None }),
            hits: READS.get_or_create_owned(&[("cache", policy.name), ("layer", "memory")]),
        }
    }

    fn usable(&self, key: &K, now: Instant) -> Option<Arc<Entry<V>>> {
        let entry = self.entries.get(key)?;
        (now < entry.usable_until && entry.era == self.era.load(Relaxed)).then_some(entry)
    }

    pub fn look_up(&self, key: &K) -> Lookup<V> {
        let now = Instant::now();
        let Some(entry) = self.usable(key, now) else { return Lookup::Miss };
        self.hits.inc();
        if now < entry.refresh_at {
            return Lookup::Fresh(entry.value.clone());
        }
        let mut retry_at = entry.retry_at.lock();
        if now < *retry_at {
            return Lookup::Fresh(entry.value.clone());
        }
        *retry_at = now + RETRY_AFTER;
        entry.due.store(true, Relaxed);
        Lookup::Refresh(entry.value.clone())
    }

    /// Serves an old copy, and keeps it a moment longer so that the next readers do not wait for a
    /// load that is failing.
    pub fn last_good(&self, key: &K) -> Option<Option<Arc<V>>> {
        let _no_invalidation_meanwhile = self.invalidated.lock();
        let value = self.entries.peek(key)?.value.clone();
        self.keep(key.clone(), value.clone(), self.era.load(Relaxed), RETRY_AFTER);
        Some(value)
    }

    /// Answers `keys` in order, loading those that an earlier batch has not just loaded.
    pub async fn fill<F>(
        &self,
        keys: Vec<K>,
        load: impl FnOnce(Vec<K>) -> F,
    ) -> Result<Vec<Option<Arc<V>>>, Outage>
    where
        F: Future<Output = Result<HashMap<K, V>, Outage>>,
    {
        let (started, era) = (Instant::now(), self.era.load(Relaxed));
        let mut answers = HashMap::with_capacity(keys.len());
        let mut missing = Vec::new();
        for key in keys.iter().unique() {
            match self.usable(key, started).filter(|entry| !entry.due.load(Relaxed)) {
                Some(entry) => drop(answers.insert(key.clone(), entry.value.clone())),
                None => missing.push(key.clone()),
            }
        }
        if !missing.is_empty() {
            let mut loaded = load(missing.clone()).await?;
            let invalidated = self.invalidated.lock();
            for key in missing {
                let value = loaded.remove(&key).map(Arc::new);
                if invalidated.at(&key).is_none_or(|at| at < started) {
                    self.keep(key.clone(), value.clone(), era, self.lifetime(value.as_deref()));
                }
                answers.insert(key, value);
            }
        }
        Ok(keys.iter().map(|key| answers[key].clone()).collect())
    }

    fn lifetime(&self, value: Option<&V>) -> Duration {
        let left = value.and_then(V::outdated_at).map(|at| at.since(Timestamp::now()));
        left.map_or(self.policy.max_age, |left| left.min(self.policy.max_age))
    }

    fn keep(&self, key: K, value: Option<Arc<V>>, era: u64, lifetime: Duration) {
        if self.enabled {
            let now = Instant::now();
            let entry = Entry {
                value,
                era,
                refresh_at: now + jittered(self.policy.fresh),
                retry_at: Mutex::new(now),
                usable_until: now + lifetime,
                due: false.into(),
            };
            self.entries.insert(key, Arc::new(entry));
        }
    }

    pub fn invalidate(&self, key: K, old: Old) {
        let mut invalidated = self.invalidated.lock();

        match (old, self.entries.peek(&key)) {
            (Old::Keep, Some(entry)) => {
                self.keep(key.clone(), entry.value.clone(), entry.era, Duration::ZERO)
            }
            _ => drop(self.entries.remove(&key)),
        }
        invalidated.add(key);
    }

    pub fn invalidate_all(&self) {
        let mut invalidated = self.invalidated.lock();
        self.entries.clear();
        invalidated.add_all();
    }

    pub fn was_just_invalidated(&self, key: &K) -> bool {
        self.invalidated.lock().at(key).is_some_and(|at| at.elapsed() < REMEMBERED_FOR)
    }

    pub fn outdate_all(&self) {
        self.era.fetch_add(1, Relaxed);
    }
}

/// Between three quarters of `span` and all of it, so that entries loaded together do not
/// all expire together.
pub fn jittered(span: Duration) -> Duration {
    span.mul_f64(0.75 + 0.25 * fastrand::f64())
}
