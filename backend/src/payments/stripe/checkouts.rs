//! Opening a Checkout Session for an order, and acting on what Stripe says of one.

use std::time::Duration;

use reqwest::Method;
use serde::Deserialize;
use url::Url;

use super::client::Failure;
use super::watch::FIRST_POLL;
use super::{ACTOR, CLOSE, Close, POLL, Stripe, amounts};
use crate::orders::{Order, PaymentMethod, history};
use crate::payments::Payments;
use crate::payments::charges::ChargeNotice;
use crate::payments::start::check_payable;
use crate::types::{OrderId, PaymentId, Timestamp};
use crate::web::{Code, FieldCode, Problem, Reason, Result};

/// Stripe takes a lifetime from 30 minutes to 24 hours; the margins allow for the clocks. A
/// shorter hold is ended by closing the session.
const SHORTEST_SESSION: Duration = Duration::from_secs(35 * 60);
const LONGEST_SESSION: Duration = Duration::from_secs(23 * 3600);
/// Each `return_url` needs a session of its own, and one buyer must not use up everyone's calls.
const MAX_OPEN_PER_ORDER: usize = 3;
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
    pub fn is_open(&self) -> bool {
        self.status.as_deref() == Some("open")
    }

    pub fn is_settled(&self) -> bool {
        self.payment_status == "paid" || self.status.as_deref() == Some("expired")
    }
}

impl Stripe {
    async fn create_session(
        &self,
        order: &Order,
        return_url: &Url,
        expires_at: Timestamp,
    ) -> Result<Session, Failure> {
        let name = format!("{} × {} {}", order.quantity, order.product_name, order.variant_name);
        let form = [
            ("mode", "payment".to_owned()),
            ("client_reference_id", order.id.to_string()),
            ("payment_intent_data[metadata][order_id]", order.id.to_string()),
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
        self.send("create_session", self.request(Method::POST, "/checkout/sessions").form(&form))
            .await
    }
}

impl Payments {
    /// The order's open checkout that leads back to `return_url`, made now if there is none.
    pub(in crate::payments) async fn checkout(
        &self,
        stripe: &Stripe,
        order: &Order,
        return_url: &Url,
    ) -> Result<(PaymentId, String)> {
        if let Some(found) = self.open_checkout(order.id, return_url).await? {
            return Ok(found);
        }
        let unchargeable = |why: &dyn std::fmt::Display| {
            tracing::error!(order = %order.id, "cannot open a checkout: {why}");
            Reason::ProviderRefused.into()
        };
        if order.total % amounts::step(&order.currency) != 0 {
            return Err(unchargeable(&"Stripe has no unit small enough for the total"));
        }
        let now = Timestamp::now();
        let expires_at = order.pay_by.clamp(now + SHORTEST_SESSION, now + LONGEST_SESSION);
        let session = match stripe.create_session(order, return_url, expires_at).await {
            Ok(session) => session,
            Err(Failure::Outage(outage)) => return Err(outage.into()),
            Err(refused) => return Err(unchargeable(&refused)),
        };

        let mut tx = self.orders.db.begin().await?;
        // Of two presses at once one is kept. Nobody learns the other's URL, so it needs no closing.
        let kept = sqlx::query_scalar!(
            "insert into checkouts (id, order_id, session, url, return_url, expires_at)
             values ($1, $2, $3, $4, $5, $6) on conflict do nothing returning id",
            PaymentId::generate().0,
            order.id.0,
            session.id,
            session.url.ok_or_else(|| Problem::internal("Stripe gave a session with no URL"))?,
            return_url.as_str(),
            expires_at,
        );
        if let Some(id) = kept.fetch_optional(&mut *tx).await? {
            POLL.schedule(&mut *tx, &[id], Some(now + FIRST_POLL)).await?;
            CLOSE.schedule(&mut *tx, &[Close { order_id: order.id }], Some(order.pay_by)).await?;
        }
        tx.commit().await?;
        // Whatever ends the order after this check will see the checkout, and close it.
        check_payable(&self.orders.order(order.id).await?)?;
        Ok(self.open_checkout(order.id, return_url).await?.ok_or(Code::Unavailable)?)
    }

    async fn open_checkout(
        &self,
        order: OrderId,
        return_url: &Url,
    ) -> Result<Option<(PaymentId, String)>> {
        let open = sqlx::query!(
            "with lapsed as (update checkouts set open = false where order_id = $1 and open and expires_at <= now())
             select id, url, return_url from checkouts where order_id = $1 and open and expires_at > now()",
            order.0
        );
        let open = open.fetch_all(&self.orders.db).await?;
        let full = open.len() >= MAX_OPEN_PER_ORDER;
        match open.into_iter().find(|checkout| checkout.return_url == return_url.as_str()) {
            None if full => Err(Problem::invalid(
                "/return_url",
                FieldCode::NotAllowed,
                "must be one that this order has used already",
            )),
            found => Ok(found.map(|checkout| (checkout.id, checkout.url))),
        }
    }

    /// Takes in the state of a session, which may be stale: a checkout only ever moves towards
    /// settled. Sessions that something else made on the same Stripe account are ignored.
    pub(super) async fn apply_session(&self, session: &Session) -> Result<()> {
        let db = &self.orders.db;
        let order =
            sqlx::query_scalar!("select order_id from checkouts where session = $1", session.id);
        let Some(order) = order.fetch_optional(db).await?.filter(|_| !session.is_open()) else {
            return Ok(());
        };
        // The charge comes first, since the open checkout is what keeps the order from expiring.
        if session.payment_status == "paid" {
            let currency = session
                .currency
                .as_deref()
                .unwrap_or_default()
                .parse()
                .map_err(Problem::internal)?;
            let notice = ChargeNotice {
                method: PaymentMethod::Stripe,
                reference: session
                    .payment_intent
                    .as_deref()
                    .ok_or_else(|| Problem::internal("a paid session has no payment"))?,
                amount: amounts::from_stripe(session.amount_total.unwrap_or_default(), &currency),
                currency,
                actor: ACTOR,
            };
            self.record_charge(&self.orders.order(order).await?, notice).await?;
        }
        sqlx::query!(
            "update checkouts set open = false, settled = settled or $2 where session = $1",
            session.id,
            session.is_settled()
        )
        .execute(db)
        .await?;
        Ok(())
    }

    /// A payment that takes days, such as a bank debit, has failed after all.
    pub(super) async fn apply_failure(&self, session: &Session) -> sqlx::Result<()> {
        let mut tx = self.orders.db.begin().await?;
        let order = sqlx::query_scalar!(
            "update checkouts set open = false, settled = true where session = $1 and not settled returning order_id",
            session.id
        );
        if let Some(order) = order.fetch_optional(&mut *tx).await? {
            history::record(&mut *tx, order, ACTOR, "payment_declined", None).await?;
        }
        tx.commit().await
    }
}
