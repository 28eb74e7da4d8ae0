//! Products, the home page, and the shop's other public pages.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Shop, text};

async fn product(shop: &Shop, name: &str, brand: &str) -> Value {
    let new = json!({"name": name, "brand": brand, "list_price": 900, "currency": "eur"});
    shop.admin.post("/admin/products", new).await.expect(201)
}

fn path(product: &Value) -> String {
    format!("/admin/products/{}", text(&product["id"]))
}

fn names(products: &Value) -> Vec<String> {
    products.as_array().unwrap().iter().map(|product| text(&product["name"])).collect()
}

#[tokio::test]
async fn products_are_edited_searched_and_deleted_while_unused() {
    let shop = Shop::start().await;
    let kettle = product(&shop, "Steel kettle", "Hearth").await;
    product(&shop, "100% wool 围巾", "Hearth").await;
    product(&shop, "Steel ruler", "").await;
    for (query, found) in [
        ("q=ＳＴＥＥＬ", vec!["Steel ruler", "Steel kettle"]),
        ("q=+hearth++steel", vec!["Steel kettle"]),
        ("q=%25", vec!["100% wool 围巾"]),
        ("q=围巾", vec!["100% wool 围巾"]),
        ("q=_", vec![]),
    ] {
        let page = shop.admin.get(&format!("/admin/products?{query}")).await.expect(200);
        assert_eq!(names(&page["items"]), found, "{query}");
    }
    let cursor = text(&shop.admin.get("/admin/products?limit=2").await.body["next_cursor"]);
    let rest = shop.admin.get(&format!("/admin/products?cursor={cursor}")).await.expect(200);
    assert_eq!(rest, json!({"items": [kettle]}));

    let changes = json!({"title": " Boils fast ", "brand": null, "currency": "JPY"});
    let edited = shop.admin.patch(&path(&kettle), changes).await.expect(200);
    assert_eq!((&edited["title"], edited.get("brand")), (&json!("Boils fast"), None));
    assert_eq!((&edited["name"], &edited["currency"]), (&kettle["name"], &json!("JPY")));
    let unsafe_link = json!({"name": "Lost", "image_url": "javascript:alert(1)"});
    let refusal = shop.admin.patch(&path(&kettle), unsafe_link).await.expect(400);
    assert_eq!(refusal["errors"][0]["pointer"], "/image_url");
    assert_eq!(shop.admin.get(&path(&kettle)).await.expect(200), edited);

    shop.admin.delete(&path(&kettle)).await.expect(204);
    shop.admin.delete(&path(&kettle)).await.refused(404, "not_found");
    let in_a_draft = path(&shop.sale(json!({"published": false})).await.body["product"]);
    shop.admin.delete(&in_a_draft).await.refused(409, "in_use");
    shop.admin.patch(&in_a_draft, json!({"currency": "JPY"})).await.refused(409, "in_use");
}

#[tokio::test]
async fn the_home_page_shows_what_was_arranged_and_nothing_unannounced() {
    let shop = Shop::start().await;
    let home = async || shop.visitor.get("/home").await.expect(200);
    let empty = json!({"banners": [], "brands": [], "featured": [], "newest": [], "sales": [], "slots": [], "version": 1});
    let (first, second) = (product(&shop, "First", "").await, product(&shop, "Second", "").await);
    shop.sale(json!({"published": false})).await;
    assert_eq!(home().await, empty);

    let banner =
        json!({"title": "Friday", "image_url": "https://cdn.example/a.jpg", "link_url": "/sales"});
    let arrangement = json!({"banners": [banner], "featured_ids": [second["id"], first["id"]]});
    shop.admin.patch("/admin/home", arrangement).await.expect(200);
    let brands = json!({"brands": [{"name": "Hearth", "logo_url": ""}]});
    shop.admin.patch("/admin/home", brands).await.expect(200);
    let sale = shop.sale(json!({})).await;
    let page = home().await;
    assert_eq!(
        (&page["banners"], &page["brands"]),
        (&json!([banner]), &json!([{"name": "Hearth"}]))
    );
    assert_eq!(names(&page["featured"]), ["Second", "First"]);
    assert_eq!(page["newest"], json!([sale.body["product"]]));
    assert_eq!(page["sales"][0]["id"], sale.id);

    for (bad, pointer) in [
        (json!({"brands": [{"name": "X", "link_url": "//other.example"}]}), "/brands/0/link_url"),
        (json!({"banners": [], "featured_ids": [first["id"], sale.id]}), "/featured_ids/1"),
    ] {
        let refusal = shop.admin.patch("/admin/home", bad).await.expect(400);
        assert_eq!(refusal["errors"][0]["pointer"], pointer);
    }
    shop.admin.patch(&path(&first), json!({"name": "Renamed"})).await.expect(200);
    shop.admin.delete(&path(&second)).await.expect(204);
    let page = home().await;
    assert_eq!(names(&page["featured"]), ["Renamed"]);
    assert_eq!(page["banners"], json!([banner]));
}

#[tokio::test]
async fn the_settings_and_the_api_browser_are_public() {
    let builder = Shop::build().env("FLASHSALE_SHOP_NAME", " 小店 ");
    let shop = builder.env("FLASHSALE_REGISTRATION", "closed").start().await;
    let settings = shop.visitor.get("/shop").await.expect(200);
    let shown = ["name", "demo", "registration", "phone_region"].map(|name| &settings[name]);
    assert_eq!(json!(shown), json!(["小店", false, "closed", null]));

    let docs = shop.visitor.send(shop.visitor.request(Method::GET, "/docs")).await;
    assert!(docs.text.contains("SwaggerUIBundle") && docs.text.contains("createPass"));
    let policy = docs.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'"));
    assert_eq!(policy.matches("'sha256-").count(), 2);
}

#[tokio::test]
async fn every_current_sale_can_be_reached_through_its_time_slot() {
    let shop = Shop::start().await;
    let starts = [-600.0, 600.0, 1200.0].map(crate::harness::in_seconds);
    for start in starts.iter().cycle().take(51) {
        shop.sale(json!({"starts_at": start})).await;
    }
    let ended = shop.sale(json!({"starts_at": starts[0]})).await;
    shop.admin.post(&ended.admin_path("/end"), json!({})).await.expect(200);
    let slots = starts.each_ref().map(|start| json!({"starts_at": start, "sales": 17}));
    assert_eq!(shop.visitor.get("/home").await.expect(200)["slots"], json!(slots));
    for start in &starts {
        let first =
            shop.visitor.get(&format!("/sales?starts_at={start}&limit=10")).await.expect(200);
        let rest = format!("/sales?starts_at={start}&cursor={}", text(&first["next_cursor"]));
        let pages = [first, shop.visitor.get(&rest).await.expect(200)];
        let sales = pages.iter().flat_map(|page| page["items"].as_array().unwrap());
        assert_eq!(sales.map(|sale| text(&sale["starts_at"])).collect::<Vec<_>>(), [&**start; 17]);
    }
}
