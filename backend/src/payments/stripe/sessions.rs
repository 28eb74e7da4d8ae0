//! Checkout Sessions.

use std::fmt::Display;
use std::time::Duration;

use itertools::Itertools;
use reqwest::Method;
use serde::Deserialize;

use super::client::{Lane, send};
use super::{Stripe, amounts};
use crate::infra::Outage;
use crate::orders::Address;
use crate::payments::protocol::{
    CheckoutState, Failure, Money, NewCheckout, OpenedCheckout, Payer,
};
use crate::types::Currency;

/// Stripe takes a lifetime of 30 minutes or more; the margin allows for the clocks. A shorter hold is
/// ended by closing the session.
pub const SHORTEST_SESSION: Duration = Duration::from_secs(35 * 60);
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
    livemode: Option<bool>,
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
        Some(Money {
            reference: self.payment_intent.clone()?,
            amount,
            currency,
            test: self.livemode == Some(false),
        })
    }
}

type Form = Vec<(String, String)>;

fn fields<const N: usize>(prefix: &str, values: [(&str, Option<&dyn Display>); N]) -> Form {
    let given = values
        .into_iter()
        .filter_map(|(name, value)| Some((format!("{prefix}{name}"), value?.to_string())));
    given.filter(|(_, value)| !value.is_empty()).collect()
}

fn line_item(
    place: usize,
    name: &str,
    quantity: i32,
    (amount, currency): (i64, &Currency),
) -> Form {
    fields(
        &format!("line_items[{place}]"),
        [
            ("[quantity]", Some(&quantity)),
            ("[price_data][currency]", Some(&currency.code().to_lowercase())),
            ("[price_data][unit_amount]", Some(&amounts::to_stripe(amount, currency))),
            (
                "[price_data][product_data][name]",
                Some(&name.chars().take(MAX_NAME_CHARS).collect::<String>()),
            ),
        ],
    )
}

/// For Stripe's fraud checks, and as evidence in a dispute.
fn shipping(to: &Address) -> Form {
    let line2 = [&to.line2, &to.district].into_iter().flatten().join(", ");
    fields(
        "payment_intent_data[shipping]",
        [
            ("[name]", Some(&to.name)),
            ("[phone]", Some(&to.phone)),
            ("[address][line1]", Some(&to.line1)),
            ("[address][line2]", Some(&line2)),
            ("[address][city]", Some(&to.city)),
            ("[address][state]", to.region.as_ref().map(|region| region as _)),
            ("[address][postal_code]", to.postal_code.as_ref().map(|code| code as _)),
            ("[address][country]", Some(&to.country)),
        ],
    )
}

fn session_form(new: NewCheckout, payer: &Payer) -> Form {
    let order = payer.order;
    // Stripe refuses the whole session over an address that is not ASCII.
    let email = payer.email.as_ref().filter(|email| email.is_ascii());
    let mut form = fields(
        "",
        [
            ("mode", Some(&"payment")),
            ("client_reference_id", Some(&order.id)),
            ("customer_email", email.map(|email| email as _)),
            ("payment_intent_data[metadata][order_id]", Some(&order.id)),
            ("payment_intent_data[metadata][order_number]", Some(&order.number)),
            ("payment_intent_data[description]", Some(&format!("#{}", order.number))),
            ("success_url", Some(payer.return_url)),
            ("cancel_url", Some(payer.return_url)),
            ("expires_at", Some(&new.expires_at.0.timestamp())),
            // The buyer pays the price that they were shown, in its currency, to the merchant.
            ("adaptive_pricing[enabled]", Some(&false)),
            ("managed_payments[enabled]", Some(&false)),
            ("payment_method_options[wechat_pay][client]", Some(&"web")),
        ],
    );
    form.extend(line_item(
        0,
        &payer.item_name(),
        order.quantity,
        (order.unit_price, &order.currency),
    ));
    if order.shipping_fee > 0 {
        form.extend(line_item(1, "Shipping", 1, (order.shipping_fee, &order.currency)));
    }
    form.extend(order.address.iter().flat_map(shipping));
    form
}

impl Stripe {
    /// The buyer has had to wait for their turn before this.
    pub async fn open_session(
        &self,
        new: NewCheckout,
        payer: &Payer<'_>,
    ) -> Result<OpenedCheckout, Failure> {
        let Session { id, url, .. } =
            send(self.request(Method::POST, "/checkout/sessions").form(&session_form(new, payer)))
                .await?;
        let url = url.ok_or_else(|| Outage::new("Stripe", "a new session has no URL"))?;
        Ok(OpenedCheckout { session: id, url, url_lasts: None })
    }

    pub async fn read_session(&self, id: &str) -> Result<CheckoutState, Failure> {
        let read = self.request(Method::GET, &format!("/checkout/sessions/{id}"));
        Ok(self.send_in_turn::<Session>(Lane::Other, read).await?.state()?)
    }

    /// Stripe refuses to expire a session that is no longer open, so that one is read instead.
    pub async fn close_session(&self, id: &str) -> Result<CheckoutState, Failure> {
        let expire =
            self.request(Method::POST, &format!("/checkout/sessions/{id}/expire")).body("");
        match self.send_in_turn::<Session>(Lane::Closing, expire).await {
            Err(Failure::Refused { .. }) => self.read_session(id).await,
            expired => Ok(expired?.state()?),
        }
    }
}
