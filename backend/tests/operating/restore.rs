use std::path::Path;

use nix::sys::signal::Signal;
use serde_json::json;
use tempfile::TempDir;

use super::{output, program};
use crate::harness::{Caller, Shop, text, until};

#[tokio::test]
async fn a_backup_restored_beside_stale_redis_and_nats_is_a_correct_shop() {
    restore_beside("flashsale").await;
}

#[tokio::test]
async fn a_backup_restored_beside_empty_redis_and_nats_is_a_correct_shop() {
    restore_beside("unused").await;
}

/// The restored shop uses the names in Redis and NATS that start with `prefix`.
async fn restore_beside(prefix: &str) {
    let (mut shop, dir) = (Shop::start().await, TempDir::new().unwrap());
    let finder = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/postgres-bin");
    let bin = output(&mut program(finder, Path::new("/"))).await;
    let tool = |name| program(&format!("{}/{name}", bin.trim()), dir.path());
    let (sale, buyers) = (shop.sale(json!({})).await, shop.buyers(12).await);
    let mut won = Vec::new();
    for buyer in &buyers[..3] {
        won.push(buyer.attempt(&sale, json!({})).await.unwrap());
    }
    output(tool("pg_dump").args(["--format=custom", "--file=backup", &shop.urls.database])).await;

    // The gate gets ahead of the backup and sells out, and the queue is left with purchases in it.
    for buyer in &buyers[3..8] {
        won.push(buyer.attempt(&sale, json!({})).await.unwrap());
    }
    let (later_sale, later_buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    shop.nodes[0].stop(Signal::SIGKILL).await;
    let mut node = shop.start_node("api").await;
    let mut queued = Vec::new();
    for (buyer, sale) in [(&buyers[8], &sale), (&later_buyer, &sale), (&buyers[8], &later_sale)] {
        let pass = buyer.at(&node).pass(sale, json!({})).await.expect(201);
        queued.push(buyer.at(&node).buy(sale, &pass).await.expect(202));
    }
    node.stop(Signal::SIGKILL).await;

    let restore = ["--clean", "--if-exists", "--single-transaction", "backup", "--dbname"];
    output(tool("pg_restore").args(restore).arg(&shop.urls.database)).await;
    let mut command = shop.command();
    command.args(["serve", "--listen", "127.0.0.1:0", "--prefix", prefix]);
    let node = crate::harness::Node::start(command).await;
    let buyers: Vec<Caller> = buyers.iter().map(|buyer| buyer.at(&node)).collect();

    later_buyer.at(&node).get("/me").await.refused(401, "unauthenticated");
    buyers[0].get(&later_sale.path()).await.refused(404, "not_found");
    let forgotten = format!("/purchases/{}", text(&won[3]["id"]));
    until("the gate has forgotten what the ledger has", async || {
        buyers[3].get(&forgotten).await.status == 404
    })
    .await;
    for (buyer, purchase) in buyers.iter().zip(&won[..3]) {
        assert_eq!(buyer.verdict(&purchase["id"]).await, *purchase);
        buyer.pass(&sale, json!({})).await.refused(409, "buyer_limit_reached");
    }
    if prefix == "flashsale" {
        assert_eq!(buyers[8].verdict(&queued[0]["id"]).await["status"], "won");
    } else {
        buyers[8].win(&sale).await;
    }
    until("six units are on sale", async || {
        buyers[0].get(&sale.path()).await.body["available"] == 6
    })
    .await;
    for buyer in buyers[3..8].iter().chain(&buyers[9..10]) {
        buyer.win(&sale).await;
    }
    buyers[10].pass(&sale, json!({})).await.refused(409, "sold_out");
    let admin = shop.admin.at(&node);
    until("the queue is empty", async || admin.metric("flashsale_queue_messages").await == 0.0)
        .await;
    assert_eq!(shop.count("select count(*) from orders").await, 10);
    shop.assert_clean_audit().await;
}
