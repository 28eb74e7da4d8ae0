//! Browsing costs the database nothing, shows edits everywhere, and outlasts the services.

use std::io::Read;

use flashsale::infra::stack::{Service, Stack};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use reqwest::Method;
use serde_json::json;

use crate::harness::{Caller, Shop, text, until};

async fn queries(admin: &Caller, cache: &str) -> f64 {
    admin.metric(&format!("flashsale_cache_queries_total{{cache=\"{cache}\"}}")).await
}

async fn reads(admin: &Caller, layer: &str) -> f64 {
    admin.metric(&format!("flashsale_cache_reads_total{{cache=\"sale\",layer=\"{layer}\"}}")).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crowd_on_a_cold_sale_makes_one_query_and_unknown_ids_none() {
    let shop = Shop::start().await;
    let (visitor, admin) = (&shop.visitor, &shop.admin);
    let sale = shop.sale(json!({"published": false})).await;
    // Making another draft tells the node that the sale is there, and nothing of its terms.
    shop.sql("update sales set published = true").await;
    shop.sale(json!({"published": false})).await;

    let path = sale.path();
    for answer in join_all((0..1000).map(|_| visitor.get(&path))).await {
        assert_eq!(answer.expect(200)["id"], sale.id);
    }
    assert_eq!(queries(admin, "sale").await, 1.0);

    let before = queries(admin, "sale_index").await;
    let unknown = stream::iter(0..10_000).for_each_concurrent(50, async |_| {
        visitor.get(&format!("/sales/{}", uuid::Uuid::now_v7())).await.refused(404, "not_found");
    });
    unknown.await;
    // No absence was loaded, so none is kept. A slow machine may see a refresh or two.
    assert!(reads(admin, "postgres").await < 6.0);
    assert!(queries(admin, "sale_index").await - before < 6.0);
}

#[tokio::test]
async fn an_edit_shows_on_the_other_node_with_or_without_its_broadcast() {
    let shop = Shop::with_two_nodes().await;
    let (sale, other) = (shop.sale(json!({})).await, shop.visitor.at(&shop.nodes[1]));
    let shows = async |name: &str| {
        let (list, home) = (other.get("/sales").await.body, other.get("/home").await.body);
        let one = other.get(&sale.path()).await.body;
        [&one, &list["items"][0], &home["sales"][0]]
            .iter()
            .all(|sale| sale["product"]["name"] == name)
    };
    until("the other node has it cached", async || shows("Field watch").await).await;

    // A copy lasts over 20 s unless it is invalidated, so a shorter wait tells the two apart.
    let soon = async |name| {
        let showing = until("the edit shows", async || shows(name).await);
        tokio::time::timeout(std::time::Duration::from_secs(15), showing).await.unwrap();
    };
    let product = format!("/admin/products/{}", text(&sale.body["product"]["id"]));
    shop.admin.patch(&product, json!({"name": "Announced"})).await.expect(200);
    soon("Announced").await;

    // What a node leaves behind when it dies before its broadcast.
    shop.sql(
        "update products set name = 'Unannounced';
         insert into invalidations (cache, key) select 'sale', id from sales",
    )
    .await;
    soon("Unannounced").await;
}

#[tokio::test]
async fn pages_that_nobody_has_read_yet_load_with_redis_and_postgres_down() {
    let folder = tempfile::tempdir().unwrap();
    let stack = Stack::start(folder.path()).await.unwrap();
    let shop = Shop::build().on(stack.urls()).start().await;
    let sale = shop.sale(json!({})).await;
    shop.admin.patch("/admin/home", json!({"brands": [{"name": "Hearth"}]})).await.expect(200);
    let node = shop.start_node("api").await;
    let visitor = shop.visitor.at(&node).once();

    stack.halt(Service::Redis).await;
    stack.halt(Service::Postgres).await;
    let lapsed = tokio::time::Instant::now() + std::time::Duration::from_millis(2500);
    while tokio::time::Instant::now() < lapsed {
        let home = visitor.get("/home").await.expect(200);
        assert_eq!(
            (&home["sales"][0]["id"], &home["brands"][0]["name"]),
            (&json!(sale.id), &json!("Hearth"))
        );
        assert_eq!(visitor.get(&sale.path()).await.expect(200)["available"], 10);
        assert_eq!(visitor.get("/sales").await.expect(200)["items"][0]["id"], sale.id);
        assert_eq!(visitor.send(visitor.request(Method::GET, &sale.path())).await.status, 200);
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    assert_eq!(visitor.send(visitor.request(Method::GET, "/readyz")).await.status, 503);
}

#[tokio::test]
async fn each_layer_can_be_switched_off() {
    for (memory, redis) in [(false, true), (true, false), (false, false)] {
        let builder = Shop::build().env("FLASHSALE_MEMORY_CACHE", &memory.to_string());
        let mut shop = builder.env("FLASHSALE_REDIS_CACHE", &redis.to_string()).start().await;
        let sale = shop.sale(json!({})).await;
        shop.buyer().await.win(&sale).await;
        // A node goes around Redis for a while after an invalidation, so this one must know of none.
        shop.sql("delete from invalidations").await;
        shop.empty_redis().await;
        shop.nodes[0] = shop.start_node("api").await;
        let admin = shop.admin.at(&shop.nodes[0]);
        for _ in 0..20 {
            assert_eq!(admin.get(&sale.path()).await.expect(200)["id"], sale.id);
            assert_eq!(admin.get("/home").await.expect(200)["sales"][0]["id"], sale.id);
        }
        let used = (reads(&admin, "memory").await > 0.0, reads(&admin, "redis").await > 0.0);
        assert_eq!(used, (memory, redis));
        assert_eq!(reads(&admin, "postgres").await >= 40.0, !memory && !redis);
    }
}

#[tokio::test]
async fn public_reads_are_revalidated_by_their_tag_at_any_node() {
    let shop = Shop::with_two_nodes().await;
    let sale = shop.sale(json!({})).await;
    for (price, path) in (1..).zip([&sale.path(), "/sales", "/home"]) {
        let first = shop.admin.get(path).await;
        assert_eq!(first.headers["cache-control"], "public, max-age=0, s-maxage=1");
        let tag = first.headers["etag"].to_str().unwrap();
        let holder = shop.visitor.with_header("if-none-match", &format!("\"other\", {tag}"));
        let unchanged = holder.get(path).await;
        assert_eq!((unchanged.status, unchanged.text.as_str()), (304, ""));
        let elsewhere = holder.at(&shop.nodes[1]);
        until("the nodes agree", async || elsewhere.get(path).await.status == 304).await;
        shop.admin.patch(&sale.admin_path(""), json!({"price": price})).await.expect(200);
        assert_eq!(holder.get(path).await.status, 200);
    }
    assert_eq!(shop.admin.get("/admin/sales").await.headers["cache-control"], "no-store");
}

#[tokio::test]
async fn static_files_are_compressed_and_immutable_under_a_hashed_url() {
    let shop = Shop::start().await;
    let get = async |path: &str, encodings| {
        let request = shop.visitor.request(Method::GET, path).header("accept-encoding", encodings);
        request.send().await.unwrap()
    };
    let page = get("/", "identity").await;
    assert_eq!(page.headers()["cache-control"], "public, max-age=0, s-maxage=1");
    let page = page.text().await.unwrap();
    let script = page.split('"').find(|link| link.starts_with("/static/") && link.ends_with(".js"));
    let script = script.expect("the page links a script");

    let (plain, packed) = (get(script, "gzip;q=0").await, get(script, "br, gzip").await);
    assert_eq!(plain.headers()["cache-control"], "public, max-age=31536000, immutable");
    assert_eq!(plain.headers().get("content-encoding"), None);
    assert_eq!(packed.headers()["content-encoding"], "gzip");
    assert_eq!(packed.headers()["vary"], "accept-encoding");
    let (packed, mut unpacked) = (packed.bytes().await.unwrap(), String::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.text().await.unwrap());

    let hash = script.split('/').nth(2).unwrap();
    assert_eq!(get(&script.replace(hash, "000000000000"), "identity").await.status(), 404);
}

#[tokio::test]
async fn an_outage_just_after_one_sale_changes_hides_no_other() {
    const INDEX_LOADS: &str = "flashsale_cache_queries_total{cache=\"sale_index\"}";
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    shop.visitor.get(&sale.path()).await.expect(200);

    shop.sql("alter table sales rename to out_of_reach").await;
    let loads = shop.admin.metric(INDEX_LOADS).await;
    shop.sql("insert into invalidations (cache, key) values ('sale_index', 'Value')").await;
    until("the node has failed to load it", async || shop.admin.metric(INDEX_LOADS).await > loads)
        .await;
    assert_eq!(shop.visitor.once().get(&sale.path()).await.expect(200)["id"], sale.id);
}
