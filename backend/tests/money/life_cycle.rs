//! An order's way from `unpaid` to its end.

use serde_json::{Value, json};

use super::{Order, address, free_units};
use crate::harness::Shop;

#[tokio::test]
async fn an_order_is_addressed_paid_shipped_received_and_completed() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"per_buyer_limit": 2, "shipping_fee": 500})).await;
    let order = Order::win_as(&shop, &sale, &shop.buyer().await, 2).await;
    let new = order.buyer.get("/orders").await.expect(200)["items"][0].clone();
    assert_eq!(
        (&new["id"], &new["total"], &new["status"]),
        (&json!(order.id), &json!(2498), &json!("unpaid"))
    );

    order.by_admin("ship", json!({})).await.refused(409, "wrong_status");
    order.by_admin("refund", json!({})).await.refused(409, "wrong_status");
    order.send_to(address()).await.expect(200);
    assert_eq!(order.send_to(address()).await.expect(200)["pay_by"], new["pay_by"]);
    order.record_payment("wire-1").await.expect(200);
    order.by_buyer("cancel", Value::Null).await.refused(409, "wrong_status");
    order.by_buyer("receive", Value::Null).await.refused(409, "wrong_status");

    for number in ["SF1", "SF1", "SF2"] {
        order
            .by_admin("ship", json!({"carrier": "SF", "tracking_number": number}))
            .await
            .expect(200);
    }
    assert_eq!(order.by_admin("ship", json!({})).await.expect(200)["tracking_number"], "SF2");
    order.send_to(address()).await.refused(409, "wrong_status");
    assert_eq!(order.by_buyer("receive", Value::Null).await.expect(200)["status"], "received");
    shop.sql("update orders set status_at = now() - interval '7 days'").await;
    let completed = order.until("/status", "completed").await;
    order.by_buyer("receive", Value::Null).await.expect(200);

    let steps =
        ["created", "address_set", "paid", "shipped", "tracking_changed", "received", "completed"];
    assert_eq!(order.actions().await, steps);
    assert_eq!(completed["history"][5]["actor"], format!("account:{}", order.buyer.id));
    assert_eq!(completed["history"][6]["actor"], "system");
    let own = order.buyer.get(&format!("/orders/{}", order.id)).await.expect(200);
    assert_eq!(
        own["history"][2],
        json!({"at": completed["history"][2]["at"], "action": "paid", "automatic": false})
    );
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn an_address_is_cleaned_remembered_kept_private_and_erased_with_its_account() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    let order = Order::win(&shop, &sale).await;
    order.buyer.get("/me/address").await.refused(404, "not_found");
    for (field, value) in [("phone", "1380013"), ("country", "China"), ("name", " ")] {
        let mut wrong = address();
        wrong[field] = json!(value);
        assert_eq!(
            order.send_to(wrong).await.expect(400)["errors"][0]["pointer"],
            format!("/{field}")
        );
    }
    let typed = json!({"name": " 张伟", "phone": "１３８－００１３－８０００", "country": "cn", "city": "杭州",
        "line1": "文三路\n1 号", "line2": "", "postal_code": "３１００００"});
    let clean = json!({"name": "张伟", "phone": "+8613800138000", "country": "CN", "region": "浙江省", "city": "杭州",
        "line1": "文三路 1 号", "postal_code": "310000", "phone_display": "+86 138 0013 8000"});
    assert_eq!(order.send_to(typed).await.expect(200)["address"], clean);
    assert_eq!(order.buyer.get("/me/address").await.expect(200), clean);

    let stranger = Order { buyer: shop.buyer().await, ..order.clone() };
    stranger.buyer.get(&format!("/orders/{}", order.id)).await.refused(404, "not_found");
    stranger.send_to(address()).await.refused(404, "not_found");
    for action in ["cancel", "receive", "payments"] {
        stranger.by_buyer(action, Value::Null).await.refused(404, "not_found");
    }
    assert_eq!(stranger.buyer.get("/orders").await.expect(200)["items"], json!([]));
    order.buyer.get("/admin/orders.csv").await.refused(403, "forbidden");

    order.record_payment("wire-1").await.expect(200);
    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    let account = format!("/admin/accounts/{}", order.buyer.id);
    shop.admin.delete(&account).await.refused(409, "account_in_use");
    order.by_admin("refund", json!({})).await.expect(200);
    shop.admin.delete(&account).await.expect(204);
    assert!(order.read().await["address"].is_null());
    assert_eq!(shop.count("select count(*) from remembered_addresses").await, 0);
}

#[tokio::test]
async fn two_lapses_end_a_buyers_part_in_a_sale() {
    let shop = Shop::start().await;
    let (sale, buyer) = (shop.sale(json!({"total_stock": 2})).await, shop.buyer().await);
    let first = Order::win_as(&shop, &sale, &buyer, 1).await;
    for _ in 0..2 {
        assert_eq!(first.by_buyer("cancel", Value::Null).await.expect(200)["status"], "cancelled");
    }
    let second = Order::win_as(&shop, &sale, &buyer, 1).await;
    second.expire(&shop).await;
    second.by_buyer("cancel", Value::Null).await.refused(409, "wrong_status");

    buyer.attempt(&sale, json!({})).await.unwrap_err().refused(409, "buyer_limit_reached");
    assert_eq!(free_units(&shop, &sale).await, 2);
    let page = buyer.get("/orders?limit=1").await.expect(200);
    assert_eq!(page["next_cursor"], *second.id);
    assert_eq!(
        buyer.get(&format!("/orders?cursor={}", second.id)).await.expect(200)["items"][0]["id"],
        *first.id
    );
}

#[tokio::test]
async fn a_free_order_is_paid_at_once_and_a_refund_restocks_only_if_asked() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"price": 0, "total_stock": 2})).await;
    let (kept, returned) = (Order::win(&shop, &sale).await, Order::win(&shop, &sale).await);
    assert_eq!(kept.actions().await, ["created", "paid"]);
    kept.send_to(address()).await.expect(200);

    for _ in 0..2 {
        kept.by_admin("refund", json!({})).await.expect(200);
        returned.by_admin("refund", json!({"restock": true})).await.expect(200);
    }
    kept.by_admin("refund", json!({"restock": true})).await.refused(409, "wrong_status");
    assert_eq!(free_units(&shop, &sale).await, 1);
    Order::win_as(&shop, &sale, &returned.buyer, 1).await;
    shop.assert_clean_audit().await;
}
