//! One call of each route that needs no outside service, timed alone. It finds the route that is
//! fine in a new shop and slow in a large one.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use flashsale::app::bench::Rig;
use flashsale::types::{AccountId, SaleId, Timestamp};
use reqwest::header::CONTENT_TYPE;
use serde_json::{Value, json};

use crate::sheet::median;

const LAPS: usize = 7;
const PASSWORD: &str = "a long passphrase";
const PICTURE: &[u8] = include_bytes!("../../../docs/images/storefront.png");
const NOTHING: Value = Value::Null;

/// Each route's median, in milliseconds. `sale` is live with units free, and `draw` has been drawn.
pub async fn run(rig: &Rig, sale: SaleId, draw: SaleId) -> anyhow::Result<BTreeMap<String, f64>> {
    let client = reqwest::Client::builder().no_proxy().build()?;
    let mut tour = Tour { rig, client, token: String::new(), times: BTreeMap::new() };
    let (sale, draw) = (json!(sale), json!(draw));
    for _ in 0..LAPS {
        tour.browsing(&sale, &draw).await?;
        tour.catalog(&sale).await?;
        tour.orders(&sale, &draw).await?;
        tour.accounts().await?;
    }
    Ok(tour.times.into_iter().map(|(route, times)| (route, median(times))).collect())
}

struct Tour<'a> {
    rig: &'a Rig,
    client: reqwest::Client,
    /// The session for routes outside `/admin`.
    token: String,
    times: BTreeMap<String, Vec<f64>>,
}

impl Tour<'_> {
    /// `route` is a method and a path, in which `ids` take the places of `{}`. A `body` of `true`
    /// stands for a picture.
    async fn call(&mut self, route: &str, ids: &[&Value], body: Value) -> anyhow::Result<Value> {
        let (method, path) = route.split_once(' ').context("no method")?;
        let fill = |path: String, id: &&Value| path.replacen("{}", id.as_str().unwrap_or("-"), 1);
        let path = ids.iter().fold(path.to_owned(), fill);
        let url = format!("http://{}/api/v1{path}", self.rig.nodes[0].address);
        let token = if path.starts_with("/admin") { &self.rig.token } else { &self.token };
        let request = self.client.request(method.parse()?, url).bearer_auth(token);
        let request = match body {
            Value::Null => request,
            Value::Bool(_) => request.header(CONTENT_TYPE, "image/png").body(PICTURE),
            json => request.json(&json),
        };
        let started = Instant::now();
        let response = request.send().await?;
        let (status, answer) = (response.status(), response.bytes().await?);
        let millis = started.elapsed().as_secs_f64() * 1000.0;
        ensure!(status.is_success(), "{route} got {}", String::from_utf8_lossy(&answer));
        self.times.entry(route.to_owned()).or_default().push(millis);
        Ok(serde_json::from_slice(&answer).unwrap_or_default())
    }

    /// Calls routes that take no body, and no id but this one.
    async fn each(&mut self, id: &Value, routes: &[&str]) -> anyhow::Result<()> {
        for route in routes {
            self.call(route, &[id], NOTHING).await?;
        }
        Ok(())
    }

    async fn new_buyer(&mut self) -> anyhow::Result<()> {
        let buyers = json!({"buyers": [{"external_id": AccountId::generate()}]});
        let sessions = self.call("POST /admin/buyer-sessions", &[], buyers).await?;
        self.sign_in(&sessions["items"][0])
    }

    fn sign_in(&mut self, session: &Value) -> anyhow::Result<()> {
        self.token = session["token"].as_str().context("no token")?.to_owned();
        Ok(())
    }

    /// A new buyer's purchase, once it is no longer queued.
    async fn buy(&mut self, sale: &Value) -> anyhow::Result<Value> {
        self.new_buyer().await?;
        self.call("POST /sales/{}/challenges", &[sale], NOTHING).await?;
        let pass = self.call("POST /sales/{}/passes", &[sale], NOTHING).await?;
        self.call("POST /sales/{}/buy/{}", &[sale, &pass["pass"]], NOTHING).await?;
        self.call("GET /purchases/{}?wait_seconds=25", &[&pass["purchase_id"]], NOTHING).await
    }

    async fn browsing(&mut self, sale: &Value, draw: &Value) -> anyhow::Result<()> {
        self.each(sale, &["GET /time", "GET /shop", "GET /home", "GET /sales", "GET /sales/{}"])
            .await?;
        self.each(draw, &["GET /sales/{}/draw", "GET /sales/{}/draw/entries"]).await
    }

    async fn catalog(&mut self, live: &Value) -> anyhow::Result<()> {
        let picture = self.call("POST /admin/pictures", &[], json!(true)).await?;
        let name = json!(picture["url"].as_str().and_then(|url| url.rsplit('/').next()));
        self.call("GET /pictures/{}", &[&name], NOTHING).await?;
        let product = json!({"name": "Toured", "list_price": 100, "currency": "USD"});
        let spare = self.call("POST /admin/products", &[], product.clone()).await?["id"].take();
        self.call("PATCH /admin/products/{}", &[&spare], json!({"brand": "Toured"})).await?;
        let reads = ["GET /admin/products", "GET /admin/products/{}", "GET /admin/home"];
        self.each(&spare, &reads).await?;
        self.call("PATCH /admin/home", &[], json!({"featured_ids": []})).await?;
        self.call("DELETE /admin/products/{}", &[&spare], NOTHING).await?;

        let hours = |count: u64| Timestamp::now() + Duration::from_secs(3600 * count);
        let terms = json!({
            "product_id": self.call("POST /admin/products", &[], product).await?["id"], "price": 50,
            "total_stock": 1, "published": true, "starts_at": hours(1), "ends_at": hours(2),
        });
        let coming = self.call("POST /admin/sales", &[], terms).await?["id"].take();
        self.new_buyer().await?;
        let routes =
            ["GET /sales/{}/reminder", "DELETE /sales/{}/reminder", "POST /admin/sales/{}/end"];
        self.each(&coming, &routes).await?;

        self.call("PATCH /admin/sales/{}", &[live], json!({"ends_at": hours(24)})).await?;
        let more = json!({"delta": fastrand::u32(1..100_000)});
        self.call("POST /admin/sales/{}/stock-adjustments", &[live], more).await?;
        let routes = [
            "POST /admin/sales/{}/pause",
            "POST /admin/sales/{}/resume",
            "GET /admin/sales",
            "GET /admin/sales/{}",
            "GET /admin/sales/{}/history",
            "GET /admin/sales/{}/live",
            "GET /admin/sales/{}/audit",
        ];
        self.each(live, &routes).await
    }

    async fn orders(&mut self, sale: &Value, draw: &Value) -> anyhow::Result<()> {
        let waiting = self.buy(draw).await?;
        self.call("DELETE /purchases/{}", &[&waiting["id"]], NOTHING).await?;
        let unwanted = self.buy(sale).await?;
        self.call("POST /orders/{}/cancel", &[&unwanted["order_id"]], NOTHING).await?;

        let id = &self.buy(sale).await?["order_id"].take();
        let address = json!({
            "name": "A. Buyer", "phone": "+1 202 555 0143", "country": "US", "city": "Washington",
            "line1": "1 Example Street", "region": "DC", "postal_code": "20001",
        });
        let order = self.call("PUT /orders/{}/address", &[id], address).await?;
        let reads = ["GET /purchases", "GET /orders", "GET /orders/{}", "GET /me/address"];
        self.each(id, &reads).await?;
        let payment = json!({"reference": id, "amount": order["total"], "currency": "USD"});
        self.call("POST /admin/orders/{}/payments", &[id], payment).await?;
        let routes = [
            "POST /admin/orders/{}/ship",
            "POST /orders/{}/receive",
            "POST /admin/orders/{}/refund",
            "GET /admin/orders/{}",
            "GET /admin/orders",
            "GET /admin/orders?q={}",
            "GET /admin/orders?q=nobody",
            "GET /admin/orders?status=shipped",
            "GET /admin/failed-webhooks",
            "POST /admin/failed-webhooks/resend",
        ];
        self.each(id, &routes).await?;
        self.each(sale, &["GET /admin/orders?sale_id={}"]).await
    }

    async fn accounts(&mut self) -> anyhow::Result<()> {
        let login = format!("{}@example.com", AccountId::generate());
        let account = json!({"login": login, "password": PASSWORD, "nickname": "Buyer"});
        self.call("POST /accounts", &[], account).await?;
        let sign_in = json!({"login": login, "password": PASSWORD, "channel": "api"});
        let session = self.call("POST /sessions", &[], sign_in).await?;
        self.sign_in(&session)?;
        let id = &self.call("GET /me", &[], NOTHING).await?["id"].take();
        self.call("PATCH /me", &[], json!({"nickname": "Toured"})).await?;
        self.call("PUT /me/avatar", &[], json!(true)).await?;
        self.call("DELETE /me/avatar", &[], NOTHING).await?;
        let token =
            |link: Value| json!(link["url"].as_str().and_then(|url| url.rsplit(['#', '=']).next()));
        let handoff = token(self.call("POST /me/handoff-links", &[], NOTHING).await?);
        self.call("POST /sessions/handoff", &[], json!({"token": handoff})).await?;
        let change = json!({"current_password": PASSWORD, "new_password": PASSWORD});
        self.call("PUT /me/password", &[], change).await?;
        self.call("DELETE /sessions/current", &[], NOTHING).await?;

        self.call("PATCH /admin/accounts/{}", &[id], json!({"level": 1})).await?;
        let link = token(self.call("POST /admin/accounts/{}/reset-links", &[id], NOTHING).await?);
        let reset = json!({"token": link, "new_password": PASSWORD});
        self.call("POST /password-resets", &[], reset).await?;
        let routes = [
            "GET /admin/accounts",
            "GET /admin/accounts?q=nobody",
            "GET /admin/accounts/{}",
            "DELETE /admin/accounts/{}",
        ];
        self.each(id, &routes).await?;
        self.new_buyer().await?;
        self.call("POST /me/deletion", &[], NOTHING).await?;

        let scopes = json!({"name": "toured", "scopes": ["orders"]});
        let token = self.call("POST /admin/tokens", &[], scopes).await?;
        self.each(&token["id"], &["GET /admin/tokens", "DELETE /admin/tokens/{}"]).await
    }
}
