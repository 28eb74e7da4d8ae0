use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tokio::io::AsyncWriteExt;

use super::{last_words, send};
use crate::harness::{PATIENCE, Shop, until};

const UNFINISHED_BODY: &[u8] =
    b"POST /api/v1/sessions HTTP/1.1\r\nhost: shop\r\ncontent-length: 9\r\n\r\n{";

#[tokio::test]
async fn clients_that_do_not_send_or_do_not_read_are_dropped() {
    let shop = Shop::build().env("FLASHSALE_CLIENT_TIMEOUT_SECONDS", "1").start().await;
    let idle = b"GET /healthz HTTP/1.1\r\nhost: shop\r\n\r\n";
    let starts: [&[u8]; 4] = [b"", b"GET /healthz HTTP/1.1\r\nho", idle, UNFINISHED_BODY];
    let stalled = join_all(starts.map(async |start| last_words(send(&shop, start).await).await));
    let dripping = async {
        let mut stream = send(&shop, b"GET /healthz HTTP/1.1\r\nx-slow: ").await;
        until("a head that drips is cut off", async || stream.write_all(b"z").await.is_err()).await;
    };
    let deaf = async {
        let mut stream = send(&shop, b"").await;
        while stream.write_all(b"GET /openapi.yaml HTTP/1.1\r\nhost: shop\r\n\r\n").await.is_ok() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    };
    let (answers, (), deaf) = tokio::join!(stalled, dripping, tokio::time::timeout(PATIENCE, deaf));
    deaf.expect("a client that never reads is cut off");
    assert_eq!(answers[..2], ["", ""]);
    assert!(answers[2].starts_with("HTTP/1.1 200"), "{answers:?}");
    assert!(
        answers[3].starts_with("HTTP/1.1 408") && answers[3].contains("request_timeout"),
        "{answers:?}"
    );
}

#[tokio::test]
async fn clients_that_hold_back_their_bodies_keep_no_buyer_out() {
    let shop = Shop::build().env("FLASHSALE_MAX_IN_FLIGHT", "5").start().await;
    let _dawdlers = join_all((0..50).map(|_| send(&shop, UNFINISHED_BODY))).await;
    shop.buyer().await.win(&shop.sale(json!({})).await).await;
    assert_eq!(shop.admin.metric("flashsale_shed_total{lane=\"writes\"}").await, 0.0);
}
