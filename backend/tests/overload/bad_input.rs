use reqwest::Method;
use serde_json::json;

use super::{last_words, send};
use crate::harness::Shop;

#[tokio::test]
async fn a_bad_body_gets_a_refusal_that_names_its_cause() {
    let shop = Shop::start().await;
    let product = |name: &[u8], price: &str| {
        [br#"{"currency": "USD", "name": ""#, name, br#"", "list_price": "#, price.as_bytes(), b"}"]
            .concat()
    };
    for (body, status, cause) in [
        (product(&[b'x'; 4 << 20], "1"), 413, "The limit is 1048576 bytes"),
        (product(b"Watch", &"[".repeat(500_000)), 400, "recursion limit"),
        (product(br"Wat\u0000ch", "1"), 400, "name must not contain a NUL"),
        (product(b"Wat\0ch", "1"), 400, "control character"),
        (product(b"Wat\xffch", "1"), 400, "invalid unicode"),
        (product(br"Wat\ud800ch", "1"), 400, "escape"),
        (product(b"Watch", "9223372036854775808"), 400, "list_price must be a whole number"),
        (product(b"Watch", "1e999"), 400, "number out of range"),
        (b"[]".to_vec(), 400, "must be an object"),
    ] {
        let request = shop.admin.request(Method::POST, "/api/v1/admin/products");
        let answer =
            shop.admin.send(request.header("content-type", "application/json").body(body)).await;
        assert!(answer.status == status && answer.text.contains(cause), "{cause}: {answer:?}");
    }
    assert_eq!(shop.count("select count(*) from products").await, 0);
}

#[tokio::test]
async fn a_malformed_request_gets_a_4xx_and_a_chunked_one_is_understood() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    let headers = format!(
        "HTTP/1.1\r\nhost: shop\r\nconnection: close\r\nauthorization: Bearer {}\r\n",
        shop.admin.token.as_ref().unwrap()
    );
    let get = |path: &str| format!("GET {path} {headers}\r\n");
    let post = |rest: &str| {
        format!("POST /api/v1/admin/products {headers}content-type: application/json\r\n{rest}")
    };
    let chunked = |padding: usize| {
        let chunks = [
            r#"{"name": "Watch","#,
            &" ".repeat(padding),
            r#""list_price": 1, "currency": "USD"}"#,
            "",
        ];
        let chunks = chunks.map(|chunk| format!("{:x}\r\n{chunk}\r\n", chunk.len()));
        post(&format!("transfer-encoding: chunked\r\n\r\n{}", chunks.concat()))
    };
    for (request, status) in [
        (chunked(1), 201),
        (chunked(100_000), 201),
        (chunked(2 << 20), 413),
        (post("transfer-encoding: chunked\r\n\r\nzz\r\n"), 400),
        (post("content-length: 99999999999\r\n\r\n"), 413),
        (post("content-length: 1\r\ncontent-length: 2\r\n\r\n{}"), 400),
        (post(&format!("x-long: {}\r\n\r\n", "x".repeat(200_000))), 431),
        ("\x16\x03\x01 not HTTP\r\n\r\n".to_owned(), 400),
        (get("/api/v1/sales/%00"), 404),
        (get("/api/v1/sales/%ff"), 404),
        (get("/api/v1/admin/orders/%ff"), 404),
        (get("/api/v1/admin/products?q=%00"), 400),
        (get("/api/v1/sales?limit=99999999999999999999"), 400),
        (format!("TRACE /api/v1{} {headers}\r\n", sale.path()), 405),
    ] {
        let answer = last_words(send(&shop, request.as_bytes()).await).await;
        assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{request:.80}: {answer}");
    }
}
