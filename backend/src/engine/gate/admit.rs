//! Asking the gate to admit a purchase.

use std::sync::LazyLock;

use super::record::{self, Entry, Pass};
use super::{Gate, Reply, Scripts};
use crate::engine::ledger::{Admission, MAX_LAPSES, Purchase, PurchaseRequest};
use crate::infra::Outage;
use crate::infra::redis::{Script, script};
use crate::types::{SaleId, Timestamp};
use crate::web::{Code, Problem, Reason};

/// Purchases of one sale that may await the ledger. Past it, buyers are asked to come back.
const MAX_PENDING: i64 = 100_000;
/// Bounds what one buyer can make the gate hold by joining and leaving a line.
const MAX_LOST_PER_BUYER: i64 = 50;

static ADMIT: LazyLock<Script> = script!("layout.lua", "admit.lua");

pub enum Outcome {
    /// Admitted, by this attempt or an earlier one, and not yet decided.
    Pending(Purchase, Admission),
    Decided(Purchase),
    Refused(Problem),
    /// The gate is being built, so it may not know a purchase that the ledger has.
    NotReady,
}

impl Gate {
    /// Answers each pass, in order. On a cluster, one shard's outage is not another's.
    pub async fn admit(&self, passes: &[(SaleId, Pass)]) -> Vec<Result<Outcome, Outage>> {
        let attempts = passes.iter().map(|(sale, pass)| (*sale, record::pack_pass(pass)));
        let replies = run(&self.scripts, attempts.collect()).await;
        let outcome = |((sale, pass), reply): (&(SaleId, Pass), Reply)| {
            let reply = reply?.unwrap_or_default();
            Ok(match record::unpack_purchase(*sale, &reply, None) {
                Some(purchase) => match record::unpack_admission(pass.request.buyer, &reply) {
                    Some(admission) => Outcome::Pending(purchase, admission),
                    None => Outcome::Decided(purchase),
                },
                None => refusal(&reply).map_or(Outcome::NotReady, Outcome::Refused),
            })
        };
        passes.iter().zip(replies).map(outcome).collect()
    }

    /// Refuses a new request as [`Gate::admit`] would now, or else gives the gate's time.
    pub async fn check(
        &self,
        sale: SaleId,
        request: &PurchaseRequest,
    ) -> Result<Timestamp, Problem> {
        let reply =
            self.checks.call((sale, record::pack_check(request))).await??.unwrap_or_default();
        match name_and_number(&reply) {
            Some(("ok", Some(millis))) => Ok(Timestamp::from_millis(millis)),
            _ => Err(refusal(&reply).unwrap_or(Code::Unavailable.into())),
        }
    }
}

fn name_and_number(reply: &[u8]) -> Option<(&str, Option<i64>)> {
    let mut parts = str::from_utf8(reply).ok()?.split(':');
    Some((parts.next()?, parts.next().and_then(|number| number.parse().ok())))
}

/// The script names a refusal by its code or, where a code has several causes, by its reason.
fn refusal(reply: &[u8]) -> Option<Problem> {
    match name_and_number(reply)? {
        ("over_limit", Some(remaining)) => Some(Problem::over_limit(remaining as i32)),
        (name, _) => name
            .parse::<Code>()
            .map(Problem::from)
            .or_else(|_| name.parse::<Reason>().map(Problem::from))
            .ok(),
    }
}

pub(super) async fn run(scripts: &Scripts, attempts: Vec<(SaleId, Entry)>) -> Vec<Reply> {
    let bounds = [MAX_LAPSES.into(), MAX_LOST_PER_BUYER.into(), MAX_PENDING.into()];
    scripts.run_batch(&ADMIT, attempts, &bounds).await
}
