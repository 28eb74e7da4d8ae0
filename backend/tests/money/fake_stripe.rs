//! Runs `fake_stripe.mjs`, and plays the buyer and the event sender at it.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::process::Command;

use super::Order;
use crate::harness::{Answer, Caller, Node, Sale, Shop, ShopBuilder, text};

const KEY: &str = "sk_live_fake";
const WEBHOOK_SECRET: &str = "whsec_fake";

pub struct FakeStripe {
    _process: Node,
    control: Caller,
    pub shop: Shop,
}

impl FakeStripe {
    pub async fn start() -> Self {
        Self::with(Shop::build()).await
    }

    pub async fn with(shop: ShopBuilder) -> Self {
        let mut node = Command::new("node");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/backend/tests/money/fake_stripe.mjs");
        node.args([script, KEY, WEBHOOK_SECRET]).kill_on_drop(true);
        let process = Node::start(node).await;
        let shop = shop
            .env("FLASHSALE_STRIPE_SECRET_KEY", KEY)
            .env("FLASHSALE_STRIPE_WEBHOOK_SECRET", WEBHOOK_SECRET)
            .env("FLASHSALE_STRIPE_API_URL", &process.origin)
            .env("FLASHSALE_PUBLIC_URL", "https://shop.example");
        Self {
            control: Caller::anonymous(&process.origin),
            _process: process,
            shop: shop.start().await,
        }
    }

    /// A sale whose orders need no address.
    pub async fn sale(&self, units: i64) -> Sale {
        self.shop.sale(json!({"total_stock": units, "requires_shipping": false})).await
    }

    pub async fn order(&self, sale: &Sale) -> Order {
        Order::win(&self.shop, sale).await
    }

    pub async fn control(&self, action: &str, body: Value) -> Value {
        let request = self.control.request(Method::POST, &format!("/control/{action}")).json(&body);
        self.control.send(request).await.expect(200)
    }

    pub async fn state(&self) -> Value {
        self.control("state", json!({})).await
    }

    pub async fn refunds(&self) -> Vec<Value> {
        self.state().await["refunds"].as_array().unwrap().clone()
    }

    /// Presses pay, and returns the id of the session that it leads to.
    pub async fn checkout(&self, order: &Order, request: Value) -> String {
        let payment = order.by_buyer("payments", request).await.expect(201);
        text(&payment["action"]["url"]).rsplit('/').next().unwrap().to_owned()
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

    /// Waits until every refund job has run to its end.
    pub async fn refunds_are_done(&self) {
        let jobs = "select count(*) from outbox where topic = 'stripe_refund'";
        crate::harness::until("the refund jobs end", async || self.shop.count(jobs).await == 0)
            .await;
    }
}
