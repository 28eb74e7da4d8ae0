//! `Idempotency-Key`, and double clicks without one.

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::limits::REDIS_COUNTS;
use super::*;
use crate::harness::eventually;

fn keyed(caller: &Caller, key: &str) -> Caller {
    caller.with_header("idempotency-key", key)
}

fn product(name: &str) -> Value {
    json!({"name": name, "list_price": 100, "currency": "USD"})
}

/// Sends one request many times at once to two nodes, and returns the one body that they created.
async fn burst(shop: &Shop, caller: &Caller, path: &str, body: Value) -> Value {
    let send = async |n: usize| caller.at(&shop.nodes[n % 2]).post(path, body.clone()).await;
    let answers = join_all((0..20).map(send)).await;
    let replay = send(0).await;
    assert_eq!(replay.headers["idempotent-replayed"], "true");
    for answer in answers.iter().filter(|answer| answer.code() != "request_in_flight") {
        assert_eq!((answer.status, &answer.text), (replay.status, &replay.text));
        assert_eq!(answer.headers["content-type"], replay.headers["content-type"]);
    }
    replay.expect(201)
}

#[tokio::test]
async fn a_key_acts_once_for_its_caller_and_stores_nothing_readable() {
    let shop = Shop::with_two_nodes().await;
    let (admin, other) = (keyed(&shop.admin, "one"), token(&shop, &["catalog"]).await);
    admin.post("/admin/products", product("")).await.refused(400, "invalid_request");
    let first = burst(&shop, &admin, "/admin/products", product("Lamp")).await;
    assert_eq!(shop.count("select count(*) from products").await, 1);

    shop.empty_redis().await;
    let reordered = keyed(&shop.admin, "\"one\"");
    let request = reordered
        .request(reqwest::Method::POST, "/api/v1/admin/products")
        .header("content-type", "application/json");
    let request = request.body(r#"{ "list_price": 100, "name": "Lamp", "currency": "USD" }"#);
    assert_eq!(reordered.send(request).await.expect(201), first);
    admin.post("/admin/products", product("Desk")).await.refused(422, "idempotency_mismatch");
    admin.post("/admin/sales", product("Lamp")).await.refused(422, "idempotency_mismatch");
    keyed(&shop.admin, &"k".repeat(256))
        .post("/admin/products", product("Desk"))
        .await
        .refused(400, "invalid_request");

    assert_ne!(
        keyed(&other, "one").post("/admin/products", product("Lamp")).await.expect(201)["id"],
        first["id"]
    );
    shop.admin.delete(&format!("/admin/tokens/{}", other.id)).await.expect(204);
    keyed(&other, "one")
        .post("/admin/products", product("Lamp"))
        .await
        .refused(401, "unauthenticated");

    let made = burst(
        &shop,
        &keyed(&shop.admin, "two"),
        "/admin/tokens",
        json!({"name": "ERP", "scopes": ["orders"]}),
    )
    .await;
    assert_absent(&dump(&shop).await, &text(&made["token"]));
    shop.sql("update idempotency_records set expires_at = now()").await;
    admin.post("/admin/products", product("Desk")).await.expect(201);

    let (phone, laptop) =
        (member(&shop, "mei@example.com").await, session(&shop, "mei@example.com").await);
    keyed(&phone, "one").post("/me/handoff-links", Value::Null).await.expect(201);
    keyed(&laptop, "one")
        .post("/me/handoff-links", Value::Null)
        .await
        .refused(409, "duplicate_request");
}

/// Holds whatever fires `trigger` until [`release`].
async fn hold(shop: &Shop, trigger: &str) {
    shop.sql(&format!(
        "drop function if exists hold cascade;
         create table if not exists released ();
         delete from released;
         create function hold() returns trigger language plpgsql as $$ begin
             while not exists (select from released) loop perform pg_sleep(0.02); end loop;
             return new;
         end $$;
         {trigger} execute function hold()"
    ))
    .await;
}

async fn release(shop: &Shop) {
    shop.sql("insert into released default values").await;
}

/// Sends the request, and hangs up once it is held.
async fn send_until_held(shop: &Shop, caller: &Caller, name: &str) {
    tokio::select! {
        answer = caller.post("/admin/products", product(name)) => panic!("{answer:?}"),
        () = until("the request is held", async || shop.count(HELD).await > 0) => {}
    }
}

/// The first answer to a repeat that is not `request_in_flight`.
async fn outcome(caller: &Caller, name: &str) -> Answer {
    eventually("the repeat learns what happened", async || {
        Some(caller.post("/admin/products", product(name)).await)
            .filter(|answer| answer.code() != "request_in_flight")
    })
    .await
}

const HELD: &str = "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
const BEFORE_THE_WRITE: &str = "create trigger hold before insert on products for each row";
const IN_THE_COMMIT: &str =
    "create constraint trigger hold after insert on products initially deferred for each row";

#[tokio::test]
async fn a_request_outlives_its_caller_and_keeps_its_key_while_it_runs() {
    let shop = Shop::with_two_nodes().await;
    let (admin, elsewhere) =
        (keyed(&shop.admin, "one"), keyed(&shop.admin, "one").at(&shop.nodes[1]));
    hold(&shop, BEFORE_THE_WRITE).await;
    send_until_held(&shop, &admin, "Lamp").await;
    let lease = "select extract(epoch from running_until) * 1000 from idempotency_records";
    let first = shop.count(lease).await;
    until("the claim is renewed", async || shop.count(lease).await > first).await;
    elsewhere.post("/admin/products", product("Lamp")).await.refused(409, "request_in_flight");
    release(&shop).await;
    assert_eq!(outcome(&elsewhere, "Lamp").await.status, 201);
    assert_eq!(shop.count("select count(*) from products").await, 1);
}

#[tokio::test]
async fn a_repeat_learns_whether_a_request_committed_before_its_node_died() {
    let mut shop = Shop::build().nodes(&["api", "api", "api"]).start().await;
    for (node, name, trigger) in [(1, "Lamp", BEFORE_THE_WRITE), (2, "Desk", IN_THE_COMMIT)] {
        let admin = keyed(&shop.admin, name);
        hold(&shop, trigger).await;
        send_until_held(&shop, &admin.at(&shop.nodes[node]), name).await;
        shop.nodes[node].stop(Signal::SIGKILL).await;
        release(&shop).await;
        let repeat = outcome(&admin, name).await;
        if trigger == IN_THE_COMMIT {
            repeat.refused(409, "duplicate_request");
            assert_eq!(repeat.body["reason"], "answer_lost");
        } else {
            assert_eq!(repeat.expect(201), outcome(&admin, name).await.expect(201));
        }
        assert_eq!(shop.count("select count(*) from products").await, node as i64);
    }
}

#[tokio::test]
async fn a_request_that_seemed_dead_cannot_commit_once_a_repeat_has_run() {
    let shop = Shop::with_two_nodes().await;
    let (admin, elsewhere) =
        (keyed(&shop.admin, "one"), keyed(&shop.admin, "one").at(&shop.nodes[1]));
    hold(&shop, BEFORE_THE_WRITE).await;
    // No renewal gets through, and the first request is held until the repeat is held too.
    shop.sql(
        "create function lapse() returns trigger language plpgsql as $$ begin
             new.running_until = now(); return new;
         end $$;
         create trigger lapse before insert or update on idempotency_records for each row execute function lapse()",
    )
    .await;
    let send = async |caller: &Caller| caller.once().post("/admin/products", product("Lamp")).await;
    let (first, repeat, ()) = tokio::join!(
        send(&admin),
        async {
            until("the first is held", async || shop.count(HELD).await == 1).await;
            send(&elsewhere).await
        },
        async {
            until("both are held", async || shop.count(HELD).await == 2).await;
            release(&shop).await;
        }
    );
    first.refused(503, "unavailable");
    assert_eq!(repeat.expect(201), outcome(&admin, "Lamp").await.expect(201));
    assert_eq!(shop.count("select count(*) from products").await, 1);
}

#[tokio::test]
async fn a_failure_before_the_commit_frees_the_key() {
    let shop = Shop::start().await;
    let path = shop.sale(json!({})).await.admin_path("/stock-adjustments");
    for (stock, how) in
        [(11, "raise disk_full"), (12, "perform pg_terminate_backend(pg_backend_pid())")]
    {
        let admin = keyed(&shop.admin, how);
        shop.sql(&format!(
            "create function fail() returns trigger language plpgsql as $$ begin {how}; return new; end $$;
             create trigger fail before insert on sale_history for each row execute function fail()"
        ))
        .await;
        admin.once().post(&path, json!({"delta": 1})).await.refused(503, "unavailable");
        shop.sql("drop function fail cascade").await;
        assert_eq!(admin.post(&path, json!({"delta": 1})).await.expect(200)["total_stock"], stock);
    }
}

#[tokio::test]
async fn a_pass_is_repeated_from_redis_and_a_sold_out_refusal_still_costs_nothing() {
    let shop = Shop::with_two_nodes().await;
    let (sale, buyers) = (shop.sale(json!({"total_stock": 1})).await, shop.buyers(2).await);
    let buyer = keyed(&buyers[0], "one");
    let pass = burst(&shop, &buyer, &format!("{}/passes", sale.path()), json!({})).await;
    buyer.pass(&sale, json!({"quantity": 1})).await.refused(422, "idempotency_mismatch");
    buyer.buy(&sale, &pass).await.expect(202);
    assert_eq!(shop.count("select count(*) from idempotency_records").await, 0);

    // While its count of the stock is stale, a node asks the gate, key or no key.
    until("a refusal is made from memory", async || {
        let counted = shop.admin.metric(REDIS_COUNTS).await;
        let refusal = keyed(&buyers[1], "two").pass(&sale, json!({})).await;
        let sessionless = keyed(&shop.visitor, "two").pass(&sale, json!({})).await;
        refusal.code() == "sold_out"
            && !refusal.headers.contains_key("idempotent-replayed")
            && sessionless.code() == "sold_out"
            && shop.admin.metric(REDIS_COUNTS).await == counted
    })
    .await;
    shop.lua(
        "local keys = redis.call('KEYS', ARGV[1] .. ':*:idempotency')
         for _, key in ipairs(keys) do local left = redis.call('PTTL', key); assert(left > 0 and left <= 60000) end",
    )
    .await;
}

#[tokio::test]
async fn a_double_click_adjusts_the_stock_once() {
    let shop = Shop::with_two_nodes().await;
    let sale = shop.sale(json!({})).await;
    let path = sale.admin_path("/stock-adjustments");
    let adjust = async |admin: Caller, delta: i32| admin.post(&path, json!({"delta": delta})).await;
    let stock = async || shop.count("select total_stock from variants").await;

    let clicks = join_all((0..10).map(|n| adjust(shop.admin.at(&shop.nodes[n % 2]), 5))).await;
    let refused = clicks.iter().filter(|click| click.code() == "duplicate_request").count() as i64;
    assert!((1..10).contains(&refused));
    assert_eq!(stock().await, 10 + 5 * (10 - refused));

    let before = stock().await;
    for key in ["one", "two", "one"] {
        adjust(keyed(&shop.admin, key), 5).await.expect(200);
    }
    adjust(shop.admin.clone(), 6).await.expect(200);
    until("the same adjustment is taken again", async || {
        adjust(shop.admin.clone(), 5).await.status == 200
    })
    .await;
    assert_eq!(stock().await, before + 21);

    for admin in [shop.admin.clone(), shop.admin.clone(), keyed(&shop.admin, "three")] {
        adjust(admin, -1000).await.refused(409, "insufficient_stock");
    }
    adjust(shop.admin.clone(), 1000).await.expect(200);
    adjust(keyed(&shop.admin, "three"), -1000).await.refused(409, "insufficient_stock");
}
