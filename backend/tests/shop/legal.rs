use serde_json::{Value, json};

use crate::harness::{Caller, Shop, text, until};

async fn publish_terms(shop: &Shop, markdown: &str) -> Value {
    shop.admin.put("/admin/pages/terms", json!({"markdown": markdown})).await.expect(200)
}

async fn terms_of(buyer: &Caller, order: &str) -> Value {
    buyer.get(&format!("/orders/{order}/terms")).await.expect(200)["version"].clone()
}

#[tokio::test]
async fn each_edit_is_a_version_that_stays_readable() {
    let shop = Shop::with_two_nodes().await;
    let visitor = shop.visitor.at(&shop.nodes[1]);
    visitor.get("/pages/terms").await.refused(404, "not_found");
    assert_eq!(publish_terms(&shop, "One **pair** each").await["version"], 1);
    assert_eq!(publish_terms(&shop, "One **pair** each").await["version"], 1);
    assert_eq!(publish_terms(&shop, "Two <i>pairs</i>").await["version"], 2);
    until("the other node follows", async || {
        visitor.get("/pages/terms").await.body["version"] == 2
    })
    .await;
    assert_eq!(visitor.get("/shop").await.expect(200)["pages"], json!(["terms"]));

    let stale = json!({"markdown": "Three pairs", "replaces_version": 1});
    assert_eq!(
        shop.admin.put("/admin/pages/terms", stale).await.expect(409)["reason"],
        "page_changed"
    );
    shop.admin.delete("/admin/pages/terms").await.expect(204);
    assert_eq!(shop.visitor.get("/shop").await.expect(200)["pages"], json!([]));
    for gone in ["", "?version=0", "?version=3", "?version=4"] {
        shop.visitor.get(&format!("/pages/terms{gone}")).await.refused(404, "not_found");
    }
    let first = shop.visitor.get("/pages/terms?version=1").await.expect(200);
    assert_eq!(text(&first["html"]).trim(), "<p>One <strong>pair</strong> each</p>");
    let again = json!({"markdown": "Three pairs", "replaces_version": 0});
    assert_eq!(shop.admin.put("/admin/pages/terms", again).await.expect(200)["version"], 4);
}

#[tokio::test]
async fn an_order_keeps_the_terms_that_stood_when_its_buyer_committed() {
    let shop = Shop::start().await;
    let (sale, buyers) =
        (shop.sale(json!({"total_stock": 2, "waiting_list": true})).await, shop.buyers(3).await);
    let before_any = buyers[0].win(&sale).await;
    publish_terms(&shop, "First").await;
    let under_first = buyers[1].win(&sale).await;
    let waiting = buyers[2].attempt(&sale, json!({"join_line": true})).await.unwrap();
    assert_eq!(waiting["status"], "waiting");

    publish_terms(&shop, "Second").await;
    buyers[0].post(&format!("/orders/{before_any}/cancel"), json!({})).await.expect(200);
    let path = format!("/purchases/{}", text(&waiting["id"]));
    until("the waiter wins", async || buyers[2].get(&path).await.body["status"] == "won").await;
    let from_the_line = text(&buyers[2].get(&path).await.body["order_id"]);

    assert_eq!(terms_of(&buyers[0], &before_any).await, Value::Null);
    assert_eq!(terms_of(&buyers[1], &under_first).await, 1);
    assert_eq!(terms_of(&buyers[2], &from_the_line).await, 1);
    let later = buyers[0].win(&shop.sale(json!({})).await).await;
    assert_eq!(
        shop.admin.get(&format!("/admin/orders/{later}/terms")).await.expect(200)["version"],
        2
    );
    buyers[1].get(&format!("/orders/{later}/terms")).await.refused(404, "not_found");
}
