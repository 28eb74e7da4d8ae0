//! What buyers are told of their orders, their entries and the sales that they wait for.

mod contact;
mod crowds;
mod line;
mod orders;
mod reminders;

use flashsale::types::Timestamp;
use serde_json::{Value, json};

use crate::accounts::messages::{until_all_is_sent, with_mail};
use crate::harness::{Caller, Mail, Mailbox, Sale, Shop, in_seconds, text, until};

/// A user of the merchant's own site, with these fields in their buyer session.
pub async fn customer(shop: &Shop, mut fields: Value) -> Caller {
    fields["external_id"] = fields["email"].clone();
    let sessions = shop.admin.post("/admin/buyer-sessions", json!({"buyers": [fields]})).await;
    let session = &sessions.expect(201)["items"][0];
    let mut buyer = shop.visitor.with_token(&text(&session["token"]));
    buyer.id = text(&session["buyer_id"]);
    buyer
}

/// A shop in Shanghai with two buyers: Ana reads English in Honolulu, and Mei Chinese in no known zone.
struct Scene {
    shop: Shop,
    mailbox: Mailbox,
    buyers: [Caller; 2],
}

const ADDRESSES: [&str; 2] = ["ana@example.com", "mei@example.com"];

impl Scene {
    async fn start() -> Self {
        let (shop, mailbox) = with_mail().await;
        let shop = shop.env("FLASHSALE_SHOP_NAME", "Fellrun").start().await;
        let ana =
            json!({"email": ADDRESSES[0], "nickname": "Ana", "time_zone": "Pacific/Honolulu"});
        let mei = json!({"email": ADDRESSES[1], "nickname": "小梅", "language": "zh-CN"});
        Self { buyers: [customer(&shop, ana).await, customer(&shop, mei).await], shop, mailbox }
    }

    /// The next mail of each buyer, which must have these words in both of its parts.
    async fn told(&self, words: [&str; 2]) -> [Mail; 2] {
        let mails = [self.mailbox.next(ADDRESSES[0]).await, self.mailbox.next(ADDRESSES[1]).await];
        for (mail, words) in mails.iter().zip(words) {
            assert!(
                mail.body.contains(words)
                    && mail
                        .html
                        .replace(r#"<strong style="display:inline-block">"#, "")
                        .replace("</strong>", "")
                        .contains(words),
                "{words}: {}",
                mail.body
            );
        }
        mails
    }

    /// [`Scene::told`], with the instant in each buyer's zone in place of `{}`.
    async fn told_time(&self, words: [&str; 2], instant: &Value) -> [Mail; 2] {
        let instant: Timestamp = text(instant).parse().unwrap();
        let shown = |hours, zone| {
            format!(
                "{} ({zone})",
                (instant.0 + chrono::Duration::hours(hours)).format("%Y-%m-%d %H:%M")
            )
        };
        let english = words[0].replace("{}", &shown(-10, "Pacific/Honolulu"));
        self.told([&english, &words[1].replace("{}", &shown(8, "Asia/Shanghai"))]).await
    }

    async fn told_nothing_more(&self) {
        until_all_is_sent(&self.shop).await;
        assert_eq!(self.mailbox.unread(), 0);
    }

    /// Each buyer's purchase.
    async fn buy(&self, sale: &Sale, request: Value) -> [Value; 2] {
        let [ana, mei] = &self.buyers;
        [
            ana.attempt(sale, request.clone()).await.unwrap(),
            mei.attempt(sale, request).await.unwrap(),
        ]
    }

    async fn edit(&self, sale: &Sale, changes: Value) -> Value {
        self.shop.admin.patch(&sale.admin_path(""), changes).await.expect(200)
    }

    async fn end(&self, sale: &Sale) {
        self.shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    }
}

async fn draw(shop: &Shop, units: i32) -> Sale {
    shop.sale(json!({"mode": "draw", "draw_at": in_seconds(1800.0), "total_stock": units})).await
}

async fn hold_draw(shop: &Shop, sale: &Sale) {
    shop.sql(&format!(
        "update sales set draw_at = now() - interval '3 s' where id = '{}'",
        sale.id
    ))
    .await;
}

/// Brings forward the warnings that wait for a deadline to near.
async fn warn_now(shop: &Shop) {
    shop.sql(
        "update outbox set due_at = now(), payload = jsonb_set(payload, '{crowd,due_at}', to_jsonb(now()))
         where payload #>> '{crowd,kind}' = 'lapsing'",
    )
    .await;
}

/// Keeps the one node from starting any job of `topic`, until `outbox_holds` is emptied.
async fn hold_topic(shop: &Shop, topic: &str) {
    // A runner lifts holds when it starts, and has started once it has tried a job.
    shop.sql(&format!(
        "insert into outbox (id, topic, payload) values (gen_random_uuid(), '{topic}', 'null')"
    ))
    .await;
    until("the runner has started", async || {
        shop.count("select count(last_error) from outbox").await == 1
    })
    .await;
    shop.sql(&format!(
        "insert into outbox_holds values ('{topic}', now() + interval '1 hour'); delete from outbox"
    ))
    .await;
}
