//! Order events, sent to a receiver that works, fails or hangs.

use std::time::{Duration, SystemTime};

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::Order;
use crate::harness::{Receiver, Shop, ShopBuilder, text, until};

async fn with_webhooks() -> (Receiver, ShopBuilder) {
    let receiver = Receiver::start().await;
    let shop = Shop::build().env("FLASHSALE_WEBHOOK_URL", &receiver.url);
    (receiver, shop.env("FLASHSALE_WEBHOOK_SECRET", Receiver::SECRET))
}

#[tokio::test]
async fn every_change_is_sent_and_a_hanging_receiver_holds_up_nothing() {
    let (receiver, shop) = with_webhooks().await;
    let shop = shop.start().await;
    receiver.hang();
    let sale = shop.sale(json!({})).await;
    let (paid, lapsed) = (Order::win(&shop, &sale).await, Order::win(&shop, &sale).await);
    let paid_at = paid.record_payment("wire-1").await.expect(200)["status_at"].clone();
    paid.by_admin("ship", json!({})).await.expect(200);
    lapsed.expire(&shop).await;

    receiver.answer(204, None);
    let event = receiver.accepts("order.paid", "id", &paid.id).await.body;
    assert_eq!(
        (&event["timestamp"], &event["data"]["status"], &event["data"]["total"]),
        (&paid_at, &json!("paid"), &json!(999))
    );
    for (kind, order) in [
        ("order.created", &paid),
        ("order.shipped", &paid),
        ("order.created", &lapsed),
        ("order.expired", &lapsed),
    ] {
        receiver.accepts(kind, "id", &order.id).await;
    }
    until("the outbox is empty", async || shop.count("select count(*) from outbox").await == 0)
        .await;
}

#[tokio::test]
async fn a_failed_webhook_survives_a_restart_and_can_be_seen_and_sent_again() {
    let (receiver, shop) = with_webhooks().await;
    let mut shop = shop.start().await;
    let sale = receiver.started_sale(&shop).await;
    receiver.answer(302, None);
    let order = Order::win(&shop, &sale).await;
    until("it is retried", async || {
        shop.count("select count(*) from outbox where attempts >= 2").await == 1
    })
    .await;
    shop.nodes[0].stop(Signal::SIGTERM).await;
    shop.sql(
        "update outbox set attempts = 24, due_at = now();
         insert into outbox (id, topic, payload, last_error, failed_at)
         select gen_random_uuid(), topic, payload, 'long ago', now() - interval '31 days' from outbox",
    )
    .await;
    shop.nodes[0] = shop.start_node("all").await;
    let admin = shop.admin.at(&shop.nodes[0]);

    let gauge = r#"flashsale_outbox_jobs{topic="webhook",state="failed"}"#;
    until("it is given up", async || admin.metric(gauge).await == 1.0).await;
    let failed = admin.get("/admin/failed-webhooks").await.expect(200)["items"].clone();
    let [failed] = &failed.as_array().unwrap()[..] else { panic!("{failed}") };
    assert_eq!((&failed["type"], &failed["order_id"]), (&json!("order.created"), &json!(order.id)));
    assert!(
        text(&failed["error"]).contains("302") && failed["next_attempt_at"].is_null(),
        "{failed}"
    );

    receiver.answer(200, None);
    let resend = format!("/admin/failed-webhooks/{}/resend", text(&failed["id"]));
    admin.post(&resend, Value::Null).await.expect(202);
    assert_eq!(failed["id"], receiver.accepts("order.created", "id", &order.id).await.id);
    until("it leaves the list", async || {
        admin.get("/admin/failed-webhooks").await.body["items"] == json!([])
    })
    .await;
    admin.post(&resend, Value::Null).await.refused(404, "not_found");
    assert_eq!(
        admin.post("/admin/failed-webhooks/resend", Value::Null).await.expect(202)["count"],
        0
    );
}

#[tokio::test]
async fn a_receiver_that_is_gone_is_sent_nothing_until_the_merchant_resends() {
    let (receiver, shop) = with_webhooks().await;
    let shop = shop.nodes(&["all", "worker"]).start().await;
    let (sale, mut orders) = (receiver.started_sale(&shop).await, Vec::new());
    receiver.answer(410, None);
    for count in 1..=3 {
        orders.push(Order::win(&shop, &sale).await);
        let failed = "select count(last_error) from outbox";
        until("the event has failed", async || shop.count(failed).await == count).await;
    }
    assert_eq!(receiver.posts().len(), 1);
    let failed = shop.admin.get("/admin/failed-webhooks").await.expect(200);
    for event in failed["items"].as_array().unwrap() {
        assert!(text(&event["error"]).contains("410") && event["next_attempt_at"].is_null());
    }

    receiver.answer(204, None);
    shop.admin.post("/admin/failed-webhooks/resend", Value::Null).await.expect(202);
    orders.push(Order::win(&shop, &sale).await);
    for order in &orders {
        receiver.accepts("order.created", "id", &order.id).await;
    }
}

#[tokio::test]
async fn retry_after_holds_back_every_event_on_every_node() {
    let (receiver, shop) = with_webhooks().await;
    let shop = shop.nodes(&["all", "worker"]).start().await;
    let sale = receiver.started_sale(&shop).await;
    let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
    for (status, wait) in [(429, "3600"), (503, &in_an_hour)] {
        receiver.answer(status, Some(wait));
        let (posted, refused) = (receiver.posts().len(), Order::win(&shop, &sale).await);
        let failed = "select count(last_error) from outbox";
        until("the event has failed", async || shop.count(failed).await == 1).await;
        let put_off = "select count(*) from outbox where due_at > now() + interval '55 minutes'";
        assert_eq!(shop.count(put_off).await, 1);

        receiver.answer(204, None);
        let held = Order::win(&shop, &sale).await;
        let due =
            "select count(*) from outbox where attempts = 0 and due_at < now() - interval '1 s'";
        until("the runners have passed it over", async || shop.count(due).await == 1).await;
        assert_eq!(receiver.posts().len(), posted + 1);

        shop.sql("update outbox_holds set until = now(); update outbox set due_at = now() where last_error is not null").await;
        for order in [refused, held] {
            receiver.accepts("order.created", "id", &order.id).await;
        }
        until("both are done", async || shop.count("select count(*) from outbox").await == 0).await;
    }

    receiver.answer(429, None);
    let refused = Order::win(&shop, &sale).await;
    let paused = "select count(*) from outbox_holds, outbox where until > created_at";
    until("a bare 429 pauses too", async || shop.count(paused).await == 1).await;
    receiver.answer(204, None);
    receiver.accepts("order.created", "id", &refused.id).await;
}

#[tokio::test]
async fn while_a_secret_is_rotated_both_verify() {
    let new = "whsec_c2VjcmV0IG9mIHRoZSB0ZXN0J3MgZ2F0ZXdheQ==";
    let (receiver, shop) = with_webhooks().await;
    let both = format!("{new}, {}", Receiver::SECRET);
    let shop = shop.env("FLASHSALE_WEBHOOK_SECRET", &both).start().await;
    let order = Order::win(&shop, &shop.sale(json!({})).await).await;
    assert!(receiver.accepts("order.created", "id", &order.id).await.is_signed_with(new));
}
