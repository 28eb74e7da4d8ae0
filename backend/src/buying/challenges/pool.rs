//! Pictures rendered ahead of a sale's start. The pool holds memory only while a sale needs it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;

use super::{Puzzle, SERVED_BEFORE_START, picture};
use crate::catalog::sales::{Sale, SaleCache};
use crate::engine::ledger::ChallengePolicy;
use crate::infra::tasks::Tasks;
use crate::infra::telemetry::register;
use crate::types::Timestamp;

const FILL_EVERY: Duration = Duration::from_millis(500);
/// With the pause between rounds, filling takes at most half of one core.
const FILL_FOR: Duration = FILL_EVERY;
const FILLED_BEFORE_START: Duration = SERVED_BEFORE_START.saturating_add(Duration::from_secs(120));
const KEPT_AFTER_START: Duration = Duration::from_secs(120);
/// The size of a crowd is not known beforehand, so the stock stands for it.
const PICTURES_PER_UNIT: usize = 100;
/// Enough for the stragglers of all live sales.
const RESERVE: usize = 100;
const MAX_SALES_WATCHED: usize = 200;

#[derive(Clone)]
pub struct Pool {
    puzzles: Arc<Mutex<Vec<Puzzle>>>,
    capacity: usize,
    size: Gauge,
}

struct Demand {
    /// Render until there are this many.
    fill: usize,
    /// Drop what is over this many.
    keep: usize,
}

impl Pool {
    pub(super) fn new(capacity: usize) -> Self {
        let size = register("challenge_pool", "Pictures rendered ahead", Gauge::default());
        Self { puzzles: Arc::default(), capacity, size }
    }

    pub(super) fn take(&self) -> Option<Puzzle> {
        self.puzzles.lock().pop()
    }

    pub fn keep_filled(&self, sale_cache: &SaleCache, tasks: &Tasks) {
        let state = (self.clone(), sale_cache.clone());
        tasks.every("render challenges", FILL_EVERY, state, |(pool, sale_cache)| async move {
            let (sales, _) = sale_cache.current(MAX_SALES_WATCHED).await?;
            let demand = Demand::of(&sales, Timestamp::now());
            tokio::task::spawn_blocking(move || pool.meet(demand)).await?
        });
    }

    fn meet(&self, demand: Demand) -> anyhow::Result<()> {
        let (started, target) = (Instant::now(), demand.fill.min(self.capacity));
        while self.puzzles.lock().len() < target && started.elapsed() < FILL_FOR {
            let puzzle = picture::render()?;
            self.puzzles.lock().push(puzzle);
        }
        let mut puzzles = self.puzzles.lock();
        puzzles.truncate(demand.keep);
        puzzles.shrink_to(demand.keep);
        self.size.set(puzzles.len() as i64);
        Ok(())
    }
}

impl Demand {
    /// Once a sale has started the processor is the buyers', so only the reserve is topped up.
    fn of(sales: &[Sale], now: Timestamp) -> Self {
        let (mut fill, mut keep, mut reserve) = (0, 0, 0);
        for sale in
            sales.iter().filter(|sale| sale.terms.opens_at().since(now) <= FILLED_BEFORE_START)
        {
            let crowd = match sale.terms.challenge_policy {
                ChallengePolicy::Always => sale.total_stock as usize * PICTURES_PER_UNIT,
                ChallengePolicy::WhenSuspicious => sale.total_stock as usize,
                ChallengePolicy::Never => continue,
            };
            fill += if now < sale.terms.opens_at() { crowd } else { 0 };
            keep += if now < sale.terms.opens_at() + KEPT_AFTER_START { crowd } else { 0 };
            reserve = RESERVE;
        }
        Self { fill: fill + reserve, keep: keep + reserve }
    }
}
