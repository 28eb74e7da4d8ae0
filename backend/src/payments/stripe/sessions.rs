//! Checkout Sessions.

use std::time::Duration;

use reqwest::Method;
use serde::Deserialize;
use url::Url;

use super::{Stripe, amounts};
use crate::infra::Outage;
use crate::orders::Order;
use crate::payments::protocol::{CheckoutState, Failure, Money, OpenedCheckout};
use crate::types::{Currency, Timestamp};

/// Stripe takes a lifetime from 30 minutes to 24 hours; the margins allow for the clocks. A
/// shorter hold is ended by closing the session.
const SHORTEST_SESSION: Duration = Duration::from_secs(35 * 60);
const LONGEST_SESSION: Duration = Duration::from_secs(23 * 3600);
const MAX_NAME_CHARS: usize = 250;

#[derive(Deserialize)]
pub struct Session {
    pub id: String,
    url: Option<String>,
    /// `open`, `complete` or `expired`. A bank debit is complete long before it is paid.
    status: Option<String>,
    payment_status: String,
    payment_intent: Option<String>,
    amount_total: Option<i64>,
    currency: Option<String>,
}

impl Session {
    pub fn state(&self) -> Result<CheckoutState, Outage> {
        Ok(match (self.status.as_deref(), self.payment_status.as_str()) {
            (Some("open"), _) => CheckoutState::Open,
            (_, "paid") => CheckoutState::Paid(
                self.money()
                    .ok_or_else(|| Outage::new("Stripe", "a paid session has no payment"))?,
            ),
            (Some("expired"), _) => CheckoutState::Expired,
            _ => CheckoutState::Processing,
        })
    }

    fn money(&self) -> Option<Money> {
        let currency: Currency = self.currency.as_ref()?.parse().ok()?;
        let amount = amounts::from_stripe(self.amount_total?, &currency);
        Some(Money { reference: self.payment_intent.clone()?, amount, currency })
    }
}

impl Stripe {
    pub async fn open_session(
        &self,
        order: &Order,
        return_url: &Url,
    ) -> Result<OpenedCheckout, Failure> {
        if order.total % amounts::step(&order.currency) != 0 {
            let message = "Stripe has no unit small enough for the total".to_owned();
            return Err(Failure::Refused { code: None, message });
        }
        let now = Timestamp::now();
        let expires_at = order.pay_by.clamp(now + SHORTEST_SESSION, now + LONGEST_SESSION);
        let name = format!("{} × {} {}", order.quantity, order.product_name, order.variant_name);
        let form = [
            ("mode", "payment".to_owned()),
            ("client_reference_id", order.id.to_string()),
            ("payment_intent_data[metadata][order_id]", order.id.to_string()),
            ("payment_intent_data[description]", format!("#{}", order.number)),
            ("success_url", return_url.to_string()),
            ("cancel_url", return_url.to_string()),
            ("expires_at", expires_at.0.timestamp().to_string()),
            // The buyer pays the price that they were shown, in its currency.
            ("adaptive_pricing[enabled]", "false".to_owned()),
            ("payment_method_options[wechat_pay][client]", "web".to_owned()),
            ("line_items[0][quantity]", "1".to_owned()),
            ("line_items[0][price_data][currency]", order.currency.code().to_lowercase()),
            (
                "line_items[0][price_data][unit_amount]",
                amounts::to_stripe(order.total, &order.currency).to_string(),
            ),
            (
                "line_items[0][price_data][product_data][name]",
                name.trim().chars().take(MAX_NAME_CHARS).collect(),
            ),
        ];
        let create = self.request(Method::POST, "/checkout/sessions").form(&form);
        let Session { id, url, .. } = self.send("create_session", create).await?;
        let url = url.ok_or_else(|| Outage::new("Stripe", "a new session has no URL"))?;
        Ok(OpenedCheckout { session: id, url, expires_at })
    }

    pub async fn read_session(&self, id: &str) -> Result<CheckoutState, Failure> {
        let read = self.request(Method::GET, &format!("/checkout/sessions/{id}"));
        Ok(self.send::<Session>("read_session", read).await?.state()?)
    }

    /// Stripe refuses to expire a session that is no longer open, so that one is read instead.
    pub async fn close_session(&self, id: &str) -> Result<CheckoutState, Failure> {
        let expire =
            self.request(Method::POST, &format!("/checkout/sessions/{id}/expire")).body("");
        match self.send::<Session>("expire_session", expire).await {
            Err(Failure::Refused { .. }) => self.read_session(id).await,
            expired => Ok(expired?.state()?),
        }
    }
}
