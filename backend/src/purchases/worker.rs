//! Brings admitted purchases to the ledger: from the queue, and from the gate for those that the
//! queue has been too slow with or has lost. Both ways are safe to repeat.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use async_nats::jetstream;
use futures_util::{StreamExt, stream};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

use super::Queue;
use super::queue::Message;
use crate::gate::Gate;
use crate::ids::SaleId;
use crate::infra::telemetry::{Labelled, batch_sizes, register};
use crate::infra::{Outage, Services, within};
use crate::ledger::{Admission, Ledger, MAX_STAMPED, PurchaseStatus, Repeats};
use crate::time::Timestamp;

/// Prefetched messages already count against the acknowledgement time-out, so few are.
const PREFETCH_MESSAGES: usize = 4000;
const PREFETCH_BYTES: usize = 1024 * 1024;
/// A transaction and its sync cost much the same for one order as for dozens, so once this many purchases arrive
/// together the next round is let gather for a moment. A lone buyer never waits for that.
const CROWD: usize = 16;
const ROUND_IN_A_CROWD: Duration = Duration::from_millis(20);
const HEARTBEAT: Duration = Duration::from_secs(1);
const MAX_SALES_AT_ONCE: usize = 4;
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
            for (sale, _) in
                worker.gate.survey(&db).await?.into_iter().filter(|(_, gate)| gate.pending > 0)
            {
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
            let (messages, errors): (Vec<_>, Vec<_>) =
                itertools::Itertools::partition_result(batch.into_iter());
            let next_round = tokio::time::sleep(ROUND_IN_A_CROWD);
            if self.settle_messages(messages).await >= CROWD {
                next_round.await;
            }
            if let Some(error) = errors.into_iter().next() {
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// A message is acknowledged after its commit. One that is not comes again. Returns how many
    /// purchases they held.
    async fn settle_messages(&self, messages: Vec<jetstream::Message>) -> usize {
        let mut sales: HashMap<SaleId, (Vec<Admission>, Vec<jetstream::Message>)> = HashMap::new();
        for message in messages {
            match Message::parse(&message.payload) {
                Message::Admissions(sale, admissions) => {
                    let batch = sales.entry(sale).or_default();
                    batch.0.extend(admissions);
                    batch.1.push(message);
                }
                Message::Newer => {}
                Message::Malformed => {
                    DROPPED.inc();
                    acknowledge(&[message]).await;
                }
            }
        }
        let settle = async |(sale, (admissions, messages)): (SaleId, (Vec<_>, Vec<_>))| match self
            .settle(sale, &admissions, Repeats::Ignore)
            .await
        {
            Ok(()) => acknowledge(&messages).await,
            Err(outage) => {
                tracing::warn!(%sale, purchases = admissions.len(), "cannot settle yet: {outage}")
            }
        };
        let purchases = sales.values().map(|(admissions, _)| admissions.len()).sum();
        stream::iter(sales).for_each_concurrent(MAX_SALES_AT_ONCE, settle).await;
        purchases
    }

    async fn sweep(&self, sale: SaleId) -> Result<(), Outage> {
        for _ in 0..MAX_SWEEP_PAGES {
            let overdue = self.gate.overdue(sale, OVERDUE_AFTER).await?;
            self.settle(sale, &overdue, Repeats::Stamp).await?;
            if overdue.len() < MAX_STAMPED / 2 {
                break;
            }
        }
        Ok(())
    }

    async fn settle(
        &self,
        sale: SaleId,
        admissions: &[Admission],
        repeats: Repeats,
    ) -> Result<(), Outage> {
        for batch in admissions.chunks(MAX_STAMPED) {
            // The wait for the lock is timed apart from the work. On a slow database every worker
            // in the line would otherwise get its turn with too little time left to finish.
            let locking = async { Ok(self.ledger.lock(sale).await?) };
            let Some(mut lock) = within(BATCH_TIMEOUT, "PostgreSQL", locking).await? else {
                DROPPED.inc();
                continue;
            };
            let transaction = async {
                let decided = lock.settle(batch, repeats).await?;
                lock.commit_without_waiting().await?;
                Ok(decided)
            };
            measure(&within(BATCH_TIMEOUT, "PostgreSQL", transaction).await?);
        }
        Ok(())
    }
}

async fn acknowledge(messages: &[jetstream::Message]) {
    let all = async {
        for message in messages {
            let _ = message.ack().await;
        }
    };
    let _ = tokio::time::timeout(BATCH_TIMEOUT, all).await;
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
