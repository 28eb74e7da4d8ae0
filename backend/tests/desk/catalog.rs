use super::*;
use crate::harness::{in_seconds, until};

#[tokio::test]
async fn an_unused_sale_can_go_and_a_used_one_is_archived() {
    let shop = Shop::start().await;
    let (admin, sizes) = (&shop.admin, json!([{"name": "Smal", "total_stock": 1}]));
    let draft = shop
        .sale(json!({"published": false, "starts_at": in_seconds(600.0), "variants": sizes}))
        .await;
    let plain = admin
        .patch(&draft.admin_path(""), json!({"variants": [], "total_stock": 4}))
        .await
        .expect(200);
    assert_eq!(json!([plain["total_stock"], each(&plain["variants"], "name")]), json!([4, [""]]));
    let product = |sale: &Sale| format!("/admin/products/{}", text(&sale.body["product"]["id"]));
    admin.delete(&draft.admin_path("")).await.expect(204);
    admin.delete(&product(&draft)).await.expect(204);
    let unused = shop.sale(json!({})).await;
    admin.delete(&unused.admin_path("")).await.expect(204);
    until("it is gone", async || shop.visitor.get(&unused.path()).await.status == 404).await;

    let sale = shop.sale(json!({"variants": sizes})).await;
    let small = sale.admin_path(&format!("/variants/{}", text(&sale.variant(0))));
    admin.patch(&small, json!({"name": "Small"})).await.expect(200);
    let add = async |name: &str| {
        admin.post(&sale.admin_path("/variants"), json!({"name": name, "total_stock": 1})).await
    };
    assert_eq!(add("Small").await.status, 400);
    let variants = add("Large").await.expect(200)["variants"].clone();
    assert_eq!(each(&variants, "name"), ["Small", "Large"]);
    let buyer = shop.buyer().await;
    until("the new size sells", async || {
        let purchase = buyer.attempt(&sale, json!({"variant_id": variants[1]["id"]})).await;
        purchase.is_ok_and(|purchase| purchase["status"] == "won")
    })
    .await;

    admin.delete(&sale.admin_path("")).await.refused(409, "in_use");
    let archive = async |path: &str| admin.patch(path, json!({"archived": true})).await;
    archive(&sale.admin_path("")).await.refused(409, "wrong_status");
    admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    for (list, path) in [("sales", sale.admin_path("")), ("products", product(&sale))] {
        let id = archive(&path).await.expect(200)["id"].clone();
        let listed = async |query: &str| {
            each(&admin.get(&format!("/admin/{list}{query}")).await.expect(200)["items"], "id")
                .contains(&id)
        };
        assert!(!listed("").await && listed("?archived=true").await);
    }
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_slot_is_copied_over_days_by_the_shops_clock_with_its_planned_length() {
    let shop = Shop::start().await;
    shop.admin.patch("/admin/shop", json!({"time_zone": "Europe/Berlin"})).await.expect(200);
    let times = json!({"starts_at": "2026-01-01T09:00:00Z", "ends_at": "2036-01-01T09:00:00Z"});
    let (sale, _beside_it) = (shop.sale(times.clone()).await, shop.sale(times).await);
    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    // Summer time begins in the night after the first copy.
    let copies = json!({"starts_at": "2037-03-28T09:00:00Z", "whole_slot": true, "days": 2});
    let made = shop.admin.post(&sale.admin_path("/copies"), copies).await.expect(201);
    assert_eq!(made["sale_ids"].as_array().unwrap().len(), 4);
    let planned =
        "select count(*) from sales where extract(epoch from ends_at - starts_at) = 3652 * 86400
        and starts_at in ('2037-03-28T09:00:00Z', '2037-03-29T08:00:00Z')";
    assert_eq!(shop.count(planned).await, 4);
}

#[tokio::test]
async fn an_older_copy_of_the_home_page_is_not_saved_over_a_newer() {
    let shop = Shop::start().await;
    let version = shop.admin.get("/admin/home").await.expect(200)["version"].clone();
    let save = async |name: &str| {
        shop.admin
            .patch("/admin/home", json!({"brands": [{"name": name}], "based_on_version": version}))
            .await
    };
    save("First").await.expect(200);
    assert_eq!(save("Second").await.body["reason"], "page_changed");
}

#[tokio::test]
async fn the_history_says_what_was_removed() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"checkout_url": "https://shop.example/pay"})).await;
    shop.admin.patch(&sale.admin_path(""), json!({"checkout_url": null})).await.expect(200);
    let history = shop.admin.get(&sale.admin_path("/history")).await.expect(200);
    assert_eq!(history["items"][0]["changes"], json!({"checkout_url": null}));
}
