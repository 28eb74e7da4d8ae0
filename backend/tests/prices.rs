//! What a buyer is charged, and how long they have to pay it.

use flashsale::types::Timestamp;
use serde_json::{Value, json};

use crate::harness::{Caller, Sale, Shop, eventually, in_seconds, text};

async fn set_price(shop: &Shop, sale: &Sale, price: i64) {
    shop.admin.patch(&sale.admin_path(""), json!({"price": price})).await.expect(200);
}

async fn add_units(shop: &Shop, sale: &Sale, delta: i64) {
    shop.admin
        .post(&sale.admin_path("/stock-adjustments"), json!({"delta": delta}))
        .await
        .expect(200);
}

async fn order_of(buyer: &Caller, purchase: &Value) -> Value {
    let won = eventually("the purchase is won", async || {
        buyer.verdict(&purchase["id"]).await["order_id"].as_str().map(str::to_owned)
    });
    buyer.get(&format!("/orders/{}", won.await)).await.expect(200)
}

#[tokio::test]
async fn nobody_pays_more_than_they_were_shown() {
    let shop = Shop::start().await;
    let (sale, buyers) = (shop.sale(json!({"price": 4900})).await, shop.buyers(2).await);
    let shown = json!({"max_price": 4900});
    let early = buyers[0].pass(&sale, shown.clone()).await.expect(201);
    set_price(&shop, &sale, 8900).await;
    buyers[1].pass(&sale, shown.clone()).await.refused(409, "price_changed");
    let purchase = buyers[0].buy(&sale, &early).await.expect(202);
    assert_eq!(order_of(&buyers[0], &purchase).await["unit_price"], 4900);

    let dear = buyers[1].pass(&sale, json!({"max_price": 8900})).await.expect(201);
    set_price(&shop, &sale, 2900).await;
    buyers[1].pass(&sale, shown).await.expect(201);
    let purchase = buyers[1].buy(&sale, &dear).await.expect(202);
    assert_eq!(order_of(&buyers[1], &purchase).await["unit_price"], 2900);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_changed_price_is_refused_before_the_challenge_is_looked_at() {
    let shop = Shop::start().await;
    let (sale, buyer) =
        (shop.sale(json!({"challenge_policy": "always"})).await, shop.buyer().await);
    let challenge = buyer.post(&format!("{}/challenges", sale.path()), json!({})).await.expect(201);
    let guess =
        |shown| json!({"challenge_id": challenge["id"], "answer": "1000", "max_price": shown});
    buyer.pass(&sale, guess(998)).await.refused(409, "price_changed");
    buyer.pass(&sale, guess(999)).await.refused(403, "wrong_answer");
}

#[tokio::test]
async fn a_waiter_pays_the_lower_price_within_the_offer_window() {
    let shop = Shop::start().await;
    let terms = json!({"price": 4900, "total_stock": 1, "waiting_list": true, "payment_window_seconds": 600, "offer_window_seconds": 7200});
    let (sale, buyers) = (shop.sale(terms).await, shop.buyers(4).await);
    let mut purchases = Vec::new();
    for buyer in &buyers {
        purchases.push(buyer.attempt(&sale, json!({"join_line": true})).await.unwrap());
    }
    let terms_of = async |n: usize| {
        let order = order_of(&buyers[n], &purchases[n]).await;
        let at = |field| text(&order[field]).parse::<Timestamp>().unwrap();
        (order["unit_price"].clone(), at("pay_by").since(at("created_at")).as_secs())
    };
    assert_eq!(terms_of(0).await, (json!(4900), 600));
    set_price(&shop, &sale, 2900).await;
    add_units(&shop, &sale, 1).await;
    assert_eq!(terms_of(1).await, (json!(2900), 7200));

    // The next waiter is blocked, so their turn passes to the one behind.
    shop.admin
        .patch(&format!("/admin/accounts/{}", buyers[2].id), json!({"blocked": true}))
        .await
        .expect(200);
    assert_eq!(shop.count("select waiters from variants").await, 2);
    set_price(&shop, &sale, 8900).await;
    shop.admin
        .with_header("idempotency-key", "again")
        .post(&sale.admin_path("/stock-adjustments"), json!({"delta": 1}))
        .await
        .expect(200);
    assert_eq!(terms_of(3).await, (json!(4900), 7200));
    let barred = format!(
        "select count(*) from purchases where buyer_id = '{}' and reason = 'not_eligible'",
        buyers[2].id
    );
    assert_eq!(shop.count(&barred).await, 1);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_draw_takes_no_entry_that_its_stock_cannot_fill() {
    let shop = Shop::start().await;
    let variants = json!([{"name": "S", "total_stock": 0}, {"name": "M", "total_stock": 1}]);
    let terms = json!({"mode": "draw", "draw_at": in_seconds(600.0), "per_buyer_limit": 2, "variants": variants});
    let (sale, buyer) = (shop.sale(terms).await, shop.buyer().await);
    let entry =
        |variant, quantity| json!({"variant_id": sale.variant(variant), "quantity": quantity});
    buyer.pass(&sale, entry(0, 1)).await.refused(409, "sold_out");
    buyer.pass(&sale, entry(1, 2)).await.refused(409, "insufficient_stock");
    assert_eq!(buyer.attempt(&sale, entry(1, 1)).await.unwrap()["status"], "waiting");
}
