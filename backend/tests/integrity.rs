//! Changes that must hold together, whatever happens between their steps or to the schema.

use serde_json::{Value, json};

use crate::harness::{Caller, Shop, in_seconds, text, until};

fn address() -> Value {
    json!({"name": "A. Buyer", "phone": "+1 202 555 0143", "country": "US", "region": "DC", "city": "Washington", "line1": "1 Example Street", "postal_code": "20001"})
}

/// Takes one order from a line to a refund, and reads all that shows it.
async fn sell_one(shop: &Shop, login: &str) {
    let (admin, visitor) = (shop.admin.once(), &shop.visitor);
    let sale = shop.sale(json!({"total_stock": 0, "waiting_list": true})).await;
    let product = format!("/admin/products/{}", text(&sale.body["product"]["id"]));
    admin.patch(&product, json!({"title": "New"})).await.expect(200);
    admin
        .patch("/admin/home", json!({"featured_ids": [sale.body["product"]["id"]]}))
        .await
        .expect(200);
    let credentials = json!({"login": login, "password": "correct horse"});
    visitor
        .post("/accounts", json!({"login": login, "password": "correct horse", "nickname": "A"}))
        .await
        .expect(201);
    let buyer = visitor
        .with_token(&text(&visitor.post("/sessions", credentials).await.expect(201)["token"]));
    let waiting = buyer.attempt(&sale, json!({"join_line": true})).await.unwrap();
    admin.post(&sale.admin_path("/stock-adjustments"), json!({"delta": 1})).await.expect(200);
    until("the waiter wins", async || buyer.verdict(&waiting["id"]).await["status"] == "won").await;
    let order = format!("/orders/{}", text(&buyer.verdict(&waiting["id"]).await["order_id"]));
    buyer.put(&format!("{order}/address"), address()).await.expect(200);
    let payment = json!({"reference": login, "amount": 999, "currency": "USD"});
    for (action, body) in [("payments", payment), ("ship", json!({})), ("refund", json!({}))] {
        admin.post(&format!("/admin{order}/{action}"), body).await.expect(200);
    }
    for path in [&order, "/orders", "/purchases", "/me", "/me/address", "/home", "/sales"] {
        buyer.get(path).await.expect(200);
    }
    let lists = ["sales", "products", "orders", "orders.csv", "accounts", "tokens"]
        .map(|list| format!("/admin/{list}"));
    let of_sale = ["", "/live", "/history", "/audit"].map(|part| sale.admin_path(part));
    for path in lists.iter().chain(&of_sale).chain([&product, &format!("/admin{order}")]) {
        admin.get(path).await.expect(200);
    }
}

#[tokio::test]
async fn a_running_node_outlives_a_new_column_in_every_table() {
    let shop = Shop::start().await;
    sell_one(&shop, "before@example.com").await;
    let tables =
        sqlx::query_scalar("select tablename::text from pg_tables where schemaname = 'public'");
    let tables: Vec<String> = tables.fetch_all(&shop.db).await.unwrap();
    for table in tables {
        shop.sql(&format!(
            "alter table {table} add column from_a_later_release integer not null default 7"
        ))
        .await;
    }
    sell_one(&shop, "after@example.com").await;
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_change_whose_invalidation_fails_is_not_made() {
    let shop = Shop::start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    shop.sql(
        "create function fail() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
         create trigger fail before insert on invalidations execute function fail()",
    )
    .await;
    let product = format!("/admin/products/{}", text(&sale.body["product"]["id"]));
    for (caller, path, change) in [
        (&shop.admin, &*sale.admin_path(""), json!({"price": 1})),
        (&shop.admin, &product, json!({"name": "Changed"})),
        (&shop.admin, "/admin/home", json!({"brands": [{"name": "Changed"}]})),
        (&buyer, "/me", json!({"nickname": "Changed"})),
    ] {
        let stored = if path == "/me" { &format!("/admin/accounts/{}", buyer.id) } else { path };
        let before = shop.admin.get(stored).await.expect(200);
        caller.once().patch(path, change).await.refused(503, "unavailable");
        assert_eq!(shop.admin.get(stored).await.expect(200), before, "{path}");
    }
}

/// The statements by which another node would end the buyer's sessions.
fn sign_out(buyer: &Caller) -> String {
    format!(
        "with ended as (delete from sessions where account_id = '{}' returning token_hash)
         insert into invalidations (cache, key) select 'session', encode(token_hash, 'hex') from ended;",
        buyer.id
    )
}

#[tokio::test]
async fn a_sign_out_is_seen_however_late_it_commits_and_whatever_floods_the_log() {
    let shop = Shop::start().await;
    let buyers = shop.buyers(4).await;
    let flood = |cache| {
        format!(
            "insert into invalidations (cache, key) select '{cache}', n from generate_series(1, 20000) as n;"
        )
    };
    let until_signed_out = async |buyer: &Caller| {
        until("the session is refused", async || buyer.get("/me").await.status == 401).await;
    };
    for buyer in &buyers {
        buyer.get("/me").await.expect(200);
    }
    let slow = shop
        .hold(&(sign_out(&buyers[0]) + "update invalidations set at = at - interval '1 minute'"))
        .await;
    shop.sql(&(flood("reminders") + &sign_out(&buyers[1]))).await;
    until_signed_out(&buyers[1]).await;
    slow.commit().await.unwrap();
    until_signed_out(&buyers[0]).await;

    // The node reads only some of these, so it must drop every session that it has cached.
    shop.sql(&(flood("session") + &sign_out(&buyers[2]))).await;
    until_signed_out(&buyers[2]).await;
    buyers[3].get("/me").await.expect(200);
}

#[tokio::test]
async fn variants_that_have_purchases_stay_whatever_the_clock_says() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    shop.buyer().await.win(&sale).await;
    shop.sql(&format!("update sales set starts_at = '{}'", in_seconds(600.0))).await;
    for (change, reason) in [
        (json!({"total_stock": 5}), "stock_fixed"),
        (json!({"published": false}), "cannot_unpublish"),
    ] {
        assert_eq!(
            shop.admin.patch(&sale.admin_path(""), change).await.expect(409)["reason"],
            reason
        );
    }
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn an_account_cannot_be_deleted_while_it_is_winning() {
    let shop = Shop::start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    let (pass, account) =
        (buyer.pass(&sale, json!({})).await.expect(201), format!("/admin/accounts/{}", buyer.id));
    // The worker stops after it has looked the buyer up, and before it has stored the order.
    let barrier = shop.hold("lock table order_counts").await;
    let purchase = buyer.buy(&sale, &pass).await.expect(202);
    until("the worker waits", async || shop.lock_waiters().await > 0).await;
    let deletion = shop.admin.once().delete(&account).await;
    drop(barrier);

    // On a slow machine the worker may have given up just then, which lets the deletion go first.
    until("the purchase is decided", async || {
        shop.count("select count(*) from purchases").await == 1
    })
    .await;
    assert_eq!(shop.count("select count(*) from orders").await, i64::from(deletion.status != 204));
    if deletion.status != 204 {
        assert_eq!(buyer.verdict(&purchase["id"]).await["status"], "won");
        shop.admin.delete(&account).await.refused(409, "account_in_use");
    }
}

#[tokio::test]
async fn an_address_that_is_written_during_a_deletion_is_not_kept() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"price": 0, "requires_shipping": false})).await;
    let buyer = shop.buyer().await;
    let path = format!("/orders/{}/address", buyer.win(&sale).await);
    let deletion =
        shop.hold("select from accounts for update; update accounts set deleted_at = now()").await;
    let finish_deleting = async {
        until("the address waits", async || shop.lock_waiters().await > 0).await;
        deletion.commit().await.unwrap();
    };
    let (answer, ()) = tokio::join!(buyer.put(&path, address()), finish_deleting);
    answer.refused(409, "wrong_status");
    assert_eq!(
        shop.count(
            "(select count(*) from deliveries) + (select count(*) from remembered_addresses)"
        )
        .await,
        0
    );
}
