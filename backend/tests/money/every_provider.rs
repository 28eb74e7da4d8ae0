//! Money matches goods, whoever takes the money. The same cases run against each provider, side by
//! side in one shop and each in a sale of its own.

use futures_util::FutureExt;
use futures_util::future::join_all;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::fake::{Checkout, Fake, PRICE, settings_in};
use super::{Order, free_units};
use crate::harness::{Shop, text, until};

#[tokio::test]
async fn money_matches_goods_at_stripe() {
    run(Fake::start("stripe", "live", Shop::build()).await).await;
}

#[tokio::test]
async fn money_matches_goods_at_alipay() {
    run(Fake::start("alipay", "key", Shop::build()).await).await;
}

#[tokio::test]
async fn money_matches_goods_at_wechat_pay() {
    run(Fake::start("wechat_pay", "key", Shop::build()).await).await;
}

async fn run(mut fake: Fake) {
    join_all([
        a_repeated_notice_pays_once(&fake).boxed_local(),
        a_declined_buyer_tries_again(&fake).boxed_local(),
        a_second_payment_goes_back(&fake).boxed_local(),
        a_late_payment_revives_its_order(&fake).boxed_local(),
        a_late_payment_for_a_resold_unit_goes_back(&fake).boxed_local(),
        a_wrong_amount_goes_back(&fake).boxed_local(),
        a_lost_notice_is_made_up_for(&fake).boxed_local(),
        a_forged_notice_only_leaves_a_warning(&fake).boxed_local(),
        a_checkout_is_closed_before_its_unit_is_freed(&fake).boxed_local(),
        a_refused_refund_is_shown_and_tried_again(&fake).boxed_local(),
        a_refund_whose_answer_is_lost_is_made_once(&fake).boxed_local(),
        partial_refunds_never_exceed_the_payment(&fake).boxed_local(),
        refunds_made_at_the_provider_are_followed(&fake).boxed_local(),
        the_check_names_what_is_wrong(&fake).boxed_local(),
    ])
    .await;
    a_payment_outlives_a_killed_node_and_a_long_outage(&mut fake).await;
    fake.refunds_are_done().await;
    fake.shop.assert_clean_audit().await;
}

async fn until_refunded(fake: &Fake, id: &str, amounts: &[i64]) {
    until(&format!("{amounts:?} have gone back"), async || {
        fake.report(id).await["refunds"] == json!(amounts)
    })
    .await;
}

async fn a_repeated_notice_pays_once(fake: &Fake) {
    let (sale, Checkout { order, id }) = fake.new_checkout().await;
    fake.pay_quietly(&id).await;
    let notice = fake.control("notice", json!({"id": id})).await;
    join_all((0..5).map(|_| fake.accept(&notice))).await;
    let paid = order.read().await;
    assert_eq!(
        json!([paid["status"], paid["payment_method"], paid["test_payment"]]),
        json!(["paid", fake.method, false])
    );
    assert_eq!(fake.revenue(&sale).await, PRICE);

    order.by_admin("refund", json!({})).await.expect(200);
    order.until("/refund_status", "succeeded").await;
    fake.accept(&notice).await;
    assert_eq!(order.actions().await, ["created", "paid", "refunded", "refund_succeeded"]);
    assert_eq!(fake.report(&id).await["refunds"], json!([PRICE]));
    assert_eq!(fake.revenue(&sale).await, 0);
}

async fn a_declined_buyer_tries_again(fake: &Fake) {
    let (_, Checkout { order, id }) = fake.new_checkout().await;
    fake.control("decline", json!({"id": id})).await;
    fake.notify(&id).await;
    assert_eq!(order.read().await["status"], "unpaid");

    assert_eq!(fake.checkout(&order, json!({})).await, id);
    fake.pay_quietly(&id).await;
    fake.notify(&id).await;
    assert_eq!(order.actions().await, ["created", "paid"]);
}

async fn a_second_payment_goes_back(fake: &Fake) {
    let (sale, Checkout { order, id }) = fake.new_checkout().await;
    let second = fake.checkout(&order, json!({"return_url": "/second"})).await;
    let unused = fake.checkout(&order, json!({"return_url": "/unused"})).await;
    fake.trouble(&second, Some("down")).await;
    fake.control("pay", json!({"ids": [id, second]})).await;
    fake.notify(&id).await;
    fake.trouble(&second, None).await;
    fake.notify(&second).await;

    until_refunded(fake, &second, &[PRICE]).await;
    until("the third closes", async || fake.report(&unused).await["status"] == "closed").await;
    assert_eq!(fake.report(&id).await["refunds"], json!([]));
    let paid = order.read().await;
    assert_eq!(json!([paid["status"], paid["refunded_amount"]]), json!(["paid", 0]));
    assert_eq!(fake.revenue(&sale).await, PRICE);
}

/// The provider cannot be asked, so the unit is freed while the checkout can still be paid.
async fn lapse_while_open(fake: &Fake, Checkout { order, id }: &Checkout) {
    fake.trouble(id, Some("down")).await;
    order.run_out_of_time(&fake.shop).await;
    let failures =
        format!("select count(last_error) from outbox where payload->>'order_id' = '{}'", order.id);
    until("closing fails", async || fake.shop.count(&failures).await > 0).await;
    assert_eq!(order.read().await["status"], "unpaid");
    order.outlast_the_grace(&fake.shop).await;
    order.until("/status", "expired").await;
}

async fn pay_late(fake: &Fake, id: &str) {
    fake.pay_quietly(id).await;
    fake.trouble(id, None).await;
    fake.notify(id).await;
}

async fn a_late_payment_revives_its_order(fake: &Fake) {
    let (sale, checkout) = fake.new_checkout().await;
    lapse_while_open(fake, &checkout).await;
    pay_late(fake, &checkout.id).await;
    assert_eq!(checkout.order.actions().await, ["created", "expired", "paid"]);
    assert_eq!(free_units(&fake.shop, &sale).await, 0);
}

async fn a_late_payment_for_a_resold_unit_goes_back(fake: &Fake) {
    let (sale, checkout) = fake.new_checkout().await;
    lapse_while_open(fake, &checkout).await;
    let resold = fake.order(&sale).await;
    pay_late(fake, &checkout.id).await;
    assert_eq!(checkout.order.until("/refund_status", "succeeded").await["status"], "expired");
    assert_eq!(fake.report(&checkout.id).await["refunds"], json!([PRICE]));
    assert_eq!(resold.read().await["status"], "unpaid");
}

async fn a_wrong_amount_goes_back(fake: &Fake) {
    let (_, Checkout { order, id }) = fake.new_checkout().await;
    fake.control("pay", json!({"ids": [id], "amount": PRICE - 1})).await;
    fake.notify(&id).await;
    assert_eq!(order.until("/refund_status", "succeeded").await["status"], "unpaid");
    assert_eq!(fake.report(&id).await["refunds"], json!([PRICE - 1]));
}

async fn a_lost_notice_is_made_up_for(fake: &Fake) {
    let ((_, polled), (_, lapsing)) = (fake.new_checkout().await, fake.new_checkout().await);
    fake.shop
        .sql(&format!(
            "delete from outbox where payload in (select to_jsonb(id) from checkouts where session = '{}')",
            lapsing.id
        ))
        .await;
    fake.control("pay", json!({"ids": [polled.id, lapsing.id]})).await;
    lapsing.order.run_out_of_time(&fake.shop).await;
    for Checkout { order, .. } in [polled, lapsing] {
        order.until("/status", "paid").await;
        assert_eq!(order.actions().await, ["created", "paid"]);
    }
}

async fn a_forged_notice_only_leaves_a_warning(fake: &Fake) {
    let (_, Checkout { order, id }) = fake.new_checkout().await;
    assert_eq!(fake.status().await, json!({"method": fake.method, "test_mode": false}));
    let forged = fake.control("notice", json!({"id": id, "forged": true})).await;
    fake.post(&forged).await.refused(400, "invalid_request");
    assert_eq!(order.actions().await, ["created"]);
    assert!(fake.status().await["bad_notice_at"].is_string());
    until("the log warns", async || fake.shop.nodes[0].log().contains("a wrong signature")).await;
}

async fn a_checkout_is_closed_before_its_unit_is_freed(fake: &Fake) {
    let (sale, Checkout { order, id }) = fake.new_checkout().await;
    order.expire(&fake.shop).await;
    assert_eq!(fake.report(&id).await["status"], "closed");

    let next = fake.order(&sale).await;
    let id = fake.checkout(&next, json!({})).await;
    next.by_buyer("cancel", Value::Null).await.expect(200);
    until("it closes", async || fake.report(&id).await["status"] == "closed").await;
}

pub async fn retry_refund(order: &Order) {
    let charge = text(&order.read().await["charges"][0]["id"]);
    order.admin.post(&format!("/admin/charges/{charge}/retry-refund"), json!({})).await.expect(200);
    order.until("/refund_status", "succeeded").await;
}

async fn a_refused_refund_is_shown_and_tried_again(fake: &Fake) {
    let (sale, Checkout { order, id }) = fake.new_payment().await;
    fake.trouble(&id, Some("refuse_refunds")).await;
    order.by_admin("refund", json!({})).await.expect(200);
    let failed = order.until("/refund_status", "failed").await;
    assert!(failed["charges"][0]["refund_error"].is_string());
    assert!(order.admin.get(&sale.admin_path("/audit")).await.text.contains("refunds_are_made"));

    fake.trouble(&id, None).await;
    retry_refund(&order).await;
    assert_eq!(fake.report(&id).await["refunds"], json!([PRICE]));
}

/// The provider then stays down until the shop has given up, and the merchant tries again.
async fn a_refund_whose_answer_is_lost_is_made_once(fake: &Fake) {
    let (_, Checkout { order, id }) = fake.new_payment().await;
    fake.trouble(&id, Some("down_after_refund")).await;
    order.by_admin("refund", json!({"amount": 100})).await.expect(200);
    until_refunded(fake, &id, &[100]).await;
    let last_try = format!(
        "update outbox set attempts = 24, due_at = now()
         where payload = '{}' and attempts < 24 and last_error is not null",
        order.read().await["charges"][0]["id"]
    );
    until("the shop gives up", async || {
        fake.shop.sql(&last_try).await;
        order.read().await["refund_status"] == "failed"
    })
    .await;

    fake.trouble(&id, None).await;
    retry_refund(&order).await;
    assert_eq!(fake.report(&id).await["refunds"], json!([100]));
    assert_eq!(order.read().await["refunded_amount"], 100);
}

async fn partial_refunds_never_exceed_the_payment(fake: &Fake) {
    let (sale, Checkout { order, id }) = fake.new_payment().await;
    let refund = async |key: &str, amount: i64| {
        let admin = order.admin.with_header("Idempotency-Key", key);
        admin.post(&format!("/admin/orders/{}/refund", order.id), json!({"amount": amount})).await
    };
    fake.trouble(&id, Some("down")).await;
    for key in ["first", "first", "second"] {
        assert_eq!(refund(key, 3000).await.expect(200)["refund_status"], "pending");
    }
    refund("third", PRICE - 5999).await.refused(409, "amount_mismatch");
    fake.trouble(&id, None).await;
    let partly = order.until("/refund_status", "succeeded").await;
    assert_eq!(json!([partly["status"], partly["refunded_amount"]]), json!(["paid", 6000]));
    assert_eq!(fake.revenue(&sale).await, PRICE - 6000);

    assert_eq!(order.by_admin("refund", json!({})).await.expect(200)["status"], "refunded");
    order.until("/refund_status", "succeeded").await;
    assert_eq!(fake.report(&id).await["refunds"], json!([3000, 3000, PRICE - 6000]));
    assert_eq!(fake.revenue(&sale).await, 0);
}

async fn refunds_made_at_the_provider_are_followed(fake: &Fake) {
    let (sale, Checkout { order, id }) = fake.new_payment().await;
    for (amount, in_all, status) in [(100, 100, "paid"), (PRICE - 100, PRICE, "refunded")] {
        let notice = fake.control("refund_there", json!({"id": id, "amount": amount})).await;
        fake.accept(&notice).await;
        fake.accept(&notice).await;
        until("it is counted", async || order.read().await["refunded_amount"] == in_all).await;
        assert_eq!(order.read().await["status"], status);
        assert_eq!(fake.revenue(&sale).await, PRICE - in_all);
    }
    assert_eq!(order.read().await["restocked"], false);
}

pub async fn the_check_names_what_is_wrong(fake: &Fake) {
    let path = format!("/admin/payment-providers/{}/check", fake.method);
    assert_eq!(fake.shop.admin.post(&path, Value::Null).await.expect(200)["outcome"], "works");

    let mut mistakes = fake.control("mistakes", json!({})).await;
    mistakes["works"] = json!({});
    for (outcome, settings) in mistakes.as_object().unwrap() {
        let words = match &**outcome {
            "works" => "The settings work.",
            "key_refused" => "does not accept your key",
            "answer_not_genuine" => "does not match the public key",
            _ => "refused the request",
        };
        let mut check = fake.shop.command();
        let output = check.arg("check-payments").envs(settings_in(settings.clone())).output();
        let output = output.await.unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(words), "{output:?}");
        assert_eq!(output.status.success(), outcome == "works");
    }
}

/// The node dies with the notice in its hands, and none is back until long after `pay_by`.
async fn a_payment_outlives_a_killed_node_and_a_long_outage(fake: &mut Fake) {
    let (sale, Checkout { order, id }) = fake.new_checkout().await;
    let lock = fake.shop.hold_sale(&sale).await;
    fake.pay_quietly(&id).await;
    let notice = fake.control("notice", json!({"id": id})).await;
    let delivery = tokio::spawn(fake.request_of(&notice).send());
    until("the charge waits for the sale", async || fake.shop.lock_waiters().await > 0).await;
    fake.shop.nodes[0].stop(Signal::SIGKILL).await;
    assert!(!delivery.await.unwrap().is_ok_and(|answer| answer.status().is_success()));
    lock.rollback().await.unwrap();

    let shop = &mut fake.shop;
    shop.sql(&format!(
        "update uptime set seen_at = now() - interval '1 h', back_at = now() - interval '2 h';
         update orders set pay_by = now() - interval '30 min' where id = '{}';
         update outbox set due_at = now() + interval '2 s'",
        order.id
    ))
    .await;
    shop.nodes = vec![shop.start_node("all").await];
    let order = Order { admin: shop.admin.at(&shop.nodes[0]), ..order };
    order.until("/status", "paid").await;
    assert_eq!(order.actions().await, ["created", "paid"]);
}
