//! Taking money and giving it back. Every charge, by whichever method, goes through
//! [`Till::take`], where it pays one order or is refunded, once.

pub mod admin_api;
pub mod api;
mod charges;
mod refunds;
mod return_url;
mod start;

use crate::orders::{Desk, PaymentMethod};

#[derive(Clone)]
pub struct Till {
    pub desk: Desk,
    pub demo: bool,
}

impl Till {
    /// The methods that the shop itself offers, the default first. A sale with a `checkout_url`
    /// is paid there instead.
    pub fn methods(&self) -> Vec<PaymentMethod> {
        self.demo.then_some(PaymentMethod::Demo).into_iter().collect()
    }
}
