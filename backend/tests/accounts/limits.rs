//! Rate limits: scripts gain little, and nobody else pays for them.

use futures_util::future::{join, join_all};
use serde_json::json;

use super::*;

/// Counts every request that the limiter has taken to Redis.
pub const REDIS_COUNTS: &str = "flashsale_batch_size_sum{stage=\"limiter\"}";

fn from(caller: &Caller, host: usize) -> Caller {
    caller.with_header("x-forwarded-for", &format!("192.0.2.{host}"))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_campus_on_one_address_all_buys_while_one_noisy_buyer_is_refused() {
    let shop = Shop::build().nodes(&["all", "all"]).default_limits().start().await;
    let sale = shop.sale(json!({"total_stock": 201})).await;
    let (campus, noisy) = (shop.buyers(200).await, shop.buyer().await);
    let noise =
        (0..100).map(async |n| from(&noisy, n).at(&shop.nodes[n % 2]).pass(&sale, json!({})).await);
    let wins = campus
        .iter()
        .enumerate()
        .map(async |(n, buyer)| buyer.at(&shop.nodes[n % 2]).win(&sale).await);
    let (noise, _) = join(join_all(noise), join_all(wins)).await;

    assert_eq!(shop.count("select count(*) from orders").await, 200);
    let refusals: Vec<_> = noise.iter().filter(|answer| answer.status != 201).collect();
    assert!(refusals.len() >= 50, "only {} were refused", refusals.len());
    for refusal in refusals {
        refusal.refused(429, "rate_limited");
        assert!(
            (1..=5).contains(&refusal.headers["retry-after"].to_str().unwrap().parse().unwrap())
        );
    }
}

#[tokio::test]
async fn limits_span_nodes_ignore_forged_addresses_and_then_cost_nothing() {
    let limits = "pass=6/3600,register_address=2/3600";
    let shop =
        Shop::build().nodes(&["all", "all"]).env("FLASHSALE_RATE_LIMITS", limits).start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    for n in 0..8 {
        assert_eq!(
            buyer.at(&shop.nodes[n % 2]).pass(&sale, json!({})).await.status,
            if n < 6 { 201 } else { 429 }
        );
    }
    let counted = shop.admin.metric(REDIS_COUNTS).await;
    for _ in 0..20 {
        buyer.pass(&sale, json!({})).await.refused(429, "rate_limited");
    }
    assert!(counted > 0.0 && shop.admin.metric(REDIS_COUNTS).await == counted);

    for (n, status) in [201, 201, 429].into_iter().enumerate() {
        register(&from(&shop.visitor, n), &format!("{n}@example.com")).await.expect(status);
    }
}

#[tokio::test]
async fn a_buyer_over_the_limit_is_refused_among_others_who_buy() {
    let shop = Shop::build().env("FLASHSALE_RATE_LIMITS", "buy=3/3600").start().await;
    let (sale, buyers) = (shop.sale(json!({"total_stock": 30})).await, shop.buyers(30).await);
    let passes =
        join_all(buyers.iter().map(async |buyer| buyer.pass(&sale, json!({})).await.expect(201)))
            .await;
    for buyer in buyers.iter().step_by(3).flat_map(|buyer| [buyer; 3]) {
        buyer.buy(&sale, &json!({"pass": "forged"})).await.refused(403, "bad_pass");
    }
    // The second time, the node knows who is over the limit without asking Redis.
    for buying in [&buyers[..15], &buyers[..]] {
        let fresh_or_over = buying.iter().zip(&passes).enumerate();
        let tries = fresh_or_over.filter(|(n, _)| n % 3 == 0 || *n >= buying.len() - 15);
        join_all(tries.map(async |(n, (buyer, pass))| match buyer.buy(&sale, pass).await {
            refusal if n % 3 == 0 => refusal.refused(429, "rate_limited"),
            answer => assert_eq!(answer.expect(202)["id"], pass["purchase_id"]),
        }))
        .await;
    }
}

#[tokio::test]
async fn guessing_is_slowed_and_a_stranger_cannot_lock_the_owner_out() {
    let limits = "sign_in=3/3600,sign_in_login=5/3600,sign_in_contested=1/3600";
    let shop = Shop::build()
        .env("FLASHSALE_TRUSTED_PROXIES", "127.0.0.0/8")
        .env("FLASHSALE_RATE_LIMITS", limits)
        .start()
        .await;
    let (login, campus) = ("mei@example.com", from(&shop.visitor, 1));
    register(&campus, login).await.expect(201);
    register(&campus, "li@example.com").await.expect(201);
    let device = cookie(&sign_in(&campus, login, PASSWORD).await, "flashsale_device").0;
    let others_device =
        cookie(&sign_in(&campus, "li@example.com", PASSWORD).await, "flashsale_device").0;

    // The first address is the owner's own. By the third, each new one gets a single guess.
    for (host, guesses) in [(1, 2), (2, 3), (3, 1), (4, 1)] {
        let stranger = from(&shop.visitor, host).with_header("cookie", &others_device);
        for _ in 0..guesses {
            sign_in(&stranger, login, "guess").await.refused(401, "bad_credentials");
        }
        sign_in(&stranger, "MEI@example.com", PASSWORD).await.refused(429, "rate_limited");
    }
    sign_in(&campus.with_header("cookie", &device), login, PASSWORD).await.expect(201);
    sign_in(&from(&shop.visitor, 5), login, PASSWORD).await.expect(201);
    sign_in(&campus, "li@example.com", PASSWORD).await.expect(201);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sign_in_storm_is_turned_away_while_buying_goes_on() {
    let shop = Shop::build().env("FLASHSALE_RATE_LIMITS", "sign_in_address=100000/5").start().await;
    let (sale, buyer, visitor) =
        (shop.sale(json!({})).await, shop.buyer().await, shop.visitor.once());
    let size = 100 + 50 * std::thread::available_parallelism().unwrap().get();
    let storm = join_all(
        (0..size).map(async |n| sign_in(&visitor, &format!("{n}@example.com"), PASSWORD).await),
    );
    let (answers, _) = join(storm, buyer.win(&sale)).await;

    let (shed, checked): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer.status == 503);
    assert!(
        !shed.is_empty() && shed.iter().all(|answer| answer.headers.contains_key("retry-after"))
    );
    assert!(!checked.is_empty() && checked.iter().all(|answer| answer.code() == "bad_credentials"));
    member(&shop, "mei@example.com").await;
}
