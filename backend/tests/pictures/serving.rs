//! What reading pictures costs the database, and when a picture stops being served.

use futures_util::future::join_all;
use serde_json::json;

use super::files::Jpeg;
use super::*;
use crate::harness::until;

const LOOK_UPS: &str = r#"flashsale_cache_queries_total{cache="picture"}"#;

fn portrait(grey: u8) -> Vec<u8> {
    Jpeg::plain((32, 32), &[grey]).file()
}

async fn until_every_node_answers(shop: &Shop, url: &str, status: u16) {
    for node in &shop.nodes {
        let visitor = shop.visitor.at(node);
        until("the node has heard", async || fetch(&visitor, url).await.status() == status).await;
    }
}

#[tokio::test]
async fn an_avatar_that_is_replaced_removed_or_deleted_is_gone_from_every_node() {
    let shop = Shop::with_two_nodes().await;
    let buyer = shop.buyer().await;
    let set = async |grey| {
        let url = text(&set_avatar(&buyer, portrait(grey)).await.expect(200)["avatar_url"]);
        until_every_node_answers(&shop, &url, 200).await;
        url
    };
    let first = set(10).await;
    let caching = fetch(&shop.visitor, &first).await.headers()["cache-control"].clone();
    assert_eq!(caching, "public, max-age=0, s-maxage=1");

    let second = set(200).await;
    until_every_node_answers(&shop, &first, 404).await;
    buyer.delete("/me/avatar").await.expect(200);
    until_every_node_answers(&shop, &second, 404).await;
    assert_eq!(set(10).await, first);
    buyer.post("/me/deletion", json!({})).await.expect(204);
    for url in [small(&first), first.clone()] {
        until_every_node_answers(&shop, &url, 404).await;
    }

    let before = shop.admin.metric(LOOK_UPS).await;
    for _ in 0..50 {
        assert_eq!(fetch(&shop.visitor, &first).await.status(), 404);
    }
    assert!(before > 0.0 && shop.admin.metric(LOOK_UPS).await < before + 5.0);
}

#[tokio::test]
async fn an_avatar_that_arrives_during_its_accounts_deletion_is_not_kept() {
    let shop = Shop::start().await;
    let buyer = shop.buyer().await;
    // The deletion is held once it has looked for an avatar, and goes on when the upload waits for it.
    shop.sql(
        "create function hold() returns trigger language plpgsql as $$ begin
             while not exists (select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid)))
             loop perform pg_sleep(0.02); end loop;
             return new;
         end $$;
         create trigger hold before update of deleted_at on accounts for each row execute function hold()",
    )
    .await;
    let held = "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
    let (deleted, uploaded) = tokio::join!(buyer.post("/me/deletion", json!({})), async {
        until("the deletion is held", async || shop.count(held).await > 0).await;
        set_avatar(&buyer, portrait(10)).await
    });
    assert_eq!(deleted.status, 204);
    assert!([401, 404].contains(&uploaded.status), "{uploaded:?}");
    assert_eq!(shop.count("select count(*) from pictures").await, 0);
}

#[tokio::test]
async fn more_photos_than_memory_holds_are_each_read_from_the_database_once() {
    let shop = Shop::start().await;
    let uploads = (0..36).map(|n| upload(&shop.admin, portrait(n * 7)));
    let urls: Vec<_> =
        join_all(uploads).await.into_iter().map(|one| text(&one.expect(201)["url"])).collect();
    shop.sql("update pictures set content = convert_to(name || repeat('.', 2 << 20), 'UTF8')")
        .await;
    for round in 0..2 {
        for url in &urls {
            let file = fetch(&shop.visitor, url).await.bytes().await.unwrap();
            assert!(
                file.len() > 2 << 20
                    && file.starts_with(url.rsplit('/').next().unwrap().as_bytes())
            );
        }
        if round == 0 {
            shop.sql("update pictures set content = ''").await;
        }
    }
}

#[tokio::test]
async fn a_picture_with_no_small_copy_stands_in_for_it_until_a_worker_has_made_one() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let url = small(&text(&upload(&shop.admin, sideways_photo()).await.expect(201)["url"]));
    shop.sql("update pictures set small = null").await;
    let served = async || {
        let response = fetch(&shop.visitor, &url).await;
        let for_ever = response.headers()["cache-control"].to_str().unwrap().contains("immutable");
        (image::load_from_memory(&response.bytes().await.unwrap()).unwrap().height(), for_ever)
    };
    assert_eq!(served().await, (1600, false));
    let _worker = shop.start_node("worker").await;
    until("the small copy is served", async || served().await == (640, true)).await;
}
