//! Administering a sale, from its draft to its end.

use serde_json::{Value, json};

use crate::harness::{Answer, Sale, Shop, in_seconds, text};

async fn edit(shop: &Shop, sale: &Sale, changes: Value) -> Answer {
    shop.admin.patch(&sale.admin_path(""), changes).await
}

async fn act(shop: &Shop, sale: &Sale, action: &str) -> Answer {
    shop.admin.post(&sale.admin_path(action), Value::Null).await
}

fn column(page: &Value, field: &str) -> Vec<String> {
    page["items"].as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

#[tokio::test]
async fn a_draft_is_hidden_and_freely_edited_until_it_is_published() {
    let shop = Shop::start().await;
    let terms = json!({"published": null, "challenge_policy": null});
    let (sale, buyer) = (shop.sale(terms).await, shop.buyer().await);
    let defaults =
        ["status", "challenge_policy", "per_buyer_limit", "payment_window_seconds", "mode"];
    assert_eq!(
        json!(defaults.map(|name| &sale.body[name])),
        json!(["draft", "always", 1, 900, "first_come"])
    );
    buyer.get(&sale.path()).await.refused(404, "not_found");
    buyer.pass(&sale, json!({})).await.refused(404, "not_found");
    assert_eq!(buyer.get("/sales?status=draft").await.expect(200), json!({"items": []}));
    assert_eq!(column(&shop.admin.get("/admin/sales?status=draft").await.body, "id"), [&*sale.id]);
    for action in ["/pause", "/resume", "/end"] {
        act(&shop, &sale, action).await.refused(409, "wrong_status");
    }

    let sizes = json!([{"name": "S", "total_stock": 1}, {"name": "M", "total_stock": 2}]);
    let changes =
        json!({"variants": sizes, "starts_at": in_seconds(-5.0), "challenge_policy": "never"});
    let edited = edit(&shop, &sale, changes).await.expect(200);
    edit(&shop, &sale, json!({"published": true})).await.expect(200);
    let shown = buyer.get(&sale.path()).await.expect(200);
    assert_eq!((&shown["status"], &shown["available"]), (&json!("live"), &json!(3)));
    let purchase = buyer.attempt(&sale, json!({"variant_id": edited["variants"][1]["id"]})).await;
    assert_eq!(purchase.unwrap()["status"], "won");
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn terms_that_make_no_sense_or_come_too_late_change_nothing() {
    let shop = Shop::start().await;
    let upcoming = shop.sale(json!({"starts_at": in_seconds(600.0)})).await;
    let twins = json!([{"name": "S", "total_stock": 1}, {"name": " s", "total_stock": 1}]);
    for (changes, pointer) in [
        (json!({"ends_at": in_seconds(300.0)}), "/ends_at"),
        (json!({"starts_at": "2030-01-01T00:00:00"}), "/starts_at"),
        (json!({"price": -1}), "/price"),
        (json!({"per_buyer_limt": 2}), "/per_buyer_limt"),
        (json!({"mode": "draw"}), "/draw_at"),
        (json!({"draw_at": in_seconds(900.0)}), "/draw_at"),
        (json!({"variants": twins}), "/variants"),
        (json!({"checkout_url": "javascript:alert(1)"}), "/checkout_url"),
    ] {
        assert_eq!(
            edit(&shop, &upcoming, changes).await.expect(400)["errors"][0]["pointer"],
            pointer
        );
    }
    let live = shop.sale(json!({})).await;
    for mut changes in [
        json!({"starts_at": in_seconds(60.0)}),
        json!({"mode": "draw", "draw_at": in_seconds(900.0)}),
        json!({"published": false}),
        json!({"total_stock": 5}),
    ] {
        changes["price"] = json!(1);
        edit(&shop, &live, changes).await.refused(409, "wrong_status");
    }
    for sale in [upcoming, live] {
        assert_eq!(shop.admin.get(&sale.admin_path("")).await.expect(200), sale.body);
    }
}

#[tokio::test]
async fn a_live_sale_is_repriced_paused_and_ended_on_the_record() {
    let shop = Shop::start().await;
    let (sale, buyers) = (shop.sale(json!({})).await, shop.buyers(3).await);
    let earlier = buyers[0].win(&sale).await;
    edit(&shop, &sale, json!({"price": 500})).await.expect(200);
    let product = format!("/admin/products/{}", text(&sale.body["product"]["id"]));
    shop.admin.patch(&product, json!({"name": "Dive watch"})).await.expect(200);
    assert_eq!(shop.visitor.get(&sale.path()).await.body["product"]["name"], "Dive watch");

    assert_eq!(act(&shop, &sale, "/pause").await.expect(200)["status"], "paused");
    assert_eq!(column(&shop.visitor.get("/sales?status=paused").await.body, "id"), [&*sale.id]);
    buyers[1].pass(&sale, json!({})).await.refused(409, "paused");
    assert_eq!(act(&shop, &sale, "/resume").await.expect(200)["status"], "live");
    let later = buyers[1].win(&sale).await;
    for (buyer, id, terms) in
        [(0, earlier, json!(["Field watch", 999])), (1, later, json!(["Dive watch", 500]))]
    {
        let order = buyers[buyer].get(&format!("/orders/{id}")).await.expect(200);
        assert_eq!(json!([order["product_name"], order["unit_price"]]), terms);
    }

    let adjustments = sale.admin_path("/stock-adjustments");
    shop.admin.post(&adjustments, json!({"delta": -9})).await.refused(409, "insufficient_stock");
    assert_eq!(shop.admin.post(&adjustments, json!({"delta": -7})).await.body["available"], 1);
    assert_eq!(act(&shop, &sale, "/end").await.expect(200)["status"], "ended");
    buyers[2].pass(&sale, json!({})).await.refused(409, "ended");
    act(&shop, &sale, "/resume").await.refused(409, "wrong_status");
    edit(&shop, &sale, json!({"ends_at": in_seconds(60.0)})).await.refused(409, "wrong_status");

    let history = shop.admin.get(&sale.admin_path("/history")).await.expect(200);
    let actions = ["ended", "stock_adjusted", "resumed", "paused", "edited", "created"];
    assert_eq!(column(&history, "action"), actions);
    assert_eq!(history["items"][4]["changes"], json!({"price": 500}));
    assert_eq!(history["items"][0]["actor_name"], "command line");
    shop.assert_clean_audit().await;
}
