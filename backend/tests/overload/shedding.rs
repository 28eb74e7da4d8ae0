use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use flashsale::app::bench::Connection;
use serde_json::json;
use tokio::task::JoinSet;

use super::address;
use crate::harness::{Caller, Sale, Shop, text, until};

const WAITING_POLLS: &str = "flashsale_in_flight{lane=\"polls\"}";
const BOUND: usize = 200;

/// Clients that each send one request over and over. After a 503 they wait as they are told to.
#[derive(Default)]
struct Flood {
    clients: JoinSet<()>,
    served: Arc<AtomicUsize>,
    shed: Arc<AtomicUsize>,
}

impl Flood {
    fn add(&mut self, shop: &Shop, method: &'static str, path: String, buyer: &Caller) {
        let (node, token) = (address(shop), buyer.token.clone().unwrap());
        let (served, shed) = (self.served.clone(), self.shed.clone());
        self.clients.spawn(async move {
            let mut connection = Connection::open(node).await.unwrap();
            loop {
                match connection.call(method, &path, &token, "").await.unwrap().0 {
                    200 | 201 => drop(served.fetch_add(1, Relaxed)),
                    503 => {
                        shed.fetch_add(1, Relaxed);
                        tokio::time::sleep(Duration::from_secs(1)).await;
                    }
                    other => panic!("{method} {path}: {other}"),
                }
            }
        });
    }

    /// Has each buyer buy a unit, which stays queued for want of a worker, and poll it `times` over.
    async fn of_polls(shop: &Shop, sale: &Sale, buyers: &[Caller], times: usize) -> Self {
        let mut paths = Vec::new();
        for buyer in buyers {
            let pass = buyer.pass(sale, json!({})).await.expect(201);
            let purchase = buyer.buy(sale, &pass).await.expect(202);
            paths.push(format!("/purchases/{}?wait_seconds=25", text(&purchase["id"])));
        }
        let mut flood = Self::default();
        for (buyer, path) in buyers.iter().zip(paths) {
            (0..times).for_each(|_| flood.add(shop, "GET", path.clone(), buyer));
        }
        flood
    }

    /// Requests served each second, over the next `requests` of them.
    async fn rate(&mut self, requests: usize) -> f64 {
        let (start, before) = (Instant::now(), self.served.load(Relaxed));
        until("the flood is served", async || self.served.load(Relaxed) >= before + requests).await;
        assert!(self.clients.try_join_next().is_none(), "a client failed");
        (self.served.load(Relaxed) - before) as f64 / start.elapsed().as_secs_f64()
    }
}

async fn memory_mb(shop: &Shop) -> usize {
    let mut ps = tokio::process::Command::new("ps");
    let ps =
        ps.args(["-o", "rss=", "-p", &shop.nodes[0].pid().to_string()]).output().await.unwrap();
    str::from_utf8(&ps.stdout).unwrap().trim().parse::<usize>().unwrap() * 1024 / 1_000_000
}

/// With `--release` and `--nocapture` this is also the measurement in docs/operating.md.
#[tokio::test(flavor = "multi_thread")]
async fn at_five_times_its_bound_a_node_sheds_keeps_serving_and_does_not_grow() {
    let requests = if cfg!(debug_assertions) { 3000 } else { 300_000 };
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let shop = Shop::build()
        .env("FLASHSALE_MAX_IN_FLIGHT", &BOUND.to_string())
        .env("FLASHSALE_RATE_LIMITS", "pass=1000000/1");
    let shop = shop.start().await;
    let (sale, buyers) = (shop.sale(json!({})).await, shop.buyers(5 * BOUND).await);
    let path = format!("{}/passes", sale.path());

    let mut flood = Flood::default();
    buyers[..BOUND].iter().for_each(|buyer| flood.add(&shop, "POST", path.clone(), buyer));
    flood.rate(requests / 3).await;
    let peak = flood.rate(requests).await;
    assert_eq!(shop.admin.metric("flashsale_shed_total{lane=\"writes\"}").await, 0.0);

    buyers[BOUND..].iter().for_each(|buyer| flood.add(&shop, "POST", path.clone(), buyer));
    flood.rate(requests).await;
    let (early, overloaded) = (memory_mb(&shop).await, flood.rate(2 * requests).await);
    let (late, shed) = (memory_mb(&shop).await, flood.shed.load(Relaxed));
    println!(
        "{peak:.0} passes/s at the bound, {overloaded:.0} at five times; {shed} shed; {early} then {late} MB"
    );
    assert!(shed > 0 && late < early + 25);
    assert_eq!(shop.visitor.get(&sale.path()).await.expect(200)["available"], 10);
    drop(flood);
    buyers[0].win(&sale).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn polls_past_their_bound_are_shed_and_buying_goes_on() {
    let shop = Shop::build().nodes(&["api"]).env("FLASHSALE_MAX_POLLS", "20").start().await;
    let (sale, buyers) = (shop.sale(json!({})).await, shop.buyers(2).await);
    let flood = Flood::of_polls(&shop, &sale, &buyers[..1], 100).await;
    until("all but twenty are shed", async || {
        flood.shed.load(Relaxed) >= 80 && shop.admin.metric(WAITING_POLLS).await == 20.0
    })
    .await;
    let pass = buyers[1].pass(&sale, json!({})).await.expect(201);
    buyers[1].buy(&sale, &pass).await.expect(202);
    drop(flood);
    until("polls whose clients left are gone", async || {
        shop.admin.metric(WAITING_POLLS).await == 0.0
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn ten_thousand_waiting_polls_fit_in_120_mb() {
    assert!(rlimit::increase_nofile_limit(u64::MAX).unwrap() > 12_000, "raise ulimit -Hn");
    let shop = Shop::build().nodes(&["api"]).start().await;
    let (sale, buyers) = (shop.sale(json!({"total_stock": 100})).await, shop.buyers(100).await);
    let idle = memory_mb(&shop).await;
    let _flood = Flood::of_polls(&shop, &sale, &buyers, 100).await;
    until("all are waiting", async || shop.admin.metric(WAITING_POLLS).await == 10_000.0).await;
    let memory = memory_mb(&shop).await;
    println!("{idle} MB idle, and {memory} MB with 10,000 waiting polls");
    assert!(memory - idle < 120);
}
