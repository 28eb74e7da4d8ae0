//! One sale or one buyer does not hurt the rest.

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::harness::{Shop, in_seconds, text, until};

#[tokio::test(flavor = "multi_thread")]
async fn a_held_sale_delays_neither_another_sales_verdicts_nor_its_draw() {
    let shop = Shop::start().await;
    let (held, other) =
        (shop.sale(json!({})).await, shop.sale(json!({"total_stock": 10_000})).await);
    let draw = shop.sale(json!({"mode": "draw", "draw_at": in_seconds(600.0)})).await;
    let (buyers, lock) = (shop.buyers(3).await, shop.hold_sale(&held).await);
    let mut stuck = Vec::new();
    for buyer in &buyers {
        let pass = buyer.pass(&held, json!({})).await.expect(201);
        stuck.push(buyer.buy(&held, &pass).await.expect(202));
    }
    let entry = buyers[0].attempt(&draw, json!({})).await.unwrap();
    shop.admin.patch(&draw.admin_path(""), json!({"draw_at": in_seconds(0.0)})).await.expect(200);

    // A worker that waited for the lock could decide nothing else until that wait was over.
    let current_wait =
        "select coalesce(min(extract(epoch from query_start) * 1e6), 0) from pg_stat_activity
                        where datname = current_database() and wait_event_type = 'Lock'";
    until("three buyers win in turn during one wait for the lock", async || {
        let wait = shop.count(current_wait).await;
        for buyer in shop.buyers(3).await {
            buyer.win(&other).await;
        }
        wait != 0 && shop.count(current_wait).await == wait
    })
    .await;
    until("the draw is held", async || buyers[0].verdict(&entry["id"]).await["status"] == "won")
        .await;

    drop(lock);
    for (buyer, purchase) in buyers.iter().zip(stuck) {
        assert_eq!(buyer.verdict(&purchase["id"]).await["status"], "won");
    }
    until("the queue is empty", async || {
        shop.admin.metric("flashsale_queue_messages").await == 0.0
    })
    .await;
    shop.assert_clean_audit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn payments_that_wait_for_held_sales_leave_the_pool_to_others() {
    const HELD_SALES: usize = 20;
    let shop = Shop::start().await;
    let (buyers, mut orders) = (shop.buyers(60).await, Vec::new());
    // One sale has many payments waiting, and there are more held sales than connections.
    for count in [60].into_iter().chain([1; HELD_SALES - 1]) {
        let sale = shop.sale(json!({"total_stock": 60})).await;
        orders.extend(join_all(buyers[..count].iter().map(|buyer| buyer.win(&sale))).await);
    }
    let lock = shop.hold("select from sales for no key update").await;
    let pay = async |order: &String| {
        let payment = json!({"reference": order, "amount": 999, "currency": "USD"});
        shop.admin.post(&format!("/admin/orders/{order}/payments"), payment).await.expect(200)
    };
    let meanwhile = async {
        until("payments wait", async || shop.lock_waiters().await > 0).await;
        let other = shop.sale(json!({})).await;
        for newcomer in shop.buyers(10).await {
            newcomer.win(&other).await;
            assert!(shop.lock_waiters().await <= 6);
        }
        drop(lock);
    };
    let (paid, ()) = tokio::join!(join_all(orders.iter().map(pay)), meanwhile);
    assert!(paid.iter().all(|order| order["status"] == "paid"));
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_gate_is_rebuilt_for_buyers_with_a_thousand_purchases_each() {
    let shop = Shop::start().await;
    let (sale, buyers) = (shop.sale(json!({"per_buyer_limit": 1000})).await, shop.buyers(10).await);
    shop.sql(
        "insert into purchases (id, sale_id, buyer_id, variant_id, quantity, unit_price, channel, admitted_at,
                                version, status, order_id, holds)
         select gen_random_uuid(), sale_id, accounts.id, variants.id, 1, 999, 'api', now(), 10 + n / 50, 'won',
                gen_random_uuid(), true
         from variants, accounts, generate_series(1, 999) as n;
         update sales set version = 100",
    )
    .await;
    shop.empty_redis().await;
    for buyer in &buyers {
        until("the gate counts the buyer's purchases", async || {
            buyer.pass(&sale, json!({"quantity": 2})).await.body["remaining"] == 1
        })
        .await;
    }
    buyers[0].win(&sale).await;
    assert_eq!(buyers[0].pass(&sale, json!({})).await.expect(409)["remaining"], 0);
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn asking_for_every_size_of_page_does_not_fill_a_nodes_memory() {
    const SALES: usize = 200;
    let shop = Shop::start().await;
    let product = json!({"name": "Lamp", "description": "灯".repeat(5000), "list_price": 1, "currency": "USD"});
    let product = shop.admin.post("/admin/products", product).await.expect(201);
    let new = json!({"product_id": product["id"], "price": 1, "total_stock": 1, "published": true, "challenge_policy": "never", "starts_at": in_seconds(600.0), "ends_at": in_seconds(900.0)});
    let create = async |_| drop(shop.admin.post("/admin/sales", new.clone()).await.expect(201));
    stream::iter(0..SALES).for_each_concurrent(4, create).await;
    let page = shop.visitor.get("/sales?limit=199").await;
    let items: &Vec<Value> = page.body["items"].as_array().unwrap();
    assert_eq!((items.len(), &page.body["next_cursor"]), (199, &items[198]["id"]));
    assert_eq!(shop.visitor.get(&format!("/sales/{}", text(&items[7]["id"]))).await.body, items[7]);
    let holder = shop.visitor.with_header("if-none-match", page.headers["etag"].to_str().unwrap());
    assert_eq!(holder.get("/sales?limit=199").await.status, 304);
    assert_eq!(holder.get("/sales?limit=198").await.status, 200);

    let peak_megabytes = || {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", shop.nodes[0].pid())).unwrap();
        let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
        peak.unwrap().parse::<usize>().unwrap() / 1000
    };
    let before = peak_megabytes();
    // Together these pages come to 310 MB.
    let read = async |limit| {
        let request =
            shop.visitor.request(reqwest::Method::GET, &format!("/api/v1/sales?limit={limit}"));
        let mut response = request.send().await.unwrap();
        while response.chunk().await.unwrap().is_some() {}
    };
    join_all((1..=SALES).map(read)).await;
    assert!(peak_megabytes() < before + 80, "from {before} to {} MB", peak_megabytes());
}
