//! Draws and waiting lists.

use std::collections::HashMap;
use std::time::Duration;

use async_nats::jetstream::AckKind;
use async_nats::jetstream::consumer::pull;
use futures_util::{StreamExt, stream};
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio_util::task::AbortOnDropHandle;

use crate::harness::{Caller, Sale, Shop, eventually, in_seconds, text, until};

/// Buyers by their purchase's id.
type Entries = HashMap<String, Caller>;

async fn draw_sale(shop: &Shop, units: u32) -> Sale {
    shop.sale(json!({"mode": "draw", "draw_at": in_seconds(1800.0), "total_stock": units})).await
}

async fn enter(shop: &Shop, sale: &Sale, count: usize) -> Entries {
    let entering = shop.buyers(count).await.into_iter().enumerate().map(async |(n, buyer)| {
        let entry =
            buyer.at(&shop.nodes[n % shop.nodes.len()]).attempt(sale, json!({})).await.unwrap();
        assert_eq!((&entry["status"], &entry["position"]), (&json!("waiting"), &Value::Null));
        (text(&entry["id"]), buyer)
    });
    stream::iter(entering).buffer_unordered(100).collect().await
}

async fn close_entries(shop: &Shop, sale: &Sale) {
    shop.admin.patch(&sale.admin_path(""), json!({"draw_at": in_seconds(0.0)})).await.expect(200);
}

/// Waits for the draw, recomputes it from public data alone, and returns the purchases by rank.
async fn verified_ranks(visitor: &Caller, sale: &Sale) -> Vec<String> {
    let draw = eventually("the draw is held", async || {
        Some(visitor.get(&format!("{}/draw", sale.path())).await.expect(200))
            .filter(|draw| draw["seed"].is_string())
    })
    .await;
    let seed = text(&draw["seed"]);
    assert_eq!(draw["commitment"], hex::encode(Sha256::digest(&seed)));

    let (mut ranked, mut cursor) = (Vec::new(), String::new());
    loop {
        let page = visitor
            .get(&format!("{}/draw/entries?limit=300{cursor}", sale.path()))
            .await
            .expect(200);
        for entry in page["items"].as_array().unwrap() {
            ranked.push(text(&entry["purchase_id"]));
            assert_eq!(entry["rank"], ranked.len());
        }
        let Some(next) = page["next_cursor"].as_str() else { break };
        cursor = format!("&cursor={next}");
    }
    assert!(ranked.is_sorted_by_key(|id| hex::encode(Sha256::digest(format!("{seed}:{id}")))));
    ranked
}

async fn becomes(buyer: &Caller, id: &str, status: &str) -> Value {
    eventually(&format!("the purchase is {status}"), async || {
        Some(buyer.get(&format!("/purchases/{id}")).await.body)
            .filter(|purchase| purchase["status"] == status)
    })
    .await
}

async fn join(buyer: &Caller, sale: &Sale, quantity: u32) -> Value {
    let purchase =
        buyer.attempt(sale, json!({"join_line": true, "quantity": quantity})).await.unwrap();
    assert_eq!(purchase["status"], "waiting");
    purchase
}

async fn restock(shop: &Shop, sale: &Sale, delta: u32) {
    let admin = shop.admin.with_header("idempotency-key", &uuid::Uuid::now_v7().to_string());
    admin.post(&sale.admin_path("/stock-adjustments"), json!({"delta": delta})).await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_draw_on_two_nodes_matches_a_recomputation_and_lapsed_units_go_down_the_ranks() {
    let shop = Shop::with_two_nodes().await;
    let sale = draw_sale(&shop, 10).await;
    assert_eq!(
        (&sale.body["require_verified"], &sale.body["waiting_list"]),
        (&json!(true), &json!(true))
    );
    let before = shop.visitor.get(&format!("{}/draw", sale.path())).await.expect(200);
    let mut entries = enter(&shop, &sale, 1001).await;

    let quitter = entries.keys().next().unwrap().clone();
    entries[&quitter].pass(&sale, json!({})).await.refused(409, "buyer_limit_reached");
    entries.remove(&quitter).unwrap().delete(&format!("/purchases/{quitter}")).await.expect(200);
    assert_eq!(shop.visitor.get(&format!("{}/draw", sale.path())).await.expect(200), before);
    assert_eq!(before.as_object().unwrap().keys().collect::<Vec<_>>(), ["commitment"]);
    assert_eq!(
        shop.visitor.get(&format!("{}/draw/entries", sale.path())).await.expect(200),
        json!({"items": []})
    );

    close_entries(&shop, &sale).await;
    let latecomer = shop.buyer().await;
    let late = text(&latecomer.attempt(&sale, json!({})).await.unwrap()["id"]);
    let ranked = verified_ranks(&shop.visitor.at(&shop.nodes[1]), &sale).await;
    assert_eq!(verified_ranks(&shop.visitor, &sale).await, ranked);
    assert_eq!(
        shop.visitor.get(&format!("{}/draw", sale.path())).await.body["commitment"],
        before["commitment"]
    );
    assert!(ranked.len() == 1000 && ranked.iter().all(|id| entries.contains_key(id)));

    let mut won = Vec::new();
    for id in &ranked[..10] {
        won.push(becomes(&entries[id], id, "won").await);
    }
    for rank in [11, 500, 1000] {
        let id = &ranked[rank - 1];
        assert_eq!(becomes(&entries[id], id, "waiting").await["position"], rank - 10);
    }
    assert_eq!(becomes(&latecomer, &late, "waiting").await["position"], 991);

    shop.sql(&format!(
        "update orders set pay_by = now() where id = '{}'",
        text(&won[3]["order_id"])
    ))
    .await;
    becomes(&entries[&ranked[10]], &ranked[10], "won").await;
    assert_eq!(becomes(&entries[&ranked[11]], &ranked[11], "waiting").await["position"], 1);
    assert_eq!(shop.count("select count(*) from orders").await, 11);
    assert_eq!(
        shop.count("select count(*) from orders where pay_by = created_at + interval '6 hours'")
            .await,
        10
    );
    shop.assert_clean_audit().await;

    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    until("nobody waits", async || {
        shop.count("select count(*) from purchases where status = 'waiting'").await == 0
    })
    .await;
    assert_eq!(becomes(&latecomer, &late, "lost").await["reason"], "ended");
    assert_eq!(verified_ranks(&shop.visitor, &sale).await, ranked);
    shop.assert_clean_audit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_killed_in_mid_draw_changes_nothing() {
    let mut shop = Shop::build().nodes(&["api", "worker"]).start().await;
    // More units than one transaction gives out.
    let sale = draw_sale(&shop, 1100).await;
    let mut worker = shop.nodes.pop().unwrap();
    enter(&shop, &sale, 1200).await;

    // The first transaction of the draw commits, and the second stops just short of its commit.
    shop.sql(
        "create function stall() returns trigger language plpgsql as $$
         begin perform pg_advisory_xact_lock(1); return new; end $$;
         create trigger stall before update on variants for each row when (new.free = 0) execute function stall()",
    )
    .await;
    let mut staller = shop.db.begin().await.unwrap();
    sqlx::raw_sql("select pg_advisory_xact_lock(1)").execute(&mut *staller).await.unwrap();
    close_entries(&shop, &sale).await;
    let stalled = "select count(*) from pg_stat_activity where wait_event = 'advisory' and datname = current_database()";
    until("the draw is under way", async || shop.count(stalled).await > 0).await;
    worker.stop(Signal::SIGKILL).await;
    staller.rollback().await.unwrap();
    assert_eq!(shop.count("select count(*) from orders").await, 1000);
    let ranked = verified_ranks(&shop.visitor, &sale).await;

    let newcomer = shop.buyer().await;
    let pass = newcomer.pass(&sale, json!({})).await.expect(201);
    newcomer.buy(&sale, &pass).await.expect(202);
    let _workers = [shop.start_node("worker").await, shop.start_node("worker").await];
    until("all units are given", async || shop.count("select count(*) from orders").await == 1100)
        .await;
    assert_eq!(newcomer.verdict(&pass["purchase_id"]).await["status"], "waiting");

    let winners = "select sale_id || '_' || purchase_id from orders order by 1";
    let winners: Vec<String> = sqlx::query_scalar(winners).fetch_all(&shop.db).await.unwrap();
    assert_eq!(winners, itertools::sorted(ranked[..1100].to_vec()).collect::<Vec<_>>());
    assert_eq!(verified_ranks(&shop.visitor, &sale).await, ranked);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn entries_still_in_the_queue_when_workers_return_take_part_in_the_draw() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let sale = draw_sale(&shop, 1).await;
    for buyer in shop.buyers(20).await {
        buyer.buy(&sale, &buyer.pass(&sale, json!({})).await.expect(201)).await.expect(202);
    }
    close_entries(&shop, &sale).await;
    shop.empty_redis().await;
    let overdue = "select count(*) from sales where draw_at < now() - interval '2.5 seconds'";
    until("the grace has passed", async || shop.count(overdue).await == 1).await;
    let _worker = shop.start_node("worker").await;
    assert_eq!(verified_ranks(&shop.visitor, &sale).await.len(), 20);
}

#[tokio::test]
async fn entries_that_the_queue_never_gives_to_a_worker_take_part_in_the_draw() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let sale = draw_sale(&shop, 1).await;
    for buyer in shop.buyers(5).await {
        buyer.buy(&sale, &buyer.pass(&sale, json!({})).await.expect(201)).await.expect(202);
    }
    let (nats, name) = shop.connect_to_nats().await;
    let stream = async_nats::jetstream::new(nats.client.clone()).get_stream(name).await.unwrap();
    let workers = pull::Config { durable_name: Some("workers".into()), ..Default::default() };
    let workers = stream.create_consumer(workers).await.unwrap();
    let kept: Vec<_> = workers.fetch().messages().await.unwrap().collect().await;
    assert_eq!(kept.len(), 5);
    let _keeping = AbortOnDropHandle::new(tokio::spawn(async move {
        loop {
            for message in kept.iter().flatten() {
                message.ack_with(AckKind::Progress).await.unwrap();
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }));

    close_entries(&shop, &sale).await;
    shop.empty_redis().await;
    let _worker = shop.start_node("worker").await;
    assert_eq!(verified_ranks(&shop.visitor, &sale).await.len(), 5);
}

#[tokio::test]
async fn returned_units_go_to_the_first_waiter_they_fit_and_a_newcomer_never_overtakes() {
    let shop = Shop::with_two_nodes().await;
    let sale =
        shop.sale(json!({"total_stock": 1, "per_buyer_limit": 3, "waiting_list": true})).await;
    let [winner, wants_three, first, second, newcomer] =
        shop.buyers(5).await.try_into().ok().unwrap();
    let early_pass = newcomer.pass(&sale, json!({})).await.expect(201);
    let order = winner.win(&sale).await;

    first.pass(&sale, json!({})).await.refused(409, "sold_out");
    let line = [
        join(&wants_three, &sale, 3).await,
        join(&first, &sale, 1).await,
        join(&second, &sale, 1).await,
    ];
    assert_eq!(line.each_ref().map(|purchase| purchase["position"].clone()), [1, 2, 3]);
    let [big, first_id, second_id] = line.map(|purchase| text(&purchase["id"]));
    wants_three.pass(&sale, json!({"join_line": true})).await.refused(409, "buyer_limit_reached");

    let (cancel, other_node) = (format!("/orders/{order}/cancel"), newcomer.at(&shop.nodes[1]));
    let (cancelled, overtaking) =
        tokio::join!(winner.post(&cancel, Value::Null), other_node.buy(&sale, &early_pass));
    cancelled.expect(200);
    overtaking.refused(409, "sold_out");
    becomes(&first, &first_id, "won").await;
    first.delete(&format!("/purchases/{first_id}")).await.refused(409, "wrong_status");
    assert_eq!(becomes(&second, &second_id, "waiting").await["position"], 2);

    // A paused sale keeps added units for the line, and gives them out when it resumes.
    shop.admin.post(&sale.admin_path("/pause"), Value::Null).await.expect(200);
    restock(&shop, &sale, 3).await;
    assert_eq!(shop.count("select count(*) from orders").await, 2);
    shop.assert_clean_audit().await;
    shop.admin.post(&sale.admin_path("/resume"), Value::Null).await.expect(200);
    becomes(&wants_three, &big, "won").await;

    let leave = format!("/purchases/{second_id}");
    newcomer.delete(&leave).await.refused(404, "not_found");
    for _ in 0..2 {
        assert_eq!(second.delete(&leave).await.expect(200)["reason"], "withdrawn");
    }
    restock(&shop, &sale, 1).await;
    eventually("the unit is on sale", async || second.attempt(&sale, json!({})).await.ok()).await;
    assert_eq!(shop.count("select sum(quantity) from orders where holds").await, 5);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn places_survive_an_emptied_gate_and_the_audit_covers_the_line() {
    let shop = Shop::start().await;
    let sale = draw_sale(&shop, 2).await;
    let entries = enter(&shop, &sale, 6).await;
    close_entries(&shop, &sale).await;
    let ranked = verified_ranks(&shop.visitor, &sale).await;
    shop.empty_redis().await;
    let last = format!("/purchases/{}", ranked[5]);
    until("the place is back", async || entries[&ranked[5]].get(&last).await.body["position"] == 4)
        .await;

    let corruptions = [
        ("draw_follows_seed", "update sales set draw_seed = 'another'"),
        (
            "line_is_in_order",
            r"update purchases set ticket = '\xff' || substring(ticket from 2) where status = 'won'",
        ),
        ("line_is_served", "update variants set free = 1, total_stock = 3"),
    ];
    for (rule, corruption) in corruptions {
        assert!(!shop.audit().await.1.contains(rule), "{rule} fails too soon");
        shop.sql(corruption).await;
        assert!(shop.audit().await.1.contains(rule), "{rule} holds");
    }
}

#[tokio::test]
async fn a_sale_ended_before_its_draw_gives_every_entry_a_verdict_and_no_unit() {
    let shop = Shop::start().await;
    let sale = draw_sale(&shop, 5).await;
    let entries = enter(&shop, &sale, 3).await;
    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    for (id, buyer) in &entries {
        assert_eq!(becomes(buyer, id, "lost").await["reason"], "ended");
    }
    assert_eq!(shop.count("select count(*) from orders").await, 0);
    shop.assert_clean_audit().await;
}

/// More waiters than one transaction dismisses, in the sale's only variant, behind those it has.
async fn lengthen_line(shop: &Shop, sale: &Sale, waiters: usize) {
    let id = &sale.id;
    shop.sql(&format!(
        "update sales set version = version + 1 where id = '{id}';
         update variants set waiters = waiters + {waiters} where sale_id = '{id}';
         insert into purchases (id, sale_id, buyer_id, variant_id, quantity, unit_price, channel, status, holds,
             ticket, admitted_at, version)
         select gen_random_uuid(), sale_id, gen_random_uuid(), variants.id, 1, price, 'api', 'waiting', true,
             '\\x01'::bytea || int8send(version) || int8send(n::bigint) || '\\x01'::bytea, now(), version
         from variants join sales on sales.id = sale_id, generate_series(1, {waiters}) as n where sale_id = '{id}'"
    ))
    .await;
}

#[tokio::test]
async fn one_commit_ends_a_long_line_for_good_before_its_rows_are_rewritten() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"total_stock": 1, "waiting_list": true})).await;
    let (winner, last) = (shop.buyer().await, shop.buyer().await);
    let order = winner.win(&sale).await;
    lengthen_line(&shop, &sale, 1000).await;
    let pass = last.pass(&sale, json!({"join_line": true})).await.expect(201);
    let id = text(&last.buy(&sale, &pass).await.expect(202)["id"]);
    assert_eq!(becomes(&last, &id, "waiting").await["position"], 1001);

    // Every step but the one that ends the line fails, so the last row stays as it is.
    let stuck = format!("check (buyer_id <> '{}' or reason is distinct from 'ended')", last.id);
    shop.sql(&format!("alter table purchases add constraint stuck {stuck}")).await;
    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    let verdict = becomes(&last, &id, "lost").await;
    assert_eq!((&verdict["reason"], &verdict["position"]), (&json!("ended"), &Value::Null));

    winner.post(&format!("/orders/{order}/cancel"), Value::Null).await.expect(200);
    last.delete(&format!("/purchases/{id}")).await.refused(409, "wrong_status");
    shop.admin
        .post(&sale.admin_path("/exclusions"), json!({"purchase_ids": [id]}))
        .await
        .expect(200);
    assert_eq!(last.buy(&sale, &pass).await.expect(202), verdict);
    assert_eq!(last.get("/purchases").await.expect(200)["items"], json!([verdict]));
    shop.empty_redis().await;
    assert_eq!(becomes(&last, &id, "lost").await, verdict);
    let waiting = "select count(*) from purchases where status = 'waiting' and excluded is null";
    assert_eq!(
        (shop.count(waiting).await, shop.count("select count(*) from orders").await),
        (1, 1)
    );
    shop.assert_clean_audit().await;

    shop.sql("alter table purchases drop constraint stuck").await;
    until("every row is rewritten", async || shop.count(waiting).await == 0).await;
    assert_eq!(becomes(&last, &id, "lost").await, verdict);
    shop.assert_clean_audit().await;
}
