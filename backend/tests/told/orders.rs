use super::*;

impl Scene {
    /// The path of each buyer's new order.
    async fn win(&self, sale: &Sale, quantity: i32) -> [String; 2] {
        let purchases = self.buy(sale, json!({"quantity": quantity})).await;
        purchases.map(|purchase| format!("/orders/{}", text(&purchase["order_id"])))
    }

    async fn address(&self, orders: &[String; 2], line1: &str) {
        let addresses = [
            json!({"name": "Ana <b>K</b>", "phone": "8085550123", "country": "US", "region": "HI", "city": "Honolulu", "postal_code": "96813", "line1": line1}),
            json!({"name": "林小梅", "phone": "13800138000", "country": "CN", "region": "江苏省", "city": "苏州市", "line1": line1}),
        ];
        for (buyer, order, address) in itertools::izip!(&self.buyers, orders, addresses) {
            buyer.put(&format!("{order}/address"), address).await.expect(200);
        }
    }

    async fn manage(&self, orders: &[String; 2], action: &str, mut body: Value) {
        for order in orders {
            if action == "payments" {
                body["reference"] = json!(order);
            }
            self.shop
                .admin
                .post(&format!("/admin{order}/{action}"), body.clone())
                .await
                .expect(200);
        }
    }
}

#[tokio::test]
async fn a_buyer_hears_of_each_step_from_the_win_to_a_refund() {
    let scene = Scene::start().await;
    let look = json!({"accent_color": "#1f57b8", "logo_url": "/favicon.svg", "contact_email": "help@example.com", "contact_address": "1 Fell Road\nKendal"});
    scene.shop.admin.patch("/admin/shop", look).await.expect(200);
    let sale = scene.shop.sale(json!({"per_buyer_limit": 2, "shipping_fee": 500})).await;
    let orders = scene.win(&sale, 2).await;
    scene.told(["You got Field watch at Fellrun. Pay by", "您已在 Fellrun 抢到 Field watch"]).await;

    scene.address(&orders, "1 Canal Road").await;
    scene.manage(&orders, "payments", json!({"amount": 2498, "currency": "USD"})).await;
    let [receipt, chinese] = scene.told(["a total of USD 24.98", "合计 USD 24.98"]).await;
    let number = text(&scene.buyers[0].get(&orders[0]).await.expect(200)["number"]);
    for line in [
        &format!("Order number: {number}"),
        "Field watch (2 × USD 9.99): USD 19.98",
        "Shipping: USD 5.00",
        "Total: USD 24.98",
        "Ana <b>K</b>",
        &format!("https://shop.example{}", orders[0]),
    ] {
        assert!(receipt.body.lines().any(|own| own == line), "{line}: {}", receipt.body);
    }
    for part in ["#1f57b8", "https://shop.example/favicon.svg", "1 Fell Road, Kendal"] {
        assert!(receipt.html.contains(part), "{part}: {}", receipt.html);
    }
    assert!(receipt.body.contains("1 Canal Road\nHonolulu HI 96813\nUS"), "{}", receipt.body);
    assert!(chinese.body.contains("江苏省 苏州市\n1 Canal Road"), "{}", chinese.body);
    assert!(!receipt.html.contains("<b>"));
    assert_eq!(receipt.header("Reply-To"), Some("help@example.com"));
    assert_eq!(receipt.header("List-Unsubscribe"), None);

    scene.address(&orders, "2 Bridge Street").await;
    let [changed, _] = scene.told(["has changed", "收货地址已更改"]).await;
    assert!(changed.body.contains("2 Bridge Street"));
    scene.manage(&orders, "ship", json!({"carrier": "SF", "tracking_number": "SF123"})).await;
    scene.told(["(SF SF123)", "（SF SF123）"]).await;
    scene.manage(&orders, "refund", json!({})).await;
    scene.told(["is refunding USD 24.98", "退款 USD 24.98"]).await;
    warn_now(&scene.shop).await;
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn an_unpaid_order_gets_a_warning_and_then_word_that_it_lapsed() {
    let scene = Scene::start().await;
    let orders = scene.win(&scene.shop.sale(json!({})).await, 1).await;
    scene.told(["Pay by", "前付款"]).await;
    let on_time = "select count(*) from outbox, orders where due_at = pay_by - interval '5 min'";
    assert!(scene.shop.count(on_time).await >= 2);
    warn_now(&scene.shop).await;
    scene.told(["is still unpaid. Pay by", "尚未付款"]).await;

    scene.shop.sql("update orders set pay_by = now()").await;
    let [lapsed, _] = scene.told(["was not paid in time", "现已失效"]).await;
    assert!(lapsed.body.contains(&orders[0]));
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn a_free_order_gets_one_mail_which_asks_for_the_address() {
    let scene = Scene::start().await;
    scene.win(&scene.shop.sale(json!({"price": 0})).await, 1).await;
    scene.told(["Give your address so that", "请填写收货地址"]).await;
    warn_now(&scene.shop).await;
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn a_message_that_waited_is_dropped_once_it_is_untrue() {
    let scene = Scene::start().await;
    hold_topic(&scene.shop, "mail_order").await;
    let orders = scene.win(&scene.shop.sale(json!({})).await, 1).await;
    scene.buyers[0].post(&format!("{}/cancel", orders[0]), Value::Null).await.expect(200);
    scene.shop.sql("update orders set pay_by = now()").await;
    assert!(scene.mailbox.next(ADDRESSES[1]).await.body.contains("现已失效"));
    scene.shop.sql("delete from outbox_holds").await;
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn a_buyer_hears_of_a_cancellation_that_was_not_their_own() {
    let scene = Scene::start().await;
    hold_topic(&scene.shop, "mail_receipt").await;
    let orders = scene.win(&scene.shop.sale(json!({})).await, 1).await;
    scene.told(["Pay by", "前付款"]).await;
    for (buyer, order) in scene.buyers.iter().zip(orders) {
        buyer.post(&format!("{order}/cancel"), Value::Null).await.expect(200);
    }
    scene.shop.sql("update order_history set actor = 'system'; delete from outbox_holds").await;
    scene.told(["has cancelled your order", "已取消您的"]).await;

    for (to, language) in ADDRESSES.into_iter().zip(["en", "zh-CN"]) {
        let test = json!({"to": to, "language": language});
        scene.shop.admin.post("/admin/shop/test-message", test).await.expect(200);
    }
    scene.told(["can send mail", "已能向买家发送邮件"]).await;
}
