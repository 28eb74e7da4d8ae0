//! What a buyer does with their own account.

use std::io::Cursor;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use super::*;

#[tokio::test]
async fn a_login_is_one_account_however_it_is_typed() {
    let shop = Shop::build().env("FLASHSALE_PHONE_REGION", "CN").start().await;
    let account = register(&shop.visitor, "138-0013-8000").await.expect(201);
    assert_eq!(account["login"], "+8613800138000");
    assert_eq!((&account["verified"], &account["sign_in_count"]), (&json!(false), &json!(0)));
    for (count, typed) in (1..).zip(["13800138000", "+86 138 0013 8000", "１３８００１３８０００"])
    {
        register(&shop.visitor, typed).await.refused(409, "login_taken");
        let me = session(&shop, typed).await.get("/me").await.expect(200);
        assert_eq!((&me["id"], &me["sign_in_count"]), (&account["id"], &json!(count)));
        assert!(me["last_sign_in_at"].is_string());
    }

    let racers = join_all(
        [" Mei@Example.com", "mei@example.COM ", "MEI@example.com"]
            .map(|typed| register(&shop.visitor, typed)),
    );
    assert_eq!(racers.await.iter().filter(|answer| answer.status == 201).count(), 1);
    let unknown = sign_in(&shop.visitor, "nobody@example.com", PASSWORD).await;
    unknown.refused(401, "bad_credentials");
    assert_eq!(
        sign_in(&shop.visitor, "mei@example.com", " correct horse").await.text,
        unknown.text
    );
    assert_eq!(
        register(&shop.visitor, "12345").await.expect(400)["errors"][0]["pointer"],
        "/login"
    );
    let short = json!({"login": "li@example.com", "password": "1234567", "nickname": "Li"});
    assert_eq!(
        shop.visitor.post("/accounts", short).await.expect(400)["errors"][0]["pointer"],
        "/password"
    );

    let mei = session(&shop, "mei@example.com").await;
    let me = mei.patch("/me", json!({"nickname": " 小梅 ", "language": "zh-cn"})).await.expect(200);
    assert_eq!((&me["nickname"], &me["language"]), (&json!("小梅"), &json!("zh-CN")));
    mei.patch("/me", json!({"level": 9})).await.refused(400, "invalid_request");
    let stored = dump(&shop).await;
    assert!(stored.contains("mei@example.com"));
    assert_absent(&stored, PASSWORD);
    assert_absent(&stored, mei.token.as_ref().unwrap());
}

#[tokio::test]
async fn sessions_outlive_redis_and_end_on_every_node() {
    let shop = Shop::with_two_nodes().await;
    let (login, other) = ("mei@example.com", &shop.nodes[1]);
    let (phone, laptop, tablet) =
        (member(&shop, login).await, session(&shop, login).await, session(&shop, login).await);
    phone.get("/me").await.expect(200);
    shop.empty_redis().await;
    for device in [&phone, &laptop, &tablet] {
        device.at(other).get("/me").await.expect(200);
    }

    let loads =
        async || shop.admin.metric("flashsale_cache_queries_total{cache=\"account\"}").await;
    let before = loads().await;
    for _ in 0..100 {
        phone.get("/me").await.expect(200);
    }
    assert!(before > 0.0 && loads().await - before <= 3.0);
    phone.patch("/me", json!({"nickname": "Plum"})).await.expect(200);
    until("the other node shows the edit", async || {
        laptop.at(other).get("/me").await.body["nickname"] == "Plum"
    })
    .await;

    let out = tablet.delete("/sessions/current").await;
    assert!(cookie(&out, "flashsale_session").1.contains("Max-Age=0"));
    tablet.get("/me").await.refused(401, "unauthenticated");
    until_signed_out(&tablet.at(other)).await;

    let link = laptop.post("/me/handoff-links", Value::Null).await.expect(201);
    let change = |current| json!({"current_password": current, "new_password": "battery staple"});
    phone.put("/me/password", change("wrong")).await.refused(403, "wrong_password");
    phone.put("/me/password", change(PASSWORD)).await.expect(204);
    until_signed_out(&laptop.at(other)).await;
    let link = json!({"token": text(&link["url"]).split_once("#token=").unwrap().1});
    shop.visitor.post("/sessions/handoff", link).await.refused(403, "link_expired");
    phone.at(other).get("/me").await.expect(200);
    sign_in(&shop.visitor, login, PASSWORD).await.refused(401, "bad_credentials");

    shop.admin.patch(&account_path(&phone), json!({"blocked": true})).await.expect(200);
    until_signed_out(&phone.at(other)).await;
    sign_in(&shop.visitor, login, "battery staple").await.refused(403, "account_blocked");
    shop.admin.patch(&account_path(&phone), json!({"blocked": false})).await.expect(200);
    sign_in(&shop.visitor, login, "battery staple").await.expect(201);
    phone.get("/me").await.refused(401, "unauthenticated");

    let metrics = token(&shop, &["metrics"]).await;
    metrics.at(other).get("/me").await.refused(403, "forbidden");
    shop.admin.delete(&format!("/admin/tokens/{}", metrics.id)).await.expect(204);
    until_signed_out(&metrics.at(other)).await;
}

#[tokio::test]
async fn a_deleted_account_leaves_its_orders_and_nothing_personal() {
    let shop = Shop::start().await;
    let (sale, mei) = (shop.sale(json!({})).await, member(&shop, "mei@example.com").await);
    mei.patch("/me", json!({"nickname": "Plum blossom"})).await.expect(200);
    let mut picture = Cursor::new(Vec::new());
    image::RgbImage::new(40, 30).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    let upload =
        || mei.send(mei.request(Method::PUT, "/api/v1/me/avatar").body(picture.get_ref().clone()));
    let avatar = text(&upload().await.expect(200)["avatar_url"]);
    shop.visitor.send(shop.visitor.request(Method::GET, &avatar)).await.expect(200);
    assert!(mei.delete("/me/avatar").await.expect(200)["avatar_url"].is_null());
    upload().await.expect(200);

    let order = mei.win(&sale).await;
    let address = json!({"name": "Mei Lin", "phone": "13800138000", "country": "CN", "region": "Jiangsu", "city": "Suzhou", "line1": "8 Garden Lane"});
    mei.put(&format!("/orders/{order}/address"), address).await.expect(200);
    let delete = |password| mei.post("/me/deletion", json!({"password": password}));
    mei.post("/me/deletion", Value::Null).await.refused(400, "invalid_request");
    delete("wrong").await.refused(403, "wrong_password");
    let payment = json!({"reference": "bank 1", "amount": 999, "currency": "USD"});
    shop.admin.post(&format!("/admin/orders/{order}/payments"), payment).await.expect(200);
    shop.admin.post(&format!("/admin/orders/{order}/ship"), json!({})).await.expect(200);
    let keyed = mei.with_header("idempotency-key", "1");
    keyed.post(&format!("/orders/{order}/receive"), Value::Null).await.expect(200);
    // Deleting and registering again would be a way round the sale's limit.
    delete(PASSWORD).await.refused(409, "account_in_use");

    let (later, li) = (shop.sale(json!({})).await, shop.buyer().await);
    li.win(&later).await;
    for sale in [&sale, &later] {
        shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    }
    shop.admin.delete(&account_path(&li)).await.refused(409, "account_in_use");
    assert!(dump(&shop).await.contains("Garden Lane"));
    delete(PASSWORD).await.expect(204);

    mei.get("/me").await.refused(401, "unauthenticated");
    shop.admin.get(&account_path(&mei)).await.refused(404, "not_found");
    assert_eq!(
        shop.admin.get(&format!("/admin/orders/{order}")).await.expect(200)["status"],
        "received"
    );
    let stored = dump(&shop).await.to_lowercase();
    for personal in
        ["mei@example.com", "plum blossom", "mei lin", "13800138000", "suzhou", "garden", "argon2"]
    {
        assert_absent(&stored, personal);
    }
    assert_eq!(shop.count("select count(*) from pictures").await, 0);
    assert_eq!(shop.count("select count(*) from idempotency_records").await, 0);
    assert_ne!(member(&shop, "mei@example.com").await.id, mei.id);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn what_has_expired_is_refused_and_cleared_away() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let (old, young) = (shop.buyer().await, shop.buyer().await);
    let link = young
        .with_header("idempotency-key", "1")
        .post("/me/handoff-links", Value::Null)
        .await
        .expect(201);
    shop.sql(&format!(
        "update sessions set expires_at = now() where account_id = '{}';
         update links set expires_at = now(); update idempotency_records set expires_at = now();
         insert into codes values (gen_random_uuid(), 'a@example.com', 'en', '123456', 0, now())",
        old.id
    ))
    .await;
    old.get("/me").await.refused(401, "unauthenticated");
    let link = json!({"token": text(&link["url"]).split_once("#token=").unwrap().1});
    shop.visitor.post("/sessions/handoff", link).await.refused(403, "link_expired");

    let _worker = shop.start_node("worker").await;
    let rows = ["sessions", "links", "codes", "idempotency_records"]
        .map(|table| format!("(select count(*) from {table})"));
    until("one session is all that is left", async || shop.count(&rows.join(" + ")).await == 1)
        .await;
    young.get("/me").await.expect(200);
}
