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
static TURN: LazyLock<Script> = script!("turn.lua");

#[derive(Clone)]
pub struct Limiter {
    counts: Counts,
    counter: Batcher<(Rule, String), Result<Wait, Outage>>,
}

/// For how much longer a caller is over their limit, if they are.
type Wait = Option<Duration>;

#[derive(Clone)]
struct Counts {
    redis: Redis,
    changes: Arc<HashMap<Rule, Rate>>,
    refused_until: Arc<quick_cache::sync::Cache<String, Instant>>,
}

impl Limiter {
    pub fn new(redis: &Redis, settings: &Settings) -> Self {
        let counts = Counts {
            redis: redis.clone(),
            changes: Arc::new(settings.rate_limits.iter().copied().collect()),
            refused_until: Arc::new(quick_cache::sync::Cache::new(MAX_REMEMBERED_CALLERS)),
        };
        let counter = Batcher::new("limiter", counts.clone(), |counts, requests| async move {
            Ok(by_group(requests, |rule, keys| counts.add(rule, keys)).await)
        });
        Self { counts, counter }
    }

    /// Counts one request of `caller`, and refuses it with 429 if it is over the rule's limit.
    pub async fn check(&self, rule: Rule, caller: impl Display) -> Result<(), Problem> {
        allow(self.count(rule, caller).await?)
    }

    /// [`Limiter::check`] for callers who are in a batch already.
    pub async fn check_all(
        &self,
        rule: Rule,
        callers: &[impl Display],
    ) -> Result<Vec<Result<(), Problem>>, Outage> {
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for caller in callers {
            let key = self.counts.key(rule, caller);
            let wait = self.counts.known_wait(&key);
            known.push(wait);
            unknown.extend(wait.is_none().then_some(key));
        }
        let mut counted = self.counts.add(rule, unknown).await?.into_iter();
        Ok(known.into_iter().map(|wait| allow(wait.or_else(|| counted.next()?))).collect())
    }

    /// Counts one request of `caller`. If it is over the limit, says for how much longer.
    pub async fn count(&self, rule: Rule, caller: impl Display) -> Result<Wait, Outage> {
        let key = self.counts.key(rule, caller);
        match self.counts.known_wait(&key) {
            None => self.counter.call((rule, key)).await?,
            wait => Ok(wait),
        }
    }

    /// Reserves the next of a lane's turns, which are spread evenly at `share` of the rule's rate, and
    /// says how long it is until then. `None` if that would be longer than `max_wait`.
    pub async fn reserve_turn(
        &self,
        rule: Rule,
        (lane, share): (&str, f64),
        max_wait: Duration,
    ) -> Result<Option<Duration>, Outage> {
        let rate = self.counts.rate(rule);
        let spacing = rate.window.as_secs_f64() * 1000.0 / (f64::from(rate.requests) * share);
        let args = vec![spacing.into(), (max_wait.as_millis() as i64).into()];
        let wait: i64 =
            self.counts.redis.run(&TURN, vec![self.counts.key(rule, lane)], args).await?;
        Ok(wait.try_into().ok().map(Duration::from_millis))
    }
}

fn allow(wait: Wait) -> Result<(), Problem> {
    wait.map_or(Ok(()), |wait| Err(Problem::from(Code::RateLimited).retry_after(wait)))
}

impl Counts {
    fn key(&self, rule: Rule, caller: impl Display) -> String {
        self.redis.key(format_args!("limit:{}", <&str>::from(rule)), caller)
    }

    fn rate(&self, rule: Rule) -> Rate {
        self.changes.get(&rule).copied().unwrap_or(rule.default_rate())
    }

    fn known_wait(&self, key: &str) -> Wait {
        self.refused_until.get(key)?.checked_duration_since(Instant::now())
    }

    /// Counts one request under each key.
    async fn add(&self, rule: Rule, keys: Vec<String>) -> Result<Vec<Wait>, Outage> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let rate = self.rate(rule);
        let args = vec![rate.requests.into(), (rate.window.as_millis() as i64).into()];
        let waits: Vec<u64> = self.redis.run(&COUNT, keys.clone(), args).await?;
        let remember = |(key, millis)| {
            let wait = Some(Duration::from_millis(millis)).filter(|wait| !wait.is_zero())?;
            self.refused_until.insert(key, Instant::now() + wait);
            Some(wait)
        };
        Ok(keys.into_iter().zip(waits).map(remember).collect())
    }
}
