//! What is Alipay's own: its two pages, its certificates, and links that it knows nothing of.

use serde_json::{Value, json};

use super::every_provider::the_check_names_what_is_wrong;
use super::fake::{Checkout, Fake};
use super::{IN_WECHAT, ON_A_PHONE};
use crate::harness::{Shop, in_seconds, text, until};

#[tokio::test]
async fn alipay_works_with_certificates_on_each_device() {
    let alipay = Fake::start("alipay", "certificate", Shop::build()).await;
    tokio::join!(
        the_check_names_what_is_wrong(&alipay),
        each_device_gets_its_page(&alipay),
        a_link_holds_its_unit_until_it_expires(&alipay),
        another_apps_notice_pays_nothing(&alipay),
        a_sale_must_be_in_yuan(&alipay),
    );
    alipay.shop.assert_clean_audit().await;
}

async fn each_device_gets_its_page(alipay: &Fake) {
    let order = alipay.order(&alipay.sale_in_yuan().await).await;
    let in_wechat = order.seen_with(IN_WECHAT);
    assert_eq!(
        in_wechat.options().await,
        json!([{"method": "alipay", "works_here": false, "test_mode": false}])
    );
    assert_eq!(
        in_wechat.by_buyer("payments", json!({})).await.expect(409)["reason"],
        "not_in_this_browser"
    );

    let pay_by = text(&order.read().await["pay_by"]);
    let pay_by = chrono::DateTime::parse_from_rfc3339(&pay_by).unwrap().naive_utc();
    let in_beijing = (pay_by + chrono::Duration::hours(8)).format("%F %T").to_string();
    let mut link = Value::Null;
    for (order, page) in [(order.clone(), "page"), (order.seen_with(ON_A_PHONE), "wap")] {
        link =
            alipay.control("look", order.by_buyer("payments", json!({})).await.expect(201)).await;
        assert_eq!(
            json!([link["method"], link["total_amount"], link["time_expire"]]),
            json!([format!("alipay.trade.{page}.pay"), "99.00", in_beijing])
        );
        assert_eq!(link["return_url"], format!("https://shop.example/orders/{}", order.id));
    }
    let id = text(&link["out_trade_no"]);
    alipay.pay_quietly(&id).await;
    alipay.notify(&id).await;
    assert_eq!(order.read().await["status"], "paid");
}

/// Alipay cannot close a trade that the buyer has not begun, and the buyer can still begin it.
async fn a_link_holds_its_unit_until_it_expires(alipay: &Fake) {
    let (shop, order) = (&alipay.shop, alipay.order(&alipay.sale_in_yuan().await).await);
    order.by_buyer("payments", json!({})).await.expect(201);
    order.run_out_of_time(shop).await;
    let put_off = format!(
        "select count(*) from outbox where payload->>'order_id' = '{}' and due_at > now() + interval '10 min'",
        order.id
    );
    until("closing is put off", async || shop.count(&put_off).await == 1).await;
    assert_eq!(order.read().await["status"], "unpaid");

    shop.sql(&format!(
        "update checkouts set expires_at = now() - interval '6 s' where order_id = '{}'",
        order.id
    ))
    .await;
    order.expire(shop).await;
}

async fn another_apps_notice_pays_nothing(alipay: &Fake) {
    let (_, Checkout { order, id }) = alipay.new_checkout().await;
    let changes = json!({"app_id": "2021000000000002", "trade_status": "TRADE_SUCCESS"});
    alipay.accept(&alipay.control("notice", json!({"id": id, "changes": changes})).await).await;
    assert_eq!(order.read().await["status"], "unpaid");
}

async fn a_sale_must_be_in_yuan(alipay: &Fake) {
    let admin = &alipay.shop.admin;
    let product = json!({"name": "Cap", "list_price": 999, "currency": "USD"});
    let sale = json!({
        "product_id": admin.post("/admin/products", product).await.expect(201)["id"],
        "price": 999, "total_stock": 1, "starts_at": in_seconds(60.0), "ends_at": in_seconds(120.0),
    });
    assert_eq!(
        admin.post("/admin/sales", sale).await.expect(400)["errors"][0]["code"],
        "not_chargeable"
    );
}
