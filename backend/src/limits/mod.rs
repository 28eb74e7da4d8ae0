//! The rate limiter. Counts are kept in Redis, so they span all nodes; a caller found to be over a
//! limit is then turned away from memory until their window ends.

mod rules;

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use self::rules::Rate;
pub use self::rules::{Rule, Settings};
use crate::infra::Outage;
use crate::infra::batcher::{Batcher, by_group};
use crate::infra::redis::{Redis, Script, script};
use crate::web::{Code, Problem};

const MAX_REMEMBERED_CALLERS: usize = 100_000;

static COUNT: LazyLock<Script> = script!("count.lua");

#[derive(Clone)]
pub struct Limiter {
    redis: Redis,
    counter: Batcher<(Rule, String), Result<u64, Outage>>,
    refused_until: Arc<quick_cache::sync::Cache<String, Instant>>,
}

impl Limiter {
    pub fn new(redis: &Redis, settings: &Settings) -> Self {
        let changes: HashMap<Rule, Rate> = settings.rate_limits.iter().copied().collect();
        let state = (redis.clone(), Arc::new(changes));
        let counter = Batcher::new("limiter", state, |(redis, changes), requests| async move {
            let counting = by_group(requests, |rule: Rule, keys| {
                let rate = changes.get(&rule).copied().unwrap_or(rule.default_rate());
                let args = vec![rate.requests.into(), (rate.window.as_millis() as i64).into()];
                redis.run::<Vec<u64>>(&COUNT, keys, args)
            });
            Ok(counting.await)
        });
        let refused_until = Arc::new(quick_cache::sync::Cache::new(MAX_REMEMBERED_CALLERS));
        Self { redis: redis.clone(), counter, refused_until }
    }

    /// Counts one request of `caller`, and refuses it with 429 if it is over the rule's limit.
    pub async fn check(&self, rule: Rule, caller: impl Display) -> Result<(), Problem> {
        match self.count(rule, caller).await? {
            None => Ok(()),
            Some(wait) => Err(Problem::from(Code::RateLimited).retry_after(wait)),
        }
    }

    /// Counts one request of `caller`. If it is over the limit, says for how much longer.
    pub async fn count(
        &self,
        rule: Rule,
        caller: impl Display,
    ) -> Result<Option<Duration>, Outage> {
        let key = self.redis.key(format_args!("limit:{}", <&str>::from(rule)), caller);
        let known = self.refused_until.get(&key);
        if let Some(wait) = known.and_then(|until| until.checked_duration_since(Instant::now())) {
            return Ok(Some(wait));
        }
        let wait = Duration::from_millis(self.counter.call((rule, key.clone())).await??);
        if wait.is_zero() {
            return Ok(None);
        }
        self.refused_until.insert(key, Instant::now() + wait);
        Ok(Some(wait))
    }
}
