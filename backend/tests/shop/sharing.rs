use std::io::Cursor;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Caller, Shop, text, until};

async fn fetch(visitor: &Caller, path: &str) -> Answer {
    visitor.send(visitor.request(Method::GET, path)).await
}

fn property<'a>(html: &'a str, name: &str) -> &'a str {
    let (_, rest) = html.split_once(&format!(r#"property="{name}" content=""#)).unwrap_or_default();
    rest.split('"').next().unwrap()
}

async fn new_product(shop: &Shop, mut fields: Value) -> (String, Value) {
    (fields["name"], fields["list_price"], fields["currency"]) =
        (json!("Shoe"), json!(1), json!("USD"));
    let product = shop.admin.post("/admin/products", fields).await.expect(201);
    (format!("/admin/products/{}", text(&product["id"])), product)
}

#[tokio::test]
async fn a_sales_html_describes_it_from_memory() {
    let shop = Shop::start().await;
    let identity = json!({"name": "Fell & Run", "public_url": "shop.example"});
    shop.admin.patch("/admin/shop", identity).await.expect(200);
    let (sale, draft) = (shop.sale(json!({})).await, shop.sale(json!({"published": false})).await);
    assert_eq!(property(&fetch(&shop.visitor, &sale.path()).await.text, "og:title"), "Field watch");

    let edit = json!({"name": r#"The "One" </script><b>"#, "description": "Very **light**.\n\n- 200 g",
        "image_urls": ["/side.jpg", "https://photos.example/top.jpg"]});
    let product = format!("/admin/products/{}", text(&sale.body["product"]["id"]));
    shop.admin.patch(&product, edit).await.expect(200);
    let page = fetch(&shop.visitor, &sale.path()).await;
    for (name, content) in [
        ("og:title", "The &quot;One&quot; &lt;/script&gt;&lt;b&gt;"),
        ("og:site_name", "Fell &amp; Run"),
        ("og:description", "Very light. 200 g"),
        ("og:image", "https://shop.example/side.jpg"),
        ("og:url", &format!("https://shop.example{}", sale.path())),
        ("product:price:amount", "9.99"),
    ] {
        assert_eq!(property(&page.text, name), content);
    }
    let data = page.text.split_once(r#"ld+json">"#).unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["name"], r#"The "One" </script><b>"#);
    assert_eq!(data["offers"]["availability"], "https://schema.org/InStock");
    assert!(page.headers.contains_key("content-security-policy"));

    let hidden = fetch(&shop.visitor, &draft.path()).await;
    assert_eq!((hidden.status, property(&hidden.text, "og:title")), (404, "Fell &amp; Run"));
    assert!(fetch(&shop.visitor, "/orders").await.text.contains("<title>Fell &amp; Run</title>"));

    let _unreadable = shop.hold("lock table sales, products, shop_identity").await;
    assert_eq!(fetch(&shop.visitor, &sale.path()).await.text, page.text);
}

#[tokio::test]
async fn image_url_stays_the_first_of_the_photos() {
    let shop = Shop::start().await;
    let (path, product) = new_product(&shop, json!({"image_url": "/a"})).await;
    assert_eq!(product["image_urls"], json!(["/a"]));
    for (edit, photos) in [
        (json!({"image_urls": ["/b", "/c", "/b", "/a"]}), json!(["/b", "/c", "/a"])),
        (json!({"name": "Boot"}), json!(["/b", "/c", "/a"])),
        (json!({"image_url": "/d"}), json!(["/d", "/c", "/a"])),
        (json!({"image_url": null}), json!(["/c", "/a"])),
        (json!({"image_url": "/a", "image_urls": ["/a", "/c"]}), json!(["/a", "/c"])),
        (json!({"image_urls": []}), json!([])),
    ] {
        shop.admin.patch(&path, edit).await.expect(200);
        let product = shop.admin.get(&path).await.expect(200);
        assert_eq!((&product["image_url"], &product["image_urls"]), (&photos[0], &photos));
    }
    for (edit, pointer) in [
        (json!({"image_urls": ["/a", "javascript:a"]}), "/image_urls/1"),
        (json!({"image_url": "/b", "image_urls": ["/a"]}), "/image_url"),
    ] {
        assert_eq!(
            shop.admin.patch(&path, edit).await.expect(400)["errors"][0]["pointer"],
            pointer
        );
    }
}

#[tokio::test]
async fn a_plain_description_stays_plain_until_it_is_made_markdown() {
    let shop = Shop::start().await;
    let html = |product: Value| text(&product["description_html"]).replace('\n', "");
    let (_, product) = new_product(&shop, json!({"description": "*a*"})).await;
    assert_eq!(html(product), "<p><em>a</em></p>");

    let (path, _) =
        new_product(&shop, json!({"description": "a", "description_format": "plain"})).await;
    let edited = shop.admin.patch(&path, json!({"description": "2*3*4 <cm>\n\n# 1"})).await;
    assert_eq!(html(edited.expect(200)), "<p>2*3*4 &lt;cm&gt;<br><br># 1</p>");
    let edited = shop.admin.patch(&path, json!({"description_format": "markdown"})).await;
    assert_eq!(html(edited.expect(200)), "<p>2<em>3</em>4 &lt;cm&gt;</p><h2>1</h2>");
}

async fn upload(shop: &Shop, width: u32) -> String {
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::new(width, 8).write_to(&mut file, image::ImageFormat::Png).unwrap();
    let request = shop.admin.request(Method::POST, "/api/v1/admin/pictures");
    let request = request.header("content-type", "image/png").body(file.into_inner());
    text(&shop.admin.send(request).await.expect(201)["url"])
}

#[tokio::test]
async fn an_upload_is_deleted_once_nothing_has_shown_it_for_a_week() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let mut urls = Vec::new();
    for width in 1..=9 {
        urls.push(upload(&shop, width).await);
    }
    let inline = |url: &String| format!("![a](https://shop.example{url})");
    new_product(&shop, json!({"image_urls": urls[..2], "description": inline(&urls[2])})).await;
    let banners = json!({"banners": [{"title": "New", "image_url": urls[3]}]});
    shop.admin.patch("/admin/home", banners).await.expect(200);
    shop.admin.patch("/admin/shop", json!({"logo_url": urls[4]})).await.expect(200);
    shop.admin.put("/admin/pages/terms", json!({"markdown": inline(&urls[5])})).await.expect(200);
    shop.admin.delete("/admin/pages/terms").await.expect(204);
    shop.sql("update pictures set unused_since = now() - interval '8 days'").await;
    assert_eq!(upload(&shop, 7).await, urls[6]);
    let recent = urls[7].rsplit('/').next().unwrap();
    shop.sql(&format!(
        "update pictures set unused_since = now() - interval '6 days' where name = '{recent}'"
    ))
    .await;

    let abandoned = urls.pop().unwrap();
    assert_eq!(fetch(&shop.visitor, &abandoned).await.status, 200);
    let _worker = shop.start_node("worker").await;
    until("the sweep deletes it", async || fetch(&shop.visitor, &abandoned).await.status == 404)
        .await;
    for url in urls {
        assert_eq!(fetch(&shop.visitor, &url).await.status, 200, "{url}");
    }
    assert_eq!(shop.count("select count(unused_since) from pictures").await, 2);
}
