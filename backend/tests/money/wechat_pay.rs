//! What is WeChat Pay's own: its three ways to pay, its platform certificates and its encrypted notices.

use serde_json::{Value, json};

use super::every_provider::{retry_refund, the_check_names_what_is_wrong};
use super::fake::{Checkout, Fake, PRICE};
use super::{IN_WECHAT, ON_A_PHONE, Order};
use crate::harness::{Node, Shop, text};

#[tokio::test]
async fn wechat_pay_works_with_platform_certificates_on_each_device() {
    let wechat = Fake::start("wechat_pay", "certificate", Shop::build()).await;
    tokio::join!(
        the_check_names_what_is_wrong(&wechat),
        a_desktop_gets_a_code(&wechat),
        a_phone_gets_a_link_that_is_renewed(&wechat),
        inside_wechat_the_user_is_named_first(&wechat),
        without_the_app_secret_it_needs_a_browser(&wechat),
        only_the_shops_own_notices_count(&wechat),
        a_refund_that_is_closed_gets_a_new_number(&wechat),
    );
    wechat.shop.assert_clean_audit().await;
}

async fn press_pay(order: &Order, request: Value) -> Value {
    order.by_buyer("payments", request).await.expect(201)
}

async fn finish(wechat: &Fake, order: &Order, payment: Value) {
    let id = text(&wechat.control("visit", payment).await);
    wechat.pay_quietly(&id).await;
    wechat.notify(&id).await;
    assert_eq!(order.read().await["status"], "paid");
}

async fn a_desktop_gets_a_code(wechat: &Fake) {
    let order = wechat.order(&wechat.sale_in_yuan().await).await;
    let payment = press_pay(&order, json!({})).await;
    assert_eq!(payment["action"]["type"], "qr_code");
    assert!(text(&payment["action"]["qr_code"]).starts_with("data:image/"));
    let seconds =
        |time: &Value| chrono::DateTime::parse_from_rfc3339(&text(time)).unwrap().timestamp();
    assert_eq!(
        seconds(&wechat.control("look", payment.clone()).await["time_expire"]),
        seconds(&order.read().await["pay_by"])
    );
    finish(wechat, &order, payment).await;
}

async fn a_phone_gets_a_link_that_is_renewed(wechat: &Fake) {
    let order = wechat.order(&wechat.sale_in_yuan().await).await.seen_with(ON_A_PHONE);
    let first = press_pay(&order, json!({})).await;
    let back = format!("&redirect_url=https%3A%2F%2Fshop.example%2Forders%2F{}", order.id);
    assert!(text(&first["action"]["url"]).ends_with(&back), "{first}");
    assert_eq!(press_pay(&order, json!({})).await, first);

    let age =
        format!("update checkouts set url_expires_at = now() where order_id = '{}'", order.id);
    wechat.shop.sql(&age).await;
    let renewed = press_pay(&order, json!({})).await;
    assert!(renewed["id"] == first["id"] && renewed["action"] != first["action"]);
    finish(wechat, &order, renewed).await;
}

async fn inside_wechat_the_user_is_named_first(wechat: &Fake) {
    let order = wechat.order(&wechat.sale_in_yuan().await).await.seen_with(IN_WECHAT);
    let detour = press_pay(&order, json!({})).await["action"].take();
    assert!(text(&detour["url"]).ends_with("#wechat_redirect"));
    let stale = order.by_buyer("payments", json!({"wechat_code": "used"})).await;
    assert_eq!(stale.expect(409)["reason"], "provider_refused");

    let code = wechat.control("authorize", detour).await;
    let payment = press_pay(&order, json!({"wechat_code": code})).await;
    assert_eq!(payment["action"]["type"], "wechat_jsapi");
    finish(wechat, &order, payment).await;
}

async fn without_the_app_secret_it_needs_a_browser(wechat: &Fake) {
    let order = wechat.order(&wechat.sale_in_yuan().await).await.seen_with(IN_WECHAT);
    let mut serve = wechat.shop.command();
    serve.env_remove("FLASHSALE_WECHAT_APP_SECRET");
    serve.args(["serve", "--listen", "127.0.0.1:0", "--role", "api"]);
    let node = Node::start(serve).await;
    let order = Order { buyer: order.buyer.at(&node), ..order };
    assert_eq!(order.options().await[0]["works_here"], false);
    let refusal = order.by_buyer("payments", json!({})).await.expect(409);
    assert_eq!(refusal["reason"], "not_in_this_browser");
}

async fn a_refund_that_is_closed_gets_a_new_number(wechat: &Fake) {
    let (_, Checkout { order, id }) = wechat.new_payment().await;
    wechat.trouble(&id, Some("close_refunds")).await;
    order.by_admin("refund", json!({})).await.expect(200);
    order.until("/refund_status", "failed").await;
    wechat.trouble(&id, None).await;
    retry_refund(&order).await;
    assert_eq!(wechat.report(&id).await["refunds"], json!([PRICE]));
}

async fn only_the_shops_own_notices_count(wechat: &Fake) {
    let (_, Checkout { order, id }) = wechat.new_checkout().await;
    let claim = |mchid: &str| json!({"mchid": mchid, "trade_state": "SUCCESS", "transaction_id": "1", "amount": {"total": 9900}});
    let notice = async |how: Value| wechat.control("notice", how).await;
    wechat.accept(&notice(json!({"id": id, "changes": claim("1900000002")})).await).await;

    let mut probe = notice(json!({"id": id, "changes": claim("1900000001")})).await;
    let signature = &mut probe["headers"]["wechatpay-signature"];
    *signature = json!(format!("WECHATPAY/SIGNTEST/{}", text(signature)));
    wechat.post(&probe).await.refused(400, "invalid_request");
    assert!(wechat.status().await["bad_notice_at"].is_null(), "a probe is no cause for a warning");

    let other_key = json!({"id": id, "changes": claim("1900000001"), "key": "x".repeat(32)});
    wechat.post(&notice(other_key).await).await.refused(400, "invalid_request");
    assert!(wechat.status().await["bad_notice_at"].is_string());
    assert_eq!(order.read().await["status"], "unpaid");
}
