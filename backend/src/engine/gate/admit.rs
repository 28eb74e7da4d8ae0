//! Asking the gate to admit a purchase.

use std::sync::LazyLock;

use super::record::{self, Entry};
use super::{Gate, Reply, Scripts};
use crate::engine::ledger::{Admission, MAX_LAPSES, Purchase};
use crate::infra::Outage;
use crate::infra::redis::{Script, script};
use crate::types::SaleId;
use crate::web::Code;

/// Purchases of one sale that may await the ledger. Past it, buyers are asked to come back.
const MAX_PENDING: i64 = 100_000;
/// Bounds what one buyer can make the gate hold by joining and leaving a line.
const MAX_LOST_PER_BUYER: i64 = 50;

static ADMIT: LazyLock<Script> = script!("layout.lua", "admit.lua");

pub enum Outcome {
    /// Admitted, by this attempt or an earlier one, and not yet decided.
    Pending(Purchase, Admission),
    Decided(Purchase),
    Refused(Code),
    /// The gate is being built, so it may not know a purchase that the ledger has.
    NotReady,
}

impl Gate {
    /// Answers each pass, in order. On a cluster, one shard's outage is not another's.
    pub async fn admit(&self, passes: &[(SaleId, Admission)]) -> Vec<Result<Outcome, Outage>> {
        let attempts = passes.iter().map(|(sale, pass)| (*sale, record::pack_admission(pass)));
        let replies = run(&self.scripts, attempts.collect()).await;
        let outcome = |((sale, pass), reply): (&(SaleId, Admission), Reply)| {
            let reply = reply?.unwrap_or_default();
            Ok(match record::unpack_purchase(*sale, &reply, None) {
                Some(purchase) => match record::unpack_admission(pass.buyer, &reply) {
                    Some(admission) => Outcome::Pending(purchase, admission),
                    None => Outcome::Decided(purchase),
                },
                None => refusal(&reply).map_or(Outcome::NotReady, Outcome::Refused),
            })
        };
        passes.iter().zip(replies).map(outcome).collect()
    }

    /// What [`Gate::admit`] would refuse this new pass with now, if anything.
    pub async fn check(&self, sale: SaleId, pass: &Admission) -> Result<Option<Code>, Outage> {
        let reply = self.checks.call((sale, record::pack_attempt(pass, record::CHECK))).await??;
        let reply = reply.unwrap_or_default();
        Ok((!reply.is_empty()).then(|| refusal(&reply).unwrap_or(Code::Unavailable)))
    }
}

fn refusal(reply: &[u8]) -> Option<Code> {
    str::from_utf8(reply).ok()?.parse().ok()
}

pub(super) async fn run(scripts: &Scripts, attempts: Vec<(SaleId, Entry)>) -> Vec<Reply> {
    let bounds = [MAX_LAPSES.into(), MAX_LOST_PER_BUYER.into(), MAX_PENDING.into()];
    scripts.run_batch(&ADMIT, attempts, &bounds).await
}
