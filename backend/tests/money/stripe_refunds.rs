//! Charges that pay no order, and refunds followed to their end.

use serde_json::json;

use super::fake_stripe::FakeStripe;
use super::{Order, free_units};
use crate::harness::{text, until};

#[tokio::test]
async fn a_late_payment_revives_its_order_or_is_refunded_if_the_unit_is_resold() {
    let stripe = FakeStripe::start().await;
    let (shop, sale) = (&stripe.shop, stripe.sale(2).await);
    let (revived, too_late) = (stripe.order(&sale).await, stripe.order(&sale).await);
    let debits = [stripe.start_debit(&revived).await, stripe.start_debit(&too_late).await];
    revived.expire(shop).await;
    too_late.expire(shop).await;

    stripe.clear_debit(&debits[0]).await;
    assert_eq!(revived.actions().await, ["created", "expired", "paid"]);

    let resold = stripe.order(&sale).await;
    stripe.pay_for(&resold).await;
    stripe.clear_debit(&debits[1]).await;
    stripe.clear_debit(&debits[1]).await;
    assert_eq!(too_late.until("/refund_status", "succeeded").await["status"], "expired");
    assert_eq!(resold.read().await["status"], "paid");
    let refunds = stripe.refunds().await;
    assert_eq!(refunds.len(), 1);
    assert_eq!(refunds[0]["payment_intent"], format!("pi_{}", debits[1]));
    assert_eq!(free_units(shop, &sale).await, 0);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_second_charge_or_one_for_another_amount_is_refunded() {
    let stripe = FakeStripe::start().await;
    let order = stripe.order(&stripe.sale(1).await).await;
    for mut wrong in [json!({"amount_total": 998}), json!({"currency": "eur"})] {
        (wrong["id"], wrong["payment_status"]) =
            (json!(stripe.checkout(&order, json!({})).await), json!("paid"));
        stripe.tell("checkout.session.completed", &stripe.control("complete", wrong).await).await;
        assert_eq!(order.read().await["status"], "unpaid");
    }
    let debit = stripe.start_debit(&order).await;
    let other_tab = stripe.checkout(&order, json!({"return_url": "/elsewhere"})).await;
    let card = stripe.pay_for(&order).await;
    stripe.clear_debit(&debit).await;

    stripe.refunds_are_done().await;
    let paid = order.read().await;
    assert_eq!(
        (&paid["status"], &paid["payment_reference"]),
        (&json!("paid"), &card["payment_intent"])
    );
    assert!(paid["refund_status"].is_null());
    let refunded: Vec<_> = paid["charges"]
        .as_array()
        .unwrap()
        .iter()
        .map(|charge| charge["refund_status"].as_str())
        .collect();
    assert_eq!(refunded, [Some("succeeded"), Some("succeeded"), None, Some("succeeded")]);
    assert_eq!(stripe.refunds().await.len(), 3);
    until("the other checkout closes", async || {
        stripe.state().await["sessions"][&other_tab]["status"] == "expired"
    })
    .await;
    stripe.shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_refund_is_followed_through_an_outage_a_wait_and_a_failure() {
    let stripe = FakeStripe::start().await;
    let (shop, order) = (&stripe.shop, stripe.order(&stripe.sale(1).await).await);
    stripe.pay_for(&order).await;
    stripe.control("state", json!({"down": true, "new_refunds": "pending"})).await;
    assert_eq!(order.by_admin("refund", json!({})).await.expect(200)["refund_status"], "pending");
    until("an attempt fails", async || {
        shop.count("select count(last_error) from outbox where topic = 'stripe_refund'").await == 1
    })
    .await;
    shop.assert_clean_audit().await;
    stripe.control("state", json!({"down": false})).await;
    until("the refund is asked for", async || stripe.refunds().await.len() == 1).await;

    // No event says so: the job finds out by itself.
    stripe
        .control(
            "end_refund",
            json!({"index": 0, "status": "failed", "failure_reason": "declined"}),
        )
        .await;
    let charge = order.until("/refund_status", "failed").await["charges"][0].clone();
    assert_eq!(charge["refund_error"], "declined");
    assert!(shop.audit().await.1.contains("refunds_are_made"));
    assert_eq!(
        shop.admin.get("/admin/orders?refund_status=failed").await.expect(200)["items"][0]["id"],
        *order.id
    );

    let retry = format!("/admin/charges/{}/retry-refund", text(&charge["id"]));
    stripe.control("state", json!({"new_refunds": "succeeded"})).await;
    shop.admin.post(&retry, json!({})).await.expect(200);
    order.until("/refund_status", "succeeded").await;
    shop.admin.post(&retry, json!({})).await.refused(409, "wrong_status");

    let bounced = stripe.control("end_refund", json!({"index": 1, "status": "failed"})).await;
    stripe.tell("refund.failed", &bounced).await;
    order.until("/refund_status", "failed").await;
    assert_eq!(
        shop.admin.post(&retry, json!({"manual": true})).await.expect(200)["refund_status"],
        "manual"
    );
    assert_eq!(stripe.refunds().await.len(), 2);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_buyer_is_told_that_a_late_payment_goes_back() {
    let (shop, mailbox) = crate::accounts::messages::with_mail().await;
    let stripe = FakeStripe::with(shop.env("FLASHSALE_SHOP_NAME", "Fellrun")).await;
    for (language, words) in [
        ("en", "Your payment of USD 9.99 could not be used"),
        ("zh-CN", "您支付的 USD 9.99 无法用于"),
    ] {
        let (shop, sale) = (&stripe.shop, stripe.sale(1).await);
        let email = format!("{}@example.com", language.to_lowercase());
        let buyer =
            crate::told::customer(shop, json!({"email": email, "language": language})).await;
        let order = Order::win_as(shop, &sale, &buyer, 1).await;
        mailbox.next(&email).await;
        let debit = stripe.start_debit(&order).await;
        order.expire(shop).await;
        mailbox.next(&email).await;
        stripe.order(&sale).await;
        stripe.clear_debit(&debit).await;
        assert!(mailbox.next(&email).await.body.contains(words));
    }
}
