//! A draw or a fair start that is entered, held, paid for and ended while faults strike, and the check of what its
//! buyers saw. Every third winner cancels, and the merchant excludes two buyers, so units also go
//! down the line.

use std::time::Duration;

use flashsale::types::Timestamp;
use futures_util::future::join_all;
use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::harness::{Caller, Sale, Shop, in_seconds, text, until};

const STOCK: usize = 4;
const BUYERS: usize = 14;
/// The last few buyers come after `draw_at`, and join the line.
const ENTRIES_CLOSE_SECONDS: f64 = 1.5;
/// By their order of arrival. The merchant's request reaches the first before the draw, as a rule.
const EXCLUDED: [usize; 2] = [1, 8];
const ARRIVE_EVERY: Duration = Duration::from_millis(150);
const RETRY_AFTER: Duration = Duration::from_millis(400);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// What one buyer saw.
#[derive(Clone)]
pub struct Story {
    pub purchase: String,
    /// It was accepted before entries closed.
    pub in_time: bool,
    /// The merchant excluded it while it waited, or once it had won.
    pub excluded: bool,
    pub order: Option<String>,
    /// The status that the order was given in the answer to its payment or cancellation.
    pub confirmed: Option<String>,
}

#[derive(Clone)]
pub struct Record {
    pub stories: Vec<Story>,
    pub seed: String,
    /// The published entries, by rank.
    pub ranks: Vec<String>,
    /// Each order of the sale in the end: its id, its status and its number of charges.
    pub orders: Vec<(String, String, i64)>,
}

pub struct Draw {
    sale: Sale,
    journeys: Vec<AbortOnDropHandle<Option<Story>>>,
}

/// Sends a request to the nodes in turn until one gives a definite answer.
async fn insist(
    caller: &Caller,
    origins: &[String],
    method: Method,
    path: &str,
    body: &Value,
) -> (u16, Value) {
    loop {
        let origin = fastrand::choice(origins).unwrap();
        let request = caller.http.request(method.clone(), format!("{origin}/api/v1{path}"));
        let request = request.bearer_auth(caller.token.as_ref().unwrap()).timeout(REQUEST_TIMEOUT);
        let request = if body.is_null() { request } else { request.json(body) };
        if let Ok(response) = request.send().await
            && let status = response.status().as_u16()
            && status != 503
            && let Ok(answer) = response.json().await
        {
            return (status, answer);
        }
        sleep(RETRY_AFTER).await;
    }
}

/// `None` for a buyer who was turned away.
async fn journey(
    number: usize,
    buyer: Caller,
    admin: Caller,
    origins: Vec<String>,
    sale: Value,
) -> Option<Story> {
    let post = async |caller, path: String, body| {
        insist(caller, &origins, Method::POST, &path, &body).await
    };
    let (path, draw_at) = (format!("/sales/{}", text(&sale["id"])), text(&sale["draw_at"]));
    sleep(ARRIVE_EVERY * number as u32).await;
    let (201, pass) = post(&buyer, format!("{path}/passes"), json!({"join_line": true})).await
    else {
        return None;
    };
    let (202, _) = post(&buyer, format!("{path}/buy/{}", text(&pass["pass"])), Value::Null).await
    else {
        return None;
    };
    let (purchase, in_time) =
        (text(&pass["purchase_id"]), Timestamp::now() < draw_at.parse().unwrap());
    let excluded = EXCLUDED.contains(&number);
    let exclude = async || {
        post(&admin, format!("/admin{path}/exclusions"), json!({"purchase_ids": [purchase]})).await
    };
    let order = loop {
        let (_, seen) =
            insist(&buyer, &origins, Method::GET, &format!("/purchases/{purchase}"), &Value::Null)
                .await;
        match seen["status"].as_str() {
            Some("won") => break text(&seen["order_id"]),
            Some("waiting") if excluded => drop(exclude().await),
            Some("lost") => {
                return Some(Story { purchase, in_time, excluded, order: None, confirmed: None });
            }
            _ => sleep(RETRY_AFTER).await,
        }
    };
    let (_, answer) = if excluded {
        exclude().await;
        insist(&buyer, &origins, Method::GET, &format!("/orders/{order}"), &Value::Null).await
    } else if number.is_multiple_of(3) {
        post(&buyer, format!("/orders/{order}/cancel"), Value::Null).await
    } else {
        let payment = json!({"reference": order, "amount": 999, "currency": "USD"});
        post(&admin, format!("/admin/orders/{order}/payments"), payment).await
    };
    let confirmed =
        Some(answer["status"].as_str().map_or_else(|| answer.to_string(), str::to_owned));
    Some(Story { purchase, in_time, excluded, order: Some(order), confirmed })
}

impl Draw {
    pub async fn start(
        shop: &Shop,
        buyers: &[Caller],
        origins: &[String],
        fair_start: bool,
    ) -> Self {
        let (mode, closes) =
            if fair_start { ("fair_start", "starts_at") } else { ("draw", "draw_at") };
        let terms =
            json!({"mode": mode, "total_stock": STOCK, closes: in_seconds(ENTRIES_CLOSE_SECONDS)});
        let sale = shop.sale(terms).await;
        let journeys = buyers.iter().take(BUYERS).enumerate().map(|(number, buyer)| {
            let journey = journey(
                number,
                buyer.clone(),
                shop.admin.clone(),
                origins.to_vec(),
                sale.body.clone(),
            );
            AbortOnDropHandle::new(tokio::spawn(journey))
        });
        Self { journeys: journeys.collect(), sale }
    }

    /// Ends the sale once every unit is paid for or nobody is left to want one.
    pub async fn finish(self, shop: &Shop) -> Record {
        let (admin, sale) = (&shop.admin, &self.sale);
        until("the draw's units are paid for", async || {
            let paid = admin.get(&sale.admin_path("/live?seconds=1")).await.body["paid"] == STOCK;
            paid || self.journeys.iter().all(|journey| journey.is_finished())
        })
        .await;
        let draw = format!("{}/draw", sale.path());
        until("the draw is public", async || admin.get(&draw).await.body["seed"].is_string()).await;
        admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
        until("the draw's buyers have their verdicts", async || {
            self.journeys.iter().all(|journey| journey.is_finished())
        })
        .await;
        let entries = admin.get(&format!("{draw}/entries")).await.expect(200);
        let orders = "select id::text, status::text, (select count(*) from charges where order_id = orders.id)
                      from orders where sale_id = $1::uuid";
        Record {
            seed: text(&admin.get(&draw).await.expect(200)["seed"]),
            ranks: entries["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|entry| text(&entry["purchase_id"]))
                .collect(),
            orders: sqlx::query_as(orders).bind(&sale.id).fetch_all(&shop.db).await.unwrap(),
            stories: join_all(self.journeys).await.into_iter().filter_map(Result::unwrap).collect(),
        }
    }
}

/// One line for each broken promise, starting with its kind.
pub fn check(Record { stories, seed, ranks, orders }: &Record) -> Vec<String> {
    let mut broken = Vec::new();
    if !ranks.is_sorted_by_key(|id| Sha256::digest(format!("{seed}:{id}")).to_vec()) {
        broken.push("misranked: the entries do not follow from the seed".to_owned());
    }
    let rank =
        |story: &Story| ranks.iter().position(|id| *id == story.purchase).unwrap_or(usize::MAX);
    for story in stories.iter().filter(|story| story.in_time && rank(story) == usize::MAX) {
        broken.push(format!("entry missed: {} was in time for the draw", story.purchase));
    }
    let (winners, losers): (Vec<_>, Vec<_>) = stories
        .iter()
        .filter(|story| story.order.is_some() || !story.excluded)
        .partition(|story| story.order.is_some());
    for (winner, loser) in winners.iter().cartesian_product(&losers) {
        if rank(loser) < rank(winner) {
            broken.push(format!("overtaken: {} by {}", loser.purchase, winner.purchase));
        }
    }
    let sold = orders.iter().filter(|(_, status, _)| status != "cancelled").count();
    if sold > STOCK || sold < STOCK && !losers.is_empty() {
        broken.push(format!("missold: {sold} of {STOCK}, with {} losers", losers.len()));
    }
    let heard = winners.iter().filter_map(|story| {
        let status = story.confirmed.clone()?;
        Some((story.order.clone()?, status.clone(), i64::from(status == "paid")))
    });
    if !heard.sorted().eq(orders.iter().cloned().sorted()) {
        broken.push(format!("money: the orders are not as their buyers were told: {orders:?}"));
    }
    broken
}
