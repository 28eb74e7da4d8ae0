//! Every route that takes an `Idempotency-Key` records that it acted. One that wrote straight to the
//! pool would not, and could act twice after its node died.

use std::collections::BTreeSet;

use flashsale::infra::stack::Stack;
use parking_lot::Mutex;
use serde_json::Value;

use super::*;
use crate::harness::{Node, flashsale, in_seconds};

/// A pass is kept in Redis, an order has one checkout however often it is asked for, and the last two
/// store nothing.
const SAFE_TO_RUN_TWICE: [&str; 4] = [
    "/sales/{id}/passes",
    "/orders/{id}/payments",
    "/admin/markdown-previews",
    "/admin/shop/test-message",
];

fn keyed_paths() -> BTreeSet<String> {
    let spec = flashsale::app::openapi_yaml();
    let paths = spec.split("\n  /").filter(|path| path.contains("name: Idempotency-Key"));
    paths.map(|path| format!("/{}", path.split_once(':').unwrap().0)).collect()
}

#[tokio::test]
async fn every_keyed_route_marks_its_claim_in_its_own_transaction() {
    // The demo has a way to pay and a way to send codes.
    let folder = tempfile::tempdir().unwrap();
    let mut up = flashsale();
    up.args(["up", "--demo", "--listen", "127.0.0.1:0", "--rate-limits", "buyer_query=1000/5"]);
    up.arg("--data-dir").arg(folder.path());
    let mut node = Node::start(up).await;
    let mut shop = Shop::build().on(&Stack::find(folder.path()).unwrap()).nodes(&[]).start().await;
    (shop.visitor, shop.admin) = (shop.visitor.at(&node), shop.admin.at(&node));

    let covered = Mutex::new(BTreeSet::from(SAFE_TO_RUN_TWICE.map(str::to_owned)));
    let post = async |caller: &Caller, route: &str, id: &str, body: Value| {
        shop.sql("delete from idempotency_records").await;
        let answer = caller
            .with_header("idempotency-key", "one")
            .post(&route.replace("{id}", id), body)
            .await;
        assert!(answer.status < 300, "{route}: {}", answer.text);
        let marked = shop.count("select count(*) from idempotency_records where acted").await;
        assert_eq!(marked, 1, "{route} did not write through a Transaction");
        covered.lock().insert(route.to_owned());
        answer.body
    };
    let (admin, none) = (&shop.admin, || Value::Null);

    let product = json!({"name": "Lamp", "list_price": 100, "currency": "USD"});
    let product = post(admin, "/admin/products", "", product).await;
    let draft = json!({
        "product_id": product["id"], "price": 50, "total_stock": 1,
        "starts_at": in_seconds(60.0), "ends_at": in_seconds(120.0),
    });
    post(admin, "/admin/sales", "", draft).await;
    post(admin, "/admin/tokens", "", json!({"name": "ERP", "scopes": ["orders"]})).await;
    post(admin, "/admin/buyer-sessions", "", json!({"buyers": [{"external_id": "7"}]})).await;

    let sale = shop.sale(json!({"requires_shipping": false, "per_buyer_limit": 3})).await;
    let buyer = shop.buyer().await;
    let (kept, dropped, by_card) =
        (buyer.win(&sale).await, buyer.win(&sale).await, buyer.win(&sale).await);
    post(&buyer, "/orders/{id}/cancel", &dropped, none()).await;
    for outcome in ["decline", "pay"] {
        post(&buyer, "/orders/{id}/demo-payment", &by_card, json!({"outcome": outcome})).await;
    }
    let payment = json!({"reference": "bank 1", "amount": 999, "currency": "USD"});
    post(admin, "/admin/orders/{id}/payments", &kept, payment).await;
    post(admin, "/admin/orders/{id}/ship", &kept, json!({})).await;
    post(&buyer, "/orders/{id}/receive", &kept, none()).await;
    post(admin, "/admin/orders/{id}/refund", &kept, json!({})).await;
    let refunded = admin.get(&format!("/admin/orders/{kept}")).await.expect(200);
    shop.sql(&format!("update charges set refund_status = 'failed' where order_id = '{kept}'"))
        .await;
    let charge = text(&refunded["charges"][0]["id"]);
    post(admin, "/admin/charges/{id}/retry-refund", &charge, json!({"manual": true})).await;
    post(admin, "/admin/sales/{id}/stock-adjustments", &sale.id, json!({"delta": 1})).await;
    post(admin, "/admin/sales/{id}/invitations", &sale.id, json!({"count": 1, "single_use": true}))
        .await;
    let nobody = json!({"purchase_ids": [format!("{0}_{0}", sale.id)]});
    post(admin, "/admin/sales/{id}/exclusions", &sale.id, nobody).await;
    for action in ["pause", "resume", "end"] {
        post(admin, &format!("/admin/sales/{{id}}/{action}"), &sale.id, none()).await;
    }
    let job = uuid::Uuid::now_v7().to_string();
    shop.sql(&format!(
        "insert into outbox (id, topic, payload, last_error, failed_at) values ('{job}', 'webhook', '{{}}', '500', now())"
    ))
    .await;
    post(admin, "/admin/failed-webhooks/{id}/resend", &job, none()).await;
    post(admin, "/admin/failed-webhooks/resend", "", none()).await;

    let mei = member(&shop, "mei@example.com").await;
    post(&mei, "/me/handoff-links", "", none()).await;
    post(admin, "/admin/accounts/{id}/reset-links", &mei.id, none()).await;
    let code = post(&mei, "/me/codes", "", none()).await;
    let digits = format!("{:06}", shop.count("select digits from codes").await);
    post(&mei, "/me/verification", "", json!({"code_id": code["id"], "code": digits})).await;
    post(&mei, "/me/deletion", "", json!({"password": PASSWORD})).await;

    assert_eq!(covered.into_inner(), keyed_paths());
    node.stop(nix::sys::signal::Signal::SIGINT).await;
}
