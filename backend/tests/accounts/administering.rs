//! Administrators, API tokens, and buyers from a merchant's own site.

use std::io::{Seek, Write};
use std::process::Output;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::*;

pub async fn create_admin(shop: &Shop, login: &str, password: &str) -> Output {
    let mut input = tempfile::tempfile().unwrap();
    writeln!(input, "{password}").and_then(|()| input.rewind()).unwrap();
    shop.command().args(["admin", "create", login]).stdin(input).output().await.unwrap()
}

#[tokio::test]
async fn the_command_makes_an_administrator_and_shuts_out_whoever_had_claimed_the_login() {
    let shop = Shop::start().await;
    let claimant = member(&shop, "boss@example.com").await;
    claimant.get("/me").await.expect(200);
    let refusal = create_admin(&shop, "boss@example.com", "short").await;
    assert!(
        !refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("8 to 256")
    );

    assert!(create_admin(&shop, " Boss@Example.com", "a better one").await.status.success());
    until_signed_out(&claimant).await;
    let boss =
        signed_in(&shop.visitor, sign_in(&shop.visitor, "boss@example.com", "a better one").await);
    assert_eq!(boss.get("/admin/accounts").await.expect(200)["items"][0]["admin"], true);
    boss.patch(&account_path(&boss), json!({"blocked": true}))
        .await
        .refused(400, "invalid_request");
}

#[tokio::test]
async fn a_token_cannot_gain_powers_that_it_lacks() {
    let shop = Shop::start().await;
    assert!(create_admin(&shop, "boss@example.com", PASSWORD).await.status.success());
    let boss = session(&shop, "boss@example.com").await;
    let (weak, other) = (
        token(&shop, &["tokens", "accounts", "buyer_sessions"]).await,
        token(&shop, &["orders"]).await,
    );

    let make = |scopes| weak.post("/admin/tokens", json!({"name": "child", "scopes": scopes}));
    make(["accounts", "orders"]).await.refused(403, "forbidden");
    assert_eq!(make(["accounts", "accounts"]).await.expect(201)["scopes"], json!(["accounts"]));
    weak.delete(&format!("/admin/tokens/{}", other.id)).await.refused(403, "forbidden");
    other.get("/admin/orders").await.expect(200);
    let listed = weak.get("/admin/tokens").await;
    assert!(listed.body["items"].as_array().unwrap().len() == 4 && !listed.text.contains("fst_"));

    let reset_links = format!("{}/reset-links", account_path(&boss));
    weak.post(&reset_links, Value::Null).await.refused(403, "forbidden");
    weak.patch(&account_path(&boss), json!({"blocked": true})).await.refused(403, "forbidden");
    weak.delete(&account_path(&boss)).await.refused(403, "forbidden");
    weak.post("/me/handoff-links", Value::Null).await.refused(403, "forbidden");
    for name in ["boss@example.com", &boss.id] {
        let opened = weak
            .post("/admin/buyer-sessions", json!({"buyers": [{"external_id": name}]}))
            .await
            .expect(201);
        let buyer = shop.visitor.with_token(&text(&opened["items"][0]["token"]));
        buyer.get("/admin/accounts").await.refused(403, "forbidden");
    }
    shop.admin.post(&reset_links, Value::Null).await.expect(201);
}

#[tokio::test]
async fn a_link_works_once_and_only_for_its_purpose() {
    let shop = Shop::build().env("FLASHSALE_PUBLIC_URL", "https://shop.example").start().await;
    let mei = member(&shop, "mei@example.com").await;
    let token_of = |link: Value, page| {
        text(&link["url"])
            .strip_prefix(&format!("https://shop.example/{page}#token="))
            .unwrap()
            .to_owned()
    };
    let reset_link = async || {
        token_of(
            shop.admin
                .post(&format!("{}/reset-links", account_path(&mei)), Value::Null)
                .await
                .expect(201),
            "reset",
        )
    };
    let reset = |token: &str| {
        shop.visitor
            .post("/password-resets", json!({"token": token, "new_password": "battery staple"}))
    };
    let enter = |token: &str| shop.visitor.post("/sessions/handoff", json!({"token": token}));

    let (replaced, link) = (reset_link().await, reset_link().await);
    let handoff = token_of(mei.post("/me/handoff-links", Value::Null).await.expect(201), "handoff");
    reset(&replaced).await.refused(403, "link_expired");
    reset(&handoff).await.refused(403, "link_expired");
    enter(&link).await.refused(403, "link_expired");
    assert_absent(&dump(&shop).await, &link);

    let mut entered = join_all((0..10).map(|_| enter(&handoff))).await;
    entered.retain(|answer| answer.code() != "link_expired");
    assert_eq!(entered.len(), 1);
    assert!(cookie(&entered[0], "flashsale_session").1.ends_with("HttpOnly; SameSite=Lax; Secure"));
    assert_eq!(signed_in(&shop.visitor, entered.remove(0)).id, mei.id);

    signed_in(&shop.visitor, reset(&link).await).get("/me").await.expect(200);
    reset(&link).await.refused(403, "link_expired");
    mei.get("/me").await.refused(401, "unauthenticated");
    sign_in(&shop.visitor, "mei@example.com", "battery staple").await.expect(201);
}

#[tokio::test]
async fn eligibility_follows_the_account_on_every_node() {
    let shop = Shop::with_two_nodes().await;
    let sale = shop.sale(json!({"min_level": 2, "require_verified": true})).await;
    let gets_a_pass = async |buyer: &Caller| {
        until("the buyer is eligible", async || buyer.pass(&sale, json!({})).await.status == 201)
            .await
    };

    let mei = member(&shop, "mei@example.com").await.at(&shop.nodes[1]);
    mei.pass(&sale, json!({})).await.refused(403, "not_eligible");
    shop.admin.patch(&account_path(&mei), json!({"level": 2})).await.expect(200);
    mei.at(&shop.nodes[0]).pass(&sale, json!({})).await.refused(403, "not_eligible");
    shop.admin.patch(&account_path(&mei), json!({"verified": true})).await.expect(200);
    gets_a_pass(&mei).await;

    let open = async |buyers| {
        shop.admin.post("/admin/buyer-sessions", json!({"buyers": buyers})).await.expect(201)["items"].clone()
    };
    let first = open(json!([{"external_id": "u1", "nickname": "Li", "level": 1}])).await;
    let li = shop.visitor.at(&shop.nodes[1]).with_token(&text(&first[0]["token"]));
    li.pass(&sale, json!({})).await.refused(403, "not_eligible");
    let again = open(
        json!([{"external_id": "u1"}, {"external_id": "U1"}, {"external_id": "u1", "level": 2}]),
    )
    .await;
    assert_eq!(
        [0, 1, 2].map(|n| again[n]["buyer_id"] == first[0]["buyer_id"]),
        [true, false, true]
    );
    gets_a_pass(&li).await;
    assert_eq!(li.get("/me").await.expect(200)["nickname"], "Li");
}

#[tokio::test]
async fn accounts_are_found_by_the_start_of_what_names_them() {
    let shop = Shop::build().env("FLASHSALE_PHONE_REGION", "CN").start().await;
    let (phone, mail) =
        (member(&shop, "13800138000").await, member(&shop, "lin@example.com").await);
    mail.patch("/me", json!({"nickname": "Émile_Z"})).await.expect(200);
    let buyers: Vec<_> =
        (0..5).map(|n| json!({"external_id": format!("Site-{n}"), "nickname": "Guest"})).collect();
    shop.admin.post("/admin/buyer-sessions", json!({"buyers": buyers})).await.expect(201);
    let search = async |q: &str| {
        let (mut found, mut cursor) = (Vec::new(), String::new());
        let q: String = url::form_urlencoded::byte_serialize(q.as_bytes()).collect();
        loop {
            let page =
                shop.admin.get(&format!("/admin/accounts?limit=2&q={q}{cursor}")).await.expect(200);
            found.extend(
                page["items"].as_array().unwrap().iter().map(|account| text(&account["id"])),
            );
            let Some(next) = page["next_cursor"].as_str() else { return found };
            cursor = format!("&cursor={next}");
        }
    };
    for q in ["138 0013", "１３８００１３８０００", "+86138", "0086 13800138000", "mei", &phone.id]
    {
        assert_eq!(search(q).await, [phone.id.as_str()], "{q}");
    }
    for q in [" LIN@", "émile_"] {
        assert_eq!(search(q).await, [mail.id.as_str()], "{q}");
    }
    for (q, count) in [("", 7), ("Site-", 5), ("guest", 5), ("Site-3", 1), ("%", 0), ("_", 1)] {
        assert_eq!(search(q).await.len(), count, "{q}");
    }
}
