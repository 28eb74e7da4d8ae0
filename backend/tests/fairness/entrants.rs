use itertools::Itertools;

use super::*;
use crate::harness::{Answer, text};

async fn exclude(shop: &Shop, sale: &Sale, ids: &[&Value]) -> Answer {
    shop.admin.post(&sale.admin_path("/exclusions"), json!({"purchase_ids": ids})).await
}

#[tokio::test]
async fn entrants_are_listed_without_ranks_and_grouped_by_what_they_share() {
    let shop = Shop::start().await;
    let (sale, buyers) = (lobby(&shop, json!({})).await, shop.buyers(8).await);
    let address = |phone, line1, city| json!({"name": "A", "phone": phone, "country": "CN", "city": city, "line1": line1});
    let details = [
        ("a.b@gmail.com", Value::Null),
        ("ab+2@googlemail.com", Value::Null),
        ("a.b@example.com", address("+8613800138000", "Flat 4, 12 High St.", "Hangzhou")),
        ("ab@example.com", address("+8613800138001", "flat 4 - 12 high st", "HANGZHOU")),
        ("+8613800138002", Value::Null),
        ("c@example.com", address("+8613800138002", "文三路１号，２室", "杭州")),
        ("d@example.com", address("+8613800138003", "文三路 1 号、2 室。", "杭州")),
        ("e@example.com", address("+8613800138004", "文二路 1 号 2 室", "杭州")),
    ];
    let mut entries = Vec::new();
    for (buyer, (login, address)) in buyers.iter().zip(details) {
        let id = &buyer.id;
        shop.sql(&format!(
            "update accounts set login = '{login}', nickname = '=Buyer' where id = '{id}';
             insert into remembered_addresses select '{id}', '{address}' where '{address}' <> 'null'"
        ))
        .await;
        entries.push(enter(buyer, &sale).await);
    }
    let list = async |query: &str| {
        let page =
            shop.admin.get(&sale.admin_path(&format!("/entrants?{query}"))).await.expect(200);
        page["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["purchase_id"].clone())
            .collect_vec()
    };
    assert_eq!(list("status=waiting").await, entries);
    assert_eq!(list(&format!("limit=2&cursor={}", text(&entries[2]))).await, entries[3..5]);
    assert_eq!(list("q=GMAIL").await, entries[..1]);
    assert_eq!(list("q=138+0013+8002").await, entries[4..5]);
    assert_eq!(list(&format!("q={}", text(&entries[7]))).await, entries[7..]);
    let export = shop.admin.get(&sale.admin_path("/entrants.csv")).await.text;
    let rows = export.lines().skip(1).map(|row| row.split(',').collect_vec()).collect_vec();
    assert_eq!(rows.iter().map(|row| row[0]).collect_vec(), entries);
    assert_eq!(rows[4][12..], ["'+8613800138002", "'=Buyer"]);

    let groups = shop.admin.get(&sale.admin_path("/entrant-groups")).await.expect(200);
    let groups = groups["items"].as_array().unwrap().iter().map(|group| {
        let members = group["entrants"].as_array().unwrap().iter();
        let members = members
            .map(|member| entries.iter().position(|id| *id == member["purchase_id"]).unwrap());
        format!("{} {}", text(&group["shared"][0]["kind"]), members.format(" "))
    });
    assert_eq!(groups.collect_vec(), ["inbox 0 1", "address 2 3", "phone 4 5", "address 5 6"]);
}

#[tokio::test]
async fn an_excluded_entry_keeps_its_public_rank_and_its_unit_goes_down_the_line() {
    let shop = Shop::start().await;
    let (sale, buyers) = (lobby(&shop, json!({"total_stock": 3})).await, shop.buyers(8).await);
    let mut entries = Vec::new();
    for buyer in &buyers {
        entries.push(enter(buyer, &sale).await);
    }
    exclude(&shop, &sale, &[&entries[0]]).await.expect(200);
    assert_eq!(decided(&buyers[0], &entries[0]).await["reason"], "excluded");
    assert_eq!(buyers[0].pass(&sale, json!({})).await.expect(403)["reason"], "excluded");

    start(&shop, &sale).await;
    let ranked = ranking(&shop, &sale).await;
    let place = |entry: &Value| entries.iter().position(|id| *id == entry["purchase_id"]).unwrap();
    let line = ranked.iter().map(place).filter(|n| *n != 0).collect_vec();
    let order = async |rank: usize| {
        let won = decided(&buyers[line[rank]], &entries[line[rank]]).await;
        format!("/admin/orders/{}", text(&won["order_id"]))
    };
    for rank in [1, 2] {
        let payment = json!({"reference": rank.to_string(), "amount": 999, "currency": "USD"});
        shop.admin.post(&format!("{}/payments", order(rank).await), payment).await.expect(200);
    }
    shop.admin.post(&format!("{}/ship", order(2).await), json!({})).await.expect(200);
    let ids = line.iter().map(|n| &entries[*n]).collect_vec();
    assert_eq!(exclude(&shop, &sale, &ids[..4]).await.expect(409)["reason"], "order_shipped");

    // Blocking the next waiter's account passes them over too, and shows just the same.
    shop.admin
        .patch(&format!("/admin/accounts/{}", buyers[line[4]].id), json!({"blocked": true}))
        .await
        .expect(200);
    for _ in 0..2 {
        let now = exclude(&shop, &sale, &[ids[0], ids[1], ids[3]]).await.expect(200);
        let states = now["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| format!("{} {}", item["status"], item["order_status"]));
        assert_eq!(
            states.collect_vec(),
            [r#""won" "cancelled""#, r#""won" "refunded""#, r#""lost" null"#]
        );
    }
    for rank in [5, 6] {
        assert_eq!(shop.admin.get(&order(rank).await).await.expect(200)["status"], "unpaid");
    }
    let again = buyers[line[0]].attempt(&sale, json!({"join_line": true})).await.unwrap();
    assert_eq!(again["reason"], "excluded");

    let mut expected = ranked.clone();
    for entry in &mut expected {
        if [0, 1, 3, 4].map(|rank| line[rank]).contains(&place(entry)) {
            entry["excluded"] = json!("after_draw");
        }
    }
    assert_eq!(ranking(&shop, &sale).await, expected);
    assert_eq!(expected.iter().find(|entry| place(entry) == 0).unwrap()["excluded"], "before_draw");
    shop.assert_clean_audit().await;
    shop.sql("update purchases set excluded = null where reason = 'excluded'").await;
    assert!(shop.audit().await.1.contains("exclusions_are_public"));
}
