//! A shop in live mode at `fake_stripe.mjs`, with what only Stripe has: events and bank debits.

use std::ops::Deref;

use reqwest::Method;
use serde_json::{Value, json};

use super::Order;
use super::fake::Fake;
use crate::harness::{Answer, Sale, Shop, ShopBuilder, text};

pub struct FakeStripe(Fake);

impl Deref for FakeStripe {
    type Target = Fake;

    fn deref(&self) -> &Fake {
        &self.0
    }
}

impl FakeStripe {
    pub async fn start() -> Self {
        Self::with(Shop::build()).await
    }

    pub async fn with(shop: ShopBuilder) -> Self {
        Self(Fake::start("stripe", "live", shop).await)
    }

    /// A sale whose orders need no address.
    pub async fn sale(&self, units: i64) -> Sale {
        self.shop.sale(json!({"total_stock": units, "requires_shipping": false})).await
    }

    pub async fn state(&self) -> Value {
        self.control("state", json!({})).await
    }

    pub async fn refunds(&self) -> Vec<Value> {
        self.state().await["refunds"].as_array().unwrap().clone()
    }

    /// Pays by card and returns the session. The shop is not told.
    pub async fn pay(&self, session: &str) -> Value {
        self.control("complete", json!({"id": session, "payment_status": "paid"})).await
    }

    /// Presses pay and pays by card, and the shop is told.
    pub async fn pay_for(&self, order: &Order) -> Value {
        let session = self.pay(&self.checkout(order, json!({})).await).await;
        self.tell("checkout.session.completed", &session).await;
        session
    }

    /// Presses pay and starts a bank debit, whose money comes with [`Self::clear_debit`].
    pub async fn start_debit(&self, order: &Order) -> String {
        let id = self.checkout(order, json!({})).await;
        self.tell("checkout.session.completed", &self.control("complete", json!({"id": id})).await)
            .await;
        id
    }

    pub async fn clear_debit(&self, session: &str) {
        let session = self.control("clear", json!({"id": session})).await;
        self.tell("checkout.session.async_payment_succeeded", &session).await;
    }

    pub async fn event(&self, kind: &str, object: &Value) -> Value {
        self.control("event", json!({"type": kind, "object": object})).await
    }

    pub async fn deliver(&self, event: &Value, node: usize) -> Answer {
        let stripe = self.shop.visitor.at(&self.shop.nodes[node]);
        let request = stripe
            .request(Method::POST, "/api/v1/stripe/events")
            .header("Content-Type", "application/json; charset=utf-8")
            .header("Stripe-Signature", text(&event["header"]));
        stripe.send(request.body(text(&event["payload"]))).await
    }

    pub async fn tell(&self, kind: &str, object: &Value) {
        self.deliver(&self.event(kind, object).await, 0).await.expect(204);
    }
}
