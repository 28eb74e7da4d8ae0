//! Challenges, and what a guess does and does not use up.

mod hearing;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fred::prelude::{Builder, ClientLike, Config, KeysInterface};
use futures_util::future::join_all;
use itertools::Itertools;
use serde_json::{Value, json};

use self::hearing::spoken_digits;
use crate::harness::{Answer, Caller, Sale, Shop, in_seconds, text, until};

async fn ask(buyer: &Caller, sale: &Sale, request: Value) -> Answer {
    buyer.post(&format!("{}/challenges", sale.path()), request).await
}

/// The answer that the server keeps, which a person would read from the media.
async fn answer_to(shop: &Shop, sale: &Sale, buyer: &Caller, challenge: &Value) -> String {
    let redis = Builder::from_config(Config::from_url(&shop.urls.redis).unwrap()).build().unwrap();
    redis.init().await.unwrap();
    let (namespace, id) = (shop.namespace().await, text(&challenge["id"]));
    redis.get(format!("{namespace}:{{challenges}}:{}:{}:{id}", sale.id, buyer.id)).await.unwrap()
}

/// A request for a pass with the right answer to a new challenge.
async fn solved(shop: &Shop, sale: &Sale, buyer: &Caller) -> Value {
    let challenge = ask(buyer, sale, json!({})).await.expect(201);
    let answer = answer_to(shop, sale, buyer, &challenge).await;
    json!({"challenge_id": challenge["id"], "answer": answer})
}

fn media(challenge: &Value, kind: &str) -> Vec<u8> {
    let url = text(&challenge["media"]);
    BASE64_STANDARD.decode(url.strip_prefix(&format!("data:{kind};base64,")).unwrap()).unwrap()
}

#[tokio::test]
async fn a_challenge_is_good_for_one_guess_by_its_own_buyer_at_its_own_sale() {
    let shop = Shop::with_two_nodes().await;
    let always = json!({"challenge_policy": "always"});
    let (sale, other_sale) = (shop.sale(always.clone()).await, shop.sale(always).await);
    let (buyer, stranger) = (shop.buyer().await, shop.buyer().await);
    buyer.pass(&sale, json!({})).await.refused(403, "challenge_required");
    ask(&shop.visitor, &sale, json!({})).await.refused(401, "unauthenticated");

    let right = solved(&shop, &sale, &buyer).await;
    let wrong = json!({"challenge_id": right["challenge_id"], "answer": "1000"});
    buyer.pass(&sale, wrong).await.refused(403, "wrong_answer");
    buyer.pass(&sale, right).await.refused(403, "challenge_expired");

    // None of these uses the challenge up.
    let right = solved(&shop, &sale, &buyer).await;
    stranger.pass(&sale, right.clone()).await.refused(403, "challenge_expired");
    buyer.pass(&other_sale, right.clone()).await.refused(403, "challenge_expired");
    let blank = json!({"challenge_id": right["challenge_id"], "answer": " "});
    buyer.pass(&sale, blank).await.refused(403, "challenge_required");

    let at_nodes = [0, 1].map(|node| buyer.at(&shop.nodes[node]));
    let answers = join_all((0..50).map(|n| at_nodes[n % 2].pass(&sale, right.clone()))).await;
    let codes = answers.iter().map(Answer::code).counts();
    assert_eq!(codes, [("", 1), ("challenge_expired", 49)].into());

    let right = solved(&shop, &sale, &buyer).await;
    shop.empty_redis().await;
    buyer.pass(&sale, right).await.refused(403, "challenge_expired");
}

#[tokio::test]
async fn the_digits_that_are_heard_are_accepted_as_people_type_them() {
    let shop = Shop::start().await;
    let (sale, buyer) =
        (shop.sale(json!({"challenge_policy": "always"})).await, shop.buyer().await);
    let challenge = ask(&buyer, &sale, json!({"kind": "audio"})).await.expect(201);
    let answer = spoken_digits(&media(&challenge, "audio/wav"));
    assert_eq!(answer.len(), 4);
    let widen = |digit| char::from_u32(u32::from(digit) + 0xFEE0).unwrap();
    let typed = format!(" {} ", answer.bytes().map(widen).join(" "));
    let request = json!({"challenge_id": challenge["id"], "answer": typed});
    assert_eq!(buyer.attempt(&sale, request).await.unwrap()["status"], "won");
    ask(&buyer, &sale, json!({})).await.refused(409, "buyer_limit_reached");
}

#[tokio::test]
async fn an_answer_typed_before_the_start_outlasts_every_other_refusal() {
    let shop = Shop::start().await;
    let buyer = shop.buyer().await;
    let terms =
        json!({"challenge_policy": "always", "starts_at": in_seconds(1800.0), "total_stock": 1});
    let sale = shop.sale(terms).await;
    let start_in = async |seconds| {
        let change = json!({"starts_at": in_seconds(seconds)});
        shop.admin.patch(&sale.admin_path(""), change).await.expect(200);
    };
    ask(&buyer, &sale, json!({})).await.refused(409, "not_started");
    start_in(115.0).await;
    let right = solved(&shop, &sale, &buyer).await;
    buyer.pass(&sale, right.clone()).await.refused(409, "not_started");
    start_in(-1.0).await;

    let act =
        async |action, body| shop.admin.post(&sale.admin_path(action), body).await.expect(200);
    act("/pause", Value::Null).await;
    buyer.pass(&sale, right.clone()).await.refused(409, "paused");
    ask(&buyer, &sale, json!({})).await.refused(409, "paused");
    act("/resume", Value::Null).await;
    act("/stock-adjustments", json!({"delta": -1})).await;
    buyer.pass(&sale, right.clone()).await.refused(409, "sold_out");
    until("challenges are refused", async || {
        ask(&buyer, &sale, json!({})).await.code() == "sold_out"
    })
    .await;
    shop.admin.patch(&sale.admin_path(""), json!({"waiting_list": true})).await.expect(200);
    ask(&buyer, &sale, json!({})).await.expect(201);
    act("/stock-adjustments", json!({"delta": 1})).await;
    until("the answer is taken", async || buyer.pass(&sale, right.clone()).await.status == 201)
        .await;
}

#[tokio::test]
async fn pictures_are_rendered_ahead_only_for_a_sale_that_needs_them_and_never_repeat() {
    let shop = Shop::build().env("FLASHSALE_CHALLENGE_POOL", "120").start().await;
    let pool = async || shop.admin.metric("flashsale_challenge_pool").await;
    shop.sale(json!({"challenge_policy": "never"})).await;
    shop.sale(json!({"challenge_policy": "always", "starts_at": in_seconds(1800.0)})).await;
    let sale =
        shop.sale(json!({"challenge_policy": "always", "starts_at": in_seconds(115.0)})).await;
    until("the pool is full", async || pool().await == 120.0).await;

    let buyer = shop.buyer().await;
    let challenges = join_all((0..200).map(|_| ask(&buyer, &sale, json!({})))).await;
    let files: Vec<_> =
        challenges.into_iter().map(|c| media(&c.expect(201), "image/png")).collect();
    assert!(files.iter().all_unique());
    assert_eq!(image::load_from_memory(&files[0]).unwrap().width(), 200);

    shop.admin
        .patch(&sale.admin_path(""), json!({"starts_at": in_seconds(-600.0)}))
        .await
        .expect(200);
    until("only the reserve is left", async || pool().await == 100.0).await;
    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    until("the pool is let go", async || pool().await == 0.0).await;
}

#[tokio::test]
async fn only_an_address_with_many_buyers_or_requests_is_asked_for_an_answer() {
    let builder = Shop::build().nodes(&["all", "api"]);
    let shop = builder.env("FLASHSALE_TRUSTED_PROXIES", "127.0.0.1").start().await;
    let sale = shop.sale(json!({"challenge_policy": "when_suspicious"})).await;
    let buyers = shop.buyers(8).await;
    let from = |address, buyer: usize, node: usize| {
        buyers[buyer].at(&shop.nodes[node % 2]).with_header("x-forwarded-for", address)
    };

    for n in 0..5 {
        from("192.0.2.1", n, n).pass(&sale, json!({})).await.expect(201);
    }
    let sixth = from("192.0.2.1", 5, 5);
    for _ in 0..2 {
        sixth.pass(&sale, json!({})).await.refused(403, "challenge_required");
    }
    sixth.pass(&sale, solved(&shop, &sale, &sixth).await).await.expect(201);

    for n in 0..20 {
        from("192.0.2.2", 6, n).pass(&sale, json!({})).await.expect(201);
    }
    from("192.0.2.2", 6, 0).pass(&sale, json!({})).await.refused(403, "challenge_required");
    from("192.0.2.3", 7, 0).pass(&sale, json!({})).await.expect(201);
}
