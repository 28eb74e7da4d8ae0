use super::*;
use crate::harness::in_seconds;

#[tokio::test]
async fn a_batch_changes_what_it_may_and_says_why_it_left_the_rest() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    let orders = paid(&shop, &sale, ["Plain", "Test card", "Disputed"]).await;
    let [plain, test, disputed] = &orders;
    let waiting = unpaid(&shop, &sale, &shop.buyer().await).await;
    for (order, change) in
        [(test, "method = 'stripe', test = true"), (disputed, "dispute_status = 'open'")]
    {
        shop.sql(&format!("update charges set {change} where order_id = '{}'", text(&order["id"])))
            .await;
    }
    let ids =
        shop.admin.get(&format!("/admin/order-ids?sale_id={}", sale.id)).await.expect(200)["items"]
            .clone();
    let batch = async |action: &str, ids: &Value| {
        let outcome = shop
            .admin
            .post(&format!("/admin/order-batches/{action}"), json!({"order_ids": ids}))
            .await
            .expect(200);
        (
            outcome["count"].clone(),
            each(&outcome["left_out"], "reason").iter().map(text).sorted().collect_vec(),
        )
    };
    for action in ["packing-slips", "ship"] {
        let (count, reasons) = batch(action, &ids).await;
        assert_eq!((count, reasons.len()), (json!(1), 3), "{reasons:?}");
        assert!(
            reasons.contains(&"order_disputed".into()) && reasons.contains(&"order_is_test".into())
        );
    }
    assert_eq!(batch("ship", &ids).await.0, 0);
    let file = format!("order_number,tracking_number\n{},T1\n", text(&test["number"]));
    assert_eq!(import(&shop, "shipments", file).await.expect(200)["left_out"], 1);
    shop.admin.post(&path(test, "/ship"), json!({})).await.refused(409, "wrong_status");
    shop.admin.post(&path(test, "/ship"), json!({"confirmed": true})).await.expect(200);
    assert_eq!(batch("cancel", &ids).await.0, 1);
    assert_eq!(batch("refund", &json!([plain["id"], waiting["id"]])).await.0, 1);
    assert_eq!(read(&shop, plain).await["refunded_amount"], 999);

    let summary = shop.admin.get(&sale.admin_path("/summary")).await.expect(200);
    let counts = ["paid", "unpaid", "lapsed", "refunded"].map(|name| &summary["variants"][0][name]);
    assert_eq!(
        json!([counts, summary["refunded_amount"]]),
        json!([[2, 0, 1, 1], 999]),
        "{summary}"
    );
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn staff_can_put_one_order_right_and_erasure_clears_what_they_wrote() {
    let shop = Shop::start().await;
    let (sale, buyer, admin) =
        (shop.sale(json!({"total_stock": 1})).await, shop.buyer().await, &shop.admin);
    let order = unpaid(&shop, &sale, &buyer).await;
    let later = in_seconds(7200.0);
    assert_eq!(
        admin.post(&path(&order, "/extend"), json!({"pay_by": later})).await.expect(200)["pay_by"],
        later
    );
    assert_eq!(
        admin.post(&path(&order, "/extend"), json!({"pay_by": in_seconds(-5.0)})).await.status,
        400
    );
    pay(&shop, &order, "Recipient").await;
    admin.post(&path(&order, "/cancel"), Value::Null).await.refused(409, "wrong_status");
    admin.post(&path(&order, "/ship"), json!({"tracking_number": "T1"})).await.expect(200);
    let undone = admin.delete(&path(&order, "/shipment")).await.expect(200);
    assert_eq!(json!([undone["status"], undone["tracking_number"]]), json!(["paid", null]));

    let keyed = admin.with_header("idempotency-key", "scratch");
    for _ in 0..2 {
        let partly = keyed.post(&path(&order, "/refund"), json!({"amount": 300})).await.expect(200);
        assert_eq!(json!([partly["status"], partly["refunded_amount"]]), json!(["paid", 300]));
    }
    admin
        .post(&path(&order, "/refund"), json!({"amount": 700}))
        .await
        .refused(409, "amount_mismatch");
    assert_eq!(shop.count("select sum(free) from variants").await, 0);
    admin.post(&path(&order, "/notes"), json!({"text": "Rang from 555 0143"})).await.expect(204);
    let own = buyer.get(&format!("/orders/{}", text(&order["id"]))).await;
    assert!(own.status == 200 && !own.text.contains("555 0143"));
    assert_eq!(
        admin.post(&path(&order, "/refund"), json!({})).await.expect(200)["refunded_amount"],
        999
    );
    let actions = each(&read(&shop, &order).await["history"], "action");
    for action in ["pay_by_changed", "shipment_undone", "partly_refunded", "note", "refunded"] {
        assert_eq!(
            actions.iter().filter(|done| **done == action).count(),
            1,
            "{action} in {actions:?}"
        );
    }
    shop.assert_clean_audit().await;

    admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    admin.delete(&format!("/admin/accounts/{}", buyer.id)).await.expect(204);
    for path in [path(&order, ""), "/admin/events".into(), "/admin/activity".into()] {
        let shown = admin.get(&path).await;
        assert!(
            shown.status == 200
                && !shown.text.contains("555 0143")
                && !shown.text.contains("Recipient"),
            "{}",
            shown.text
        );
    }
}

#[tokio::test]
async fn a_search_finds_any_word_of_a_name_and_part_of_a_login() {
    let shop = Shop::start().await;
    let (sale, mut orders) = (shop.sale(json!({})).await, Vec::new());
    for (login, nickname, recipient) in [
        ("mg.sneakers@example.com", "María García", "Front Desk"),
        ("oy@example.cn", "欧阳小明", "Jürgen Groß"),
    ] {
        let account = json!({"login": login, "password": "correct horse", "nickname": nickname});
        shop.visitor.post("/accounts", account).await.expect(201);
        let session = shop
            .visitor
            .post("/sessions", json!({"login": login, "password": "correct horse"}))
            .await;
        let buyer = shop.visitor.with_token(&text(&session.expect(201)["token"]));
        orders.push(pay(&shop, &unpaid(&shop, &sale, &buyer).await, recipient).await["id"].clone());
    }
    for (found, queries) in [
        (
            &orders[..1],
            &["Maria Garcia", " garcía ", "GARCIA maria", "sneakers", "mg.sne", "desk"][..],
        ),
        (&orders[1..], &["欧阳小明", "小明", "欧阳", "jurgen", "oy@example.cn"]),
        (&[], &["Maria Lopez", "%", "王"]),
    ] {
        for query in queries {
            let encoded: String = url::form_urlencoded::byte_serialize(query.as_bytes()).collect();
            let page = shop.admin.get(&format!("/admin/orders?q={encoded}")).await.expect(200);
            assert_eq!(each(&page["items"], "id"), found, "{query}");
        }
    }
}

#[tokio::test]
async fn the_live_view_follows_payments_and_refunds() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"price": 1000, "shipping_fee": 50, "per_buyer_limit": 2})).await;
    let view = async || {
        let live = shop.admin.get(&sale.admin_path("/live")).await.expect(200);
        ["paid", "refunded", "revenue"].map(|name| live[name].as_i64().unwrap())
    };
    let two = shop.buyer().await.attempt(&sale, json!({"quantity": 2})).await.unwrap();
    let returned = pay(&shop, &json!({"id": two["order_id"]}), "Returned").await;
    paid(&shop, &sale, ["Kept"]).await;
    let waiting = unpaid(&shop, &sale, &shop.buyer().await).await;
    assert_eq!(view().await, [3, 0, 3100]);
    pay(&shop, &returned, "Returned").await;
    assert_eq!(view().await, [3, 0, 3100]);
    shop.admin.post(&path(&returned, "/ship"), json!({})).await.expect(200);
    assert_eq!(view().await, [3, 0, 3100]);
    shop.admin.post(&path(&returned, "/refund"), json!({})).await.expect(200);
    assert_eq!(view().await, [3, 2, 1050]);
    shop.admin.post(&path(&waiting, "/cancel"), Value::Null).await.expect(200);
    assert_eq!(view().await, [3, 2, 1050]);
}
