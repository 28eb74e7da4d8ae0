//! Questions to the gate.

use std::sync::LazyLock;
use std::time::Duration;

use bytes::Buf;

use super::record::{self, ID_BYTES, RECORD_BYTES};
use super::{Gate, Reply, Scripts, binary};
use crate::engine::ledger::{Admission, Head, MAX_STAMPED, Purchase};
use crate::infra::Outage;
use crate::infra::redis::{Script, Value, script};
use crate::types::{AccountId, PurchaseKey, SaleId, VariantId};

static LOOK_UP: LazyLock<Script> = script!("layout.lua", "look_up.lua");
static OVERDUE: LazyLock<Script> = script!("layout.lua", "overdue.lua");
static STATUS: LazyLock<Script> = script!("layout.lua", "status.lua");
static STOCK: LazyLock<Script> = script!("layout.lua", "stock.lua");

/// A buyer, and a purchase's key or else zeros.
pub(super) type Question = [u8; 2 * ID_BYTES];

pub struct Status {
    pub head: Head,
    /// It has caught up with the ledger at least once.
    pub ready: bool,
    /// Purchases admitted and not yet decided.
    pub pending: i64,
    /// Those of them that were in time for the draw.
    pub entering: i64,
}

/// A variant's units as a buyer would find them.
#[derive(Clone, Copy)]
pub struct Stock {
    pub available: i32,
    /// Taken, but not paid for: they may come back.
    pub held: i32,
    pub waiters: i32,
}

impl Gate {
    /// A buyer's purchases in a sale, or only the one with `key`. `None` if the gate is not ready.
    pub async fn purchases(
        &self,
        sale: SaleId,
        buyer: AccountId,
        key: Option<PurchaseKey>,
    ) -> Result<Option<Vec<Purchase>>, Outage> {
        let ids = [buyer.0, key.map(|key| key.0).unwrap_or_default()].map(|id| id.into_bytes());
        let question = std::array::from_fn(|at| ids.as_flattened()[at]);
        let reply = self.look_ups.call((sale, question)).await??;
        let unpack = |placed: &[u8]| {
            let (record, mut place) = placed.split_at(RECORD_BYTES);
            record::unpack_purchase(sale, record, Some(place.get_u32()).filter(|place| *place > 0))
        };
        Ok(reply.map(|records| records.chunks_exact(RECORD_BYTES + 4).filter_map(unpack).collect()))
    }

    /// The stock of each variant. `None` if the gate is not ready.
    pub async fn stock(
        &self,
        sale: SaleId,
        variants: &[VariantId],
    ) -> Result<Option<Vec<Stock>>, Outage> {
        let args = variants.iter().map(|variant| binary(variant.0.into_bytes())).collect();
        let counts: Vec<i32> = self.scripts.run(&STOCK, sale, args).await?;
        let stock = counts.as_chunks().0.iter().map(|&[free, reserved, unpaid, waiters]| Stock {
            available: (free - reserved).max(0),
            held: unpaid + reserved.min(free),
            waiters,
        });
        Ok((!counts.is_empty()).then(|| stock.collect()))
    }

    pub async fn status(&self, sale: SaleId) -> Result<Status, Outage> {
        status(&self.scripts, sale).await
    }

    /// Some of the purchases that have been pending for longer than `age`, oldest first.
    pub async fn overdue(&self, sale: SaleId, age: Duration) -> Result<Vec<Admission>, Outage> {
        let args = vec![(age.as_millis() as i64).into(), (MAX_STAMPED as i64).into()];
        let entries: Value = self.scripts.run(&OVERDUE, sale, args).await?;
        let mut admissions: Vec<_> =
            record::unpack_admissions(entries.as_bytes().unwrap_or_default()).collect();
        admissions.sort_by_key(|admission| admission.admitted_at);
        Ok(admissions)
    }
}

pub(super) async fn status(scripts: &Scripts, sale: SaleId) -> Result<Status, Outage> {
    let (epoch, version, ready, pending, entering) = scripts.run(&STATUS, sale, vec![]).await?;
    Ok(Status { head: Head { epoch, version }, ready, pending, entering })
}

pub(super) async fn look_up(scripts: &Scripts, questions: Vec<(SaleId, Question)>) -> Vec<Reply> {
    scripts.run_batch(&LOOK_UP, questions, &[]).await
}
