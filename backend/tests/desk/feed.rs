use nix::sys::signal::Signal;

use super::*;
use crate::harness::{Receiver, in_seconds, until};

/// Follows the feed, three events at a time.
#[derive(Default)]
struct Follower {
    query: String,
    events: Vec<Value>,
}

impl Follower {
    async fn catch_up(&mut self, shop: &Shop) {
        loop {
            let page =
                shop.admin.get(&format!("/admin/events?limit=3{}", self.query)).await.expect(200);
            self.query = format!("&cursor={}", text(&page["next_cursor"]));
            match &page["items"].as_array().unwrap()[..] {
                [] => return,
                events => self.events.extend_from_slice(events),
            }
        }
    }

    fn types_about(&self, id: &Value) -> String {
        self.events
            .iter()
            .filter(|event| event["data"]["id"] == *id)
            .map(|event| text(&event["type"]))
            .join(" ")
    }
}

#[tokio::test]
async fn a_follower_gets_every_event_once_however_transactions_interleave() {
    let shop = Shop::with_two_nodes().await;
    let sales = [shop.sale(json!({})).await, shop.sale(json!({})).await];
    let (mut follower, mut orders) = (Follower::default(), Vec::new());
    // This event is written first, and committed after the follower has read the later ones.
    let late = shop
        .hold(&format!(
            "insert into events (id, type, at, subjects) values (gen_random_uuid(), 'sale.drawn', now(), '{{{}}}')",
            sales[0].id
        ))
        .await;
    for _ in 0..2 {
        let buying = join_all(sales.iter().map(|sale| paid(&shop, sale, ["Old address"; 5])));
        orders.extend(tokio::join!(buying, follower.catch_up(&shop)).0.into_iter().flatten());
    }
    follower.catch_up(&shop).await;
    late.commit().await.unwrap();
    shop.admin.put(&path(&orders[0], "/address"), address("New address")).await.expect(200);
    shop.admin.post(&sales[0].admin_path("/end"), Value::Null).await.expect(200);
    until("the sale's end is told", async || {
        follower.catch_up(&shop).await;
        follower.types_about(&json!(sales[0].id)).contains("sale.ended")
    })
    .await;

    let of_sale = follower.types_about(&json!(sales[0].id));
    assert_eq!(of_sale.split(' ').sorted().join(" "), "sale.drawn sale.ended sale.started");
    assert_eq!(
        follower.types_about(&orders[0]["id"]),
        "order.created order.paid order.address_changed"
    );
    for order in &orders[1..] {
        assert_eq!(follower.types_about(&order["id"]), "order.created order.paid");
    }
    assert!(follower.events.iter().map(|event| text(&event["id"])).all_unique());
    let mut afresh = Follower::default();
    afresh.catch_up(&shop).await;
    assert_eq!(
        each(&json!(afresh.events), "id")[..follower.events.len()],
        each(&json!(follower.events), "id")
    );
}

#[tokio::test]
async fn each_endpoint_gets_its_own_types_and_a_private_one_only_while_that_is_allowed() {
    let mut shop = Shop::build().nodes(&["api"]).start().await;
    let mut allowing = shop.command();
    allowing
        .args(["serve", "--listen", "127.0.0.1:0"])
        .env("FLASHSALE_ALLOW_PRIVATE_WEBHOOKS", "true");
    shop.nodes.push(crate::harness::Node::start(allowing).await);
    let (strict, lenient) = (shop.admin.clone(), shop.admin.at(&shop.nodes[1]));
    let receivers = [Receiver::start().await, Receiver::start().await, Receiver::start().await];
    let [warehouse, marketing, hanging] = &receivers;
    for spelling in ["127.0.0.1", "localhost", "0x7f.1", "[::ffff:127.0.0.1]"] {
        let new = json!({"url": warehouse.url.replace("127.0.0.1", spelling)});
        assert_eq!(
            strict.post("/admin/webhook-endpoints", new).await.expect(400)["errors"][0]["code"],
            "private_address"
        );
    }
    let mut tests = Vec::new();
    for (receiver, types) in receivers.iter().zip([
        json!(["order.paid"]),
        json!(["sale.started", "sale.drawn"]),
        json!([]),
    ]) {
        let new = json!({"url": receiver.url, "event_types": types});
        let endpoint = lenient.post("/admin/webhook-endpoints", new).await.expect(201);
        receiver.use_secret(&text(&endpoint["secret"]));
        tests.push(format!("/admin/webhook-endpoints/{}/test", text(&endpoint["id"])));
    }
    assert!(!strict.get("/admin/webhook-endpoints").await.text.contains("whsec_"));
    hanging.hang();

    let draw = shop.sale(json!({"mode": "draw", "draw_at": in_seconds(2.0)})).await;
    let [order] = paid(&shop, &shop.sale(json!({})).await, ["Recipient"]).await;
    let post = warehouse.accepts("order.paid", "id", &text(&order["id"])).await;
    marketing.accepts("sale.drawn", "id", &draw.id).await;
    assert_eq!(warehouse.posts().len(), 1);
    let feed = strict.get("/admin/events").await.expect(200);
    assert!(each(&feed["items"], "id").contains(&json!(post.id)));

    warehouse.answer(418, None);
    let tried = lenient.post(&tests[0], Value::Null).await.expect(200);
    assert_eq!(tried, json!({"status": 418, "private_address": false}));
    assert_eq!(
        strict.post(&tests[0], Value::Null).await.expect(200),
        json!({"private_address": true})
    );
    assert_eq!(warehouse.posts().len(), 2);
    shop.nodes[1].stop(Signal::SIGKILL).await;
}
