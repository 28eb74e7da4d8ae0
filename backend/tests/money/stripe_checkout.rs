//! Paying through Stripe, with events that repeat, race, lie and never come.

use flashsale::types::Timestamp;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::fake_stripe::FakeStripe;
use super::{Order, free_units};
use crate::harness::{Shop, in_seconds, text, until};

const COMPLETED: &str = "checkout.session.completed";

#[tokio::test]
async fn twenty_copies_of_an_event_make_one_change_now_after_shipping_and_after_refund() {
    let stripe = FakeStripe::with(Shop::build().nodes(&["all", "all"])).await;
    let order = stripe.order(&stripe.sale(1).await).await;
    let session = stripe.pay(&stripe.checkout(&order, json!({})).await).await;
    let event = stripe.event(COMPLETED, &session).await;
    let flood = async || {
        for answer in join_all((0..20).map(|copy| stripe.deliver(&event, copy % 2))).await {
            answer.expect(204);
        }
    };

    flood().await;
    order.by_admin("ship", json!({})).await.expect(200);
    flood().await;
    order.by_admin("refund", json!({})).await.expect(200);
    order.until("/refund_status", "succeeded").await;
    flood().await;

    assert_eq!(
        order.actions().await,
        ["created", "paid", "shipped", "refunded", "refund_succeeded"]
    );
    assert_eq!(stripe.shop.count("select count(*) from charges").await, 1);
    assert_eq!(stripe.refunds().await.len(), 1);
    stripe.shop.assert_clean_audit().await;
}

#[tokio::test]
async fn presses_at_one_moment_lead_to_one_session() {
    let stripe = FakeStripe::start().await;
    let order = stripe.order(&stripe.sale(1).await).await;
    let pay_by = order.read().await["pay_by"].clone();
    let presses = join_all((0..3).map(|_| stripe.checkout(&order, json!({})))).await;
    let session = stripe.pay_for(&order).await;
    assert!(presses.iter().all(|id| session["id"] == **id));
    assert_eq!(session["success_url"], format!("https://shop.example/orders/{}", order.id));
    assert_eq!((&session["amount_total"], &session["currency"]), (&json!(999), &json!("usd")));
    let paid = order.read().await;
    assert_eq!((&paid["status"], &paid["pay_by"]), (&json!("paid"), &pay_by));
}

#[tokio::test]
async fn a_bad_signature_changes_nothing_and_foreign_events_are_accepted() {
    let stripe = FakeStripe::start().await;
    let order = stripe.order(&stripe.sale(1).await).await;
    let mut claim =
        stripe.control("decline", json!({"id": stripe.checkout(&order, json!({})).await})).await;
    (claim["status"], claim["payment_status"]) = (json!("complete"), json!("paid"));

    let good = stripe.event(COMPLETED, &claim).await;
    let wrong_key = stripe
        .control("event", json!({"type": COMPLETED, "object": claim, "secret": "whsec_other"}))
        .await;
    for bad in [
        wrong_key.clone(),
        stripe.control("event", json!({"type": COMPLETED, "object": claim, "age": 301})).await,
        json!({"header": good["header"], "payload": text(&good["payload"]).replace("999", "998")}),
        json!({"header": "t=1,v1=", "payload": good["payload"]}),
    ] {
        stripe.deliver(&bad, 0).await.refused(400, "invalid_request");
    }
    stripe.tell("customer.created", &json!({"id": "cus_1"})).await;
    stripe.tell("refund.updated", &json!({"payment_intent": null})).await;
    let mut foreign = claim.clone();
    foreign["id"] = json!("cs_of_another_site");
    stripe.tell(COMPLETED, &foreign).await;
    assert_eq!(order.actions().await, ["created"]);

    // While a secret is being rolled, the header has a signature for each.
    let header = text(&good["header"]).replace(",v1=", &format!(",v1={},v1=", "0".repeat(64)));
    stripe.deliver(&json!({"header": header, "payload": good["payload"]}), 0).await.expect(204);
    assert_eq!(order.read().await["status"], "paid");
}

#[tokio::test]
async fn a_checkout_is_closed_before_its_units_are_freed_but_an_outage_strands_nothing() {
    let stripe = FakeStripe::start().await;
    let (shop, sale) = (&stripe.shop, stripe.sale(4).await);
    let [closed, cancelled, stuck, plain] =
        <[_; 4]>::try_from(join_all([(); 4].map(|()| stripe.order(&sale))).await).ok().unwrap();
    let status = async |id: &str| stripe.state().await["sessions"][id]["status"].clone();

    let session = stripe.checkout(&closed, json!({})).await;
    closed.expire(shop).await;
    assert_eq!(status(&session).await, "expired");

    let session = stripe.checkout(&cancelled, json!({})).await;
    cancelled.by_buyer("cancel", Value::Null).await.expect(200);
    until("the cancelled order's checkout closes", async || status(&session).await == "expired")
        .await;

    stripe.checkout(&stuck, json!({})).await;
    stripe.control("state", json!({"down": true})).await;
    plain
        .buyer
        .once()
        .post(&format!("/orders/{}/payments", plain.id), json!({}))
        .await
        .refused(503, "unavailable");
    stuck.run_out_of_time(shop).await;
    plain.expire(shop).await;
    assert_eq!(stuck.read().await["status"], "unpaid");
    stuck.by_buyer("payments", json!({})).await.refused(409, "wrong_status");

    stuck.outlast_the_grace(shop).await;
    stuck.until("/status", "expired").await;
    assert_eq!(free_units(shop, &sale).await, 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn cancel_expiry_and_a_notice_racing_on_one_order_free_its_units_once() {
    let stripe = FakeStripe::with(Shop::build().nodes(&["all", "all"])).await;
    let (stripe, shop, sale) = (&stripe, &stripe.shop, &stripe.sale(24).await);
    let races = (0..24).map(|n| async move {
        let order = stripe.order(sale).await;
        let id = stripe.checkout(&order, json!({})).await;
        let event = match n % 2 {
            0 => stripe.event(COMPLETED, &stripe.pay(&id).await).await,
            _ => {
                stripe
                    .event(
                        "checkout.session.expired",
                        &stripe.control("complete", json!({"id": id, "status": "expired"})).await,
                    )
                    .await
            }
        };
        // Staggered, so that each of the three comes first in some races.
        let after = |steps: u64| tokio::time::sleep(std::time::Duration::from_millis(steps * 150));
        let cancel = async {
            after(n % 4).await;
            order.by_buyer("cancel", Value::Null).await
        };
        let notice = async {
            after(n % 3).await;
            stripe.deliver(&event, 1).await.expect(204)
        };
        let (cancel, ..) = tokio::join!(cancel, notice, order.run_out_of_time(shop));

        let status = text(&order.read().await["status"]);
        assert_eq!(cancel.status, if status == "cancelled" { 200 } else { 409 }, "{status}");
        let endings = order
            .actions()
            .await
            .into_iter()
            .filter(|action| action == "cancelled" || action == "expired");
        assert!(endings.count() <= 1 && status != "unpaid");
        status == "paid"
    });
    let paid = join_all(races).await.into_iter().filter(|paid| *paid).count();

    stripe.refunds_are_done().await;
    assert_eq!(free_units(shop, sale).await, 24 - paid as i64);
    assert_eq!(stripe.refunds().await.len(), 12 - paid);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn buyers_wait_their_turns_and_the_first_wait_is_added_to_the_time_to_pay() {
    let shop = Shop::build().nodes(&["all", "all"]);
    let stripe = FakeStripe::with(shop.env("FLASHSALE_RATE_LIMITS", "stripe_call=1/600")).await;
    let (shop, sale) = (&stripe.shop, stripe.sale(3).await);
    let (first, second) = (stripe.order(&sale).await, stripe.order(&sale).await);
    let third = stripe.order(&sale).await;
    let pay_by = async |order: &Order| {
        text(&order.read().await["pay_by"]).parse::<Timestamp>().unwrap().millis() / 1000
    };
    let wait_of = async |order: &Order, node: usize| {
        let buyer = order.buyer.at(&shop.nodes[node]).once();
        let answer = buyer.post(&format!("/orders/{}/payments", order.id), json!({})).await;
        assert_eq!((answer.status, &answer.body["reason"]), (503, &json!("waiting_to_pay")));
        answer.headers["retry-after"].to_str().unwrap().parse::<i64>().unwrap()
    };

    stripe.checkout(&first, json!({})).await;
    let before = pay_by(&second).await;
    let wait = wait_of(&second, 1).await;
    let extended = pay_by(&second).await;
    assert!((500..600).contains(&wait) && (0..5).contains(&(extended - before - wait)), "{wait}");
    assert!(wait_of(&third, 0).await > 1000);
    assert!(wait_of(&second, 0).await <= wait, "asking again lost the turn");
    assert_eq!(pay_by(&second).await, extended);
    assert_eq!(stripe.state().await["sessions"].as_object().unwrap().len(), 1);

    shop.sql(&format!(
        "update checkout_turns set turn_at = now() + interval '1 s' where order_id = '{}'",
        second.id
    ))
    .await;
    stripe.pay_for(&second).await;
    assert_eq!(second.read().await["status"], "paid");
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_sale_whose_price_stripe_cannot_charge_is_refused() {
    let stripe = FakeStripe::start().await;
    let admin = &stripe.shop.admin;
    assert_eq!(admin.get("/shop").await.expect(200)["payment_methods"], json!(["stripe"]));
    let rates = |fee| json!([{"countries": ["US"], "fee": 0}, {"countries": ["CA"], "fee": fee}]);
    for (currency, mut sale, why) in [
        ("USD", json!({"price": 49}), Some("at least 0.50 USD")),
        ("USD", json!({"price": 0, "shipping_fee": 10}), Some("at least 0.50 USD")),
        ("USD", json!({"price": 60_000_000, "per_buyer_limit": 2}), Some("at most 999999.99 USD")),
        ("MGA", json!({"price": 500_050}), Some("a multiple of 1.00 MGA")),
        ("USD", json!({"price": 1, "shipping_fee": 49}), None),
        ("USD", json!({"price": 0}), None),
        ("USD", json!({"price": 0, "shipping_rates": rates(10)}), Some("at least 0.50 USD")),
        ("USD", json!({"price": 0, "shipping_rates": rates(50)}), None),
        (
            "MGA",
            json!({"price": 500_000, "shipping_rates": rates(50)}),
            Some("/shipping_rates/1/fee"),
        ),
        ("USD", json!({"price": 1, "checkout_url": "https://pay.example"}), None),
    ] {
        let product = json!({"name": "Cap", "list_price": 1, "currency": currency});
        sale["product_id"] = admin.post("/admin/products", product).await.expect(201)["id"].clone();
        (sale["starts_at"], sale["ends_at"]) = (json!(in_seconds(60.0)), json!(in_seconds(120.0)));
        sale["total_stock"] = json!(1);
        let answer = admin.post("/admin/sales", sale).await;
        assert_eq!(answer.status, if why.is_some() { 400 } else { 201 }, "{}", answer.text);
        assert!(answer.text.contains(why.unwrap_or_default()), "{}", answer.text);
    }
}
