//! Order events, sent to a receiver that works, fails or hangs.

use std::sync::Arc;

use nix::sys::signal::Signal;
use parking_lot::Mutex;
use poem::http::StatusCode;
use poem::listener::TcpAcceptor;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::Order;
use crate::harness::{Shop, eventually, text, until};

const SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";

struct Receiver {
    /// What it answers. With `None` it keeps requests waiting.
    status: watch::Sender<Option<StatusCode>>,
    /// The id and body of each message that it has accepted.
    accepted: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Receiver {
    async fn start(status: Option<StatusCode>) -> (Self, Shop) {
        let receiver = Self { status: watch::Sender::new(status), accepted: Arc::default() };
        let (status, accepted) = (receiver.status.subscribe(), receiver.accepted.clone());
        let endpoint = poem::endpoint::make(move |mut request: poem::Request| {
            let (mut status, accepted) = (status.clone(), accepted.clone());
            async move {
                let body = request.take_body().into_vec().await.unwrap();
                standardwebhooks::Webhook::new(SECRET)
                    .unwrap()
                    .verify(&body, request.headers())
                    .unwrap();
                let status = status.wait_for(Option::is_some).await.unwrap().unwrap();
                if status.is_success() {
                    let id = request.header("webhook-id").unwrap().to_owned();
                    accepted.lock().push((id, serde_json::from_slice(&body).unwrap()));
                }
                status
            }
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hooks", listener.local_addr().unwrap());
        tokio::spawn(
            poem::Server::new_with_acceptor(TcpAcceptor::from_tokio(listener).unwrap())
                .run(endpoint),
        );
        let shop = Shop::build()
            .env("FLASHSALE_WEBHOOK_URL", &url)
            .env("FLASHSALE_WEBHOOK_SECRET", SECRET);
        (receiver, shop.start().await)
    }

    async fn gets(&self, kind: &str, order: &Order) -> (String, Value) {
        let wanted =
            |(_, body): &&(String, Value)| body["type"] == kind && body["data"]["id"] == *order.id;
        eventually(kind, async || self.accepted.lock().iter().find(wanted).cloned()).await
    }
}

#[tokio::test]
async fn every_change_is_sent_and_a_hanging_receiver_holds_up_nothing() {
    let (receiver, shop) = Receiver::start(None).await;
    let sale = shop.sale(json!({})).await;
    let (paid, lapsed) = (Order::win(&shop, &sale).await, Order::win(&shop, &sale).await);
    let paid_at = paid.record_payment("wire-1").await.expect(200)["status_at"].clone();
    paid.by_admin("ship", json!({})).await.expect(200);
    lapsed.expire(&shop).await;

    receiver.status.send_replace(Some(StatusCode::NO_CONTENT));
    let (_, event) = receiver.gets("order.paid", &paid).await;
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
        receiver.gets(kind, order).await;
    }
    until("the outbox is empty", async || shop.count("select count(*) from outbox").await == 0)
        .await;
}

#[tokio::test]
async fn a_failed_webhook_survives_a_restart_and_can_be_seen_and_sent_again() {
    let (receiver, mut shop) = Receiver::start(Some(StatusCode::FOUND)).await;
    let order = Order::win(&shop, &shop.sale(json!({})).await).await;
    until("it is retried", async || shop.count("select max(attempts) from outbox").await >= 2)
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

    receiver.status.send_replace(Some(StatusCode::OK));
    let resend = format!("/admin/failed-webhooks/{}/resend", text(&failed["id"]));
    admin.post(&resend, Value::Null).await.expect(202);
    assert_eq!(failed["id"], receiver.gets("order.created", &order).await.0);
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
