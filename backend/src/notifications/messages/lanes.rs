//! Each channel has a topic in the outbox for each urgency, so a message waits only behind others
//! of its own channel that are at least as urgent.

use crate::accounts::LoginKind;
use crate::infra::outbox::Topic;

/// The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Urgency {
    /// Someone is waiting at a form.
    Code,
    /// An order waits to be paid by a deadline.
    Order,
    /// It says when a sale starts.
    News,
    /// It confirms what has happened to an order.
    Receipt,
    /// It goes to a whole crowd, and asks nothing of anyone.
    Bulk,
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
        (LoginKind::Email, Urgency::Receipt) => "mail_receipt",
        (LoginKind::Email, Urgency::Bulk) => "mail_bulk",
        (LoginKind::Phone, Urgency::Code) => "sms_code",
        (LoginKind::Phone, Urgency::Order) => "sms_order",
        (LoginKind::Phone, Urgency::News) => "sms_news",
        (LoginKind::Phone, Urgency::Receipt) => "sms_receipt",
        (LoginKind::Phone, Urgency::Bulk) => "sms_bulk",
    })
}
