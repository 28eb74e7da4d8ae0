//! Messages when there are many of them, or a server is slow: their order, and their limits.

use serde_json::{Value, json};

use super::messages::{until_all_is_sent, verified, with_mail};
use super::*;
use crate::harness::{Receiver, ShopBuilder, in_seconds};

fn with_sms(shop: ShopBuilder, gateway: &Receiver) -> ShopBuilder {
    shop.env("FLASHSALE_SMS_WEBHOOK_URL", &gateway.url)
        .env("FLASHSALE_SMS_WEBHOOK_SECRET", Receiver::SECRET)
}

async fn ask_code(shop: &Shop, login: &str) -> Answer {
    shop.visitor.post("/codes", json!({"login": login})).await
}

/// Buyers whose verified logins are `login` of each number from 10.
async fn crowd(shop: &Shop, count: usize, login: impl Fn(usize) -> String) -> Vec<Caller> {
    let buyers = shop.buyers(count).await;
    for (number, buyer) in (10..).zip(&buyers) {
        let (login, id) = (login(number), &buyer.id);
        shop.sql(&format!("update accounts set login = '{login}' where id = '{id}'")).await;
    }
    buyers
}

/// Makes a reminder due for each buyer, and waits until the outbox has them all.
async fn remind(shop: &Shop, buyers: &[Caller]) {
    let sale = shop.sale(json!({"starts_at": in_seconds(600.0)})).await;
    for buyer in buyers {
        buyer.put(&format!("{}/reminder", sale.path()), Value::Null).await.expect(200);
    }
    let unqueued = "select count(*) from reminders where not sent";
    until("the reminders are queued", async || shop.count(unqueued).await == 0).await;
}

#[tokio::test]
async fn a_message_waits_behind_nothing_less_urgent_and_behind_no_other_channel() {
    let ((shop, mailbox), gateway) = (with_mail().await, Receiver::start().await);
    let shop = with_sms(shop, &gateway).start().await;
    let sale = shop.sale(json!({"total_stock": 100})).await;
    let nothing_has_failed = async || {
        assert_eq!(shop.count("select count(last_error) from outbox").await, 0);
    };
    ask_code(&shop, "greylisted@example.com").await.expect(201);
    mailbox.next("greylisted@example.com").await;
    until_all_is_sent(&shop).await;

    mailbox.stall("slow");
    let slow = crowd(&shop, 20, |number| format!("slow{number}@example.com")).await;
    remind(&shop, &slow).await;
    verified(&shop, "winner@example.com").await.win(&sale).await;
    mailbox.next("winner@example.com").await;
    for buyer in &slow {
        buyer.win(&sale).await;
    }
    ask_code(&shop, "mei@example.com").await.expect(201);
    mailbox.next("mei@example.com").await;

    for number in 30..50 {
        ask_code(&shop, &format!("slow{number}@example.com")).await.expect(201);
    }
    ask_code(&shop, "138 0013 8000").await.expect(201);
    gateway.accepts("message.code", "to", "+8613800138000").await;
    verified(&shop, "139 0013 9000").await.win(&sale).await;
    gateway.accepts("message.won", "to", "+8613900139000").await;
    nothing_has_failed().await;

    mailbox.resume();
    until_all_is_sent(&shop).await;
    assert_eq!((mailbox.unread(), mailbox.most_connections()), (60, 3));

    gateway.hang();
    for number in 10..30 {
        ask_code(&shop, &format!("137 0013 70{number}")).await.expect(201);
    }
    ask_code(&shop, "lin@example.com").await.expect(201);
    mailbox.next("lin@example.com").await;
    nothing_has_failed().await;
}

#[tokio::test]
async fn a_server_that_is_slow_to_accept_a_mail_gets_it_once() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop.nodes(&["all", "worker"]).start().await;
    ask_code(&shop, "greylisted@example.com").await.expect(201);
    mailbox.next("greylisted@example.com").await;
    until_all_is_sent(&shop).await;

    mailbox.stall("slow");
    ask_code(&shop, "slow@example.com").await.expect(201);
    mailbox.next("slow@example.com").await;
    let overdue = "select count(*) from outbox where created_at < now() - interval '22 s'";
    until("the server has taken 22 s", async || shop.count(overdue).await == 1).await;
    let leased =
        "select count(*) from outbox where attempts = 1 and due_at > created_at + interval '35 s'";
    assert_eq!(shop.count(leased).await, 1);
    mailbox.resume();
    ask_code(&shop, "mei@example.com").await.expect(201);
    mailbox.next("mei@example.com").await;
    until_all_is_sent(&shop).await;
    assert_eq!(mailbox.unread(), 0);
}

#[tokio::test]
async fn at_the_rate_limit_some_mail_is_still_left_for_a_code_and_for_a_winner() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop.env("FLASHSALE_SMTP_MAILS_PER_MINUTE", "1").start().await;
    remind(&shop, &crowd(&shop, 5, |number| format!("fan{number}@example.com")).await).await;
    let greylisted = "select count(last_error) from outbox";
    until("the reminders have had their share", async || {
        shop.count(greylisted).await == 1 && mailbox.unread() == 2
    })
    .await;
    ask_code(&shop, "mei@example.com").await.expect(201);
    mailbox.next("mei@example.com").await;
    assert_eq!(mailbox.unread(), 2);

    for number in 0..20 {
        ask_code(&shop, &format!("flood{number}@example.com")).await.expect(201);
    }
    verified(&shop, "winner@example.com").await.win(&shop.sale(json!({})).await).await;
    mailbox.next("winner@example.com").await;
    assert_eq!(mailbox.unread(), 2);
}

#[tokio::test]
async fn sms_goes_only_to_the_shops_country_and_those_listed() {
    let gateway = Receiver::start().await;
    let shop = with_sms(Shop::build(), &gateway).env("FLASHSALE_PHONE_REGION", "US");
    let shop = shop.env("FLASHSALE_SMS_COUNTRIES", "ca, de").start().await;
    // Jamaica shares the calling code of the United States.
    for abroad in ["+86 138 0013 8000", "876 210 1234"] {
        let answer = ask_code(&shop, abroad).await;
        answer.refused(409, "cannot_deliver");
        assert_eq!(answer.body["reason"], "sms_country");
    }
    let abroad = verified(&shop, "+86 139 0013 9000").await;
    abroad.post("/me/codes", Value::Null).await.refused(409, "cannot_deliver");
    let later = shop.sale(json!({"starts_at": in_seconds(600.0)})).await;
    let reminder = abroad.put(&format!("{}/reminder", later.path()), Value::Null).await;
    reminder.refused(409, "cannot_deliver");
    abroad.win(&shop.sale(json!({})).await).await;
    for number in ["+14155550123", "+15062345678", "+4915123456789"] {
        ask_code(&shop, number).await.expect(201);
        gateway.accepts("message.code", "to", number).await;
    }
    until_all_is_sent(&shop).await;
    assert_eq!(gateway.posts().len(), 3);
}

#[tokio::test]
async fn strangers_can_use_up_only_half_of_a_days_sms() {
    let gateway = Receiver::start().await;
    let shop = with_sms(Shop::build(), &gateway).env("FLASHSALE_PHONE_REGION", "CN");
    let shop = shop.env("FLASHSALE_SMS_PER_DAY", "8").nodes(&["all", "all"]).start().await;
    let ask = |number: usize| {
        let visitor = shop.visitor.at(&shop.nodes[number % 2]);
        async move { visitor.post("/codes", json!({"login": format!("137001370{number}")})).await }
    };
    let answers = futures_util::future::join_all((10..30).map(ask)).await;
    let refused: Vec<_> = answers.iter().filter(|answer| answer.status != 201).collect();
    assert_eq!(refused.len(), 16);
    refused[0].refused(429, "rate_limited");
    assert_eq!(refused[0].body["reason"], "sms_ceiling");
    // Anyone can claim a number, so an unverified account is still a stranger's.
    let claimant = member(&shop, "135 0013 5000").await;
    claimant.post("/me/codes", Value::Null).await.refused(429, "rate_limited");

    let buyers = crowd(&shop, 3, |number| format!("+86139001390{number}")).await;
    remind(&shop, &buyers).await;
    let unsent = "select count(*) from outbox where failed_at is null";
    until("the reminders have gone", async || shop.count(unsent).await == 0).await;
    assert_eq!(gateway.posts().len(), 6);
    ask_code(&shop, "+8613900139010").await.expect(201);
    buyers[1].win(&shop.sale(json!({})).await).await;
    gateway.accepts("message.won", "to", "+8613900139011").await;
    ask_code(&shop, "+8613900139012").await.refused(429, "rate_limited");

    shop.sql("update sms_count set day = day - 1").await;
    ask(30).await.expect(201);
}
