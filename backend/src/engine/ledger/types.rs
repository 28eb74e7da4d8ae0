use poem_openapi::Object;

use crate::types::wire::stored_enum;
use crate::types::{
    AccountId, Channel, OrderId, PurchaseId, PurchaseKey, SaleId, Timestamp, VariantId,
};

stored_enum! {
    "purchase_status",
    /// `won` and `lost` are final.
    pub enum PurchaseStatus { Queued, Waiting, Won, Lost }
}

impl PurchaseStatus {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}

stored_enum! {
    "loss_reason",
    /// Why a purchase was lost.
    pub enum LossReason {
        // The numbers are in packed records, and never change.
        SoldOut = 0, BuyerLimitReached = 1, NotEligible = 2, Ended = 3, Withdrawn = 4, Excluded = 5,
    }
}

stored_enum! {
    "exclusion",
    /// When the merchant shut a purchase out.
    pub enum Exclusion { BeforeDraw, AfterDraw }
}

stored_enum! {
    "order_status",
    pub enum OrderStatus { Unpaid, Paid, Shipped, Received, Completed, Expired, Cancelled, Refunded }
}

/// What a buyer asks for with one pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PurchaseRequest {
    pub key: PurchaseKey,
    pub buyer: AccountId,
    pub variant: VariantId,
    pub quantity: i32,
    pub unit_price: i64,
    pub channel: Channel,
    pub join_line: bool,
}

/// A request that the gate has let through and the ledger has yet to decide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Admission {
    pub request: PurchaseRequest,
    /// By the gate's clock.
    pub admitted_at: Timestamp,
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
pub struct StoredPurchase {
    pub id: PurchaseKey,
    pub sale_id: SaleId,
    pub buyer_id: AccountId,
    pub variant_id: VariantId,
    pub quantity: i32,
    pub status: PurchaseStatus,
    pub order_id: Option<OrderId>,
    pub reason: Option<LossReason>,
    /// If so, a purchase that is stored as waiting has lost.
    pub line_ended: bool,
}

impl From<StoredPurchase> for Purchase {
    fn from(row: StoredPurchase) -> Self {
        let StoredPurchase { id: key, sale_id, variant_id, quantity, order_id, .. } = row;
        let (status, reason) = match row.status {
            PurchaseStatus::Waiting if row.line_ended => {
                (PurchaseStatus::Lost, Some(LossReason::Ended))
            }
            status => (status, row.reason),
        };
        let id = PurchaseId { sale: sale_id, key };
        Self { id, sale_id, variant_id, quantity, status, order_id, reason, position: None }
    }
}
