//! A shop that release 0.1.0 stored opens whole, and carries on. `make_fixture.py` made it.

mod fixture;
mod outside;

use base64::prelude::{BASE64_STANDARD, Engine};
use flashsale::infra::stack::Stack;
use itertools::Itertools;
use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use self::fixture::{Fixture, Read};
use self::outside::Outside;
use crate::harness::{Caller, Node, Sale, eventually, flashsale, in_seconds, text, until};

struct Upgraded {
    old: Fixture,
    outside: Outside,
    visitor: Caller,
}

impl Upgraded {
    fn by(&self, who: &str) -> Caller {
        self.old.caller(&self.visitor, who)
    }

    /// `path`, with each `{name}` in it replaced by that id of the fixture.
    fn path(&self, path: &str) -> String {
        let fill =
            |path: String, (name, id): (_, &String)| path.replace(&format!("{{{name}}}"), id);
        self.old.ids.iter().fold(path.to_owned(), fill)
    }

    fn sale(&self, name: &str) -> Sale {
        Sale { id: self.old.ids[name].clone(), body: Value::Null }
    }

    /// Waits until what `who` reads at `path` has `value` at the JSON Pointer.
    async fn reads(&self, who: &str, path: &str, pointer: &str, value: impl Into<Value>) -> Value {
        let (caller, path, value) = (self.by(who), self.path(path), value.into());
        eventually(&format!("{who} reads {value} at {path}#{pointer}"), async || {
            Some(caller.get(&path).await.body).filter(|body| body.pointer(pointer) == Some(&value))
        })
        .await
    }

    /// Waits for the status of the purchase that is named after its buyer.
    async fn purchase_is(&self, who: &str, status: &str) -> Value {
        self.reads(who, &format!("/purchases/{{{who}}}"), "/status", status).await
    }
}

/// Where `new` lacks or has changed something in `old`. It may have more fields.
fn losses(at: &str, old: &Value, new: &Value) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => old
            .iter()
            .flat_map(|(key, old)| losses(&format!("{at}/{key}"), old, &new[key]))
            .collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).flat_map(|n| losses(&format!("{at}/{n}"), &old[n], &new[n])).collect()
        }
        _ if old == new => Vec::new(),
        _ => vec![format!("{at} was {old} and is {new}")],
    }
}

#[tokio::test]
async fn everything_reads_back_as_it_was_answered() {
    let folder = tempfile::tempdir().unwrap();
    let stack = Stack::start(folder.path()).await.unwrap();
    let (urls, outside) = (stack.urls(), Outside::start().await);
    let old = Fixture::load_into(urls).await;
    // With no worker, nothing moves on while it is being read.
    let mut command = flashsale();
    command.args(["serve", "--role", "api", "--listen", "127.0.0.1:0"]).envs(outside.settings());
    command.args(["--database-url", &urls.database, "--redis-url", &urls.redis]);
    command.args(["--nats-url", &urls.nats]);
    let node = Node::start(command).await;
    let shop = Upgraded { old, outside, visitor: Caller::anonymous(&node.origin) };

    shop.reads("waiter3", "/purchases/{waiter3}", "/position", 3).await;
    let mut lost = Vec::new();
    for Read { who, path, body } in &shop.old.answers {
        lost.extend(losses(&format!("{path}#"), body, &shop.by(who).get(path).await.body));
    }
    assert!(lost.is_empty(), "{}", lost.join("\n"));
    let orders = shop.by("admin").get("/admin/orders").await.expect(200);
    let statuses = orders["items"].as_array().unwrap().iter().map(|order| text(&order["status"]));
    assert_eq!(
        statuses.sorted().dedup().join(" "),
        "cancelled completed expired paid received refunded shipped unpaid"
    );
    for order in orders["items"].as_array().unwrap() {
        let search = format!("/admin/orders?q={}", text(&order["number"]));
        assert_eq!(shop.by("admin").get(&search).await.expect(200)["items"], json!([order]));
    }

    for (url, file) in &shop.old.pictures {
        let served = shop.visitor.request(Method::GET, url).send().await.unwrap().bytes().await;
        assert_eq!(served.unwrap(), BASE64_STANDARD.decode(file).unwrap(), "{url}");
    }
    for (login, who) in
        [("mei@example.com", "mei"), ("13800138000", "wei"), ("+8613800138000", "wei")]
    {
        let request = json!({"login": login, "password": shop.old.password});
        let session = shop.visitor.post("/sessions", request).await.expect(201);
        assert_eq!(session["account"]["id"], shop.old.ids[who]);
    }
    for who in ["blocked", "deleted", "revoked"] {
        shop.by(who).get("/admin/orders").await.refused(401, "unauthenticated");
    }
    shop.by("warehouse").get("/admin/sales").await.refused(403, "forbidden");
    let repeating = shop.by("admin").with_header("idempotency-key", "first");
    let product = repeating.post("/admin/products", shop.old.product.clone()).await.expect(201);
    assert_eq!(product["id"], shop.old.ids["product"]);
}

#[tokio::test]
async fn up_opens_the_folder_and_carries_on() {
    let folder = tempfile::tempdir().unwrap();
    let stack = Stack::start(folder.path()).await.unwrap();
    let (old, outside) = (Fixture::load_into(stack.urls()).await, Outside::start().await);
    stack.stop().await;
    // One buyer pays while the shop is down, and Stripe's event is lost.
    outside.at_stripe("state", json!({"sessions": old.stripe_sessions})).await;
    let payment = json!({"id": old.ids["unpaid_session"], "payment_status": "paid"});
    outside.at_stripe("complete", payment).await;

    let command = |name| {
        let mut command = flashsale();
        command.arg(name).arg("--data-dir").arg(folder.path());
        command
    };
    let mut up = command("up");
    up.args(["--listen", "127.0.0.1:0"]).envs(outside.settings());
    let mut node = Node::start(up).await;
    let shop = Upgraded { old, outside, visitor: Caller::anonymous(&node.origin) };

    queued_purchases_get_verdicts(&shop).await;
    messages_and_webhooks_go_out(&shop).await;
    stripe_is_followed_up(&shop).await;
    the_line_is_served_in_order(&shop).await;
    the_draw_follows_its_published_rule(&shop).await;
    let small = shop.old.ids["photo"].replace("/pictures/", "/pictures/small/");
    until("the photo has a small copy", async || {
        let file = shop.visitor.request(Method::GET, &small).send().await.unwrap().bytes().await;
        image::load_from_memory(&file.unwrap()).unwrap().width() == 640
    })
    .await;
    let audit = command("audit").output().await.unwrap();
    assert!(audit.status.success(), "{audit:?}");
    assert!(node.stop(Signal::SIGINT).await.success());
}

#[tokio::test]
async fn a_sale_that_needs_no_address_loses_its_fee_and_its_orders_keep_theirs() {
    let folder = tempfile::tempdir().unwrap();
    let stack = Stack::start(folder.path()).await.unwrap();
    Fixture::load_into(stack.urls()).await;
    let db = &sqlx::PgPool::connect(&stack.urls().database).await.unwrap();
    let hide_fees =
        "update sales set requires_shipping = false; update orders set requires_shipping = false";
    sqlx::raw_sql(hide_fees).execute(db).await.unwrap();
    let fees = async || {
        let highest = "select (select max(shipping_fee) from sales), max(shipping_fee) from orders";
        sqlx::query_as::<_, (i64, i64)>(highest).fetch_one(db).await.unwrap()
    };
    assert_eq!(fees().await, (500, 500));
    sqlx::migrate!().run(db).await.unwrap();
    assert_eq!(fees().await, (0, 500));
}

async fn queued_purchases_get_verdicts(shop: &Upgraded) {
    for who in ["rusher1", "rusher2"] {
        let won = shop.purchase_is(who, "won").await;
        let order = shop.by(who).get(&format!("/orders/{}", text(&won["order_id"]))).await;
        assert_eq!(order.expect(200)["total"], 4900);
    }
    shop.purchase_is("entrant5", "waiting").await;

    // The third unit is the last, and an old win still counts against its buyer's limit.
    let rush = shop.sale("rush");
    shop.by("rusher1").pass(&rush, json!({})).await.refused(409, "buyer_limit_reached");
    shop.by("expired").win(&rush).await;
    shop.by("cancelled").pass(&rush, json!({})).await.refused(409, "sold_out");
}

async fn messages_and_webhooks_go_out(shop: &Upgraded) {
    let (outside, ids) = (&shop.outside, &shop.old.ids);
    for (kind, order) in [
        ("order.shipped", "shipped"),
        ("order.received", "received"),
        ("order.refunded", "refunding"),
        ("order.cancelled", "abandoned"),
    ] {
        outside.posted(kind, "id", &ids[order]).await;
    }
    assert!(outside.mailbox.next("mei@example.com").await.body.contains("SF-shipped"));

    let mail = outside.mailbox.next("new@example.com").await.body;
    let code = mail.split(|letter: char| !letter.is_ascii_digit()).find(|word| word.len() == 6);
    let account = json!({
        "login": "new@example.com", "password": shop.old.password, "nickname": "New",
        "code_id": ids["code"], "code": code,
    });
    assert_eq!(shop.visitor.post("/accounts", account).await.expect(201)["verified"], true);

    // One reminder was being tried again, and the other falls due when its sale is brought forward.
    let sooner = json!({"starts_at": in_seconds(600.0)});
    shop.by("admin").patch(&shop.path("/admin/sales/{later}"), sooner).await.expect(200);
    for url in ["https://shop.example/sales/{soon}", "https://shop.example/sales/{later}"] {
        let reminder = outside.posted("message.reminder", "url", &shop.path(url)).await;
        assert_eq!(reminder["to"], "+8613800138000");
    }
}

async fn stripe_is_followed_up(shop: &Upgraded) {
    let (ids, stripe) = (&shop.old.ids, async || shop.outside.at_stripe("state", json!({})).await);
    shop.reads("unpaid", "/orders/{unpaid}", "/status", "paid").await;
    until("the cancelled order's checkout is closed", async || {
        stripe().await["sessions"][&ids["abandoned_session"]]["status"] == "expired"
    })
    .await;

    // One refund was pending, and the other is of a charge that 0.1.0 took.
    shop.reads("admin", "/admin/orders/{refunding}", "/refund_status", "succeeded").await;
    shop.by("admin").post(&shop.path("/admin/orders/{paid}/refund"), json!({})).await.expect(200);
    shop.reads("admin", "/admin/orders/{paid}", "/refund_status", "succeeded").await;
    let refunds = stripe().await["refunds"].as_array().unwrap().clone();
    assert_eq!(
        refunds
            .iter()
            .map(|one| format!("{} {}", text(&one["payment_intent"]), one["amount"]))
            .join(", "),
        shop.path("pi_{refunding_session} 5400, pi_{paid_session} 5400")
    );
}

async fn the_line_is_served_in_order(shop: &Upgraded) {
    let newcomer =
        shop.by("cancelled").attempt(&shop.sale("line"), json!({"join_line": true})).await;
    let newcomer = format!("/purchases/{}", text(&newcomer.unwrap()["id"]));
    let (mut holder, mut order) = ("holder", shop.old.ids["holder"].clone());
    for (next, newcomers_place) in [("waiter1", 4), ("waiter2", 3), ("waiter3", 2)] {
        shop.reads("cancelled", &newcomer, "/position", newcomers_place).await;
        shop.by(holder).post(&format!("/orders/{order}/cancel"), Value::Null).await.expect(200);
        (holder, order) = (next, text(&shop.purchase_is(next, "won").await["order_id"]));
    }
}

/// 0.1.0 published that ranks ascend by the hex SHA-256 of `seed + ":" + purchase_id`.
async fn the_draw_follows_its_published_rule(shop: &Upgraded) {
    let (path, sha256) =
        (shop.path("/sales/{draw}/draw"), |text| hex::encode(Sha256::digest(text)));
    let latecomer = shop.by("cancelled").attempt(&shop.sale("draw"), json!({})).await.unwrap();
    let mut entries = ["entrant1", "entrant2", "entrant3", "entrant4", "entrant5"]
        .map(|who| (who, shop.old.ids[who].clone()))
        .to_vec();
    entries.push(("cancelled", text(&latecomer["id"])));

    let now = json!({"draw_at": in_seconds(0.0)});
    shop.by("admin").patch(&shop.path("/admin/sales/{draw}"), now).await.expect(200);
    let seed = eventually("the draw is held", async || {
        shop.visitor.get(&path).await.body["seed"].as_str().map(str::to_owned)
    });
    let seed = seed.await;
    let published = shop.old.answers.iter().find(|read| read.path == path).unwrap();
    assert_eq!(published.body["commitment"], sha256(seed.clone()));

    entries.sort_by_key(|(_, id)| sha256(format!("{seed}:{id}")));
    let ranks = shop.visitor.get(&format!("{path}/entries")).await.expect(200);
    for (place, (who, id)) in entries.iter().enumerate() {
        assert_eq!(ranks["items"][place]["purchase_id"], *id);
        let status = if place < 2 { "won" } else { "waiting" };
        shop.reads(who, &format!("/purchases/{id}"), "/status", status).await;
    }
}
