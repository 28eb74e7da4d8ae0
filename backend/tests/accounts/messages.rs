//! Codes, news of orders and reminders, by mail and by webhook.

use flashsale::types::Timestamp;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::administering::create_admin;
use super::*;
use crate::harness::{Mailbox, Receiver, ShopBuilder, in_seconds};

pub async fn with_mail() -> (ShopBuilder, Mailbox) {
    let mailbox = Mailbox::start().await;
    let shop = Shop::build()
        .env("FLASHSALE_PHONE_REGION", "CN")
        .env("FLASHSALE_SMTP_URL", &mailbox.url)
        .env("FLASHSALE_MAIL_FROM", "shop@example.com");
    (
        shop.env("FLASHSALE_PUBLIC_URL", "https://shop.example")
            .env("FLASHSALE_TIME_ZONE", "Asia/Shanghai"),
        mailbox,
    )
}

/// The fields that prove `login`, once the code that was `sent` has come.
pub async fn proof(mailbox: &Mailbox, login: &str, sent: Answer) -> Value {
    let sent = sent.expect(201);
    let (id, length) = (&sent["id"], sent["digits"].as_u64().unwrap() as usize);
    let body = mailbox.next(login).await.body;
    let code =
        body.split(|letter: char| !letter.is_ascii_digit()).find(|digits| digits.len() == length);
    json!({"code_id": id, "code": code.unwrap()})
}

pub fn with(proof: &Value, mut fields: Value) -> Value {
    fields.as_object_mut().unwrap().extend(proof.as_object().unwrap().clone());
    fields
}

pub async fn verified(shop: &Shop, login: &str) -> Caller {
    let buyer = member(shop, login).await;
    shop.admin.patch(&account_path(&buyer), json!({"verified": true})).await.expect(200);
    buyer
}

/// The warnings that wait for a deadline to near are left.
pub async fn until_all_is_sent(shop: &Shop) {
    let owed =
        "select count(*) from outbox where attempts > 0 or due_at < now() + interval '1 min'";
    until("the outbox owes nothing", async || shop.count(owed).await == 0).await;
}

fn in_shanghai(instant: &Value) -> String {
    let instant: Timestamp = text(instant).parse().unwrap();
    (instant.0 + chrono::Duration::hours(8)).format("%Y-%m-%d %H:%M (Asia/Shanghai)").to_string()
}

#[tokio::test]
async fn a_code_proves_its_own_login_once_within_a_few_tries() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop.start().await;
    let (login, sale) = ("mei@example.com", shop.sale(json!({"require_verified": true})).await);
    let (mei, li) = (member(&shop, login).await, member(&shop, "li@example.com").await);
    let own_code = async || proof(&mailbox, login, mei.post("/me/codes", Value::Null).await).await;
    let verify = |proof: &Value| mei.post("/me/verification", proof.clone());
    mei.pass(&sale, json!({})).await.refused(403, "not_eligible");

    // A stranger uses up the sends that anyone may ask for, and the owner still has their own.
    let ask = || shop.visitor.post("/codes", json!({"login": "MEI@example.com"}));
    for _ in 0..3 {
        proof(&mailbox, login, ask().await).await;
    }
    ask().await.refused(429, "rate_limited");

    let guessed = own_code().await;
    let wrong = json!({"code_id": guessed["code_id"], "code": if guessed["code"] == "000000" { "111111" } else { "000000" }});
    let guesses = join_all((0..20).map(|_| verify(&wrong))).await;
    assert_eq!(guesses.iter().filter(|guess| guess.code() == "wrong_code").count(), 5);
    verify(&guessed).await.refused(403, "code_expired");
    let late = own_code().await;
    shop.sql("update codes set expires_at = now()").await;
    verify(&late).await.refused(403, "code_expired");

    let mut good = own_code().await;
    li.post("/me/verification", good.clone()).await.refused(403, "wrong_code");
    let wide = text(&good["code"])
        .bytes()
        .map(|digit| char::from_u32(0xfee0 + u32::from(digit)).unwrap())
        .collect::<Vec<_>>();
    good["code"] = json!(itertools::join(wide, " "));
    assert_eq!(verify(&good).await.expect(200)["verified"], true);
    verify(&good).await.refused(403, "code_expired");
    mei.pass(&sale, json!({})).await.expect(201);
    shop.visitor
        .post("/codes", json!({"login": "13800138000"}))
        .await
        .refused(409, "cannot_deliver");
}

#[tokio::test]
async fn a_closed_shop_sends_codes_only_to_its_own_accounts_and_does_not_say_which() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop.env("FLASHSALE_REGISTRATION", "closed").start().await;
    assert!(create_admin(&shop, "boss@example.com", PASSWORD).await.status.success());
    for login in ["stranger@example.com", "boss@example.com"] {
        shop.visitor.post("/codes", json!({"login": login})).await.expect(201);
    }
    mailbox.next("boss@example.com").await;
    until_all_is_sent(&shop).await;
    assert_eq!(mailbox.unread(), 0);
}

#[tokio::test]
async fn a_line_break_in_a_name_adds_no_header_to_a_winners_mail() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop.start().await;
    let sale = shop.sale(json!({})).await;
    shop.sql(r"update products set name = E'Watch\r\nBcc: thief@example.com\r\n\r\n.\r\n'").await;
    let mei = verified(&shop, "mei@example.com").await;
    mei.patch("/me", json!({"nickname": "Mei\r\nCc: thief@example.com"})).await.expect(200);

    let order = format!("/orders/{}", mei.win(&sale).await);
    let won = mailbox.next("mei@example.com").await;
    let mut names: Vec<_> =
        won.headers.iter().map(|line| line.split_once(':').unwrap().0).collect();
    names.sort_unstable();
    assert_eq!(
        names,
        [
            "Auto-Submitted",
            "Content-Type",
            "Date",
            "From",
            "MIME-Version",
            "Message-ID",
            "Subject",
            "To"
        ]
    );
    assert!(
        won.headers.iter().any(|line| line.starts_with("Subject: You got Watch Bcc:")),
        "{won:?}"
    );
    let deadline = in_shanghai(&mei.get(&order).await.expect(200)["pay_by"]);
    for part in
        ["Hello Mei Cc:", &format!("Pay by {deadline}"), &format!("https://shop.example{order}")]
    {
        assert!(won.body.contains(part), "{won:?}");
    }

    until_all_is_sent(&shop).await;
    assert_eq!(mailbox.unread(), 0);
}

#[tokio::test]
async fn a_reminder_goes_once_to_those_who_still_want_it() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop.nodes(&["all", "all"]).start().await;
    let sale =
        shop.sale(json!({"starts_at": in_seconds(7200.0), "ends_at": in_seconds(9000.0)})).await;
    let path = format!("{}/reminder", sale.path());
    let (mei, li) =
        (verified(&shop, "mei@example.com").await, verified(&shop, "li@example.com").await);
    let requested = async |buyer: &Caller| buyer.get(&path).await.expect(200)["requested"] == true;
    member(&shop, "new@example.com")
        .await
        .put(&path, Value::Null)
        .await
        .refused(403, "not_eligible");
    for unreachable in [shop.buyer().await, verified(&shop, "13800138000").await] {
        unreachable.put(&path, Value::Null).await.refused(409, "cannot_deliver");
    }
    let live = shop.sale(json!({})).await;
    mei.put(&format!("{}/reminder", live.path()), Value::Null).await.refused(409, "wrong_status");

    let elsewhere = mei.at(&shop.nodes[1]);
    assert!(!requested(&elsewhere).await);
    for answer in join_all([&mei, &li, &mei].map(|buyer| buyer.put(&path, Value::Null))).await {
        answer.expect(200);
    }
    li.delete(&path).await.expect(200);
    assert!(requested(&mei).await && !requested(&li).await);
    until("the other node knows", async || requested(&elsewhere).await).await;
    assert_eq!(shop.count("select count(*) from reminders where sent").await, 0);

    let moved = shop
        .admin
        .patch(&sale.admin_path(""), json!({"starts_at": in_seconds(600.0)}))
        .await
        .expect(200);
    let mail = mailbox.next("mei@example.com").await;
    assert!(
        mail.body
            .contains(&format!("Field watch goes on sale at {}", in_shanghai(&moved["starts_at"]))),
        "{mail:?}"
    );
    mei.delete(&path).await.expect(200);
    mei.put(&path, Value::Null).await.expect(200);
    assert_eq!(shop.count("select count(*) from reminders where wanted and not sent").await, 0);
    until_all_is_sent(&shop).await;
    assert_eq!(mailbox.unread(), 0);
}

#[tokio::test]
async fn a_mobile_login_gets_its_code_through_the_signed_webhook() {
    let gateway = Receiver::start().await;
    let shop = Shop::build()
        .env("FLASHSALE_PHONE_REGION", "CN")
        .env("FLASHSALE_SMS_WEBHOOK_URL", &gateway.url)
        .env("FLASHSALE_SMS_WEBHOOK_SECRET", Receiver::SECRET)
        .start()
        .await;
    assert_eq!(shop.visitor.get("/shop").await.expect(200)["code_logins"], json!(["phone"]));

    let sent = shop
        .visitor
        .post("/codes", json!({"login": "138 0013 8000", "language": "zh-CN"}))
        .await
        .expect(201);
    let event = gateway.accepts("message.code", "to", "+8613800138000").await.body;
    let (data, code) = (&event["data"], text(&event["data"]["code"]));
    assert_eq!(data["language"], "zh-CN");
    assert!(text(&data["text"]).contains(&format!("验证码是 {code}")));
    let new = json!({"login": "13800138000", "password": PASSWORD, "nickname": "Mei", "code_id": sent["id"], "code": code});
    assert_eq!(shop.visitor.post("/accounts", new).await.expect(201)["verified"], true);
}
