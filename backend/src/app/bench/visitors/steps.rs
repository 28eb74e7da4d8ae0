//! The requests behind each thing that a visitor does, as the storefront makes them.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, ensure};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::answers::Answers;
use super::browser::{Browser, Call, Network};
use super::stage::Stage;
use crate::app::bench::client::Response;
use crate::types::Timestamp;

/// A page that has read the clock more slowly than this reads it again, at most twice.
const GOOD_ROUND_TRIP: Duration = Duration::from_millis(300);
const MORE_CLOCK_READINGS: usize = 2;
const ADDRESS: &str = r#"{"name":"Recipient","phone":"+1 415 555 0123","country":"US","region":"CA","city":"San Francisco","postal_code":"94103","line1":"1 Example Street","confirmed":false}"#;

/// What the visitors of one process share.
pub struct World {
    pub network: Network,
    answers: Answers,
    sale: String,
    /// By ETag, so that a crowd parses each state of the sale once.
    states: Mutex<HashMap<String, SaleState>>,
}

impl World {
    pub async fn new(stage: Stage) -> anyhow::Result<Self> {
        let answers = Answers::connect(&stage.redis_url, &stage.namespace).await?;
        let sale = stage.sale.to_string();
        Ok(Self { network: Network::new(stage)?, answers, sale, states: Mutex::default() })
    }

    pub fn stage(&self) -> &Stage {
        &self.network.stage
    }
}

/// What a page has last heard of the sale.
#[derive(Clone, Copy, Deserialize)]
pub struct SaleState {
    pub available: u32,
    pub drawn_at: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Purchase {
    id: String,
    pub status: String,
    pub order_id: Option<String>,
    pub position: Option<u32>,
}

/// The fields that a visitor reads of any other answer.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    id: String,
    code: String,
    pass: String,
    total: i64,
    currency: String,
    account: Option<Box<Fields>>,
    items: Vec<Purchase>,
}

/// How the shop said no, by its code.
pub type Refusal = String;

pub struct Visitor<'a> {
    pub world: &'a World,
    pub sale: SaleState,
    pub purchase: Purchase,
    browser: Browser,
    account: String,
    etag: Option<String>,
    challenge: String,
    answer: u32,
    /// The order's total and currency.
    owed: (i64, String),
}

impl<'a> Visitor<'a> {
    pub fn new(world: &'a World, number: u32, token: &str) -> Self {
        Self {
            world,
            sale: SaleState { available: world.stage().units, drawn_at: None },
            purchase: Purchase::default(),
            browser: Browser::new(&world.network, number, token),
            account: String::new(),
            etag: None,
            challenge: String::new(),
            answer: 0,
            owed: Default::default(),
        }
    }

    async fn send(&mut self, call: Call<'_>) -> anyhow::Result<Response> {
        self.browser.send(&self.world.network, call).await
    }

    /// A request that must succeed.
    async fn expect(&mut self, call: Call<'_>) -> anyhow::Result<Response> {
        let (route, answer) = (call.route, self.send(call).await?);
        let (status, body) = (answer.status, &answer.body);
        ensure!(status < 400, "{route} got {status}: {}", String::from_utf8_lossy(body));
        Ok(answer)
    }

    async fn get(&mut self, route: &'static str, values: &[&str]) -> anyhow::Result<Response> {
        self.expect(Call { route, values, ..Call::default() }).await
    }

    /// A read whose usual answer is 404.
    async fn look_for(&mut self, route: &'static str, values: &[&str]) -> anyhow::Result<()> {
        let status = self.send(Call { route, values, ..Call::default() }).await?.status;
        ensure!(matches!(status, 200 | 404), "{route} got {status}");
        Ok(())
    }

    pub async fn open_page(&mut self) -> anyhow::Result<()> {
        let world = self.world;
        self.get("GET /sales/{}", &[&world.sale]).await?;
        self.get("GET /static/{}/shop.js", &[&world.stage().release]).await?;
        let mut asked = Instant::now();
        let visit: Fields =
            self.get("GET /api/v1/visit?sale_id={}", &[&world.sale]).await?.json()?;
        self.account = visit.account.context("a visitor is not signed in")?.id;
        for _ in 0..MORE_CLOCK_READINGS {
            if asked.elapsed() > GOOD_ROUND_TRIP {
                asked = Instant::now();
                self.get("GET /api/v1/time", &[]).await?;
            }
        }
        if let Some(photo) = &world.stage().photo {
            let call =
                Call { route: "GET /api/v1/pictures/{}", values: &[photo], ..Call::default() };
            let status = self.browser.send_aside(&world.network, call).await?.status;
            ensure!(status == 200, "the photo got {status}");
        }
        Ok(())
    }

    pub async fn get_challenge(&mut self) -> anyhow::Result<Result<(), Refusal>> {
        let (route, json) = ("POST /api/v1/sales/{}/challenges", r#"{"kind":"picture"}"#);
        let values = &[self.world.sale.as_str()];
        let Fields { id, code, .. } =
            self.send(Call { route, values, json, header: None }).await?.json()?;
        self.challenge = id;
        Ok(if code.is_empty() { Ok(()) } else { Err(code) })
    }

    /// This is no request to the shop.
    pub async fn read_challenge(&mut self) -> anyhow::Result<()> {
        let (answers, sale) = (&self.world.answers, self.world.stage().sale);
        self.answer = answers.to(sale, &self.account, &self.challenge).await?;
        ensure!(self.answer != 0, "the answer to a challenge is not in Redis");
        Ok(())
    }

    pub async fn refresh_sale(&mut self) -> anyhow::Result<()> {
        let (world, known) = (self.world, self.etag.take());
        let header = known.as_deref().map(|etag| ("if-none-match", etag));
        let call = Call { route: "GET /api/v1/sales/{}", values: &[&world.sale], header, json: "" };
        let answer = self.expect(call).await?;
        if answer.status != 304 {
            let (mut states, etag) =
                (world.states.lock(), answer.etag.as_ref().context("no ETag")?);
            self.sale = match states.get(etag) {
                Some(state) => *state,
                None => *states.entry(etag.clone()).or_insert(answer.json()?),
            };
        }
        self.etag = answer.etag;
        Ok(())
    }

    /// Presses the button, and waits to be told more than `queued`. The page then reads the stock again.
    pub async fn press(&mut self) -> anyhow::Result<Result<(), Refusal>> {
        let outcome = self.buy().await?;
        self.refresh_sale().await?;
        Ok(outcome)
    }

    async fn buy(&mut self) -> anyhow::Result<Result<(), Refusal>> {
        let (sale, stage) = (self.world.sale.as_str(), self.world.stage());
        let json = format!(
            r#"{{"variant_id":"{}","quantity":1,"max_price":{},"join_line":{},"challenge_id":"{}","answer":"{}"}}"#,
            stage.variant, stage.price, stage.has_lobby, self.challenge, self.answer
        );
        let key = fastrand::u128(..).to_string();
        let (route, header) = ("POST /api/v1/sales/{}/passes", Some(("idempotency-key", &*key)));
        let Fields { pass, code, .. } =
            self.send(Call { route, values: &[sale], header, json: &json }).await?.json()?;
        if !code.is_empty() {
            return Ok(Err(code));
        }
        let route = "POST /api/v1/sales/{}/buy/{}";
        let answer = self.send(Call { route, values: &[sale, &pass], ..Call::default() }).await?;
        if answer.status != 202 {
            return Ok(Err(answer.json::<Fields>()?.code));
        }
        self.purchase = answer.json()?;
        while self.purchase.status == "queued" {
            let id = self.purchase.id.clone();
            self.purchase =
                self.get("GET /api/v1/purchases/{}?wait_seconds=20", &[&id]).await?.json()?;
        }
        Ok(Ok(()))
    }

    pub async fn read_place(&mut self) -> anyhow::Result<()> {
        let sale = self.world.sale.as_str();
        let list: Fields = self.get("GET /api/v1/purchases?sale_id={}", &[sale]).await?.json()?;
        self.purchase = list.items.into_iter().next().context("a purchase has been lost")?;
        Ok(())
    }

    /// The page shows the seed once the draw has been held.
    pub async fn read_draw(&mut self) -> anyhow::Result<()> {
        let sale = self.world.sale.as_str();
        self.get("GET /api/v1/sales/{}/draw", &[sale]).await.map(drop)
    }

    fn order(&self) -> anyhow::Result<String> {
        let order = self.purchase.order_id.clone();
        order.with_context(|| format!("a purchase that is {} has no order", self.purchase.status))
    }

    pub async fn refresh_order(&mut self) -> anyhow::Result<()> {
        let order = self.order()?;
        self.get("GET /api/v1/orders/{}", &[&order]).await.map(drop)
    }

    /// The sale's page reads the new order, and the winner goes on to its page and picks a country.
    pub async fn open_order(&mut self) -> anyhow::Result<()> {
        let order = self.order()?;
        self.refresh_order().await?;
        self.refresh_order().await?;
        self.look_for("GET /api/v1/me/address", &[]).await?;
        self.get("GET /api/v1/orders/{}/payment-options", &[&order]).await?;
        self.look_for("GET /api/v1/orders/{}/terms", &[&order]).await?;
        if let Some(photo) = &self.world.stage().photo {
            self.get("GET /api/v1/pictures/small/{}", &[photo]).await?;
        }
        self.get("GET /api/v1/countries", &[]).await?;
        self.get("GET /api/v1/countries/{}/address-format", &["US"]).await.map(drop)
    }

    pub async fn save_address(&mut self) -> anyhow::Result<()> {
        let (route, order) = ("PUT /api/v1/orders/{}/address", self.order()?);
        let call = Call { route, values: &[&order], header: None, json: ADDRESS };
        let Fields { total, currency, .. } = self.expect(call).await?.json()?;
        self.owed = (total, currency);
        Ok(())
    }

    /// Leaves for the merchant's checkout, which records the money, and loads the order's page again.
    pub async fn pay(&mut self) -> anyhow::Result<()> {
        let (route, order) = ("POST /api/v1/orders/{}/payments", self.order()?);
        let json = json!({"return_url": format!("/orders/{order}?returned=1")}).to_string();
        self.expect(Call { route, values: &[&order], header: None, json: &json }).await?;

        let money = json!({"reference": order, "amount": self.owed.0, "currency": self.owed.1});
        let network = &self.world.network;
        let (route, json) = ("POST /api/v1/admin/orders/{}/payments", &money.to_string());
        let call = Call { route, values: &[&order], header: None, json };
        let status = Browser::of_merchant(network).send(network, call).await?.status;
        ensure!(status == 200, "{route} got {status}");

        self.get("GET /orders/{}?returned=1", &[&order]).await?;
        self.get("GET /api/v1/visit", &[]).await?;
        self.refresh_order().await?;
        self.look_for("GET /api/v1/orders/{}/terms", &[&order]).await
    }
}
