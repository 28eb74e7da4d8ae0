//! The merchant's work: many orders at once, spreadsheets, the catalog and the feed of events.

mod catalog;
mod feed;
mod orders;
mod sale_imports;
mod shipment_imports;

use futures_util::future::join_all;
use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Caller, Sale, Shop, text};

fn address(name: &str) -> Value {
    json!({"name": name, "phone": "+49 40 1234567", "country": "DE", "city": "Dresden",
        "line1": "Beispielweg 1", "postal_code": "01067"})
}

/// As staff see it.
async fn read(shop: &Shop, order: &Value) -> Value {
    shop.admin.get(&path(order, "")).await.expect(200)
}

/// The order's path for staff, with `rest` after it.
fn path(order: &Value, rest: &str) -> String {
    format!("/admin/orders/{}{rest}", text(&order["id"]))
}

async fn unpaid(shop: &Shop, sale: &Sale, buyer: &Caller) -> Value {
    read(shop, &json!({"id": buyer.win(sale).await})).await
}

async fn pay(shop: &Shop, order: &Value, recipient: &str) -> Value {
    let total =
        &shop.admin.put(&path(order, "/address"), address(recipient)).await.expect(200)["total"];
    let payment = json!({"reference": order["id"], "amount": total, "currency": "USD"});
    shop.admin.post(&path(order, "/payments"), payment).await.expect(200)
}

/// One paid order for each recipient.
async fn paid<const N: usize>(shop: &Shop, sale: &Sale, recipients: [&str; N]) -> [Value; N] {
    let buying = recipients
        .map(async |name| pay(shop, &unpaid(shop, sale, &shop.buyer().await).await, name).await);
    join_all(buying).await.try_into().unwrap()
}

/// One field of each of the items.
fn each(items: &Value, field: &str) -> Vec<Value> {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

async fn import(shop: &Shop, kind: &str, file: impl Into<Vec<u8>>) -> Answer {
    import_as(shop, kind, "text/csv", file).await
}

async fn import_as(
    shop: &Shop,
    kind: &str,
    content_type: &str,
    file: impl Into<Vec<u8>>,
) -> Answer {
    let request = shop.admin.request(Method::POST, &format!("/api/v1/admin/imports/{kind}"));
    shop.admin.send(request.header("content-type", content_type).body(file.into())).await
}

async fn download(shop: &Shop, path: &str) -> (String, Vec<u8>) {
    let answer = shop.admin.request(Method::GET, &format!("/api/v1{path}")).send().await.unwrap();
    assert_eq!(answer.status(), 200);
    let name = answer.headers()["content-disposition"].to_str().unwrap().to_owned();
    (name, answer.bytes().await.unwrap().into())
}

/// A refused file's errors, each as its row, column and code.
#[track_caller]
fn faults(answer: Answer) -> String {
    let problem = answer.expect(400);
    let errors = problem["errors"].as_array().unwrap().iter();
    errors
        .map(|error| {
            format!("{} {} {}", error["row"], error["column"], error["code"]).replace('"', "")
        })
        .join("; ")
}
