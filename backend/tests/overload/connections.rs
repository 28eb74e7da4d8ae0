//! A connection carries its requests in order, however they are cut up and however long they wait.

use itertools::Itertools;
use serde_json::json;
use tokio::io::AsyncWriteExt;

use super::{last_words, send};
use crate::harness::{Shop, text, until};

const WAITING_POLLS: &str = "flashsale_in_flight{lane=\"polls\"}";

/// Each request has its own status. The last one ends the connection.
fn conversation(purchase: &str, token: &str) -> (String, Vec<&'static str>) {
    let poll = |version: &str, more: &str| {
        format!(
            "GET /api/v1/purchases/{purchase}?wait_seconds=25 HTTP/{version}\r\n\
             host: shop\r\nauthorization: Bearer {token}\r\n{more}\r\n"
        )
    };
    let requests = [
        ("GET /openapi.yaml HTTP/1.1\r\nhost: shop\r\n\r\n".into(), "1.1 200"),
        (poll("1.1", ""), "1.1 200"),
        (format!("GET /api/v1/none HTTP/1.1\r\nhost: shop\r\nx: {}\r\n\r\n", "x".repeat(9000)), "1.1 404"),
        (poll("1.1", "connection: keep-alive\r\n"), "1.1 200"),
        ("POST /api/v1/sessions HTTP/1.1\r\nhost: shop\r\ncontent-type: application/json\r\ncontent-length: 2\r\n\r\n{}".into(), "1.1 400"),
        (poll("1.0", "connection: keep-alive\r\n"), "1.0 200"),
        (poll("1.1", "").replace(token, "wrong"), "1.1 401"),
        (poll("1.1", "connection: close\r\n"), "1.1 200"),
    ];
    requests.into_iter().unzip()
}

#[tokio::test]
async fn requests_are_answered_in_order_however_they_are_cut_up() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    let pass = buyer.pass(&sale, json!({})).await.expect(201);
    let purchase = text(&buyer.buy(&sale, &pass).await.expect(202)["id"]);
    let (requests, statuses) = conversation(&purchase, buyer.token.as_deref().unwrap());

    let talking = [usize::MAX, 5000, 300, 40, 7].map(async |longest_piece| {
        let mut random = fastrand::Rng::with_seed(longest_piece as u64);
        let (mut stream, mut rest) = (send(&shop, b"").await, requests.as_bytes());
        stream.set_nodelay(true).unwrap();
        while !rest.is_empty() {
            let piece = rest.split_off(..random.usize(1..=longest_piece).min(rest.len())).unwrap();
            stream.write_all(piece).await.unwrap();
            tokio::task::yield_now().await;
        }
        last_words(stream).await
    });
    let deciding = async {
        until("each first poll waits", async || shop.admin.metric(WAITING_POLLS).await == 5.0)
            .await;
        shop.start_node("worker").await
    };
    let (answers, _worker) = tokio::join!(futures_util::future::join_all(talking), deciding);
    for answers in answers {
        let heard = answers.split("HTTP/").skip(1).map(|answer| &answer[..7]).collect_vec();
        assert_eq!(heard, statuses);
        assert_eq!(answers.matches(r#""status":"won""#).count(), 4);
    }
}

#[tokio::test]
async fn large_answers_arrive_whole_at_a_client_that_reads_them_late() {
    let shop = Shop::start().await;
    let spec = "GET /openapi.yaml HTTP/1.1\r\nhost: shop\r\n";
    let alone =
        last_words(send(&shop, format!("{spec}connection: close\r\n\r\n").as_bytes()).await).await;
    let (_, body) = alone.split_once("\r\n\r\n").unwrap();

    // Together they are more than the kernel's buffers hold.
    let count = 16_000_000 / body.len();
    let refused_poll = "GET /api/v1/none?wait_seconds=1 HTTP/1.1\r\nhost: shop\r\n\r\n";
    let requests =
        format!("{spec}\r\n{refused_poll}").repeat(count) + spec + "connection: close\r\n\r\n";
    let stream = send(&shop, requests.as_bytes()).await;
    shop.buyer().await.get("/me").await.expect(200);
    let answers = last_words(stream).await;
    assert_eq!(answers.matches(body).count(), count + 1);
    assert_eq!(answers.matches("HTTP/1.1 404").count(), count);
}
