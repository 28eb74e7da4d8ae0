use reqwest::Method;

use super::*;

const REMINDER: [&str; 2] = ["reminder: Field watch goes on sale at {}", "将于 {} 开售"];
const MOVED: [&str; 2] = ["now goes on sale at {}", "改为 {} 开售"];
const CALLED_OFF: [&str; 2] = ["has called off the sale", "已取消 Field watch 的抢购活动"];

impl Scene {
    /// A sale that starts in this many seconds, of which both buyers want a reminder.
    async fn awaited_sale(&self, seconds: f64) -> Sale {
        let times = json!({"starts_at": in_seconds(seconds), "ends_at": in_seconds(90_000.0)});
        let sale = self.shop.sale(times).await;
        self.ask(&sale, Method::PUT).await;
        sale
    }

    async fn ask(&self, sale: &Sale, method: Method) {
        for buyer in &self.buyers {
            buyer
                .call(method.clone(), &format!("{}/reminder", sale.path()), Value::Null)
                .await
                .expect(200);
        }
    }

    async fn move_start(&self, sale: &Sale, seconds: f64) -> Value {
        self.edit(sale, json!({"starts_at": in_seconds(seconds)})).await["starts_at"].take()
    }
}

#[tokio::test]
async fn a_reminder_follows_the_start_wherever_it_moves() {
    let scene = Scene::start().await;
    let sale = scene.awaited_sale(600.0).await;
    scene.told_time(REMINDER, &sale.body["starts_at"]).await;
    scene.told_time(MOVED, &scene.move_start(&sale, 800.0).await).await;
    scene.told_time(MOVED, &scene.move_start(&sale, 7200.0).await).await;
    scene.edit(&sale, json!({"price": 500})).await;
    scene.told_nothing_more().await;
    scene.told_time(REMINDER, &scene.move_start(&sale, 700.0).await).await;

    scene.ask(&sale, Method::DELETE).await;
    let start = scene.move_start(&sale, 500.0).await;
    scene.told_nothing_more().await;
    scene.ask(&sale, Method::PUT).await;
    scene.told_time(REMINDER, &start).await;

    scene.move_start(&sale, -1.0).await;
    scene.told(["has already begun", "现已开售"]).await;
    scene.end(&sale).await;
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn those_who_asked_hear_when_a_sale_is_called_off_or_put_back_on() {
    let scene = Scene::start().await;
    let sale = scene.awaited_sale(7200.0).await;
    scene.edit(&sale, json!({"published": false})).await;
    scene.told(CALLED_OFF).await;
    scene.edit(&sale, json!({"published": true})).await;
    scene.told_time(MOVED, &sale.body["starts_at"]).await;
    scene.end(&sale).await;
    scene.told(CALLED_OFF).await;
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn a_reminder_that_was_held_up_is_not_sent_after_the_start() {
    let scene = Scene::start().await;
    let shop = &scene.shop;
    hold_topic(shop, "mail_news").await;
    scene.awaited_sale(600.0).await;
    until("both are queued", async || {
        shop.count("select count(*) from reminders where sent").await == 2
    })
    .await;
    shop.sql(
        "update sales set starts_at = date_trunc('second', now());
         update outbox set payload = jsonb_set(payload, '{crowd,members,reminders,starts_at}',
             (select to_jsonb(starts_at) from sales)) where topic = 'mail_news';
         delete from outbox_holds",
    )
    .await;
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn one_post_from_a_mail_provider_cancels_all_of_a_buyers_reminders() {
    let scene = Scene::start().await;
    let (soon, later) = (scene.awaited_sale(600.0).await, scene.awaited_sale(7200.0).await);
    let [mail, _] = scene.told_time(REMINDER, &soon.body["starts_at"]).await;
    assert_eq!(mail.header("List-Unsubscribe-Post"), Some("List-Unsubscribe=One-Click"));
    let link = mail.header("List-Unsubscribe").unwrap();
    let path = link.strip_prefix("<https://shop.example").unwrap().strip_suffix('>').unwrap();
    let (visitor, ana) = (&scene.shop.visitor, &scene.buyers[0]);
    let wanted = async || {
        ana.get(&format!("{}/reminder", later.path())).await.expect(200)["requested"] == true
    };

    // Scanners open links, so opening this one only leads to the page that the mail also links to.
    let opened = visitor.send(visitor.request(Method::GET, path)).await;
    let page = format!("https://shop.example{}", opened.headers["location"].to_str().unwrap());
    assert!(mail.body.contains(&page) && mail.html.contains(&page) && wanted().await);

    let post = |path: &str, content_type: &str, body: &'static str| {
        visitor.send(
            visitor.request(Method::POST, path).header("content-type", content_type).body(body),
        )
    };
    let (form, one_click) = ("application/x-www-form-urlencoded", "List-Unsubscribe=One-Click");
    post(&path[..path.len() - 2], form, one_click).await.refused(404, "not_found");
    assert!(wanted().await);
    post(path, form, one_click).await.expect(204);
    let part = "--b\r\nContent-Disposition: form-data; name=\"List-Unsubscribe\"\r\n\r\nOne-Click\r\n--b--\r\n";
    post(path, "multipart/form-data; boundary=b", part).await.expect(204);
    assert!(!wanted().await);

    scene.move_start(&later, 700.0).await;
    assert!(scene.mailbox.next(ADDRESSES[1]).await.body.contains("开售"));
    scene.told_nothing_more().await;
}
