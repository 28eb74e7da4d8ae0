use futures_util::future::join_all;
use itertools::Itertools;

use super::*;
use crate::harness::{Answer, text};

async fn give(buyer: &Caller, sale: &Sale, code: &str) -> Answer {
    buyer.put(&format!("{}/invitation", sale.path()), json!({"code": code})).await
}

async fn add(shop: &Shop, sale: &Sale, new: Value) -> Vec<String> {
    let added = shop.admin.post(&sale.admin_path("/invitations"), new).await.expect(201);
    added["items"].as_array().unwrap().iter().map(|item| text(&item["code"])).collect()
}

#[tokio::test]
async fn a_code_lets_its_holders_in_until_the_sale_opens_to_all() {
    let shop = Shop::with_two_nodes().await;
    let terms = json!({"invitation_only": true, "open_to_all_at": in_seconds(600.0)});
    let (sale, other) = (shop.sale(terms.clone()).await, shop.sale(terms).await);
    let buyers = shop.buyers(3).await;
    let pasted = json!({"codes": ["Friends-2030", "", " friends 2030 ", "老朋友专属邀请"], "single_use": false});
    assert_eq!(add(&shop, &sale, pasted).await, ["FRIENDS2030", "老朋友专属邀请"]);
    let short = json!({"codes": ["long enough", "v-i-p"], "single_use": false});
    let refusal = shop.admin.post(&sale.admin_path("/invitations"), short).await.expect(400);
    assert_eq!(refusal["errors"][0]["pointer"], "/codes/1");

    let reason = async |buyer: &Caller| buyer.pass(&sale, json!({})).await.body["reason"].clone();
    let elsewhere = buyers[0].at(&shop.nodes[1]);
    assert_eq!(reason(&elsewhere).await, "invitation_required");
    give(&buyers[0], &other, "FRIENDS2030").await.refused(403, "wrong_code");
    for (buyer, typed) in buyers.iter().zip(["ｆｒｉｅｎｄｓ　２０３０", "friends–2030"])
    {
        give(buyer, &sale, typed).await.expect(200);
    }
    until("the other node lets the buyer in", async || reason(&elsewhere).await.is_null()).await;
    buyers[0].win(&sale).await;
    let listed = shop.admin.get(&sale.admin_path("/invitations?limit=1")).await.expect(200);
    let path = format!("{}#invitation=FRIENDS2030", sale.path());
    assert_eq!(
        listed["items"],
        json!([{"code": "FRIENDS2030", "path": path, "single_use": false, "uses": 2}])
    );

    shop.admin.delete(&sale.admin_path("/invitations/friends2030")).await.expect(204);
    assert_eq!(reason(&buyers[1]).await, "invitation_required");
    shop.admin.patch(&sale.admin_path(""), json!({"min_level": 3})).await.expect(200);
    assert_eq!(reason(&buyers[2]).await, "level_too_low");
    shop.admin
        .patch(&sale.admin_path(""), json!({"open_to_all_at": in_seconds(-1.0)}))
        .await
        .expect(200);
    buyers[2].win(&sale).await;
}

#[tokio::test]
async fn a_single_use_code_lets_in_one_of_a_crowd_and_guessing_is_limited() {
    let shop = Shop::with_two_nodes().await;
    let (sale, buyers) = (shop.sale(json!({"invitation_only": true})).await, shop.buyers(21).await);
    let codes = add(&shop, &sale, json!({"count": 500, "single_use": true})).await;
    assert_eq!(codes.iter().unique().count(), 500);
    let crowd = buyers[..20]
        .iter()
        .zip(shop.nodes.iter().cycle())
        .map(|(buyer, node)| buyer.at(node))
        .collect_vec();
    let answers = join_all(crowd.iter().map(|buyer| give(buyer, &sale, &codes[0]))).await;
    assert_eq!(answers.iter().map(Answer::code).counts(), [("", 1), ("code_expired", 19)].into());

    // Whoever is invited already uses up no second code.
    let invited = &crowd[answers.iter().position(|answer| answer.status == 200).unwrap()];
    give(invited, &sale, &codes[1]).await.expect(200);
    assert_eq!(shop.count("select count(*) from invitees").await, 1);

    for guess in 0..10 {
        give(&buyers[20], &sale, &format!("GUESS{guess}")).await.refused(403, "wrong_code");
    }
    give(&buyers[20], &sale, &codes[1]).await.refused(429, "rate_limited");
}
