//! Using a pass. A batch of them goes through the rate limit, the gate and the queue together, so
//! each request is woken once, and none is cut off between two steps by its client hanging up.
//!
//! A purchase is accepted once something besides the gate holds it. That is the queue or, while the
//! queue takes nothing, the ledger itself.

use std::time::Duration;

use itertools::Itertools;

use super::{Queue, Settler, Verdicts, pass};
use crate::access::limits::{Limiter, Rule};
use crate::engine::gate::{Gate, Outcome, Pass};
use crate::engine::ledger::{Purchase, Repeats};
use crate::infra::batcher::Batcher;
use crate::infra::health::ServiceHealth;
use crate::infra::signer::Signer;
use crate::infra::{Outage, Services, within};
use crate::types::{AccountId, PurchaseId, SaleId, Timestamp};
use crate::web::{Code, Result};

/// How long a purchase that missed the queue waits for the ledger.
const SETTLE_TIMEOUT: Duration = Duration::from_millis(1500);

pub struct Purchasing {
    signer: Signer,
    postgres: ServiceHealth,
    limiter: Limiter,
    verdicts: Verdicts,
    settler: Settler,
    attempts: Batcher<(SaleId, Pass), Result<Attempt>>,
}

struct Attempt {
    outcome: Outcome,
    /// The queue has taken the pending purchases of this attempt's batch.
    queued: bool,
}

impl Purchasing {
    pub fn new(
        services: &Services,
        limiter: &Limiter,
        gate: &Gate,
        queue: &Queue,
        verdicts: &Verdicts,
        settler: &Settler,
    ) -> Self {
        Self {
            signer: services.signer.clone(),
            postgres: services.postgres.clone(),
            limiter: limiter.clone(),
            verdicts: verdicts.clone(),
            settler: settler.clone(),
            attempts: Batcher::new("buy", (limiter.clone(), gate.clone(), queue.clone()), attempt),
        }
    }

    pub async fn buy(&self, sale: SaleId, buyer: AccountId, pass: &str) -> Result<Purchase> {
        let Some(pass) = pass::open(&self.signer, sale, buyer, pass) else {
            self.limiter.check(Rule::Buy, buyer).await?;
            return Err(Code::BadPass.into());
        };
        let Attempt { outcome, queued } = self.attempts.call((sale, pass)).await??;
        match outcome {
            Outcome::Pending(purchase, admission) if !queued => {
                self.postgres.check()?;
                let settling = self.settler.settle_sale(sale, vec![admission], Repeats::Ignore);
                within(SETTLE_TIMEOUT, "PostgreSQL", settling).await?;
                Ok(purchase)
            }
            Outcome::Pending(purchase, _) | Outcome::Decided(purchase) => Ok(purchase),
            Outcome::Refused(refusal) => Err(refusal),
            Outcome::NotReady => {
                match self
                    .verdicts
                    .in_ledger(buyer, PurchaseId { sale, key: pass.request.key })
                    .await?
                {
                    Some(purchase) => Ok(purchase),
                    None if pass.expires_at <= Timestamp::now() => Err(Code::PassExpired.into()),
                    None => Err(Outage::new("the gate", "is being built").into()),
                }
            }
        }
    }
}

/// A pending purchase goes to the queue even if it is a repeat, because the first try may have died
/// between the gate and the queue.
async fn attempt(
    (limiter, gate, queue): (Limiter, Gate, Queue),
    passes: Vec<(SaleId, Pass)>,
) -> Result<Vec<Result<Attempt>>, Outage> {
    let buyers = passes.iter().map(|(_, pass)| pass.request.buyer).collect_vec();
    let limits = limiter.check_all(Rule::Buy, &buyers).await?;
    let allowed = passes.into_iter().zip(&limits).filter(|(_, limit)| limit.is_ok());
    let allowed = allowed.map(|(pass, _)| pass).collect_vec();
    let outcomes = gate.admit(&allowed).await;
    let pending = outcomes.iter().filter_map(|outcome| match outcome {
        Ok(Outcome::Pending(purchase, admission)) => Some((purchase.sale_id, *admission)),
        _ => None,
    });
    let queued = queue.push(&pending.collect_vec()).await;
    let mut outcomes = outcomes.into_iter();
    let answer = |limit: Result<()>| {
        limit?;
        Ok(Attempt { outcome: outcomes.next().ok_or(Code::Internal)??, queued })
    };
    Ok(limits.into_iter().map(answer).collect())
}
