use serde_json::{Value, json};

use crate::harness::{Shop, text, until};

#[tokio::test]
async fn an_edit_reaches_every_node_without_a_restart() {
    let shop = Shop::with_two_nodes().await;
    let (visitor, admin) = (shop.visitor.at(&shop.nodes[1]), shop.admin.at(&shop.nodes[1]));
    assert_eq!(visitor.get("/shop").await.expect(200)["name"], "flashsale");
    let typed = json!({
        "name": " Fellrun ", "accent_color": "FD0", "contact_email": "Hello@Fellrun.example",
        "country": "uk", "time_zone": "america/new york", "currency": "gbp",
        "public_url": "Drops.Fellrun.example/", "logo_url": "https://fellrun.example/logo.png",
    });
    let saved = shop.admin.patch("/admin/shop", typed).await.expect(200);
    let fields = ["name", "accent_color", "contact_email", "country", "time_zone", "currency"];
    let shown = |body: &Value| json!(fields.map(|name| &body[name]));
    let clean =
        json!(["Fellrun", "#ffdd00", "hello@fellrun.example", "GB", "America/New_York", "GBP"]);
    assert_eq!(shown(&saved), clean);
    assert_eq!(saved["colors"]["light"]["on_fill"], "#000000");
    assert_eq!(shown(&shop.visitor.get("/shop").await.expect(200)), clean);
    until("the other node follows", async || shown(&visitor.get("/shop").await.body) == clean)
        .await;

    let account = json!({"login": "07400 123456", "password": "correct horse", "nickname": "N"});
    let account = visitor.post("/accounts", account).await.expect(201);
    assert_eq!(account["login"], "+447400123456");
    let links = format!("/admin/accounts/{}/reset-links", text(&account["id"]));
    let link = admin.post(&links, json!({})).await.expect(201);
    assert!(text(&link["url"]).starts_with("https://drops.fellrun.example/reset#"));

    let cleared = json!({"logo_url": "", "currency": null});
    let cleared = shop.admin.patch("/admin/shop", cleared).await.expect(200);
    let shown = ["name", "logo_url", "currency"].map(|name| &cleared[name]);
    assert_eq!(json!(shown), json!(["Fellrun", null, null]));
}

#[tokio::test]
async fn flags_win_over_what_is_stored() {
    let builder = Shop::build().env("FLASHSALE_SHOP_NAME", "Flagged");
    let shop = builder.env("FLASHSALE_TIME_ZONE", "Asia/Tokyo").start().await;
    let edit = json!({"name": "Stored", "time_zone": "Europe/Paris", "country": "FR"});
    let saved = shop.admin.patch("/admin/shop", edit).await.expect(200);
    assert_eq!(saved["set_by_flags"], json!(["name", "time_zone"]));
    for body in [saved, shop.visitor.get("/shop").await.expect(200)] {
        let shown = ["name", "time_zone", "country"].map(|name| &body[name]);
        assert_eq!(json!(shown), json!(["Flagged", "Asia/Tokyo", "FR"]));
    }
}

#[tokio::test]
async fn a_wrong_field_is_named_and_nothing_is_saved() {
    let shop = Shop::start().await;
    for (field, value) in [
        ("name", "two\nlines"),
        ("accent_color", "reddish"),
        ("logo_url", "javascript:alert(1)"),
        ("contact_email", "hello"),
        ("contact_phone", "ring us"),
        ("time_zone", "UTC+8"),
        ("time_zone", "CST"),
        ("time_zone", "Mars/Olympus"),
        ("public_url", "https://shop.example/drops"),
        ("public_url", "ftp://shop.example"),
    ] {
        let edit = json!({field: value, "currency": "EUR"});
        let problem = shop.admin.patch("/admin/shop", edit).await.expect(400);
        assert_eq!(problem["errors"][0]["pointer"], format!("/{field}"), "{value}");
    }
    assert_eq!(shop.admin.get("/admin/shop").await.expect(200)["currency"], Value::Null);
}

#[tokio::test]
async fn the_public_address_needs_every_scope_and_locks_nobody_out() {
    let shop = Shop::start().await;
    let token = json!({"name": "Designer", "scopes": ["catalog"]});
    let token = shop.admin.post("/admin/tokens", token).await.expect(201);
    let edit = json!({"public_url": "https://shop.example"});
    let designer = shop.visitor.with_token(&text(&token["token"]));
    designer.patch("/admin/shop", edit.clone()).await.refused(403, "forbidden");
    shop.admin.patch("/admin/shop", edit).await.expect(200);

    let account = json!({"login": "a@example.com", "password": "correct horse", "nickname": "N"});
    shop.visitor.post("/accounts", account).await.expect(201);
    let own_address = shop.visitor.origin.as_str();
    for (page, secure) in
        [("https://shop.example", true), ("http://shop.example", true), (own_address, false)]
    {
        let sign_in = json!({"login": "a@example.com", "password": "correct horse"});
        let answer = shop.visitor.with_header("origin", page).post("/sessions", sign_in).await;
        let cookie = answer.headers["set-cookie"].to_str().unwrap();
        assert_eq!(cookie.contains("Secure"), secure, "{page}");
    }
}
