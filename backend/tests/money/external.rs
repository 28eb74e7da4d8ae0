//! The merchant's own checkout, and money that was taken elsewhere.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Order, address, free_units};
use crate::harness::Shop;

#[tokio::test]
async fn a_buyer_is_sent_to_the_sales_checkout_and_back_only_to_the_shop() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"checkout_url": "https://pay.example/drop?lang=en"})).await;
    let order = Order::win(&shop, &sale).await;
    order.by_buyer("payments", json!({})).await.refused(409, "address_required");
    order.send_to(address()).await.expect(200);

    let action = order.by_buyer("payments", json!({})).await.expect(201)["action"].clone();
    let back = format!("{}/orders/{}", shop.visitor.origin, order.id);
    let url = url::Url::parse_with_params(
        "https://pay.example/drop?lang=en",
        [("order_id", &order.id), ("return_url", &back)],
    );
    assert_eq!(action, json!({"type": "redirect", "url": url.unwrap().as_str()}));
    order
        .by_buyer("payments", json!({"return_url": "//other.example"}))
        .await
        .refused(400, "invalid_request");
    for method in ["stripe", "demo"] {
        order
            .by_buyer("payments", json!({"method": method}))
            .await
            .refused(409, "payments_not_configured");
    }
    order.by_buyer("demo-payment", json!({"outcome": "pay"})).await.refused(404, "not_found");

    shop.admin.patch(&sale.admin_path(""), json!({"checkout_url": null})).await.expect(200);
    order.by_buyer("payments", json!({})).await.refused(409, "payments_not_configured");
}

#[tokio::test]
async fn a_recorded_payment_pays_one_order_once() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    let (order, other) = (Order::win(&shop, &sale).await, Order::win(&shop, &sale).await);
    for (amount, currency) in [(998, "USD"), (999, "EUR")] {
        let wrong = json!({"reference": "wire-1", "amount": amount, "currency": currency});
        order.by_admin("payments", wrong).await.refused(409, "amount_mismatch");
    }
    for answer in join_all((0..10).map(|_| order.record_payment("wire-1"))).await {
        assert_eq!(answer.expect(200)["status"], "paid");
    }
    order.record_payment("wire-2").await.refused(409, "wrong_status");
    other.record_payment("wire-1").await.refused(409, "wrong_status");
    other.by_buyer("cancel", Value::Null).await.expect(200);
    other.record_payment("wire-3").await.refused(409, "wrong_status");

    assert_eq!(order.by_admin("refund", json!({})).await.expect(200)["refund_status"], "manual");
    assert_eq!(order.record_payment("wire-1").await.expect(200)["status"], "refunded");
    assert_eq!(shop.count("select count(*) from charges").await, 1);
    assert_eq!(free_units(&shop, &sale).await, 9);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn the_audit_finds_money_that_does_not_match_and_a_stranded_order() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let worker = shop.start_node("worker").await;
    let sale = shop.sale(json!({})).await;
    Order::win(&shop, &sale).await.record_payment("wire-1").await.expect(200);
    Order::win(&shop, &sale).await;
    drop(worker);

    let refund = |amount: i64, status: &str| {
        format!(
            "insert into refunds (id, charge_id, order_id, amount, status, name)
             select id, id, order_id, {amount}, '{status}', 'stray' from charges"
        )
    };
    for (damage, repair, rule) in [
        ("update charges set amount = 1", "update charges set amount = 999", "money_matches_goods"),
        (&refund(1, "pending"), "delete from refunds", "refunds_are_made"),
        (&refund(999, "manual"), "delete from refunds", "money_matches_goods"),
        (&refund(1000, "manual"), "delete from refunds", "money_matches_goods"),
        (
            "update orders set pay_by = now() - interval '3 min'",
            "update orders set pay_by = now()",
            "holds_end_on_time",
        ),
    ] {
        shop.sql(damage).await;
        let audit = shop.admin.get(&sale.admin_path("/audit")).await;
        assert!(audit.text.contains(rule), "{damage}: {}", audit.text);
        shop.sql(repair).await;
    }
    shop.assert_clean_audit().await;
}
