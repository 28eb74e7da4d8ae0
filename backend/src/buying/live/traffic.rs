//! Counts each sale's requests by second and outcome. A request costs one atomic addition under a
//! read lock; a background job moves the counts to Redis, where all nodes' are summed.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::future::try_join_all;
use itertools::Itertools;
use parking_lot::RwLock;
use strum::VariantArray;

use crate::catalog::sales::SaleCache;
use crate::infra::Outage;
use crate::infra::redis::{Redis, Script, Value, script};
use crate::infra::tasks::Tasks;
use crate::types::{SaleId, Timestamp};
use crate::web::{Code, Result};

const REPORT_EVERY: Duration = Duration::from_millis(400);
const KEPT_FOR: Duration = Duration::from_secs(16 * 60);
/// Pairs of sale and second in one report. Requests past it go uncounted.
const MAX_TALLIES: usize = 4096;
/// A tally's place for requests that were not refused, and their name in a report.
const SERVED: (usize, &str) = (Code::VARIANTS.len(), "served");

static REPORT: LazyLock<Script> = script!("report.lua");
static READ: LazyLock<Script> = script!("read.lua");

type Tally = [AtomicU32; SERVED.0 + 1];

/// Requests by the name of their outcome.
pub type Counts = BTreeMap<String, i64>;

#[derive(Clone)]
pub struct Traffic {
    redis: Redis,
    tallies: Arc<RwLock<HashMap<(SaleId, i64), Tally>>>,
}

impl Traffic {
    pub fn new(redis: &Redis) -> Self {
        Self { redis: redis.clone(), tallies: Arc::default() }
    }

    /// Counts a request that ended in `outcome`, and hands that back.
    pub fn count<T>(&self, sale: SaleId, outcome: Result<T>) -> Result<T> {
        let place = match &outcome {
            Ok(_) => SERVED.0,
            Err(problem) if problem.code == Code::NotFound => return outcome,
            Err(problem) => problem.code as usize,
        };
        let key = (sale, Timestamp::now().0.timestamp());
        let counted = self.tallies.read().get(&key).map(|tally| tally[place].fetch_add(1, Relaxed));
        if counted.is_none() {
            let mut tallies = self.tallies.write();
            if tallies.len() < MAX_TALLIES {
                let tally = tallies.entry(key).or_insert_with(|| [const { AtomicU32::new(0) }; _]);
                tally[place].fetch_add(1, Relaxed);
            }
        }
        outcome
    }

    /// Counts that Redis does not take are dropped: they only draw a chart.
    pub fn keep_reporting(&self, sale_cache: &SaleCache, tasks: &Tasks) {
        let state = (self.clone(), sale_cache.clone());
        tasks.every("report traffic", REPORT_EVERY, state, |(traffic, sale_cache)| async move {
            let tallies = std::mem::take(&mut *traffic.tallies.write());
            let by_sale =
                tallies.into_iter().map(|((sale, second), tally)| (sale, (second, tally)));
            let reports = by_sale.into_group_map().into_iter();
            try_join_all(reports.map(|(sale, seconds)| traffic.report(&sale_cache, sale, seconds)))
                .await
                .map(drop)
        });
    }

    async fn report(
        &self,
        sale_cache: &SaleCache,
        sale: SaleId,
        seconds: Vec<(i64, Tally)>,
    ) -> anyhow::Result<()> {
        // The buy route refuses a forged pass without asking whether its sale exists.
        if sale_cache.listing(sale).await.is_err() {
            return Ok(());
        }
        let mut keys = Vec::new();
        let mut args = vec![Value::from(fastrand::i64(..)), (KEPT_FOR.as_millis() as i64).into()];
        for (second, tally) in seconds {
            let names = Code::VARIANTS.iter().map(<&str>::from).chain([SERVED.1]);
            let counts = names.zip(tally.map(AtomicU32::into_inner)).filter(|(_, n)| *n > 0);
            keys.push(self.key(sale, second));
            args.push(serde_json::to_string(&counts.collect::<HashMap<_, _>>())?.into());
        }
        Ok(self.redis.run(&REPORT, keys, args).await?)
    }

    /// All nodes' counts for each of these Unix seconds.
    pub(super) async fn read(&self, sale: SaleId, span: Range<i64>) -> Result<Vec<Counts>, Outage> {
        let keys = span.map(|second| self.key(sale, second)).collect();
        let seconds: Vec<String> = self.redis.run(&READ, keys, vec![]).await?;
        let sum = |json: &String| {
            let reports: Vec<Counts> = serde_json::from_str(json).unwrap_or_default();
            reports.into_iter().flatten().into_grouping_map().sum().into_iter().collect()
        };
        Ok(seconds.iter().map(sum).collect())
    }

    fn key(&self, sale: SaleId, second: i64) -> String {
        self.redis.key(sale, format_args!("traffic:{second}"))
    }
}
