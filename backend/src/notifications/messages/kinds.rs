//! The kinds of message that an account is sent, and what a job stores of one.

use serde::{Deserialize, Serialize};

use super::lanes::Urgency;
use crate::types::{AccountId, ChargeId, OrderId, PurchaseKey, RefundId, SaleId, Timestamp};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Kind {
    Won,
    Lapsing,
    Lapsed,
    Cancelled,
    Paid,
    AddressChanged,
    Shipped,
    Refunded,
    PaymentReturned,
    Entered,
    JoinedLine,
    NotDrawn,
    LineClosed,
    DrawMoved,
    DrawCalledOff,
    Reminder,
    Moved,
    CalledOff,
}

impl Kind {
    pub fn urgency(self) -> Urgency {
        match self {
            Self::Won | Self::Lapsing => Urgency::Order,
            Self::Reminder | Self::Moved | Self::CalledOff => Urgency::News,
            Self::Cancelled
            | Self::Paid
            | Self::AddressChanged
            | Self::Shipped
            | Self::Refunded
            | Self::PaymentReturned => Urgency::Receipt,
            Self::Lapsed
            | Self::Entered
            | Self::JoinedLine
            | Self::NotDrawn
            | Self::LineClosed
            | Self::DrawMoved
            | Self::DrawCalledOff => Urgency::Bulk,
        }
    }

    /// Whether it tells the buyer when to pay, when to come, or to expect a parcel.
    pub fn calls_for_action(self) -> bool {
        matches!(self.urgency(), Urgency::Order | Urgency::News) || self == Self::Shipped
    }
}

/// What a message is about. Its recipient and its words follow from this when it is sent.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum About {
    Order(OrderId),
    Charge(ChargeId),
    Refund(RefundId),
    Purchase(PurchaseKey),
    /// Each move of a draw or a start has a message of its own, which the next move makes stale.
    Entry {
        purchase: PurchaseKey,
        draw_at: Timestamp,
    },
    Reminder {
        account: AccountId,
        sale: SaleId,
        starts_at: Option<Timestamp>,
    },
}
