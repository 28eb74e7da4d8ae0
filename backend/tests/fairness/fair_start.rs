use flashsale::types::Timestamp;
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::*;
use crate::harness::{Mailbox, text};

#[tokio::test(flavor = "multi_thread")]
async fn the_fastest_tenth_of_a_lobby_wins_a_tenth_and_no_latecomer_overtakes() {
    let shop = Shop::start().await;
    let (sale, buyers) =
        (lobby(&shop, json!({"total_stock": 1200})).await, shop.buyers(2020).await);
    let mut entries = Vec::new();
    for group in [&buyers[..200], &buyers[200..2000]] {
        let entering = stream::iter(group).map(|buyer| enter(buyer, &sale)).buffered(100);
        entries.extend(entering.collect::<Vec<_>>().await);
    }
    let shown = shop.admin.get(&sale.admin_path("")).await.expect(200);
    assert_eq!(
        (&shown["status"], &shown["variants"][0]["waiters"]),
        (&json!("upcoming"), &json!(2000))
    );
    assert_eq!(ranking(&shop, &sale).await, [Value::Null; 0]);

    // These come while the winners are still being served, which takes two transactions.
    start(&shop, &sale).await;
    for late in &buyers[2000..] {
        let purchase = late.attempt(&sale, json!({"join_line": true})).await.unwrap();
        assert_eq!(purchase["status"], "waiting");
    }
    until("all units are given", async || shop.count("select count(*) from orders").await == 1200)
        .await;
    let seed = text(&shop.visitor.get(&format!("{}/draw", sale.path())).await.body["seed"]);
    let ranked =
        ranking(&shop, &sale).await.iter().map(|entry| text(&entry["purchase_id"])).collect_vec();
    let by_seed = entries
        .iter()
        .map(text)
        .sorted_by_key(|id| Sha256::digest(format!("{seed}:{id}")).to_vec());
    assert_eq!(ranked, by_seed.collect_vec());
    let winners = "select sale_id || '_' || purchase_id from orders where pay_by = created_at + interval '900 s'";
    let winners: Vec<String> = sqlx::query_scalar(winners).fetch_all(&shop.db).await.unwrap();
    assert_eq!(winners.iter().sorted().collect_vec(), ranked[..1200].iter().sorted().collect_vec());
    // The first 200 expect 120 wins, with a standard deviation of 6.6. By arrival they would have 200.
    let fast_winners = entries[..200].iter().filter(|id| winners.contains(&text(id))).count();
    assert!((80..=160).contains(&fast_winners), "{fast_winners}");
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn after_the_start_it_has_a_line_then_sells_as_first_come_and_then_refuses_from_memory() {
    let shop = Shop::start().await;
    let (sale, buyers) = (lobby(&shop, json!({"total_stock": 1})).await, shop.buyers(5).await);
    let entries = [enter(&buyers[0], &sale).await, enter(&buyers[1], &sale).await];
    assert_eq!(buyers[0].pass(&sale, json!({})).await.expect(409)["reason"], "already_entered");
    start(&shop, &sale).await;
    let first = usize::from(ranking(&shop, &sale).await[0]["purchase_id"] == entries[1]);
    let order_of = async |n: usize, id| {
        format!("/orders/{}", text(&decided(&buyers[n], id).await["order_id"]))
    };
    let order = order_of(first, &entries[first]).await;
    let latecomer =
        eventually("a latecomer joins", async || buyers[2].attempt(&sale, json!({})).await.ok())
            .await;
    assert_eq!(buyers[2].verdict(&latecomer["id"]).await["position"], 2);
    buyers[3].pass(&sale, json!({"join_line": false})).await.refused(409, "sold_out");

    // A unit that comes back goes down the line, with the time that an offer has.
    buyers[first].post(&format!("{order}/cancel"), Value::Null).await.expect(200);
    let order = order_of(1 - first, &entries[1 - first]).await;
    let offer = buyers[1 - first].get(&order).await.expect(200);
    let at = |field| text(&offer[field]).parse::<Timestamp>().unwrap();
    assert_eq!(at("pay_by").since(at("created_at")).as_secs(), 21_600);

    let payment = json!({"reference": "1", "amount": 999, "currency": "USD"});
    shop.admin.post(&format!("/admin{order}/payments"), payment).await.expect(200);
    // Only a refusal from memory is made before the session is looked at.
    until("the hopeless are refused", async || {
        shop.visitor.pass(&sale, json!({})).await.code() == "sold_out"
    })
    .await;

    shop.admin.post(&sale.admin_path("/stock-adjustments"), json!({"delta": 2})).await.expect(200);
    assert_eq!(decided(&buyers[2], &latecomer["id"]).await["status"], "won");
    let won = eventually("the last unit is on sale", async || {
        buyers[3].attempt(&sale, json!({})).await.ok()
    })
    .await;
    assert_eq!(won["status"], "won");
    buyers[4].pass(&sale, json!({})).await.refused(409, "sold_out");
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn once_the_lobby_is_open_the_start_can_only_be_put_off() {
    let shop = Shop::start().await;
    let (sale, buyers) = (lobby(&shop, json!({"lobby_seconds": 60})).await, shop.buyers(2).await);
    let edit = async |change| shop.admin.patch(&sale.admin_path(""), change).await;
    buyers[0].pass(&sale, json!({})).await.refused(409, "not_started");
    edit(json!({"lobby_seconds": 600, "total_stock": 3})).await.expect(200);
    let entry = enter(&buyers[0], &sale).await;
    for (change, reason) in [
        (json!({"starts_at": in_seconds(400.0)}), "lobby_open"),
        (json!({"lobby_seconds": 60}), "lobby_open"),
        (json!({"mode": "first_come"}), "mode_fixed"),
        (json!({"total_stock": 5}), "stock_fixed"),
        (json!({"published": false}), "cannot_unpublish"),
    ] {
        assert_eq!(edit(change).await.expect(409)["reason"], reason);
    }
    let later = edit(json!({"starts_at": in_seconds(3000.0)})).await.expect(200);
    assert_eq!(later["draw_at"], later["starts_at"]);
    enter(&buyers[1], &sale).await;

    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    assert_eq!(decided(&buyers[0], &entry).await["reason"], "ended");
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn where_the_shop_can_send_messages_only_a_verified_buyer_waits() {
    let mailbox = Mailbox::start().await;
    let shop = Shop::build().env("FLASHSALE_SMTP_URL", &mailbox.url);
    let shop = shop.env("FLASHSALE_MAIL_FROM", "shop@example.com").start().await;
    let buyer = shop.buyer().await;
    shop.admin
        .patch(&format!("/admin/accounts/{}", buyer.id), json!({"verified": false}))
        .await
        .expect(200);
    let line =
        shop.sale(json!({"total_stock": 1, "per_buyer_limit": 2, "waiting_list": true})).await;
    let join = json!({"join_line": true});
    assert_eq!(buyer.attempt(&line, join.clone()).await.unwrap()["status"], "won");
    for sale in [line, lobby(&shop, json!({"require_verified": false})).await] {
        assert_eq!(buyer.pass(&sale, join.clone()).await.expect(403)["reason"], "verify_to_wait");
    }
}
