//! What telling a crowd costs, and whom it may delay.

use futures_util::future::join_all;

use super::*;

/// Adds entrants, each with the address `{name}N@example.com`, as the worker would have stored them.
async fn add_entrants(shop: &Shop, sale: &Sale, name: &str, count: usize) {
    shop.sql(&format!(
        r"with buyers as (
              insert into accounts (id, external_id, email, nickname, verified)
              select gen_random_uuid(), '{name}' || n, '{name}' || n || '@example.com', '', true
              from generate_series(1, {count}) as n returning id
          ), counted as (update variants set waiters = waiters + {count} where sale_id = '{0}' returning id)
          insert into purchases (id, sale_id, buyer_id, variant_id, quantity, unit_price, channel, status, holds,
              ticket, admitted_at, version)
          select gen_random_uuid(), '{0}', buyers.id, counted.id, 1, 999, 'web', 'waiting', true,
              '\x00'::bytea || substr(sha256(buyers.id::text::bytea), 1, 17), now() - interval '1 min', 0
          from buyers, counted",
        sale.id
    ))
    .await;
}

#[tokio::test]
async fn a_commit_adds_one_job_however_many_it_concerns() {
    let (shop, _mailbox) = with_mail().await;
    let shop = shop.start().await;
    hold_topic(&shop, "buyer_news").await;
    let (free, raffle) =
        (shop.sale(json!({"price": 0, "total_stock": 60})).await, draw(&shop, 60).await);
    let buyers = shop.buyers(60).await;
    for sale in [&free, &raffle] {
        join_all(buyers.iter().map(|buyer| buyer.attempt(sale, json!({})))).await;
    }
    let commits = shop.count("select count(distinct (sale_id, version)) from purchases").await;
    assert_eq!(shop.count("select count(*) from outbox").await, commits);

    hold_draw(&shop, &raffle).await;
    until("all have won", async || shop.count("select count(*) from orders").await == 120).await;
    assert_eq!(shop.count("select count(*) from outbox").await, commits + 2);
}

#[tokio::test]
async fn news_for_many_losers_waits_in_one_job_and_delays_no_code_or_winner() {
    let scene = Scene::start().await;
    let (shop, mailbox) = (&scene.shop, &scene.mailbox);
    let sale = draw(shop, 0).await;
    add_entrants(shop, &sale, "slow", 5000).await;
    mailbox.stall("slow");
    hold_draw(shop, &sale).await;
    let bulk = "select count(*) from outbox where topic = 'mail_bulk'";
    until("the first page is queued", async || shop.count(bulk).await > 1).await;

    scene.buy(&shop.sale(json!({})).await, json!({})).await;
    scene.told(["You got", "抢到"]).await;
    for (login, language, words) in
        [("lin@example.com", "zh-CN", "验证码是"), ("kai@example.com", "en", "code is")]
    {
        shop.visitor
            .post("/codes", json!({"login": login, "language": language}))
            .await
            .expect(201);
        assert!(mailbox.next(login).await.html.contains(words));
    }
    assert_eq!(shop.count(bulk).await, 1001);
}

#[tokio::test]
async fn every_page_of_a_crowd_is_told_once() {
    let (shop, mailbox) = with_mail().await;
    let shop = shop
        .env("FLASHSALE_SMTP_MAILS_PER_MINUTE", "60000")
        .nodes(&["all", "worker"])
        .start()
        .await;
    let (raffle, later) =
        (draw(&shop, 0).await, shop.sale(json!({"starts_at": in_seconds(3000.0)})).await);
    add_entrants(&shop, &raffle, "fan", 2500).await;
    shop.sql(&format!(
        "update accounts set email = null where email not like '%00@example.com';
         insert into reminders (account_id, sale_id, wanted, expires_at, known_start)
         select accounts.id, sales.id, true, ends_at, starts_at from accounts, sales where sales.id = '{}'",
        later.id
    ))
    .await;
    let all_are_told = async |words| {
        for fan in 1..=25 {
            assert!(mailbox.next(&format!("fan{fan}00@example.com")).await.body.contains(words));
        }
        until_all_is_sent(&shop).await;
        assert_eq!(mailbox.unread(), 0);
    };
    hold_draw(&shop, &raffle).await;
    all_are_told("not drawn").await;
    shop.admin
        .patch(&later.admin_path(""), json!({"starts_at": in_seconds(2000.0)}))
        .await
        .expect(200);
    all_are_told("now goes on sale").await;
}
