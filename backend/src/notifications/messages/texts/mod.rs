//! What each message says, in each language. The same sentences serve mail and SMS.

mod chinese;
mod english;

use itertools::Itertools;
use serde::Serialize;

use super::Message;
use crate::accounts::{Language, codes};
use crate::types::Currency;

const CODE_MINUTES: u64 = codes::LIFETIME.as_secs() / 60;

/// The fields go to the webhook too, for SMS gateways that only fill in approved templates. Times
/// and amounts are ready to show.
#[derive(Serialize, strum::Display)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub enum Content {
    Code {
        code: String,
    },
    Test,
    Won {
        /// Absent if there is nothing left to pay.
        #[serde(skip_serializing_if = "Option::is_none")]
        pay_by: Option<String>,
        #[serde(skip)]
        needs_address: bool,
    },
    Lapsing {
        pay_by: String,
    },
    Lapsed,
    Cancelled,
    Paid {
        total: String,
    },
    AddressChanged,
    Shipped {
        #[serde(skip_serializing_if = "Option::is_none")]
        tracking: Option<String>,
    },
    Refunded {
        /// Absent if nothing was paid.
        #[serde(skip_serializing_if = "Option::is_none")]
        amount: Option<String>,
        /// The money goes back the way it came.
        #[serde(skip)]
        by_provider: bool,
    },
    PaymentReturned {
        amount: String,
    },
    Entered {
        draw_at: String,
    },
    JoinedLine {
        ends_at: String,
    },
    NotDrawn {
        /// Absent once the line has closed.
        #[serde(skip_serializing_if = "Option::is_none")]
        ends_at: Option<String>,
    },
    LineClosed,
    DrawMoved {
        draw_at: String,
    },
    DrawCalledOff,
    Reminder {
        starts_at: String,
    },
    Moved {
        /// Absent once the sale has started.
        #[serde(skip_serializing_if = "Option::is_none")]
        starts_at: Option<String>,
    },
    CalledOff,
}

impl Content {
    /// The time that the reader should not miss.
    pub fn time(&self) -> Option<&str> {
        match self {
            Self::Won { pay_by: time, .. } | Self::Moved { starts_at: time } => time.as_deref(),
            Self::Lapsing { pay_by: time }
            | Self::Entered { draw_at: time }
            | Self::DrawMoved { draw_at: time }
            | Self::Reminder { starts_at: time } => Some(time),
            _ => None,
        }
    }
}

/// Each is one line, whatever the names in it hold.
pub struct Words {
    pub subject: String,
    pub text: String,
}

/// The fixed words of a mail.
pub struct Labels {
    pub language_tag: &'static str,
    pub greeting: fn(Option<&str>) -> String,
    /// What stands between a label and its value in plain text.
    pub colon: &'static str,
    pub pay: &'static str,
    pub give_address: &'static str,
    pub see_order: &'static str,
    pub see_sale: &'static str,
    pub see_shop: &'static str,
    pub order_number: &'static str,
    pub ordered_at: &'static str,
    pub shipping: &'static str,
    pub total: &'static str,
    pub deliver_to: &'static str,
    pub test_payment: &'static str,
    pub why_reminded: &'static str,
    pub unsubscribe: &'static str,
}

impl Message {
    pub fn words(&self, shop: &str) -> Words {
        let product = self.product.as_deref().unwrap_or_default();
        let (subject, text) = match self.language {
            Language::English => english::words(&self.content, product, shop),
            Language::Chinese => chinese::words(&self.content, product, shop),
        };
        Words { subject: one_line(&subject), text: one_line(&text) }
    }

    /// The whole message as one line.
    pub fn short_text(&self, shop: &str) -> String {
        [Some(self.words(shop).text), self.url.clone()].into_iter().flatten().join(" ")
    }

    pub fn labels(&self) -> &'static Labels {
        match self.language {
            Language::English => &english::LABELS,
            Language::Chinese => &chinese::LABELS,
        }
    }
}

/// The currency's code is used, since many currencies share a symbol.
pub fn amount(minor_units: i64, currency: &Currency) -> String {
    format!("{currency} {}", currency.in_major_units(minor_units))
}

pub fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_control() || letter.is_whitespace());
    words.filter(|word| !word.is_empty()).join(" ")
}
