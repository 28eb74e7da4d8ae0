//! Brings one sale's queued purchases to the ledger, for a draw that must not miss any.
//!
//! A draw cannot wait for the workers to empty the queue instead. A NATS server that is killed can
//! come back with a message that it keeps in the stream and never delivers again.

use super::{Queue, Settler};
use crate::engine::ledger::Unsettled;
use crate::infra::Outage;
use crate::types::{SaleId, Timestamp};

/// How far the queue is known to hold nothing of one sale that the ledger lacks.
#[derive(Clone, Copy, Default)]
pub struct Drain {
    last: u64,
}

impl Drain {
    /// True once all that the queue took for this sale until `until` is in the ledger. A long queue
    /// takes several calls. An error means that the queue does not answer.
    pub async fn advance(
        &mut self,
        (queue, settler): (&Queue, &Settler),
        sale: SaleId,
        until: Timestamp,
    ) -> Result<bool, Outage> {
        let found = queue.search(sale, until, self.last).await?;
        if !found.admissions.is_empty() {
            let mut unsettled = Unsettled::from([(sale, found.admissions.into())]);
            if settler.settle_free(&mut unsettled).await.is_err() || !unsettled.is_empty() {
                return Ok(false);
            }
        }
        self.last = found.last;
        Ok(found.is_all)
    }
}
