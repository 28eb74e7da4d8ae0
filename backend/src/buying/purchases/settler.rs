//! Has the ledger decide admitted purchases. Sales that are free share a transaction. A sale whose
//! lock is held waits by itself, so it delays no other.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use itertools::Itertools;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

use crate::engine::ledger::{Admission, Ledger, PurchaseStatus, Repeats, Settlement, Unsettled};
use crate::infra::batcher::Batcher;
use crate::infra::tasks::FailureLog;
use crate::infra::telemetry::{Labelled, batch_sizes, register};
use crate::infra::{Outage, within};
use crate::types::{SaleId, Timestamp};

/// For taking a lock, and then again for the work. If the two shared one time-out, on a slow
/// database each worker would get the lock with too little time left to finish.
const STEP_TIMEOUT: Duration = Duration::from_secs(5);
const BACKLOG_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_BACKLOGS: usize = 1000;

static DECIDED: LazyLock<Labelled<1>> =
    LazyLock::new(|| register("purchases", "Purchases decided, by status", Labelled::default()));
pub(super) static DROPPED: LazyLock<Counter> = LazyLock::new(|| {
    register(
        "queue_dropped",
        "Queue messages that were malformed or for an unknown sale",
        Counter::default(),
    )
});
static TIME_TO_VERDICT: LazyLock<Histogram> = LazyLock::new(|| {
    let buckets = Histogram::new(exponential_buckets(0.002, 2.0, 14));
    register(
        "verdict_seconds",
        "Time from admission to the commit that decides a purchase",
        buckets,
    )
});

type Backlog = Batcher<(Vec<Admission>, Repeats), ()>;

#[derive(Clone)]
pub struct Settler {
    ledger: Ledger,
    backlogs: Arc<quick_cache::sync::Cache<SaleId, Backlog>>,
}

impl Settler {
    pub fn new(ledger: &Ledger) -> Self {
        Self {
            ledger: ledger.clone(),
            backlogs: Arc::new(quick_cache::sync::Cache::new(MAX_BACKLOGS)),
        }
    }

    /// Decides what it can without waiting for a lock, and leaves the rest in `unsettled`.
    pub(super) async fn settle_free(&self, unsettled: &mut Unsettled) -> Result<(), Outage> {
        while !unsettled.is_empty() {
            let sales = unsettled.keys().copied().collect_vec();
            let Some(settlement) = step(self.ledger.settlement_of_free(&sales)).await? else {
                break;
            };
            settle(settlement, unsettled, Repeats::Ignore).await?;
        }
        Ok(())
    }

    /// Decides these once it has the sale's lock, together with all else that waits for that sale.
    /// The work goes on if the returned future is dropped.
    pub(super) fn settle_sale(
        &self,
        sale: SaleId,
        admissions: Vec<Admission>,
        repeats: Repeats,
    ) -> impl Future<Output = Result<(), Outage>> + use<> {
        let backlog = self.backlogs.get(&sale).unwrap_or_else(|| {
            let state = (self.ledger.clone(), sale, Arc::default());
            let backlog =
                Batcher::with_timeout("sale_backlog", BACKLOG_TIMEOUT, state, settle_backlog);
            self.backlogs.insert(sale, backlog.clone());
            backlog
        });
        backlog.call((admissions, repeats))
    }
}

async fn settle_backlog(
    (ledger, sale, log): (Ledger, SaleId, Arc<FailureLog>),
    calls: Vec<(Vec<Admission>, Repeats)>,
) -> Result<Vec<()>, Outage> {
    let answers = vec![(); calls.len()];
    let stamp = calls.iter().any(|(_, repeats)| *repeats == Repeats::Stamp);
    let repeats = if stamp { Repeats::Stamp } else { Repeats::Ignore };
    let admissions = calls.into_iter().flat_map(|(admissions, _)| admissions);
    let admissions = admissions.unique_by(|admission| admission.request.key);
    let mut unsettled = Unsettled::from([(sale, admissions.collect())]);
    let settling = async {
        while !unsettled.is_empty() {
            let Some(settlement) = step(ledger.settlement_of(sale)).await? else {
                DROPPED.inc();
                break;
            };
            settle(settlement, &mut unsettled, repeats).await?;
        }
        Ok(answers)
    };
    let outcome = settling.await;
    log.note(&format!("settle sale {sale}"), &outcome);
    outcome
}

async fn step<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T, Outage> {
    within(STEP_TIMEOUT, "PostgreSQL", async { Ok(work.await?) }).await
}

async fn settle(
    settlement: Settlement,
    unsettled: &mut Unsettled,
    repeats: Repeats,
) -> Result<(), Outage> {
    measure(&step(settlement.settle(unsettled, repeats)).await?);
    Ok(())
}

fn measure(decided: &[(PurchaseStatus, Timestamp)]) {
    batch_sizes("ledger").observe(decided.len() as f64);
    let now = Timestamp::now();
    decided.iter().for_each(|(_, admitted_at)| {
        TIME_TO_VERDICT.observe(now.since(*admitted_at).as_secs_f64())
    });
    for (label, status) in [
        ("won", PurchaseStatus::Won),
        ("lost", PurchaseStatus::Lost),
        ("waiting", PurchaseStatus::Waiting),
    ] {
        let count = decided.iter().filter(|(decision, _)| *decision == status).count();
        DECIDED.get_or_create(&[("status", label)]).inc_by(count as u64);
    }
}
