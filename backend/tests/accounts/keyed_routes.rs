//! Every route that takes an `Idempotency-Key` records that it acted. One that wrote straight to the
//! pool would not, and could act twice after its node died.

use std::collections::BTreeSet;

use flashsale::infra::stack::Stack;
use parking_lot::Mutex;
use serde_json::Value;

use super::*;
use crate::harness::{Node, Receiver, flashsale, in_seconds};

const SAFE_TO_RUN_TWICE: [&str; 10] = [
    // A pass is kept in Redis, and an order has one checkout however often it is asked for.
    "/sales/{id}/passes",
    "/orders/{id}/payments",
    // Payments share transactions. One is known by its reference, and so is recorded once.
    "/admin/orders/{id}/payments",
    "/orders/{id}/demo-payment",
    // A later set-up replaces one that was not confirmed.
    "/me/second-factor",
    // These store nothing.
    "/admin/markdown-previews",
    "/admin/shop/test-message",
    "/admin/order-batches/packing-slips",
    "/admin/payment-providers/{method}/check",
    "/admin/webhook-endpoints/{id}/test",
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
    up.arg("--data-dir").arg(folder.path()).env("FLASHSALE_ALLOW_PRIVATE_WEBHOOKS", "true");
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
    let draft = text(&post(admin, "/admin/sales", "", draft).await["id"]);
    post(admin, "/admin/sales/{id}/copies", &draft, json!({"starts_at": in_seconds(600.0)})).await;
    let sized = shop.sale(json!({"variants": [{"name": "S", "total_stock": 1}]})).await;
    post(admin, "/admin/sales/{id}/variants", &sized.id, json!({"name": "M", "total_stock": 1}))
        .await;
    let endpoint = json!({"url": Receiver::start().await.url, "event_types": ["sale.drawn"]});
    post(admin, "/admin/webhook-endpoints", "", endpoint).await;
    let colleague = json!({"login": "ops@example.com", "nickname": "Ops", "role": "support"});
    let colleague =
        super::staff::accept(&shop, post(admin, "/admin/staff", "", colleague).await).await;
    let setup =
        colleague.post("/me/second-factor", json!({"password": PASSWORD})).await.expect(201);
    let code = json!({"code": super::staff::code_of(&setup, 0)});
    let codes = post(&colleague, "/me/second-factor/confirmation", "", code).await;
    post(&colleague, "/me/second-factor/removal", "", json!({"code": codes["recovery_codes"][0]}))
        .await;
    post(admin, "/admin/tokens", "", json!({"name": "ERP", "scopes": ["orders"]})).await;
    post(admin, "/admin/buyer-sessions", "", json!({"buyers": [{"external_id": "7"}]})).await;

    let sale = shop.sale(json!({"requires_shipping": false, "per_buyer_limit": 5})).await;
    let buyer = shop.buyer().await;
    let (kept, dropped, by_card) =
        (buyer.win(&sale).await, buyer.win(&sale).await, buyer.win(&sale).await);
    post(&buyer, "/orders/{id}/cancel", &dropped, none()).await;
    let (unwanted, unpaid) = (buyer.win(&sale).await, buyer.win(&sale).await);
    post(admin, "/admin/orders/{id}/extend", &unwanted, json!({"pay_by": in_seconds(7200.0)}))
        .await;
    post(admin, "/admin/orders/{id}/notes", &unwanted, json!({"text": "Asked to cancel."})).await;
    post(admin, "/admin/orders/{id}/cancel", &unwanted, none()).await;
    post(admin, "/admin/order-batches/cancel", "", json!({"order_ids": [unpaid]})).await;
    buyer
        .post(&format!("/orders/{by_card}/demo-payment"), json!({"outcome": "pay"}))
        .await
        .expect(200);
    post(admin, "/admin/order-batches/ship", "", json!({"order_ids": [by_card]})).await;
    post(admin, "/admin/order-batches/refund", "", json!({"order_ids": [by_card]})).await;
    let payment = json!({"reference": "bank 1", "amount": 999, "currency": "USD"});
    admin.post(&format!("/admin/orders/{kept}/payments"), payment).await.expect(200);
    post(admin, "/admin/orders/{id}/ship", &kept, json!({})).await;
    post(&buyer, "/orders/{id}/receive", &kept, none()).await;
    post(admin, "/admin/orders/{id}/refund", &kept, json!({})).await;
    let refunded = admin.get(&format!("/admin/orders/{kept}")).await.expect(200);
    shop.sql(&format!("update refunds set status = 'failed' where order_id = '{kept}'")).await;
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
