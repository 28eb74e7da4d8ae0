use poem_openapi::Object;

use crate::types::wire::stored_enum;
use crate::types::{
    AccountId, Channel, OrderId, PurchaseId, PurchaseKey, SaleId, Timestamp, VariantId,
};

stored_enum! {
    "sale_mode",
    /// How units are given out: in order of arrival, or by a draw among all who enter in time.
    pub enum Mode { FirstCome, Draw }
}

stored_enum! {
    "purchase_status",
    /// `won` and `lost` are final.
    pub enum PurchaseStatus { Queued, Waiting, Won, Lost }
}

stored_enum! {
    "loss_reason",
    /// Why a purchase was lost.
    pub enum LossReason { SoldOut, BuyerLimitReached, NotEligible, Ended, Withdrawn }
}

stored_enum! {
    "order_status",
    pub enum OrderStatus { Unpaid, Paid, Shipped, Received, Completed, Expired, Cancelled, Refunded }
}

/// A purchase that the gate has let through and the ledger has yet to decide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Admission {
    pub key: PurchaseKey,
    pub buyer: AccountId,
    pub variant: VariantId,
    pub quantity: i32,
    pub unit_price: i64,
    pub channel: Channel,
    pub join_line: bool,
    /// When it was admitted or, in a pass, the time by which it must be.
    pub at: Timestamp,
}

/// One use of a pass.
#[derive(Clone, Debug, PartialEq, Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Purchase {
    pub id: PurchaseId,
    pub sale_id: SaleId,
    pub variant_id: VariantId,
    pub quantity: i32,
    pub status: PurchaseStatus,
    /// Once `won`.
    pub order_id: Option<OrderId>,
    /// Once `lost`.
    pub reason: Option<LossReason>,
    /// While `waiting`: the place in the variant's line, from 1. A draw shows it once drawn.
    pub position: Option<u32>,
}

/// A purchase as it is stored. Only the gate knows a place in line.
pub struct Decided {
    pub id: PurchaseKey,
    pub sale_id: SaleId,
    pub buyer_id: AccountId,
    pub variant_id: VariantId,
    pub quantity: i32,
    pub status: PurchaseStatus,
    pub order_id: Option<OrderId>,
    pub reason: Option<LossReason>,
}

impl From<Decided> for Purchase {
    fn from(row: Decided) -> Self {
        let Decided { id: key, sale_id, variant_id, quantity, status, order_id, reason, .. } = row;
        let id = PurchaseId { sale: sale_id, key };
        Self { id, sale_id, variant_id, quantity, status, order_id, reason, position: None }
    }
}
