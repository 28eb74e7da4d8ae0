//! What the shop and a payment provider tell each other, in no one provider's terms.

use crate::infra::Outage;
use crate::types::{Currency, Timestamp};

/// Why a call to a provider did not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The provider understood, and said no.
    #[error("the provider refused: {message}")]
    Refused { code: Option<String>, message: String },
    /// The call may or may not have taken effect.
    #[error(transparent)]
    Outage(#[from] Outage),
}

/// A page of the provider's, on which one order can be paid.
pub struct OpenedCheckout {
    /// The provider's name for it.
    pub session: String,
    pub url: String,
    pub expires_at: Timestamp,
}

/// How a checkout stood when the provider reported on it, which may be some time ago.
pub enum CheckoutState {
    Open,
    /// The buyer has finished, but the money is still on its way, as a bank debit's is for days.
    Processing,
    Paid(Money),
    /// A payment that was processing has failed.
    Declined,
    Expired,
}

/// Money that has been taken.
pub struct Money {
    /// The name of the payment at whoever took it.
    pub reference: String,
    /// In ISO 4217 minor units.
    pub amount: i64,
    pub currency: Currency,
}

/// A charge whose refund is to be made, or only looked at.
pub struct RefundQuery {
    pub money: Money,
    /// The shop owes a refund, so the provider is to make one unless it has already.
    pub owed: bool,
    /// The refund had succeeded when the shop last heard of it.
    pub had_succeeded: bool,
    /// Raised each time the merchant asks again for a refund that failed.
    pub round: i32,
}

pub enum RefundState {
    NotMade,
    UnderWay { since: Timestamp },
    Returned,
    Failed(String),
}

/// What a provider has sent of its own accord, once its signature has been checked. Notices may
/// repeat, come out of order or never come.
pub enum Notice {
    Checkout {
        session: String,
        state: CheckoutState,
    },
    RefundsChanged {
        reference: String,
    },
    /// It does not concern the shop.
    Other,
}
