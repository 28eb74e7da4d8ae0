//! Shipping rates, and the total that follows an order's address.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::fake_stripe::FakeStripe;
use super::{Order, address_in};
use crate::harness::{Receiver, Shop, until};

fn rates() -> Value {
    json!([
        {"countries": ["US"], "fee": 0},
        {"countries": ["DE", "FR"], "fee": 500},
        {"countries": ["CN"], "fee": 900},
    ])
}

async fn total_to(order: &Order, country: &str) -> Value {
    order.send_to(address_in(country)).await.expect(200)["total"].take()
}

#[tokio::test]
async fn the_total_follows_the_address_by_the_rates_at_the_win_until_it_is_paid() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"shipping_rates": rates(), "shipping_fee": 7})).await;
    assert_eq!(shop.visitor.get(&sale.path()).await.expect(200)["shipping_rates"], rates());
    let order = Order::win(&shop, &sale).await;
    let later = json!({"shipping_rates": [{"countries": ["uk"], "fee": 300}]});
    shop.admin.patch(&sale.admin_path(""), later).await.expect(200);
    assert_eq!(order.read().await["shipping_rates"], rates());
    order.record_payment("early").await.refused(409, "address_required");

    let unserved = order.send_to(address_in("GB")).await.expect(400);
    assert_eq!(unserved["errors"][0]["code"], "country_not_served");
    for (country, total) in [("CN", 1899), ("US", 999), ("DE", 1499)] {
        assert_eq!(total_to(&order, country).await, total);
    }
    order.record_payment("wire").await.expect(200);
    let dearer = order.send_to(address_in("CN")).await.expect(409);
    assert_eq!(dearer["reason"], "shipping_fee_would_rise");
    order.send_to(address_in("GB")).await.expect(400);
    assert_eq!(order.buyer.get("/me/address").await.expect(200)["country"], "DE");
    for country in ["US", "FR"] {
        assert_eq!(total_to(&order, country).await, 1499);
    }
    assert_eq!(shop.count("select revenue from sales").await, 1499);

    let second = Order::win(&shop, &sale).await;
    shop.admin.patch(&sale.admin_path(""), json!({"shipping_rates": null})).await.expect(200);
    assert_eq!(total_to(&second, "GB").await, 1299);
    assert_eq!(total_to(&Order::win(&shop, &sale).await, "CN").await, 1006);
    shop.assert_clean_audit().await;

    shop.sql(r#"update deliveries set address = address || '{"country": "CN"}'"#).await;
    let audit = shop.admin.get(&sale.admin_path("/audit")).await.expect(200);
    let rules = audit["violations"].as_array().unwrap().iter().map(|broken| &broken["rule"]);
    assert_eq!(rules.collect::<Vec<_>>(), ["fee_follows_address"; 2]);
}

#[tokio::test]
async fn a_free_item_waits_for_an_address_only_if_it_could_have_a_fee() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"price": 0, "shipping_rates": rates()})).await;
    let order = Order::win(&shop, &sale).await;
    assert_eq!(order.actions().await, ["created"]);
    assert_eq!(total_to(&order, "DE").await, 500);
    assert_eq!(order.read().await["status"], "unpaid");
    assert_eq!(order.send_to(address_in("US")).await.expect(200)["status"], "paid");
    assert_eq!(order.actions().await, ["created", "address_set", "address_set", "paid"]);
    order.send_to(address_in("DE")).await.refused(409, "wrong_status");

    let no_fees = json!({"price": 0, "shipping_rates": [{"countries": ["US"], "fee": 0}]});
    let gift = Order::win(&shop, &shop.sale(no_fees).await).await;
    assert_eq!(gift.actions().await, ["created", "paid"]);
    gift.send_to(address_in("DE")).await.expect(400);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_sale_without_addresses_has_no_fee_and_a_country_has_one_rate() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"shipping_fee": 500, "shipping_rates": rates()})).await;
    let edit = async |changes| shop.admin.patch(&sale.admin_path(""), changes).await;
    for (rates, pointer) in [
        (json!([{"countries": ["US"], "fee": 1}, {"countries": ["us"], "fee": 2}]), "/1/countries"),
        (json!([{"countries": ["USA"], "fee": 1}]), "/0/countries/0"),
        (json!([{"countries": [], "fee": 1}]), "/0/countries"),
        (json!([{"countries": ["US"], "fee": -1}]), "/0/fee"),
    ] {
        let refusal = edit(json!({"shipping_rates": rates})).await.expect(400);
        assert_eq!(refusal["errors"][0]["pointer"], format!("/shipping_rates{pointer}"));
    }
    let edited = edit(json!({"requires_shipping": false})).await.expect(200);
    assert_eq!([&edited["shipping_fee"], &edited["shipping_rates"]], [&json!(0), &Value::Null]);
    let copy = shop.sale(json!({"requires_shipping": false, "shipping_fee": 500})).await;
    for sale in [&sale, &copy] {
        assert_eq!(Order::win(&shop, sale).await.read().await["total"], 999);
    }
}

#[tokio::test]
async fn a_checkout_at_an_older_total_is_closed_or_its_charge_is_refunded() {
    let stripe = FakeStripe::start().await;
    let shop = &stripe.shop;
    let order = Order::win(shop, &shop.sale(json!({"shipping_rates": rates()})).await).await;
    let session = async |id: &str| stripe.state().await["sessions"][id].take();
    total_to(&order, "US").await;
    let unpaid = stripe.checkout(&order, json!({})).await;
    let debited = stripe.checkout(&order, json!({"return_url": "/orders"})).await;
    stripe.control("complete", json!({"id": debited})).await;

    total_to(&order, "DE").await;
    let current = stripe.checkout(&order, json!({})).await;
    assert_eq!(session(&current).await["amount_total"], 1499);
    until("the older checkout is closed", async || session(&unpaid).await["status"] == "expired")
        .await;
    stripe.clear_debit(&debited).await;
    assert_eq!(order.until("/refund_status", "succeeded").await["status"], "unpaid");
    assert_eq!(stripe.refunds().await[0]["amount"], 999);

    // Another address at the same fee leaves the checkout as it is.
    total_to(&order, "FR").await;
    let due = "select count(*) from outbox where topic = 'stripe_close' and payload ? 'status'";
    until("the change has been looked at", async || shop.count(due).await == 0).await;
    assert_eq!(stripe.pay_for(&order).await["id"], current);
    assert_eq!(order.read().await["status"], "paid");
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn only_a_new_total_takes_the_sales_lock_and_only_a_new_address_is_announced() {
    let receiver = Receiver::start().await;
    let shop = Shop::build().env("FLASHSALE_WEBHOOK_URL", &receiver.url);
    let shop = shop.env("FLASHSALE_WEBHOOK_SECRET", Receiver::SECRET).start().await;
    receiver.hang();
    let order = Order::win(&shop, &shop.sale(json!({"shipping_rates": rates()})).await).await;
    let changes = "select count(*) from events where type = 'order.address_changed'";
    for (country, locks, announced) in [("US", 0, 0), ("US", 0, 0), ("DE", 1, 1), ("FR", 0, 2)] {
        let before = shop.count("select version from sales").await;
        total_to(&order, country).await;
        let taken = shop.count("select version from sales").await - before;
        assert_eq!((taken, shop.count(changes).await), (locks, announced), "{country}");
    }
    receiver.answer(204, None);
    let event = receiver.accepts("order.address_changed", "id", &order.id).await.body;
    assert_eq!(event["data"]["status"], "unpaid");
}

#[tokio::test(flavor = "multi_thread")]
async fn addresses_that_race_with_a_payment_never_leave_a_fee_unpaid() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"total_stock": 12, "shipping_rates": rates()})).await;
    join_all((0..12).map(async |_| {
        let order = Order::win(&shop, &sale).await;
        total_to(&order, "US").await;
        let moves = ["CN", "US", "DE", "US"].map(|country| order.send_to(address_in(country)));
        let (mut answers, payment) = tokio::join!(join_all(moves), order.record_payment(&order.id));
        answers.push(payment);
        assert!(answers.iter().all(|answer| [200, 409].contains(&answer.status)));
    }))
    .await;
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_doubted_address_is_taken_once_confirmed_and_the_merchant_sees_that() {
    let shop = Shop::start().await;
    let order = Order::win(&shop, &shop.sale(json!({})).await).await;
    let mut to = address_in("US");
    (to["region"], to["postal_code"]) = (Value::Null, json!("hello"));
    let refusal = order.send_to(to.clone()).await.expect(400);
    let codes = [&refusal["reason"], &refusal["errors"][0]["code"], &refusal["errors"][1]["code"]];
    assert_eq!(codes, ["address_doubted", "required", "invalid_postal_code"]);

    to["confirmed"] = json!(true);
    order.send_to(to.clone()).await.expect(200);
    assert_eq!(order.read().await["address"]["confirmed"], true);
    assert!(shop.admin.get("/admin/orders.csv").await.text.contains(",true"));
    (to["region"], to["postal_code"]) = (json!("california"), json!("941031234"));
    let stored = order.send_to(to.clone()).await.expect(200)["address"].take();
    let parts = json!([stored["region"], stored["postal_code"], stored["confirmed"]]);
    assert_eq!(parts, json!(["CA", "94103-1234", null]));
    to["city"] = json!(" ");
    assert_eq!(order.send_to(to).await.expect(400)["errors"][0]["pointer"], "/city");

    let format = async |code| shop.visitor.get(&format!("/countries/{code}/address-format")).await;
    assert!(format("QA").await.expect(200)["postal_codes"].is_null());
    let china = format("cn").await.expect(200);
    assert_eq!(china["regions"].as_array().unwrap().len(), 31);
    assert_eq!(china["regions"][1]["cities"][0]["districts"][0], "东城区");
    format("XX").await.refused(404, "not_found");
}
