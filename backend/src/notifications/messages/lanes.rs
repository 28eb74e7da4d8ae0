//! Each channel has a topic in the outbox for each urgency, so a message waits only behind others
//! of its own channel that are at least as urgent.

use serde::{Deserialize, Serialize};

use crate::accounts::LoginKind;
use crate::engine::ledger::OrderEvent;
use crate::infra::outbox::Topic;
use crate::types::{AccountId, CodeId, SaleId};

/// The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Urgency {
    /// Someone is waiting at a form.
    Code,
    /// It is about a buyer's own order, and may have a deadline.
    Order,
    /// It goes to a whole crowd at once.
    News,
}

/// What a message is about, which is all that its job stores.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Code(CodeId),
    Order(OrderEvent),
    Reminder(AccountId, SaleId),
}

impl Subject {
    pub fn urgency(&self) -> Urgency {
        match self {
            Self::Code(_) => Urgency::Code,
            Self::Order(_) => Urgency::Order,
            Self::Reminder(..) => Urgency::News,
        }
    }
}

/// Twelve attempts span about half an hour, after which the news is stale.
pub const fn topic(name: &'static str) -> Topic {
    Topic { name, concurrency: 8, max_attempts: 12 }
}

pub fn lane(channel: LoginKind, urgency: Urgency) -> Topic {
    topic(match (channel, urgency) {
        (LoginKind::Email, Urgency::Code) => "mail_code",
        (LoginKind::Email, Urgency::Order) => "mail_order",
        (LoginKind::Email, Urgency::News) => "mail_news",
        (LoginKind::Phone, Urgency::Code) => "sms_code",
        (LoginKind::Phone, Urgency::Order) => "sms_order",
        (LoginKind::Phone, Urgency::News) => "sms_news",
    })
}
