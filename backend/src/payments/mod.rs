//! Taking money and giving it back. Every charge, by whichever method, goes through
//! [`charges`], where it pays one order or is refunded, once.
//!
//! A provider's module only speaks that provider's protocol, in the terms of [`protocol`]. All that
//! is stored or decided is the same for every provider. [`provider`] lists what each must do.

pub mod admin_api;
mod alipay;
pub mod api;
mod charges;
mod checkouts;
mod disputes;
mod jobs;
mod keys;
pub mod notices_api;
mod protocol;
mod provider;
mod refunding;
mod refunds;
mod return_url;
mod start;
mod stripe;
mod turns;
mod watch;
mod wechat;

use std::sync::Arc;

use self::charges::Charges;
use self::checkouts::Sessions;
pub use self::provider::{CheckOutcome, Providers, Settings};
pub use self::refunds::{check_refundable, refund_orders};
use crate::access::limits::Limiter;
use crate::catalog::sales::PriceCheck;
use crate::orders::{Orders, PaymentMethod};

#[derive(Clone)]
pub struct Payments {
    pub orders: Orders,
    providers: Providers,
    limiter: Limiter,
    demo: bool,
    charges: Charges,
    sessions: Sessions,
}

impl Payments {
    pub fn new(orders: &Orders, providers: Providers, limiter: &Limiter, demo: bool) -> Self {
        let (charges, sessions) = (Charges::new(orders), checkouts::sessions(&orders.db));
        Self {
            orders: orders.clone(),
            providers,
            limiter: limiter.clone(),
            demo,
            charges,
            sessions,
        }
    }

    /// The methods that the shop itself offers, the default first. A sale with a `checkout_url`
    /// is paid there instead.
    pub fn methods(&self) -> Vec<PaymentMethod> {
        let providers = self.providers.iter().map(|provider| provider.kind().method());
        providers.chain(self.demo.then_some(PaymentMethod::Demo)).collect()
    }

    /// One provider that can charge a sale's orders is enough.
    pub fn price_check(&self) -> PriceCheck {
        let providers = self.providers.clone();
        Arc::new(move |terms, currency| {
            let checks = providers.iter().map(|provider| provider.check_price(terms, currency));
            checks
                .reduce(|first, next| first.or_else(|why| next.map_err(|_| why)))
                .filter(|_| terms.checkout_url.is_none())
                .unwrap_or(Ok(()))
        })
    }
}
