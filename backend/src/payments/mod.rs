//! Taking money and giving it back. Every charge, by whichever method, goes through
//! [`Payments::record_charge`], where it pays one order or is refunded, once.
//!
//! A provider's module only speaks that provider's protocol, in the terms of [`protocol`]. All that
//! is stored or decided is the same for every provider. [`provider`] lists what each must do.

pub mod admin_api;
pub mod api;
mod charges;
mod checkouts;
mod jobs;
pub mod notices_api;
mod protocol;
mod provider;
mod refunds;
mod return_url;
mod start;
mod stripe;

use std::sync::Arc;

pub use self::provider::{Providers, Settings};
pub use self::refunds::refund_order;
use crate::catalog::sales::PriceCheck;
use crate::orders::{Orders, PaymentMethod};

#[derive(Clone)]
pub struct Payments {
    pub orders: Orders,
    pub providers: Providers,
    pub demo: bool,
}

impl Payments {
    /// The methods that the shop itself offers, the default first. A sale with a `checkout_url`
    /// is paid there instead.
    pub fn methods(&self) -> Vec<PaymentMethod> {
        let providers = self.providers.iter().map(|provider| provider.kind().method());
        providers.chain(self.demo.then_some(PaymentMethod::Demo)).collect()
    }

    pub fn price_check(&self) -> PriceCheck {
        let providers = self.providers.clone();
        Arc::new(move |terms, currency| match terms.checkout_url {
            Some(_) => Ok(()),
            None => providers.iter().try_for_each(|provider| provider.check_price(terms, currency)),
        })
    }
}
