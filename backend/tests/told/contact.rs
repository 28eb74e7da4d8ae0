//! Where a buyer is sent messages, and in which zone.

use super::*;
use crate::accounts::messages::verified;
use crate::harness::Receiver;

#[tokio::test]
async fn a_merchants_user_is_told_at_the_address_that_the_merchant_last_gave() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop.env("FLASHSALE_EXTERNAL_SIGN_IN_URL", "https://brand.example/drops?from=mail");
    let shop = shop.start().await;
    let give = async |mut fields: Value| {
        fields["external_id"] = json!("Ana@Example.com");
        shop.admin
            .post("/admin/buyer-sessions", json!({"buyers": [{"external_id": "other"}, fields]}))
            .await
    };
    let ana = customer(&shop, json!({"email": "Ana@Example.com"})).await;
    let order = ana.win(&shop.sale(json!({})).await).await;
    let mail = mailbox.next("ana@example.com").await.body;
    assert!(mail.starts_with("Hello,"), "{mail}");
    assert!(
        mail.contains(&format!("https://brand.example/drops?from=mail&next=%2Forders%2F{order}\n")),
        "{mail}"
    );

    for (field, wrong) in [("email", "ana@"), ("time_zone", "UTC+8")] {
        assert_eq!(
            give(json!({field: wrong})).await.expect(400)["errors"][0]["pointer"],
            format!("/buyers/1/{field}")
        );
    }
    give(json!({"email": "new@example.com", "time_zone": "europe/lisbon"})).await.expect(201);
    give(json!({})).await.expect(201);
    let me = ana.get("/me").await.expect(200);
    assert_eq!(
        (&me["email"], &me["time_zone"]),
        (&json!("new@example.com"), &json!("Europe/Lisbon"))
    );
    ana.win(&shop.sale(json!({})).await).await;
    assert!(mailbox.next("new@example.com").await.body.contains("(Europe/Lisbon)"));

    give(json!({"email": null})).await.expect(201);
    ana.win(&shop.sale(json!({})).await).await;
    until_all_is_sent(&shop).await;
    assert_eq!(mailbox.unread(), 0);

    let leaver =
        customer(&shop, json!({"email": "lin@example.com", "time_zone": "Asia/Tokyo"})).await;
    leaver.post("/me/deletion", json!({})).await.expect(204);
    let kept =
        "select count(*) from accounts where email = 'lin@example.com' or time_zone = 'Asia/Tokyo'";
    assert_eq!(shop.count(kept).await, 0);
}

#[tokio::test]
async fn the_zone_follows_the_device_and_an_unknown_one_keeps_nobody_out() {
    let shop = Shop::start().await;
    let mut fields = json!({"login": "mei@example.com", "password": "correct horse", "nickname": "Mei", "time_zone": "Asia/Calcutta"});
    assert_eq!(
        shop.visitor.post("/accounts", fields.clone()).await.expect(201)["time_zone"],
        "Asia/Calcutta"
    );
    fields.as_object_mut().unwrap().remove("nickname");
    let mut token = Value::Null;
    for sent in ["Europe/Paris", "Etc/Unknown"] {
        fields["time_zone"] = json!(sent);
        let mut session = shop.visitor.post("/sessions", fields.clone()).await.expect(201);
        assert_eq!(session["account"]["time_zone"], "Europe/Paris");
        token = session["token"].take();
    }
    let mei = shop.visitor.with_token(&text(&token));
    mei.patch("/me", json!({"time_zone": "Etc/Unknown"})).await.expect(400);
    assert_eq!(
        mei.patch("/me", json!({"time_zone": "Asia/Tokyo"})).await.expect(200)["time_zone"],
        "Asia/Tokyo"
    );
}

#[tokio::test]
async fn sms_carries_only_what_calls_for_action_unless_the_merchant_asks_for_more() {
    let essential = ["message.won", "message.lapsing"];
    let asked_for = ["message.entered", "message.won", "message.lapsing", "message.lapsed"];
    for (also, expected) in
        [("paid", &essential[..]), ("Entered, lapsed", &asked_for), ("all", &asked_for)]
    {
        let gateway = Receiver::start().await;
        let shop = Shop::build()
            .env("FLASHSALE_PHONE_REGION", "CN")
            .env("FLASHSALE_SMS_WEBHOOK_URL", &gateway.url)
            .env("FLASHSALE_SMS_WEBHOOK_SECRET", Receiver::SECRET);
        let shop = shop.env("FLASHSALE_SMS_ALSO", also).start().await;
        let (mei, sale) = (verified(&shop, "13800138000").await, draw(&shop, 1).await);
        mei.attempt(&sale, json!({})).await.unwrap();
        until_all_is_sent(&shop).await;
        hold_draw(&shop, &sale).await;
        let won =
            gateway.accepts("message.won", "product", "Field watch").await.body["data"].take();
        assert!(
            text(&won["text"]).contains(&text(&won["pay_by"]))
                && text(&won["text"]).ends_with(&text(&won["url"]))
        );
        warn_now(&shop).await;
        gateway.accepts("message.lapsing", "pay_by", &text(&won["pay_by"])).await;
        shop.sql("update orders set pay_by = now()").await;
        until("it has expired", async || {
            shop.count("select count(*) from orders where holds").await == 0
        })
        .await;
        until_all_is_sent(&shop).await;
        let types: Vec<_> = gateway.posts().iter().map(|post| text(&post.body["type"])).collect();
        assert_eq!(types, expected);
    }
}
