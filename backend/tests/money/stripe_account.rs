//! What is Stripe's own: test mode, disputes, its rate limit, and what it is told of an order.

use flashsale::types::Timestamp;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::fake::{Checkout, Fake, PRICE};
use super::fake_stripe::FakeStripe;
use super::{Order, address_in, free_units};
use crate::harness::{Shop, text, until};

/// It takes a confirmation to ship an order whose money the shop may never have.
async fn assert_ships_only_if_confirmed(order: &Order, reason: &str) {
    assert_eq!(order.by_admin("ship", json!({})).await.expect(409)["reason"], reason);
    order.by_admin("ship", json!({"confirmed": true})).await.expect(200);
}

#[tokio::test]
async fn a_payment_in_test_mode_is_marked_and_is_no_revenue() {
    let stripe = Fake::start("stripe", "test", Shop::build()).await;
    assert_eq!(stripe.status().await["test_mode"], true);
    let check = stripe.shop.admin.post("/admin/payment-providers/stripe/check", Value::Null).await;
    assert_eq!(check.expect(200)["outcome"], "works_in_test_mode");

    let (sale, Checkout { order, .. }) = stripe.new_payment().await;
    assert_eq!(order.options().await[0]["test_mode"], true);
    let own = order.buyer.get(&format!("/orders/{}", order.id)).await.expect(200);
    assert_eq!(json!([own["status"], own["test_payment"]]), json!(["paid", true]));
    assert_eq!(stripe.revenue(&sale).await, 0);
    order.by_admin("refund", json!({"amount": 100})).await.expect(200);
    order.until("/refund_status", "succeeded").await;
    assert_eq!(stripe.revenue(&sale).await, 0);
    assert_ships_only_if_confirmed(&order, "order_is_test").await;
    stripe.shop.assert_clean_audit().await;
}

#[tokio::test]
async fn disputes_and_dashboard_refunds_are_followed_with_or_without_their_events() {
    let stripe = FakeStripe::start().await;
    let dispute = async |checkout: &Checkout, status: &str| {
        let payment = format!("pi_{}", checkout.id);
        stripe.control("dispute", json!({"payment_intent": payment, "status": status})).await
    };
    for (end, revenue) in [("won", PRICE), ("lost", 0)] {
        let (sale, checkout) = stripe.new_payment().await;
        let order = &checkout.order;
        let opened = dispute(&checkout, "needs_response").await;
        stripe.tell("charge.dispute.created", &opened).await;
        order.until("/dispute_status", "open").await;
        assert_eq!(
            order.by_admin("refund", json!({})).await.expect(409)["reason"],
            "order_disputed"
        );
        assert_ships_only_if_confirmed(order, "order_disputed").await;

        // An event only makes the shop ask, so a stale one does no harm.
        dispute(&checkout, end).await;
        stripe.tell("charge.dispute.updated", &opened).await;
        order.until("/dispute_status", end).await;
        assert_eq!(stripe.revenue(&sale).await, revenue);
        order.by_admin("refund", json!({})).await.expect(200);
        stripe.refunds_are_done().await;
        assert_eq!(stripe.report(&checkout.id).await["refunds"] == json!([]), end == "lost");
        assert_eq!(stripe.revenue(&sale).await, 0);
    }

    let (_, wrongly_signed) = stripe.new_payment().await;
    let refund = json!({"payment_intent": format!("pi_{}", wrongly_signed.id)});
    let refund = stripe.control("refund", refund).await;
    let event = json!({"type": "refund.created", "object": refund, "secret": "whsec_rolled"});
    stripe.deliver(&stripe.control("event", event).await, 0).await.refused(400, "invalid_request");
    wrongly_signed.order.until("/status", "refunded").await;

    let ((_, refunded), (_, disputed)) = (stripe.new_payment().await, stripe.new_payment().await);
    stripe.control("refund_there", json!({"id": refunded.id, "amount": PRICE})).await;
    dispute(&disputed, "needs_response").await;
    stripe.shop.sql("update provider_watch set asked_at = now() - interval '10 min'").await;
    refunded.order.until("/status", "refunded").await;
    disputed.order.until("/dispute_status", "open").await;
    stripe.shop.assert_clean_audit().await;
}

#[tokio::test]
async fn stripe_is_told_the_item_the_shipping_and_the_buyer() {
    let (shop, _mailbox) = crate::accounts::messages::with_mail().await;
    let stripe = FakeStripe::with(shop).await;
    let sale = stripe.shop.sale(json!({"per_buyer_limit": 2, "shipping_fee": 500})).await;
    let buyer = crate::told::customer(&stripe.shop, json!({"email": "buyer@example.com"})).await;
    let order = Order::win_as(&stripe.shop, &sale, &buyer, 2).await;
    let number = text(&order.send_to(address_in("US")).await.expect(200)["number"]);
    assert_eq!(stripe.pay_for(&order).await["amount_total"], 2498);

    let form = &stripe.state().await["calls"][0]["form"];
    for (pointer, expected) in [
        ("/line_items/0/price_data/product_data/name", "Field watch"),
        ("/line_items/0/quantity", "2"),
        ("/line_items/1/price_data/unit_amount", "500"),
        ("/customer_email", "buyer@example.com"),
        ("/payment_intent_data/metadata/order_number", &number),
        ("/payment_intent_data/shipping/address/postal_code", "20001"),
    ] {
        assert_eq!(form.pointer(pointer), Some(&json!(expected)), "{pointer}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crowds_sessions_open_and_close_at_an_even_pace_and_stripes_own_limit_is_only_a_wait() {
    const CROWD: usize = 40;
    let stripe = FakeStripe::with(Shop::build().nodes(&["all", "all"])).await;
    let (shop, sale) = (&stripe.shop, stripe.sale(CROWD as i64 + 1).await);
    let buyers = shop.buyers(CROWD).await;
    let orders = join_all(buyers.iter().enumerate().map(async |(place, buyer)| {
        Order::win_as(shop, &sale, &buyer.at(&shop.nodes[place % 2]), 1).await
    }))
    .await;
    let start = Timestamp::now().millis();
    join_all(orders.iter().map(|order| stripe.checkout(order, json!({})))).await;

    // A busy machine can delay a call, but nothing may bring one forward.
    let state = stripe.state().await;
    let calls = state["calls"].as_array().unwrap().iter();
    let opened: Vec<_> =
        calls.filter(|call| call["route"] == "POST /v1/checkout/sessions").collect();
    assert_eq!(opened.len(), CROWD);
    for (place, call) in (0..).zip(opened) {
        assert!(call["at"].as_i64().unwrap() >= start + place * 45, "call {place} came early");
    }

    // They all abandon their checkouts. No unit is free while its session can be paid.
    shop.sql("update orders set pay_by = now(); update outbox set due_at = now()").await;
    until("every unit is free", async || {
        let freed = free_units(shop, &sale).await - 1;
        let state = stripe.state().await;
        let sessions = state["sessions"].as_object().unwrap().values();
        assert!(sessions.filter(|session| session["status"] == "expired").count() as i64 >= freed);
        freed == CROWD as i64
    })
    .await;

    let order = stripe.order(&sale).await;
    stripe.control("state", json!({"busy": 1})).await;
    let path = format!("/orders/{}/payments", order.id);
    let answer = order.buyer.once().post(&path, json!({})).await;
    assert!(answer.headers.contains_key("retry-after"));
    assert_eq!(answer.expect(503)["reason"], "waiting_to_pay");
    stripe.pay_for(&order).await;
    assert_eq!(order.read().await["status"], "paid");
}
