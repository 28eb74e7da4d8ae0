//! Taking money and giving it back. Every charge, by whichever method, goes through
//! [`Payments::record_charge`], where it pays one order or is refunded, once.

pub mod admin_api;
pub mod api;
mod charges;
mod refunds;
mod return_url;
mod start;
pub mod stripe;

use std::sync::Arc;

use self::stripe::Stripe;
use crate::catalog::sales::PriceCheck;
use crate::orders::{Orders, PaymentMethod};

#[derive(Clone)]
pub struct Payments {
    pub orders: Orders,
    pub stripe: Option<Stripe>,
    pub demo: bool,
}

impl Payments {
    /// The methods that the shop itself offers, the default first. A sale with a `checkout_url`
    /// is paid there instead.
    pub fn methods(&self) -> Vec<PaymentMethod> {
        let stripe = self.stripe.as_ref().map(|_| PaymentMethod::Stripe);
        stripe.into_iter().chain(self.demo.then_some(PaymentMethod::Demo)).collect()
    }

    pub fn price_check(&self) -> PriceCheck {
        if self.stripe.is_some() { Arc::new(stripe::check_price) } else { Arc::new(|_| Ok(())) }
    }
}
