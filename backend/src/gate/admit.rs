//! Asking the gate to admit a purchase.

use std::sync::LazyLock;

use bytes::Bytes;

use super::record::{self, Entry};
use super::{Gate, Scripts, binary};
use crate::ids::SaleId;
use crate::infra::Outage;
use crate::infra::batcher::by_group;
use crate::infra::redis::{Script, Value, script};
use crate::ledger::{Admission, MAX_LAPSES, Purchase};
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
    /// Answers each pass, in order. One sale's outage is not another's.
    pub async fn admit(&self, passes: &[(SaleId, Admission)]) -> Vec<Result<Outcome, Outage>> {
        let attempts =
            passes.iter().map(|(sale, pass)| (*sale, record::pack_attempt(pass, record::ADMIT)));
        let replies =
            by_group(attempts.collect(), |sale, entries| run(&self.scripts, sale, entries)).await;
        let outcome = |((sale, pass), reply): (&(SaleId, Admission), Result<Bytes, Outage>)| {
            let reply = reply?;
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
        Ok((!reply.is_empty()).then(|| refusal(&reply).unwrap_or(Code::Unavailable)))
    }
}

fn refusal(reply: &[u8]) -> Option<Code> {
    str::from_utf8(reply).ok()?.parse().ok()
}

pub(super) async fn run(
    scripts: &Scripts,
    sale: SaleId,
    entries: Vec<Entry>,
) -> Result<Vec<Bytes>, Outage> {
    let args = vec![
        binary(entries.into_flattened()),
        MAX_LAPSES.into(),
        MAX_LOST_PER_BUYER.into(),
        MAX_PENDING.into(),
    ];
    let replies: Vec<Value> = scripts.run(&ADMIT, sale, args).await?;
    Ok(replies.into_iter().map(|reply| reply.into_bytes().unwrap_or_default()).collect())
}
