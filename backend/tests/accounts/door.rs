//! Who may call what, and from where.

use reqwest::Method;
use serde_json::{Value, json};

use super::*;

const SCOPES: [&str; 7] =
    ["catalog", "sales", "orders", "accounts", "buyer_sessions", "tokens", "metrics"];

/// Every operation under `/admin` in the spec, with an unknown id for each parameter of its path.
fn admin_operations() -> Vec<(Method, String)> {
    let (spec, id) = (flashsale::app::openapi_yaml(), uuid::Uuid::nil().to_string());
    let (mut path, mut operations) = (String::new(), Vec::new());
    for line in
        spec.lines().skip_while(|line| *line != "paths:").take_while(|line| *line != "components:")
    {
        let name = line.trim().trim_end_matches(':');
        match line.len() - line.trim_start().len() {
            2 => {
                path = itertools::join(
                    name.split('/').map(|step| if step.starts_with('{') { &id } else { step }),
                    "/",
                )
            }
            4 if path.starts_with("/admin") => {
                operations.push((name.to_uppercase().parse().unwrap(), path.clone()))
            }
            _ => {}
        }
    }
    assert!(operations.len() > 30, "{operations:?}");
    operations
}

#[tokio::test]
async fn every_admin_route_admits_exactly_one_scope() {
    let shop = Shop::start().await;
    let (buyer, forger) = (shop.buyer().await, shop.visitor.with_token("fst_forged"));
    let mut tokens = Vec::new();
    for scope in SCOPES {
        tokens.push((scope, token(&shop, &[scope]).await));
    }
    for (method, path) in admin_operations() {
        let status =
            async |caller: &Caller| caller.call(method.clone(), &path, Value::Null).await.status;
        let outsiders = [status(&shop.visitor).await, status(&forger).await, status(&buyer).await];
        assert_eq!(outsiders, [401, 401, 403], "{method} {path}");
        let mut admitted = Vec::new();
        for (scope, token) in &tokens {
            if status(token).await != 403 {
                admitted.push(*scope);
            }
        }
        assert_eq!(admitted.len(), 1, "{method} {path} admits {admitted:?}");
        assert_eq!(admitted == ["buyer_sessions"], path == "/admin/buyer-sessions", "{path}");
    }
}

#[tokio::test]
async fn a_cookie_writes_only_from_the_shop_and_other_origins_use_tokens() {
    let partner = "https://partner.example";
    let shop = Shop::build().env("FLASHSALE_CORS_ORIGINS", partner).start().await;
    let mei = member(&shop, "mei@example.com").await;
    let (pair, attributes) =
        cookie(&sign_in(&shop.visitor, "mei@example.com", PASSWORD).await, "flashsale_session");
    assert_eq!(attributes, "Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax");
    let browser = shop.visitor.with_header("cookie", &format!("theme=dark; {pair}"));
    let rename = async |caller: Caller| caller.patch("/me", json!({"nickname": "Changed"})).await;

    for (name, value) in [
        ("origin", "https://elsewhere.example"),
        ("origin", partner),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        rename(browser.with_header(name, value)).await.refused(403, "forbidden");
    }
    assert_eq!(browser.get("/me").await.expect(200)["nickname"], "Mei");
    rename(browser.with_header("origin", &browser.origin)).await.expect(200);
    rename(browser.with_header("sec-fetch-site", "same-origin")).await.expect(200);
    let form =
        shop.visitor.request(Method::POST, "/api/v1/sessions").header("content-type", "text/plain");
    let form = form.body(json!({"login": "mei@example.com", "password": PASSWORD}).to_string());
    shop.visitor.send(form).await.refused(415, "unsupported_media_type");

    let (listed, unlisted) = (
        mei.with_header("origin", partner),
        mei.with_header("origin", "https://elsewhere.example"),
    );
    let preflight = listed.call(Method::OPTIONS, "/me", Value::Null).await;
    assert!(
        preflight.headers["access-control-allow-headers"]
            .to_str()
            .unwrap()
            .contains("idempotency-key")
    );
    for (answer, status) in
        [(preflight, 204), (listed.get("/admin/accounts").await, 403), (rename(listed).await, 200)]
    {
        assert_eq!(
            (answer.status, answer.headers["access-control-allow-origin"].to_str().unwrap()),
            (status, partner)
        );
        assert!(!answer.headers.contains_key("access-control-allow-credentials"));
    }
    for answer in
        [unlisted.call(Method::OPTIONS, "/me", Value::Null).await, unlisted.get("/me").await]
    {
        assert!(!answer.headers.contains_key("access-control-allow-origin"));
    }
}

#[tokio::test]
async fn a_closed_shop_with_nothing_to_send_with_says_so() {
    let shop = Shop::build()
        .env("FLASHSALE_REGISTRATION", "closed")
        .env("FLASHSALE_PHONE_REGION", "gb")
        .start()
        .await;
    let settings = shop.visitor.get("/shop").await.expect(200);
    assert_eq!(
        [&settings["registration"], &settings["phone_region"], &settings["code_logins"]],
        [&json!("closed"), &json!("GB"), &json!([])]
    );
    register(&shop.visitor, "07400 123456").await.refused(403, "registration_closed");
    shop.visitor
        .post("/codes", json!({"login": "07400 123456"}))
        .await
        .refused(409, "cannot_deliver");
    shop.buyer().await.win(&shop.sale(json!({})).await).await;
    assert_eq!(shop.count("select count(*) from outbox").await, 0);
}
