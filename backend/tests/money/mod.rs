//! Orders, payments, refunds and webhooks.

mod alipay;
mod deadlines;
mod every_provider;
mod external;
mod fake;
mod fake_stripe;
mod finding;
mod life_cycle;
mod model;
mod shipping;
mod stripe_account;
mod stripe_checkout;
mod stripe_refunds;
mod webhooks;
mod wechat_pay;

use serde_json::{Value, json};

use crate::harness::{Answer, Caller, Sale, Shop, eventually, text};

const ON_A_PHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Mobile/15E148";
const IN_WECHAT: &str =
    "Mozilla/5.0 (Linux; Android 15) Mobile Safari/537.36 MicroMessenger/8.0.50";

/// An order, and the two who can act on it.
#[derive(Clone)]
struct Order {
    id: String,
    buyer: Caller,
    admin: Caller,
}

fn address() -> Value {
    json!({"name": "张伟", "phone": "138 0013 8000", "country": "CN", "city": "杭州", "line1": "文三路 1 号"})
}

fn address_in(country: &str) -> Value {
    let (region, city, postal_code) = match country {
        "CN" => return address(),
        "US" => (Some("DC"), "Washington", "20001"),
        "DE" => (None, "Berlin", "10115"),
        "FR" => (None, "Paris", "75001"),
        "GB" => (None, "London", "SW1A 1AA"),
        _ => panic!("there is no address in {country}"),
    };
    json!({"name": "A. Buyer", "phone": "+1 202 555 0143", "country": country, "region": region,
        "city": city, "line1": "1 Example Street", "postal_code": postal_code})
}

impl Order {
    /// Won by a new buyer, as soon as the sale has a unit.
    async fn win(shop: &Shop, sale: &Sale) -> Self {
        Self::win_as(shop, sale, &shop.buyer().await, 1).await
    }

    async fn win_as(shop: &Shop, sale: &Sale, buyer: &Caller, quantity: i64) -> Self {
        let id = eventually("the buyer wins", async || {
            let purchase = buyer.attempt(sale, json!({"quantity": quantity})).await.ok()?;
            purchase["order_id"].as_str().map(str::to_owned)
        });
        Self { id: id.await, buyer: buyer.clone(), admin: shop.admin.clone() }
    }

    fn seen_with(&self, user_agent: &str) -> Self {
        Self { buyer: self.buyer.with_header("User-Agent", user_agent), ..self.clone() }
    }

    async fn options(&self) -> Value {
        let path = format!("/orders/{}/payment-options", self.id);
        self.buyer.get(&path).await.expect(200)["items"].take()
    }

    async fn by_buyer(&self, action: &str, body: Value) -> Answer {
        self.buyer.post(&format!("/orders/{}/{action}", self.id), body).await
    }

    async fn by_admin(&self, action: &str, body: Value) -> Answer {
        self.admin.post(&format!("/admin/orders/{}/{action}", self.id), body).await
    }

    async fn send_to(&self, address: Value) -> Answer {
        self.buyer.put(&format!("/orders/{}/address", self.id), address).await
    }

    /// Records its total as taken elsewhere.
    async fn record_payment(&self, reference: &str) -> Answer {
        let total = self.read().await["total"].clone();
        self.by_admin(
            "payments",
            json!({"reference": reference, "amount": total, "currency": "USD"}),
        )
        .await
    }

    /// As an administrator sees it.
    async fn read(&self) -> Value {
        self.admin.get(&format!("/admin/orders/{}", self.id)).await.expect(200)
    }

    /// Waits until the value at the JSON Pointer is `expected`.
    async fn until(&self, pointer: &str, expected: &str) -> Value {
        eventually(&format!("{pointer} is {expected}"), async || {
            Some(self.read().await)
                .filter(|order| order.pointer(pointer).is_some_and(|value| value == expected))
        })
        .await
    }

    async fn actions(&self) -> Vec<String> {
        self.read().await["history"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| text(&entry["action"]))
            .collect()
    }

    /// Brings its `pay_by`, and the job that is due then, forward to now.
    async fn run_out_of_time(&self, shop: &Shop) {
        let id = &self.id;
        shop.sql(&format!(
            "update outbox set due_at = now() where topic like '%close' and payload->>'order_id' = '{id}';
             update orders set pay_by = now() where id = '{id}'"
        ))
        .await;
    }

    /// Puts its `pay_by` further back than it waits for a provider's word.
    async fn outlast_the_grace(&self, shop: &Shop) {
        shop.sql(&format!(
            "update uptime set back_at = now() - interval '1 h';
             update orders set pay_by = now() - interval '5 min' where id = '{}'",
            self.id
        ))
        .await;
    }

    async fn expire(&self, shop: &Shop) {
        self.run_out_of_time(shop).await;
        self.until("/status", "expired").await;
    }
}

/// The ledger's count of a plain sale's free units.
async fn free_units(shop: &Shop, sale: &Sale) -> i64 {
    shop.count(&format!("select free from variants where sale_id = '{}'", sale.id)).await
}
