//! Buyers who keep arriving at one sale, retry as a good client does, and write down what they hear.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::checker::{self, History, Order};
use crate::harness::{Caller, PATIENCE, Sale, Shop, text, until};

const PER_BUYER_LIMIT: usize = 2;
const MAX_JOURNEYS: usize = 48;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_WAIT: Duration = Duration::from_secs(1);
const RETRY_AFTER: Duration = Duration::from_millis(300);
/// The time between arrivals, after one has been turned away.
pub const STROLL: Duration = Duration::from_millis(150);
pub const RUSH: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Seen {
    pub history: History,
    /// When each won journey began and ended, and which origin gave its pass.
    pub wins: Vec<(Instant, Instant, usize)>,
    pub accepted: usize,
    pub slowest_503: Duration,
    pub browses: usize,
    pub failed_browses: usize,
    /// Requests that got no answer from a node.
    pub unanswered: usize,
    turned_away: bool,
    tickets: Vec<Ticket>,
}

#[derive(Clone)]
pub struct Ticket {
    buyer: usize,
    pub id: String,
    pass: String,
}

pub struct Crowd {
    pub sale: Sale,
    pub seen: Mutex<Seen>,
    buyers: Arc<[Caller]>,
    origins: Vec<String>,
    rng: Mutex<Rng>,
    leaving: CancellationToken,
    journeys: TaskTracker,
}

impl Crowd {
    /// Makes a sale of `stock` units. Each request goes to any one of `origins`.
    pub async fn gather(
        shop: &Shop,
        buyers: &Arc<[Caller]>,
        origins: Vec<String>,
        stock: usize,
        seed: u64,
    ) -> Arc<Self> {
        let terms = json!({
            "total_stock": stock, "per_buyer_limit": PER_BUYER_LIMIT, "payment_window_seconds": 3600,
        });
        let history = History { stock, per_buyer_limit: PER_BUYER_LIMIT, ..History::default() };
        Arc::new(Self {
            sale: shop.sale(terms).await,
            seen: Mutex::new(Seen { history, ..Seen::default() }),
            buyers: buyers.clone(),
            origins,
            rng: Mutex::new(Rng::with_seed(seed)),
            leaving: CancellationToken::new(),
            journeys: TaskTracker::new(),
        })
    }

    pub fn arrive_every(self: &Arc<Self>, pace: Duration) {
        let (crowd, room) = (self.clone(), Arc::new(Semaphore::new(MAX_JOURNEYS)));
        self.journeys.spawn(self.leaving.clone().run_until_cancelled_owned(async move {
            while let Ok(place) = room.clone().acquire_owned().await {
                let buyer = crowd.clone();
                crowd.journeys.spawn(async move {
                    buyer.journey().await;
                    drop(place);
                });
                let turned_away = crowd.seen.lock().turned_away;
                sleep(if turned_away { STROLL } else { pace }).await;
            }
        }));
    }

    fn pick(&self, count: usize) -> usize {
        self.rng.lock().usize(..count)
    }

    fn any_origin(&self) -> usize {
        self.pick(self.origins.len())
    }

    async fn journey(&self) {
        let (began, origin) = (Instant::now(), self.any_origin());
        self.browse(origin).await;
        let Some(ticket) = self.pass(origin).await else { return };
        // One in four walks away from an error, perhaps leaving a unit reserved.
        let persistent = self.pick(4) > 0;
        if self.follow(&ticket, persistent).await {
            self.seen.lock().wins.push((began, Instant::now(), origin));
        }
    }

    /// Has the holder of `ticket` see it through, alongside the others.
    pub fn send(self: &Arc<Self>, ticket: Ticket) -> JoinHandle<bool> {
        let crowd = self.clone();
        self.journeys.spawn(async move { crowd.follow(&ticket, true).await })
    }

    /// Buys, and polls until there is a verdict. True if it is a win.
    async fn follow(&self, ticket: &Ticket, persistent: bool) -> bool {
        loop {
            match self.buy(ticket, self.any_origin()).await {
                Some(true) => break,
                None if persistent => sleep(RETRY_AFTER).await,
                _ => return false,
            }
        }
        self.verdict(ticket, None).await
    }

    async fn browse(&self, origin: usize) {
        let answer = self.call(0, origin, Method::GET, &self.sale.path()).await;
        let mut seen = self.seen.lock();
        seen.browses += usize::from(answer.is_some());
        seen.failed_browses += usize::from(answer.is_some_and(|(status, _)| status != 200));
    }

    pub async fn pass(&self, origin: usize) -> Option<Ticket> {
        let (buyer, path) = (self.pick(self.buyers.len()), format!("{}/passes", self.sale.path()));
        let pass = self.call(buyer, origin, Method::POST, &path).await;
        let pass = pass.filter(|(status, _)| *status == 201);
        let mut seen = self.seen.lock();
        seen.turned_away = pass.is_none();
        let (_, pass) = pass?;
        let ticket = Ticket { buyer, id: text(&pass["purchase_id"]), pass: text(&pass["pass"]) };
        seen.history.attempts.entry(ticket.id.clone()).or_default().buyer =
            self.buyers[buyer].id.clone();
        seen.tickets.push(ticket.clone());
        Some(ticket)
    }

    /// Whether the purchase was accepted, if there was a definite answer.
    async fn buy(&self, ticket: &Ticket, origin: usize) -> Option<bool> {
        let path = format!("{}/buy/{}", self.sale.path(), ticket.pass);
        let (status, purchase) = self.call(ticket.buyer, origin, Method::POST, &path).await?;
        if status == 202 {
            self.hear(ticket, &purchase);
            self.seen.lock().accepted += 1;
        }
        (status != 503).then_some(status == 202)
    }

    async fn verdict(&self, ticket: &Ticket, origin: Option<usize>) -> bool {
        let path = format!("/purchases/{}?wait_seconds={}", ticket.id, POLL_WAIT.as_secs());
        loop {
            let origin = origin.unwrap_or_else(|| self.any_origin());
            match self.call(ticket.buyer, origin, Method::GET, &path).await {
                Some((200, purchase)) if self.hear(ticket, &purchase) => {
                    return purchase["status"] == "won";
                }
                Some((200, _)) => {}
                _ => sleep(RETRY_AFTER).await,
            }
        }
    }

    /// True if `purchase` holds a verdict.
    fn hear(&self, ticket: &Ticket, purchase: &Value) -> bool {
        let history = &mut self.seen.lock().history;
        if purchase["id"] != ticket.id {
            history.surprises.push(format!("the pass for {} gave {purchase}", ticket.id));
        }
        let attempt = history.attempts.get_mut(&ticket.id).unwrap();
        let decided = purchase["status"] != "queued";
        attempt.accepted = true;
        attempt.verdicts.extend(decided.then(|| purchase["order_id"].as_str().map(str::to_owned)));
        decided
    }

    async fn call(
        &self,
        buyer: usize,
        origin: usize,
        method: Method,
        path: &str,
    ) -> Option<(u16, Value)> {
        let (buyer, sent) = (&self.buyers[buyer], Instant::now());
        let request = buyer.http.request(method, format!("{}/api/v1{path}", self.origins[origin]));
        let request = request.bearer_auth(buyer.token.as_ref()?).timeout(REQUEST_TIMEOUT);
        let answering = async {
            let response = request.send().await.ok()?;
            Some((response.status().as_u16(), response.json::<Value>().await.ok()?))
        };
        let answer = answering.await;
        let (polling, mut seen) = (path.starts_with("/purchases/"), self.seen.lock());
        seen.unanswered += usize::from(answer.is_none());
        // A request that hangs counts as the slowest of refusals.
        if answer.as_ref().map_or(sent.elapsed() >= REQUEST_TIMEOUT, |(status, _)| *status == 503) {
            let took = sent.elapsed().saturating_sub(POLL_WAIT * polling.into());
            seen.slowest_503 = seen.slowest_503.max(took);
        }
        let (status, body) = answer?;
        match (status, body["code"].as_str().unwrap_or_default()) {
            (200..=202 | 503, _) | (_, "sold_out" | "buyer_limit_reached" | "pass_expired") => {}
            (404, _) if polling => {}
            _ => seen.history.surprises.push(format!("{path}: {body}")),
        }
        Some((status, body))
    }

    pub async fn orders(&self, shop: &Shop) -> Vec<Order> {
        let query =
            "select id::text, sale_id || '_' || purchase_id as purchase, buyer_id::text as buyer
                     from orders where sale_id = $1::uuid";
        sqlx::query_as(query).bind(&self.sale.id).fetch_all(&shop.db).await.unwrap()
    }

    /// Waits for this many more buys to be accepted.
    pub async fn sell(&self, buys: usize) {
        let goal = self.seen.lock().accepted + buys;
        until("buys are accepted", async || self.seen.lock().accepted >= goal).await;
    }

    /// Keeps the buyers coming until every unit is ordered, if that is going to happen.
    pub async fn buy_out(&self, shop: &Shop) {
        self.seen.lock().history.demand_exceeded_stock = true;
        let stock = self.seen.lock().history.stock;
        let selling = async {
            while self.orders(shop).await.len() < stock {
                sleep(STROLL).await;
            }
        };
        let _ = timeout(PATIENCE, selling).await;
    }

    /// Lets the journeys end, has every accepted pass used and polled once more, and returns the
    /// broken promises.
    pub async fn disperse(&self, shop: &Shop) -> Vec<String> {
        self.leaving.cancel();
        self.journeys.close();
        let ending = async {
            self.journeys.wait().await;
            let tickets = self.seen.lock().tickets.clone();
            let again = async |ticket: Ticket| {
                if self.seen.lock().history.attempts[&ticket.id].accepted {
                    let origin = self.any_origin();
                    self.verdict(&ticket, Some(origin)).await;
                    if self.buy(&ticket, (origin + 1) % self.origins.len()).await == Some(false) {
                        let what =
                            format!("the pass for {} was refused after its verdict", ticket.id);
                        self.seen.lock().history.surprises.push(what);
                    }
                }
            };
            stream::iter(tickets).for_each_concurrent(8, again).await;
        };
        let stuck = timeout(PATIENCE, ending).await.err();
        let orders = self.orders(shop).await;
        let mut broken = checker::check(&self.seen.lock().history, &orders);
        broken.extend(stuck.map(|_| "stuck: some buyers are still waiting".to_owned()));
        broken
    }
}
