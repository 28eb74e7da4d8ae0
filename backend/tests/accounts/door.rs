//! Who may call what, and from where.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};

use super::*;

/// The scope that opens each route under `/admin`; `orders` includes `shipping`. A new route must be
/// added here.
const ROUTES_BY_SCOPE: [(&str, &[&str]); 10] = [
    (
        "catalog",
        &[
            "GET /admin/home",
            "PATCH /admin/home",
            "POST /admin/pictures",
            "GET /admin/pages",
            "PUT /admin/pages/{kind}",
            "DELETE /admin/pages/{kind}",
            "POST /admin/markdown-previews",
            "GET /admin/shop/checklist",
            "GET /admin/shop",
            "PATCH /admin/shop",
            "GET /admin/products",
            "POST /admin/products",
            "GET /admin/products/{id}",
            "PATCH /admin/products/{id}",
            "DELETE /admin/products/{id}",
            "POST /admin/shop/test-message",
            "GET /admin/payment-providers",
            "POST /admin/payment-providers/{method}/check",
        ],
    ),
    (
        "sales",
        &[
            "GET /admin/sales",
            "POST /admin/sales",
            "GET /admin/sales/{id}",
            "PATCH /admin/sales/{id}",
            "GET /admin/sales/{id}/audit",
            "GET /admin/sales/{id}/invitations",
            "POST /admin/sales/{id}/invitations",
            "DELETE /admin/sales/{id}/invitations/{code}",
            "POST /admin/sales/{id}/end",
            "GET /admin/sales/{id}/history",
            "GET /admin/sales/{id}/live",
            "GET /admin/sales/{id}/warnings",
            "POST /admin/sales/{id}/pause",
            "POST /admin/sales/{id}/resume",
            "POST /admin/sales/{id}/stock-adjustments",
            "DELETE /admin/sales/{id}",
            "GET /admin/sales/{id}/summary",
            "POST /admin/sales/{id}/copies",
            "POST /admin/sales/{id}/variants",
            "PATCH /admin/sales/{id}/variants/{variant_id}",
        ],
    ),
    (
        "orders",
        &[
            "POST /admin/charges/{id}/retry-refund",
            "GET /admin/failed-webhooks",
            "POST /admin/failed-webhooks/resend",
            "POST /admin/failed-webhooks/{id}/resend",
            "GET /admin/sales/{id}/entrants",
            "GET /admin/sales/{id}/entrants.csv",
            "GET /admin/sales/{id}/entrant-groups",
            "POST /admin/sales/{id}/exclusions",
            "POST /admin/orders/{id}/payments",
            "POST /admin/orders/{id}/refund",
            "PUT /admin/orders/{id}/address",
            "POST /admin/orders/{id}/cancel",
            "POST /admin/orders/{id}/extend",
            "POST /admin/order-batches/cancel",
            "POST /admin/order-batches/refund",
            "GET /admin/events",
        ],
    ),
    (
        "shipping",
        &[
            "GET /admin/orders",
            "GET /admin/orders.csv",
            "GET /admin/orders/{id}",
            "GET /admin/orders/{id}/terms",
            "POST /admin/orders/{id}/ship",
            "GET /admin/orders.xlsx",
            "GET /admin/order-ids",
            "DELETE /admin/orders/{id}/shipment",
            "POST /admin/orders/{id}/notes",
            "POST /admin/order-batches/ship",
            "POST /admin/order-batches/packing-slips",
            "POST /admin/imports/shipments",
        ],
    ),
    (
        "owner",
        &[
            "GET /admin/activity",
            "GET /admin/staff",
            "POST /admin/staff",
            "PATCH /admin/staff/{id}",
            "DELETE /admin/staff/{id}",
            "DELETE /admin/staff/{id}/second-factor",
            "GET /admin/staff-policy",
            "PUT /admin/staff-policy",
            "GET /admin/webhook-endpoints",
            "POST /admin/webhook-endpoints",
            "PATCH /admin/webhook-endpoints/{id}",
            "DELETE /admin/webhook-endpoints/{id}",
            "POST /admin/webhook-endpoints/{id}/test",
        ],
    ),
    ("sales catalog", &["POST /admin/imports/sales"]),
    (
        "accounts",
        &[
            "GET /admin/accounts",
            "GET /admin/accounts/{id}",
            "PATCH /admin/accounts/{id}",
            "DELETE /admin/accounts/{id}",
            "POST /admin/accounts/{id}/reset-links",
        ],
    ),
    ("buyer_sessions", &["POST /admin/buyer-sessions"]),
    ("tokens", &["GET /admin/tokens", "POST /admin/tokens", "DELETE /admin/tokens/{id}"]),
    ("metrics", &[]),
];

/// Every operation under `/admin` in the spec, as its method and path.
fn admin_routes() -> Vec<String> {
    let spec = flashsale::app::openapi_yaml();
    let (mut path, mut routes) = ("", Vec::new());
    for line in
        spec.lines().skip_while(|line| *line != "paths:").take_while(|line| *line != "components:")
    {
        let name = line.trim().trim_end_matches(':');
        match line.len() - line.trim_start().len() {
            2 => path = name,
            4 if path.starts_with("/admin") => {
                routes.push(format!("{} {path}", name.to_uppercase()))
            }
            _ => {}
        }
    }
    routes
}

#[tokio::test]
async fn every_admin_route_admits_its_own_scope_and_no_other() {
    let listed = ROUTES_BY_SCOPE
        .into_iter()
        .flat_map(|(scope, routes)| routes.iter().map(move |route| (*route, scope)));
    let in_spec = admin_routes();
    let in_spec: BTreeSet<_> = in_spec.iter().map(String::as_str).collect();
    let in_table: BTreeSet<_> = listed.clone().map(|(route, _)| route).collect();
    let unmatched: Vec<_> = in_spec.symmetric_difference(&in_table).collect();
    assert!(unmatched.is_empty(), "ROUTES_BY_SCOPE and the spec differ in {unmatched:?}");

    let shop = Shop::start().await;
    let (buyer, forger) = (shop.buyer().await, shop.visitor.with_token("fst_forged"));
    let mut tokens = Vec::new();
    for (scope, _) in ROUTES_BY_SCOPE {
        let scopes: Vec<_> = scope.split(' ').collect();
        tokens.push((token(&shop, &scopes).await, scopes));
    }
    let unknown_id = uuid::Uuid::nil().to_string();
    for (route, own_scope) in listed {
        let (method, path) = route.split_once(' ').unwrap();
        let steps =
            path.split('/').map(|step| if step.starts_with('{') { &unknown_id } else { step });
        let (method, path): (Method, _) = (method.parse().unwrap(), itertools::join(steps, "/"));
        let status =
            async |caller: &Caller| caller.call(method.clone(), &path, Value::Null).await.status;
        let outsiders = [status(&shop.visitor).await, status(&forger).await, status(&buyer).await];
        assert_eq!(outsiders, [401, 401, 403], "{route}");
        for (token, scopes) in &tokens {
            let has =
                |needed| scopes.contains(&needed) || needed == "shipping" && scopes == &["orders"];
            assert_eq!(
                status(token).await != 403,
                own_scope.split(' ').all(has),
                "{route} with {scopes:?}"
            );
        }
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

#[tokio::test]
async fn every_admin_route_refuses_a_query_parameter_that_it_would_ignore() {
    let shop = Shop::start().await;
    let refusal = async |method: &str, path: &str| {
        let answer = shop.admin.call(method.parse().unwrap(), path, Value::Null).await;
        assert_eq!(answer.status, 400, "{method} {path}");
        ["pointer", "code"].map(|field| text(&answer.body["errors"][0][field]))
    };
    for route in admin_routes() {
        let (method, path) = route.split_once(' ').unwrap();
        let path = path.replace("{id}", &uuid::Uuid::nil().to_string());
        let misspelt = refusal(method, &format!("{path}?stauts=paid")).await;
        assert_eq!(misspelt, ["/stauts", "unknown_field"], "{route}");
    }
    let twice = refusal("GET", "/admin/orders?status=paid&status=shipped").await;
    assert_eq!(twice, ["/status", "duplicate"]);
    shop.admin.get("/admin/orders?st%61tus=paid&&limit=1&").await.expect(200);
    // A link to a public page may carry anything.
    shop.visitor.get("/sales?utm_source=mail").await.expect(200);
}
