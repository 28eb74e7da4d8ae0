//! What time does to orders.

use std::time::Duration;

use flashsale::types::Timestamp;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use nix::sys::signal::Signal;
use serde_json::json;

use super::{Order, free_units};
use crate::harness::{Shop, text, until};

/// Reserves a whole sale, kills and restarts both nodes, and says how long after the last `pay_by`
/// both had every unit on sale. `None` if the restart took longer than the hold.
async fn delay_across_a_restart(shop: &mut Shop, hold_seconds: u64) -> Option<Duration> {
    let sale = shop.sale(json!({"total_stock": 20, "payment_window_seconds": hold_seconds})).await;
    let buyers = shop.buyers(20).await;
    let orders = join_all(buyers.iter().map(|buyer| Order::win_as(shop, &sale, buyer, 1))).await;
    let deadlines =
        join_all(orders.iter().map(async |order| text(&order.read().await["pay_by"]))).await;
    let pay_by: Timestamp = deadlines.iter().max().unwrap().parse().unwrap();

    for node in &mut shop.nodes {
        node.stop(Signal::SIGKILL).await;
    }
    shop.nodes = join_all([shop.start_node("all"), shop.start_node("all")]).await;
    (shop.admin, shop.visitor) = (shop.admin.at(&shop.nodes[0]), shop.visitor.at(&shop.nodes[0]));
    let during_hold = Timestamp::now() < pay_by;

    let newcomer = shop.buyer().await;
    for node in &shop.nodes {
        let newcomer = newcomer.at(node);
        until("every unit is shown", async || {
            newcomer.get(&sale.path()).await.body["available"] == 20
        })
        .await;
        until("a pass is given", async || newcomer.pass(&sale, json!({})).await.status == 201)
            .await;
    }
    let now = Timestamp::now();
    assert!(now >= pay_by, "the units came back early");
    during_hold.then(|| now.since(pay_by))
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_restart_unpaid_units_are_on_sale_at_both_nodes_within_two_seconds_of_pay_by() {
    let mut shop = Shop::with_two_nodes().await;
    // A busy machine can spoil a round, but cannot make a slow design look fast.
    let mut delays = Vec::new();
    for hold_seconds in [4, 8, 12, 16, 20] {
        let delay = delay_across_a_restart(&mut shop, hold_seconds).await;
        if delay.is_some_and(|delay| delay <= Duration::from_secs(2)) {
            println!("on sale again after {delay:?}");
            return shop.assert_clean_audit().await;
        }
        delays.push(delay);
    }
    panic!("{delays:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn many_orders_expire_once_each_while_another_sale_is_locked() {
    let shop = Shop::with_two_nodes().await;
    let (locked, large) =
        (shop.sale(json!({})).await, shop.sale(json!({"total_stock": 600})).await);
    let stuck = Order::win(&shop, &locked).await;
    let buyers = shop.buyers(600).await;
    stream::iter(&buyers)
        .for_each_concurrent(100, async |buyer| drop(buyer.win(&large).await))
        .await;

    let mut holder = shop.db.begin().await.unwrap();
    let lock = sqlx::query("select from sales where id = $1::uuid for update").bind(&locked.id);
    lock.execute(&mut *holder).await.unwrap();
    shop.sql("update orders set pay_by = now()").await;
    until("the large sale is free", async || free_units(&shop, &large).await == 600).await;
    assert_eq!(stuck.read().await["status"], "unpaid");

    holder.rollback().await.unwrap();
    stuck.until("/status", "expired").await;
    assert_eq!(
        shop.count("select count(*) from order_history where action = 'expired'").await,
        601
    );
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn a_shipped_order_completes_by_itself_after_the_days_that_are_set() {
    let shop = Shop::build()
        .env("FLASHSALE_RECEIVE_AFTER_DAYS", "3")
        .env("FLASHSALE_COMPLETE_AFTER_DAYS", "0")
        .start()
        .await;
    let sale = shop.sale(json!({"price": 0})).await;
    let (old, recent) = (Order::win(&shop, &sale).await, Order::win(&shop, &sale).await);
    for (order, hours) in [(&recent, 71), (&old, 73)] {
        order.by_admin("ship", json!({})).await.expect(200);
        shop.sql(&format!(
            "update orders set status_at = now() - interval '{hours} h' where id = '{}'",
            order.id
        ))
        .await;
    }
    old.until("/status", "completed").await;
    assert_eq!(old.actions().await, ["created", "paid", "shipped", "received", "completed"]);
    assert_eq!(recent.read().await["status"], "shipped");
}
