//! A shop that takes its money through one fake provider. `fakes/server.mjs` lists the controls that
//! every fake has.

use std::collections::BTreeMap;

use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::Order;
use crate::harness::{Answer, Caller, Node, ROOT, Sale, Shop, ShopBuilder, text, until};

/// Of a sale in yuan, which every provider takes.
pub const PRICE: i64 = 9900;

pub struct Fake {
    /// As the API names it.
    pub method: &'static str,
    pub shop: Shop,
    control: Caller,
    _process: Node,
    _keys: TempDir,
}

/// An order and the id of one of its checkouts at the provider.
pub struct Checkout {
    pub order: Order,
    pub id: String,
}

async fn control(fake: &Caller, action: &str, body: Value) -> Value {
    let request = fake.request(Method::POST, &format!("/control/{action}")).json(&body);
    fake.send(request).await.expect(200)
}

pub fn settings_in(value: Value) -> BTreeMap<String, String> {
    serde_json::from_value(value).unwrap()
}

impl Fake {
    /// `mode` is `live` or `test` for Stripe, and `key` or `certificate` for the others.
    pub async fn start(method: &'static str, mode: &str, shop: ShopBuilder) -> Self {
        let (keys, mut node) = (TempDir::new().unwrap(), Command::new("node"));
        node.current_dir(format!("{ROOT}/backend/tests/money")).kill_on_drop(true);
        match method {
            "stripe" => node.args(["fake_stripe.mjs", &format!("sk_{mode}_fake"), "whsec_fake"]),
            _ => node.arg(format!("fakes/{method}.mjs")).arg(keys.path()).arg(mode),
        };
        let process = Node::start(node).await;
        let fake = Caller::anonymous(&process.origin);
        let settings = control(&fake, "settings", json!({"origin": process.origin})).await;
        let shop = settings_in(settings)
            .iter()
            .fold(shop, |shop, (name, value)| shop.env(name, value))
            .env("FLASHSALE_PUBLIC_URL", "https://shop.example");
        Self { method, shop: shop.start().await, control: fake, _process: process, _keys: keys }
    }

    pub async fn control(&self, action: &str, body: Value) -> Value {
        control(&self.control, action, body).await
    }

    /// Of one unit that needs no address. Its name has all that a provider might refuse.
    pub async fn sale_in_yuan(&self) -> Sale {
        let name = format!("茶壶 🫖 A/B=C&D 100%+{}", "壶".repeat(80));
        let product = json!({"name": name, "list_price": PRICE, "currency": "CNY"});
        let product = self.shop.admin.post("/admin/products", product).await.expect(201);
        let terms = json!({"product_id": product["id"], "price": PRICE, "total_stock": 1, "requires_shipping": false});
        self.shop.sale(terms).await
    }

    pub async fn order(&self, sale: &Sale) -> Order {
        Order::win(&self.shop, sale).await
    }

    /// Presses pay and goes to the provider. Gives the checkout's id there.
    pub async fn checkout(&self, order: &Order, request: Value) -> String {
        let payment = order.by_buyer("payments", request).await.expect(201);
        text(&self.control("visit", payment).await)
    }

    /// A new sale whose one unit is won by a buyer who has pressed pay.
    pub async fn new_checkout(&self) -> (Sale, Checkout) {
        let sale = self.sale_in_yuan().await;
        let order = self.order(&sale).await;
        (sale, Checkout { id: self.checkout(&order, json!({})).await, order })
    }

    /// The same, paid, and the shop has been told.
    pub async fn new_payment(&self) -> (Sale, Checkout) {
        let (sale, checkout) = self.new_checkout().await;
        self.pay_quietly(&checkout.id).await;
        self.notify(&checkout.id).await;
        (sale, checkout)
    }

    pub async fn pay_quietly(&self, id: &str) {
        self.control("pay", json!({"ids": [id]})).await;
    }

    /// The request that delivers a notice to the first node.
    pub fn request_of(&self, notice: &Value) -> reqwest::RequestBuilder {
        let request = self.shop.visitor.request(Method::POST, &text(&notice["path"]));
        let headers = notice["headers"].as_object().unwrap().iter();
        headers
            .fold(request, |request, (name, value)| request.header(name, text(value)))
            .body(text(&notice["body"]))
    }

    pub async fn post(&self, notice: &Value) -> Answer {
        self.shop.visitor.send(self.request_of(notice)).await
    }

    /// Delivers a notice, which must get the answer that stops the provider from sending it again.
    pub async fn accept(&self, notice: &Value) {
        let answer = self.post(notice).await;
        let expected = if self.method == "alipay" { (200, "success") } else { (204, "") };
        assert_eq!((answer.status, &*answer.text), expected);
    }

    /// Tells the shop how a checkout stands.
    pub async fn notify(&self, id: &str) {
        self.accept(&self.control("notice", json!({"id": id})).await).await;
    }

    pub async fn report(&self, id: &str) -> Value {
        self.control("report", json!({"id": id})).await
    }

    pub async fn trouble(&self, id: &str, kind: Option<&str>) {
        self.control("trouble", json!({"id": id, "kind": kind})).await;
    }

    /// The provider as the console shows it.
    pub async fn status(&self) -> Value {
        self.shop.admin.get("/admin/payment-providers").await.expect(200)["items"][0].take()
    }

    pub async fn revenue(&self, sale: &Sale) -> i64 {
        self.shop.count(&format!("select revenue from sales where id = '{}'", sale.id)).await
    }

    /// Waits until every refund job has run to its end.
    pub async fn refunds_are_done(&self) {
        let jobs = format!("select count(*) from outbox where topic = '{}_refund'", self.method);
        until("the refund jobs end", async || self.shop.count(&jobs).await == 0).await;
    }
}
