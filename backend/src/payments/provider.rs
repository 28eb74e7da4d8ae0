//! The payment providers, and all that each must do. No match here has a catch-all arm, so after a
//! new variant the compiler lists what is missing.

use std::sync::Arc;

use poem::http::HeaderMap;
use url::Url;

use super::protocol::{CheckoutState, Failure, Notice, OpenedCheckout, RefundQuery, RefundState};
use super::stripe::{self, Stripe};
use crate::access::limits::Limiter;
use crate::engine::ledger::{OrderChange, OrderStatus, Subscriber, Terms};
use crate::infra::outbox::Topic;
use crate::orders::{Order, PaymentMethod};
use crate::types::Currency;
use crate::web::Result;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "payments")]
pub struct Settings {
    #[command(flatten)]
    stripe: stripe::Settings,
}

/// Who holds the money of a method's charges, and so who gives it back.
pub enum Holder {
    /// The shop asks the provider for a refund, also of a charge that cannot pay its order.
    Provider(ProviderKind),
    /// The merchant returns the money by their own means.
    Merchant,
    /// No money has moved.
    Nobody,
}

impl Holder {
    pub fn of(method: PaymentMethod) -> Self {
        match method {
            PaymentMethod::Stripe => Self::Provider(ProviderKind::Stripe),
            PaymentMethod::External => Self::Merchant,
            PaymentMethod::Demo => Self::Nobody,
        }
    }
}

/// A provider, whether or not this node has its keys.
#[derive(Clone, Copy, PartialEq)]
pub enum ProviderKind {
    Stripe,
}

/// A provider's jobs. Each has its own topics, so that a slow provider delays no other.
pub struct Topics {
    /// Units wait for these jobs, so they never queue behind polls.
    pub close: Topic,
    pub poll: Topic,
    /// The audit knows it by its name: the method's, and `_refund`.
    pub refund: Topic,
}

impl ProviderKind {
    pub fn method(self) -> PaymentMethod {
        match self {
            Self::Stripe => PaymentMethod::Stripe,
        }
    }

    pub fn topics(self) -> Topics {
        let [close, poll, refund] = match self {
            Self::Stripe => ["stripe_close", "stripe_poll", "stripe_refund"],
        };
        Topics {
            close: Topic { name: close, concurrency: 16, max_attempts: 20 },
            poll: Topic { name: poll, concurrency: 8, max_attempts: 40 },
            refund: Topic { name: refund, concurrency: 8, max_attempts: 25 },
        }
    }
}

/// The providers that are set up, in the order that they are offered.
#[derive(Clone)]
pub struct Providers(Arc<[Provider]>);

impl Providers {
    pub fn new(settings: &Settings, limiter: &Limiter) -> anyhow::Result<Self> {
        let Settings { stripe } = settings;
        Ok(Self(Stripe::new(stripe, limiter)?.map(Provider::Stripe).into_iter().collect()))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Provider> {
        self.0.iter()
    }

    pub(super) fn get(&self, kind: ProviderKind) -> Option<&Provider> {
        self.iter().find(|provider| provider.kind() == kind)
    }

    /// A checkout is closed at once, and not left until `pay_by`, if its order is cancelled or gets
    /// another total with another address.
    pub fn subscribers(&self) -> impl Iterator<Item = Subscriber> {
        self.iter().map(|provider| Subscriber {
            topic: provider.kind().topics().close,
            wants: |event| {
                matches!(
                    event.change,
                    OrderChange::Became(OrderStatus::Cancelled) | OrderChange::AddressChanged
                )
            },
        })
    }
}

#[derive(Clone)]
pub enum Provider {
    Stripe(Stripe),
}

impl Provider {
    pub fn kind(&self) -> ProviderKind {
        match self {
            Self::Stripe(_) => ProviderKind::Stripe,
        }
    }

    /// Refuses terms that could make an order whose total the provider would not charge.
    pub fn check_price(&self, terms: &Terms, currency: &Currency) -> Result<()> {
        match self {
            Self::Stripe(_) => stripe::check_price(terms, currency),
        }
    }

    /// The checkout must charge the order's exact total, and last until its `pay_by` if it can.
    pub async fn open_checkout(
        &self,
        order: &Order,
        return_url: &Url,
    ) -> Result<OpenedCheckout, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.open_session(order, return_url).await,
        }
    }

    pub async fn read_checkout(&self, session: &str) -> Result<CheckoutState, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.read_session(session).await,
        }
    }

    /// Stops a checkout from being paid, and says how it ended. It may just have been paid.
    pub async fn close_checkout(&self, session: &str) -> Result<CheckoutState, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.close_session(session).await,
        }
    }

    /// Makes the refund if it is owed, and says how it stands. This must be safe to repeat.
    pub async fn refund(&self, query: &RefundQuery) -> Result<RefundState, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.refund(query).await,
        }
    }

    /// Refuses a request that the provider has not signed.
    pub fn read_notice(&self, headers: &HeaderMap, body: &[u8]) -> Result<Notice> {
        match self {
            Self::Stripe(stripe) => stripe.read_event(headers, body),
        }
    }
}
