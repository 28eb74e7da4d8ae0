//! Brings admitted purchases to the ledger: from the queue, and from the gate for those that the
//! queue has been too slow with or has lost. Both ways are safe to repeat.

use std::sync::LazyLock;
use std::time::Duration;

use async_nats::jetstream;
use futures_util::StreamExt;
use itertools::Itertools;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use tokio::time::Instant;

use super::Queue;
use super::queue::Message;
use crate::engine::gate::Gate;
use crate::engine::ledger::{Ledger, MAX_STAMPED, PurchaseStatus, Repeats, Unsettled};
use crate::infra::telemetry::{Labelled, batch_sizes, register};
use crate::infra::{Outage, Services, within};
use crate::types::{SaleId, Timestamp};

/// Prefetched messages already count against the acknowledgement time-out, so few are.
const PREFETCH_MESSAGES: usize = 4000;
const PREFETCH_BYTES: usize = 1024 * 1024;
/// A transaction and its sync cost much the same for one order as for dozens, so once this many
/// purchases arrive together the next round is let gather for a moment: longer, the more sales it
/// is shared among. A lone buyer never waits for that.
const CROWD: usize = 16;
const SHORTEST_ROUND: Duration = Duration::from_millis(10);
const ROUND_PER_SALE: Duration = Duration::from_millis(1);
const LONGEST_ROUND: Duration = Duration::from_millis(200);
const HEARTBEAT: Duration = Duration::from_secs(1);
const BATCH_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(250);
const SWEEP_EVERY: Duration = Duration::from_millis(500);
/// A purchase pending for this long is taken from the gate without waiting for the queue.
const OVERDUE_AFTER: Duration = Duration::from_secs(3);
const MAX_SWEEP_PAGES: usize = 20;

static DECIDED: LazyLock<Labelled<1>> =
    LazyLock::new(|| register("purchases", "Purchases decided, by status", Labelled::default()));
static DROPPED: LazyLock<Counter> = LazyLock::new(|| {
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

#[derive(Clone)]
pub struct Worker {
    pub queue: Queue,
    pub gate: Gate,
    pub ledger: Ledger,
}

impl Worker {
    pub fn start(self, services: &Services) {
        let state = (self.clone(), services.db.clone());
        services.tasks.every("sweep the gates", SWEEP_EVERY, state, |(worker, db)| async move {
            let mut gates = worker.gate.sync_lagging(&db).await?;
            // No sale is always behind the same stuck one.
            fastrand::shuffle(&mut gates);
            for (sale, _) in gates.into_iter().filter(|(_, gate)| gate.pending > 0) {
                worker.sweep(sale).await?;
            }
            Ok(())
        });
        let stopping = services.tasks.stopping().clone();
        services.tasks.spawn(async move {
            while !stopping.is_cancelled() {
                if let Err(error) = self.consume(&stopping).await {
                    tracing::debug!("the queue's consumer stopped: {error:#}");
                    tokio::time::sleep(RETRY_AFTER).await;
                }
            }
        });
    }

    async fn consume(&self, stopping: &tokio_util::sync::CancellationToken) -> anyhow::Result<()> {
        let consumer = self.queue.consumer().await?;
        let messages = consumer
            .stream()
            .max_messages_per_batch(PREFETCH_MESSAGES)
            .max_bytes_per_batch(PREFETCH_BYTES)
            .heartbeat(HEARTBEAT)
            .expires(5 * HEARTBEAT)
            .messages();
        // The runtime's budget would otherwise cut a batch short at about a hundred messages.
        let mut batches = messages.await?.ready_chunks(PREFETCH_MESSAGES);
        while let Some(Some(batch)) =
            stopping.run_until_cancelled(tokio::task::unconstrained(batches.next())).await
        {
            let (messages, errors): (Vec<_>, Vec<_>) = batch.into_iter().partition_result();
            self.round(messages).await;
            if let Some(error) = errors.into_iter().next() {
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// A message is acknowledged after the commit of all that it holds. One that is not comes again.
    async fn round(&self, messages: Vec<jetstream::Message>) {
        let (started, mut unsettled, mut held) = (Instant::now(), Unsettled::new(), Vec::new());
        for message in messages {
            let admissions = match Message::parse(&message.payload) {
                Message::Admissions(admissions) => admissions,
                Message::Newer => continue,
                Message::Malformed => {
                    DROPPED.inc();
                    Vec::new()
                }
            };
            for (sale, admission) in &admissions {
                unsettled.entry(*sale).or_default().push_back(*admission);
            }
            held.push((message, admissions));
        }
        let is_crowd = held.iter().map(|(_, admissions)| admissions.len()).sum::<usize>() >= CROWD;
        let length = (ROUND_PER_SALE * unsettled.len() as u32).clamp(SHORTEST_ROUND, LONGEST_ROUND);

        if let Err(outage) = self.settle(&mut unsettled, Repeats::Ignore).await {
            tracing::warn!(sales = unsettled.len(), "cannot settle yet: {outage}");
            held.retain(|(_, admissions)| {
                admissions.iter().all(|(sale, _)| !unsettled.contains_key(sale))
            });
        }
        let acknowledging = async {
            for (message, _) in &held {
                let _ = message.ack().await;
            }
        };
        let _ = tokio::time::timeout(BATCH_TIMEOUT, acknowledging).await;
        if is_crowd {
            tokio::time::sleep_until(started + length).await;
        }
    }

    async fn sweep(&self, sale: SaleId) -> Result<(), Outage> {
        for _ in 0..MAX_SWEEP_PAGES {
            let overdue = self.gate.overdue(sale, OVERDUE_AFTER).await?;
            let found = overdue.len();
            if found > 0 {
                self.settle(&mut Unsettled::from([(sale, overdue.into())]), Repeats::Stamp).await?;
            }
            if found < MAX_STAMPED / 2 {
                break;
            }
        }
        Ok(())
    }

    /// After an outage, `unsettled` holds what was not seen to be committed.
    async fn settle(&self, unsettled: &mut Unsettled, repeats: Repeats) -> Result<(), Outage> {
        while !unsettled.is_empty() {
            let sales = unsettled.keys().copied().collect_vec();
            // The wait for a lock is timed apart from the work. On a slow database every worker
            // in the line would otherwise get its turn with too little time left to finish.
            let locking = async { Ok(self.ledger.settlement(&sales).await?) };
            let Some(settlement) = within(BATCH_TIMEOUT, "PostgreSQL", locking).await? else {
                DROPPED.inc();
                unsettled.remove(&sales[0]);
                continue;
            };
            let settling = async { Ok(settlement.settle(unsettled, repeats).await?) };
            measure(&within(BATCH_TIMEOUT, "PostgreSQL", settling).await?);
        }
        Ok(())
    }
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
