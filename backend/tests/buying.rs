//! The path of a purchase, and the promises about it.

use std::collections::HashSet;
use std::time::Duration;

use flashsale::buying::purchases::pass;
use flashsale::types::Timestamp;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::harness::{Caller, Sale, Shop, eventually, in_seconds, text, until};

/// The same pass as it would be a minute later, without waiting for that.
async fn expired(shop: &Shop, sale: &Sale, buyer: &Caller, pass: &Value) -> Value {
    let (id, buyer) = (sale.id.parse().unwrap(), buyer.id.parse().unwrap());
    let opened = pass::open(&shop.signer().await, id, buyer, &text(&pass["pass"])).unwrap();
    shop.signed_pass(sale, opened.request, Timestamp::now() - Duration::from_secs(1)).await
}

async fn available(visitor: &Caller, sale: &Sale) -> Value {
    visitor.get(&sale.path()).await.expect(200)["available"].clone()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crowd_on_two_nodes_buys_exactly_the_stock() {
    let shop = Shop::with_two_nodes().await;
    let variants = [("S", 20), ("M", 50), ("L", 30)]
        .map(|(name, units)| json!({"name": name, "total_stock": units}));
    let sale = shop.sale(json!({"variants": variants})).await;
    let buyers = shop.buyers(5000).await;

    // Each buyer tries for two variants at once, one at each node.
    let journeys = buyers.iter().enumerate().map(|(n, buyer)| {
        let (shop, sale) = (&shop, &sale);
        join_all([0, 1].map(|node| async move {
            buyer
                .at(&shop.nodes[node])
                .attempt(sale, json!({"variant_id": sale.variant((n + node) % 3)}))
                .await
        }))
    });
    let outcomes: Vec<_> = stream::iter(journeys).buffer_unordered(200).collect().await;

    let mut orders = HashSet::new();
    for outcome in outcomes.iter().flatten() {
        match outcome {
            Ok(purchase) if purchase["status"] == "won" => {
                assert!(orders.insert(text(&purchase["order_id"])))
            }
            Ok(purchase) => assert_eq!(purchase["status"], "lost"),
            Err(refusal) => assert!(
                ["sold_out", "buyer_limit_reached"].contains(&refusal.code()),
                "{refusal:?}"
            ),
        }
    }
    assert_eq!(orders.len(), 100);
    assert_eq!(shop.count("select count(*) from orders").await, 100);
    assert_eq!(shop.count("select count(distinct buyer_id) from orders").await, 100);
    assert_eq!(shop.count("select count(*) from orders where variant_name = 'M'").await, 50);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn with_no_worker_repeated_tries_hold_one_unit_and_the_rest_still_sell() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let sale = shop.sale(json!({"total_stock": 100})).await;
    let buyers = shop.buyers(101).await;

    let mut passes = Vec::new();
    for _ in 0..10 {
        passes.push(buyers[0].pass(&sale, json!({})).await.expect(201));
    }
    let first = buyers[0].buy(&sale, &passes[0]).await.expect(202);
    for pass in &passes[1..] {
        buyers[0].buy(&sale, pass).await.refused(409, "buyer_limit_reached");
        assert_eq!(buyers[0].buy(&sale, &passes[0]).await.expect(202), first);
    }
    let listed = buyers[0].get(&format!("/purchases?sale_id={}", sale.id)).await.expect(200);
    assert_eq!((&first["status"], &listed["items"]), (&json!("queued"), &json!([first])));
    assert_eq!(buyers[0].get("/purchases").await.expect(200), listed);

    let mut accepted = vec![first];
    for buyer in &buyers[1..100] {
        let pass = buyer.pass(&sale, json!({})).await.expect(201);
        accepted.push(buyer.buy(&sale, &pass).await.expect(202));
    }
    buyers[100].pass(&sale, json!({})).await.refused(409, "sold_out");

    let _worker = shop.start_node("worker").await;
    for (buyer, purchase) in buyers.iter().zip(&accepted) {
        assert_eq!(buyer.verdict(&purchase["id"]).await["status"], "won");
    }
    assert_eq!(shop.count("select count(*) from orders").await, 100);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn one_pass_makes_one_purchase_and_always_finds_it_again() {
    let shop = Shop::with_two_nodes().await;
    let sale = shop.sale(json!({"total_stock": 2, "per_buyer_limit": 2})).await;
    let (buyer, rival) = (shop.buyer().await, shop.buyer().await);
    let pass = buyer.pass(&sale, json!({})).await.expect(201);
    buyer
        .get(&format!("/purchases/{}", text(&pass["purchase_id"])))
        .await
        .refused(404, "not_found");

    let sends = (0..50).map(|n| buyer.at(&shop.nodes[n % 2]));
    for answer in join_all(sends.map(async |buyer| buyer.buy(&sale, &pass).await)).await {
        assert_eq!(answer.expect(202)["id"], pass["purchase_id"]);
    }
    let won = buyer.verdict(&pass["purchase_id"]).await;
    assert_eq!(won["status"], "won");
    rival.get(&format!("/purchases/{}", text(&won["id"]))).await.refused(404, "not_found");

    rival.win(&sale).await;
    buyer.pass(&sale, json!({})).await.refused(409, "sold_out");
    assert_eq!(buyer.buy(&sale, &pass).await.expect(202), won);
    let late = expired(&shop, &sale, &buyer, &pass).await;
    assert_eq!(buyer.buy(&sale, &late).await.expect(202), won);
    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    shop.empty_redis().await;
    assert_eq!(buyer.at(&shop.nodes[1]).buy(&sale, &late).await.expect(202), won);
    assert_eq!(shop.count("select count(*) from purchases").await, 2);
}

#[tokio::test]
async fn refusals_name_their_cause_and_hold_nothing() {
    let shop = Shop::start().await;
    let (buyer, other) = (shop.buyer().await, shop.buyer().await);

    let upcoming = shop.sale(json!({"starts_at": in_seconds(600.0)})).await;
    buyer.pass(&upcoming, json!({})).await.refused(409, "not_started");
    shop.visitor.pass(&upcoming, json!({})).await.refused(409, "not_started");
    let over = shop.sale(json!({"ends_at": in_seconds(-1.0)})).await;
    buyer.pass(&over, json!({})).await.refused(409, "ended");
    let draft = shop.sale(json!({"published": false})).await;
    buyer.pass(&draft, json!({})).await.refused(404, "not_found");

    let sale = shop.sale(json!({"total_stock": 3, "per_buyer_limit": 5})).await;
    shop.visitor.pass(&sale, json!({})).await.refused(401, "unauthenticated");
    for quantity in [json!(0), json!(-1), json!(1u64 << 32), json!(1e30), json!(1.5), json!("1")] {
        let answer = buyer.pass(&sale, json!({"quantity": quantity})).await;
        answer.refused(400, "invalid_request");
        assert_eq!(answer.body["errors"][0]["pointer"], "/quantity");
    }
    buyer.pass(&sale, json!({"quantity": 6})).await.refused(409, "buyer_limit_reached");
    buyer.pass(&sale, json!({"quantity": 4})).await.refused(409, "insufficient_stock");
    buyer.pass(&sale, json!({"variant_id": over.variant(0)})).await.refused(400, "invalid_request");

    let pass = buyer.pass(&sale, Value::Null).await.expect(201);
    let forged = text(&pass["pass"]).chars().rev().collect::<String>();
    buyer.buy(&sale, &json!({"pass": forged})).await.refused(403, "bad_pass");
    other.buy(&sale, &pass).await.refused(403, "bad_pass");
    buyer.buy(&upcoming, &pass).await.refused(403, "bad_pass");
    buyer
        .buy(&sale, &expired(&shop, &sale, &buyer, &pass).await)
        .await
        .refused(403, "pass_expired");

    for (action, code) in [("/pause", "paused"), ("/end", "ended")] {
        shop.admin.post(&sale.admin_path(action), Value::Null).await.expect(200);
        buyer.pass(&sale, json!({})).await.refused(409, code);
        buyer.buy(&sale, &pass).await.refused(409, code);
    }
    assert_eq!(available(&shop.visitor, &sale).await, 3);
    assert_eq!(buyer.get("/purchases").await.expect(200)["items"], json!([]));
}

#[tokio::test]
async fn a_restock_reopens_a_sold_out_sale_on_both_nodes() {
    let shop = Shop::with_two_nodes().await;
    let sale = shop.sale(json!({"total_stock": 1})).await;
    let buyers = shop.buyers(3).await;
    buyers[2].win(&sale).await;
    for (buyer, node) in buyers.iter().zip(&shop.nodes) {
        buyer.at(node).pass(&sale, json!({})).await.refused(409, "sold_out");
    }
    assert_eq!(shop.visitor.get(&sale.path()).await.expect(200)["availability"], "held");

    let adjust = async |delta: i32| {
        shop.admin.post(&sale.admin_path("/stock-adjustments"), json!({"delta": delta})).await
    };
    adjust(-1).await.refused(409, "insufficient_stock");
    assert_eq!(adjust(2).await.expect(200)["total_stock"], 3);
    for (buyer, node) in buyers.iter().zip(&shop.nodes) {
        let buyer = buyer.at(node);
        let purchase =
            eventually("the sale reopens", async || buyer.attempt(&sale, json!({})).await.ok())
                .await;
        assert_eq!(purchase["status"], "won");
    }
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn the_ledger_holds_stock_and_limits_whatever_the_gate_says() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let sale = shop.sale(json!({"total_stock": 5})).await;
    let buyers = shop.buyers(20).await;
    shop.lua(&format!(
        "local state = ARGV[1] .. ':{{{}}}:gate1:state'
         redis.call('HSET', state, 'per_buyer_limit', 9)
         for _, field in ipairs(redis.call('HKEYS', state)) do
           if field:sub(1, 5) == 'free:' then redis.call('HSET', state, field, 1000) end
         end",
        sale.id
    ))
    .await;
    until("the node believes the gate", async || available(&shop.visitor, &sale).await == 1000)
        .await;

    let mut accepted = Vec::new();
    for buyer in buyers.iter().flat_map(|buyer| [buyer, buyer]) {
        let pass = buyer.pass(&sale, json!({})).await.expect(201);
        accepted.push((buyer, buyer.buy(&sale, &pass).await.expect(202)));
    }
    let _worker = shop.start_node("worker").await;
    let verdicts =
        join_all(accepted.iter().map(|(buyer, purchase)| buyer.verdict(&purchase["id"]))).await;
    let count = |field: &str, value: &str| {
        verdicts.iter().filter(|verdict| verdict[field] == value).count()
    };
    assert_eq!((count("status", "won"), count("status", "lost")), (5, 35));
    assert!(count("reason", "buyer_limit_reached") > 0 && count("reason", "sold_out") > 0);
    assert_eq!(shop.count("select count(distinct buyer_id) from orders").await, 5);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn an_emptied_gate_is_rebuilt_with_every_verdict_and_limit() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"total_stock": 2501})).await;
    let buyers = shop.buyers(2502).await;
    let orders: Vec<_> =
        stream::iter(&buyers[..2500]).map(|buyer| buyer.win(&sale)).buffered(100).collect().await;

    shop.empty_redis().await;
    buyers[2500].win(&sale).await;
    buyers[2501].pass(&sale, json!({})).await.refused(409, "sold_out");
    for n in [0, 1999, 2000, 2499] {
        let purchases = buyers[n].get(&format!("/purchases?sale_id={}", sale.id)).await.expect(200);
        assert_eq!(purchases["items"][0]["order_id"], orders[n]);
    }
    shop.admin.post(&sale.admin_path("/stock-adjustments"), json!({"delta": 1})).await.expect(200);
    until("the restock shows", async || available(&shop.visitor, &sale).await == 1).await;
    buyers[7].pass(&sale, json!({})).await.refused(409, "buyer_limit_reached");
}

#[tokio::test]
async fn the_audit_finds_each_kind_of_corruption() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    for buyer in shop.buyers(2).await {
        buyer.win(&sale).await;
    }
    let corruptions = [
        ("stock_adds_up", "update variants set total_stock = total_stock + 1"),
        ("one_order_per_win", "update purchases set order_id = gen_random_uuid()"),
        (
            "within_buyer_limit",
            "update orders set buyer_id = (select buyer_id from orders limit 1)",
        ),
        ("holds_follow_status", "update orders set status = 'cancelled'"),
        ("line_is_served", "update purchases set status = 'waiting'"),
    ];
    shop.assert_clean_audit().await;
    for (rule, corruption) in corruptions {
        assert!(!shop.audit().await.1.contains(rule), "{rule} fails too soon");
        shop.sql(corruption).await;
        let (clean, report) = shop.audit().await;
        assert!(!clean && report.contains(rule), "{rule}: {report}");
    }
    let audit = shop.admin.get(&sale.admin_path("/audit")).await.expect(200);
    assert_eq!(
        (&audit["ok"], &audit["violations"][0]["rule"]),
        (&json!(false), &json!("stock_adds_up"))
    );
}
