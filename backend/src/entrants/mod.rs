//! The merchant's view of who is in a sale: its entrants, waiters and winners, the groups among
//! them that look like one person, and excluding them.

pub mod admin_api;
mod exclusion;
mod export;
mod groups;
mod store;

use poem_openapi::Object;

use crate::engine::ledger::{Exclusion, LossReason, OrderStatus, PurchaseStatus};
use crate::types::{AccountId, OrderId, PurchaseId, Timestamp, VariantId};

/// A purchase that has been decided or is waiting, and its buyer. It never shows a rank or a place,
/// which before a draw would give the result away.
#[derive(Clone, Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Entrant {
    pub purchase_id: PurchaseId,
    pub buyer_id: AccountId,
    pub buyer_login: Option<String>,
    pub buyer_external_id: Option<String>,
    pub buyer_nickname: String,
    pub variant_id: VariantId,
    pub variant_name: String,
    pub quantity: i32,
    pub status: PurchaseStatus,
    pub reason: Option<LossReason>,
    pub excluded: Option<Exclusion>,
    pub order_id: Option<OrderId>,
    pub order_status: Option<OrderStatus>,
    /// It came in time for the draw. Any other waiter is behind all of those.
    pub in_draw: bool,
    pub entered_at: Timestamp,
}
