//! One person, one chance, and no prize for speed.

mod entrants;
mod fair_start;
mod invitations;

use serde_json::{Value, json};

use crate::harness::{Caller, Sale, Shop, eventually, in_seconds, until};

/// A fair start whose lobby is open.
async fn lobby(shop: &Shop, mut terms: Value) -> Sale {
    terms["mode"] = json!("fair_start");
    terms["starts_at"] = json!(in_seconds(500.0));
    shop.sale(terms).await
}

/// A merchant can only put the start off, so time is made to pass in the database.
async fn start(shop: &Shop, sale: &Sale) {
    let id = &sale.id;
    shop.sql(&format!(
        "update sales set starts_at = now(), draw_at = now(), version = version + 1 where id = '{id}'"
    ))
    .await;
    until("the sale is drawn", async || {
        shop.visitor.get(&sale.path()).await.body["drawn_at"].is_string()
    })
    .await;
}

async fn enter(buyer: &Caller, sale: &Sale) -> Value {
    let entry = buyer.attempt(sale, json!({})).await.unwrap();
    assert_eq!(entry["status"], "waiting", "{entry}");
    entry["id"].clone()
}

async fn decided(buyer: &Caller, purchase: &Value) -> Value {
    eventually("the purchase is won or lost", async || {
        Some(buyer.verdict(purchase).await).filter(|purchase| purchase["status"] != "waiting")
    })
    .await
}

/// The public entries, by rank.
async fn ranking(shop: &Shop, sale: &Sale) -> Vec<Value> {
    let (mut entries, mut cursor) = (Vec::new(), String::new());
    loop {
        let page = shop
            .visitor
            .get(&format!("{}/draw/entries?limit=500{cursor}", sale.path()))
            .await
            .expect(200);
        entries.extend(page["items"].as_array().unwrap().clone());
        let Some(next) = page["next_cursor"].as_str() else { return entries };
        cursor = format!("&cursor={next}");
    }
}
