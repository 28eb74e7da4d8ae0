//! Using a pass.

use super::{Queue, Verdicts, pass};
use crate::gate::{Gate, Outcome};
use crate::ids::{AccountId, PurchaseId, SaleId};
use crate::infra::Outage;
use crate::infra::signer::Signer;
use crate::ledger::Purchase;
use crate::time::Timestamp;
use crate::web::{Code, Result};

#[derive(Clone)]
pub struct Counter {
    pub signer: Signer,
    pub gate: Gate,
    pub queue: Queue,
    pub verdicts: Verdicts,
}

impl Counter {
    /// Answers a pending purchase only once the queue has it, even for a repeat: the first try may
    /// have died between the gate and the queue.
    pub async fn buy(&self, sale: SaleId, buyer: AccountId, pass: &str) -> Result<Purchase> {
        let pass = pass::open(&self.signer, sale, buyer, pass).ok_or(Code::BadPass)?;
        self.queue.check_up()?;
        match self.gate.admit(sale, &pass).await? {
            Outcome::Pending(purchase, admission) => {
                self.queue.push(sale, admission).await?;
                Ok(purchase)
            }
            Outcome::Decided(purchase) => Ok(purchase),
            Outcome::Refused(code) => Err(code.into()),
            Outcome::NotReady => {
                match self.verdicts.in_ledger(buyer, PurchaseId { sale, key: pass.key }).await? {
                    Some(purchase) => Ok(purchase),
                    None if pass.at <= Timestamp::now() => Err(Code::PassExpired.into()),
                    None => Err(Outage::new("the gate", "is being built").into()),
                }
            }
        }
    }
}
