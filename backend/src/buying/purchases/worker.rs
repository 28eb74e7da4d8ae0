//! Brings admitted purchases to the ledger: from the queue, and from the gate for those that the
//! queue has been too slow with or has lost. Both ways are safe to repeat.

use std::time::Duration;

use async_nats::jetstream;
use futures_util::StreamExt;
use futures_util::future::{join_all, try_join_all};
use itertools::Itertools;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::message::Message;
use super::settler::DROPPED;
use super::{Queue, Settler};
use crate::engine::gate::Gate;
use crate::engine::ledger::{Admission, MAX_STAMPED, Repeats, Unsettled};
use crate::infra::tasks::FailureLog;
use crate::infra::{Outage, Services, within};
use crate::types::SaleId;

/// Prefetched messages already count against the acknowledgement time-out, so few are.
const PREFETCH_MESSAGES: usize = 4000;
const PREFETCH_BYTES: usize = 1024 * 1024;
/// A transaction costs much the same for one order as for dozens. So once this many purchases
/// arrive together, the worker waits briefly for the next transaction to hold more, and longer the
/// more sales they are for. A lone buyer never waits.
const CROWD: usize = 16;
const SHORTEST_ROUND: Duration = Duration::from_millis(10);
const ROUND_PER_SALE: Duration = Duration::from_millis(1);
const LONGEST_ROUND: Duration = Duration::from_millis(200);
const HEARTBEAT: Duration = Duration::from_secs(1);
const ACKNOWLEDGE_TIMEOUT: Duration = Duration::from_secs(5);
const SWEEP_EVERY: Duration = Duration::from_millis(500);
/// A purchase pending for this long is taken from the gate without waiting for the queue.
const OVERDUE_AFTER: Duration = Duration::from_secs(3);
const MAX_SWEEP_PAGES: usize = 20;
/// The sweep does not wait longer for a sale, which may be stuck.
const SWEEP_PAGE_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Worker {
    pub queue: Queue,
    pub gate: Gate,
    pub settler: Settler,
}

impl Worker {
    pub fn start(self, services: &Services) {
        let state = (self.clone(), services.db.clone());
        services.tasks.every("sweep the gates", SWEEP_EVERY, state, |(worker, db)| async move {
            let gates = worker.gate.sync_lagging(&db).await?.into_iter();
            let sweeps =
                gates.filter(|(_, gate)| gate.pending > 0).map(|(sale, _)| worker.sweep(sale));
            Ok(try_join_all(sweeps).await.map(drop)?)
        });
        let state = (self, services.tasks.stopping().clone());
        services.tasks.keep_running("consume the queue", state, |(worker, stopping)| async move {
            if let Err(error) = worker.consume(&stopping).await {
                tracing::debug!("the queue's consumer stopped: {error:#}");
            }
        });
    }

    async fn consume(&self, stopping: &CancellationToken) -> anyhow::Result<()> {
        let log = FailureLog::default();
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
            log.note("settle purchases", &self.round(messages).await);
            if let Some(error) = errors.into_iter().next() {
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// A message is acknowledged after the commit of all that it holds. One that is not comes again.
    async fn round(&self, messages: Vec<jetstream::Message>) -> Result<(), Outage> {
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

        self.settler.settle_free(&mut unsettled).await?;

        let (done, waiting): (Vec<_>, Vec<_>) = held.into_iter().partition(|(_, admissions)| {
            admissions.iter().all(|(sale, _)| !unsettled.contains_key(sale))
        });
        acknowledge(done).await;
        if !unsettled.is_empty() {
            let backlogs = unsettled.into_iter().map(|(sale, admissions)| {
                self.settler.settle_sale(sale, admissions.into(), Repeats::Ignore)
            });
            let settling = join_all(backlogs.collect_vec());
            tokio::spawn(async move {
                if settling.await.iter().all(Result::is_ok) {
                    acknowledge(waiting).await;
                }
            });
        }
        if is_crowd {
            tokio::time::sleep_until(started + length).await;
        }
        Ok(())
    }

    async fn sweep(&self, sale: SaleId) -> Result<(), Outage> {
        for _ in 0..MAX_SWEEP_PAGES {
            let overdue = self.gate.overdue(sale, OVERDUE_AFTER).await?;
            let found = overdue.len();
            if found == 0 {
                break;
            }
            let settling = self.settler.settle_sale(sale, overdue, Repeats::Stamp);
            let settled = within(SWEEP_PAGE_TIMEOUT, "PostgreSQL", settling).await;
            if settled.is_err() || found < MAX_STAMPED / 2 {
                break;
            }
        }
        Ok(())
    }
}

async fn acknowledge(messages: Vec<(jetstream::Message, Vec<(SaleId, Admission)>)>) {
    let acknowledging = async {
        for (message, _) in &messages {
            let _ = message.ack().await;
        }
    };
    let _ = tokio::time::timeout(ACKNOWLEDGE_TIMEOUT, acknowledging).await;
}
