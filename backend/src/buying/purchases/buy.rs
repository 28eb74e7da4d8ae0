//! Using a pass. A batch of them goes through the rate limit, the gate and the queue together, so
//! each request is woken once, and none is cut off between two steps by its client hanging up.

use itertools::Itertools;

use super::{Queue, Verdicts, pass};
use crate::access::limits::{Limiter, Rule};
use crate::engine::gate::{Gate, Outcome};
use crate::engine::ledger::{Admission, Purchase};
use crate::infra::Outage;
use crate::infra::batcher::Batcher;
use crate::infra::signer::Signer;
use crate::types::{AccountId, PurchaseId, SaleId, Timestamp};
use crate::web::{Code, Result};

pub struct Purchasing {
    signer: Signer,
    limiter: Limiter,
    verdicts: Verdicts,
    attempts: Batcher<(SaleId, Admission), Result<Outcome>>,
}

impl Purchasing {
    pub fn new(
        signer: &Signer,
        limiter: &Limiter,
        gate: &Gate,
        queue: &Queue,
        verdicts: &Verdicts,
    ) -> Self {
        let attempts = Batcher::new("buy", (limiter.clone(), gate.clone(), queue.clone()), attempt);
        Self {
            signer: signer.clone(),
            limiter: limiter.clone(),
            verdicts: verdicts.clone(),
            attempts,
        }
    }

    pub async fn buy(&self, sale: SaleId, buyer: AccountId, pass: &str) -> Result<Purchase> {
        let Some(pass) = pass::open(&self.signer, sale, buyer, pass) else {
            self.limiter.check(Rule::Buy, buyer).await?;
            return Err(Code::BadPass.into());
        };
        match self.attempts.call((sale, pass)).await?? {
            Outcome::Pending(purchase, _) | Outcome::Decided(purchase) => Ok(purchase),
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

/// Answers a pending purchase only once the queue has it, even for a repeat: the first try may have
/// died between the gate and the queue.
async fn attempt(
    (limiter, gate, queue): (Limiter, Gate, Queue),
    passes: Vec<(SaleId, Admission)>,
) -> Result<Vec<Result<Outcome>>, Outage> {
    queue.check_up()?;
    let buyers = passes.iter().map(|(_, pass)| pass.buyer).collect_vec();
    let limits = limiter.check_all(Rule::Buy, &buyers).await?;
    let allowed = passes.into_iter().zip(&limits).filter(|(_, limit)| limit.is_ok());
    let allowed = allowed.map(|(pass, _)| pass).collect_vec();

    let outcomes = gate.admit(&allowed).await;
    let pending = outcomes.iter().filter_map(|outcome| match outcome {
        Ok(Outcome::Pending(purchase, admission)) => Some((purchase.sale_id, *admission)),
        _ => None,
    });
    queue.push(&pending.collect_vec()).await?;

    let mut outcomes = outcomes.into_iter();
    let answer = |limit: Result<()>| {
        limit?;
        Ok(outcomes.next().ok_or(Code::Internal)??)
    };
    Ok(limits.into_iter().map(answer).collect())
}
