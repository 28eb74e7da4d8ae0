//! The console's live view.

use flashsale::engine::ledger::{Cause, Ledger, OrderStatus};
use serde_json::{Value, json};

use crate::harness::{Shop, eventually};

fn sum<'a>(items: impl IntoIterator<Item = &'a Value>, field: &str) -> i64 {
    items.into_iter().map(|item| item[field].as_i64().unwrap()).sum()
}

#[tokio::test]
async fn the_live_view_adds_up_every_node_and_follows_the_units() {
    let shop = Shop::with_two_nodes().await;
    let terms = json!({"total_stock": 4, "per_buyer_limit": 2});
    let (sale, buyers) = (shop.sale(terms).await, shop.buyers(3).await);
    let view = async || shop.admin.get(&sale.admin_path("/live")).await.expect(200);
    let mut orders = Vec::new();
    for (n, quantity) in [2, 1, 1].into_iter().enumerate() {
        let purchase = buyers[n].attempt(&sale, json!({"quantity": quantity})).await.unwrap();
        orders.push(purchase["order_id"].as_str().unwrap().parse().unwrap());
    }
    let traffic = async |refused: i64| {
        let view = view().await;
        let series = view["series"].as_array().unwrap();
        let refusals = series.iter().flat_map(|second| second["refusals"].as_array().unwrap());
        let forged = sum(refusals.filter(|refusal| refusal["code"] == "bad_pass"), "count");
        (forged == refused).then(|| (series.len(), sum(series, "requests"), sum(series, "orders")))
    };
    for n in 0..10 {
        let buyer = buyers[0].at(&shop.nodes[n % 2]);
        buyer.buy(&sale, &json!({"pass": "forged"})).await.refused(403, "bad_pass");
    }
    let (seconds, requests, made) =
        eventually("both have reported", async || traffic(10).await).await;
    assert_eq!((seconds, made), (120, 3));
    // A request that got a 503 and was repeated counts twice.
    assert!((16..32).contains(&requests), "{requests}");

    let ledger = Ledger::new(&shop.db, std::sync::Arc::new(|_, _| tokio::spawn(async {})), vec![]);
    let move_to = async |orders: &[_], status| {
        let mut lock = ledger.lock(sale.id.parse().unwrap()).await.unwrap().unwrap();
        let cause = Cause { restock: true, ..Cause::by("system") };
        lock.move_orders(orders, status, cause).await.unwrap();
        lock.commit().await.unwrap();
        let view = view().await;
        ["free", "held", "paid", "queued"].map(|name| view[name].as_i64().unwrap())
    };
    assert_eq!(move_to(&orders[..2], OrderStatus::Paid).await, [0, 1, 3, 0]);
    assert_eq!(move_to(&orders[..2], OrderStatus::Paid).await, [0, 1, 3, 0]);
    assert_eq!(move_to(&orders[..1], OrderStatus::Shipped).await, [0, 1, 3, 0]);
    assert_eq!(move_to(&orders[..1], OrderStatus::Refunded).await, [2, 1, 1, 0]);
    assert_eq!(move_to(&orders[2..], OrderStatus::Cancelled).await, [3, 0, 1, 0]);

    let draft = shop.sale(json!({"published": false})).await;
    assert_eq!(shop.admin.get(&draft.admin_path("/live")).await.expect(200)["status"], "draft");
    shop.admin.get(&format!("/admin/sales/{}/live", buyers[0].id)).await.refused(404, "not_found");
}
