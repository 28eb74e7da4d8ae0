//! Colleagues: their roles, second factors and tokens, and the log of what they did.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;

use super::*;

async fn reset_by(shop: &Shop, link: &Value, password: &str) -> Answer {
    let url = text(&link["url"]);
    let reset = json!({"token": url.rsplit(['=', '#']).next(), "new_password": password});
    shop.visitor.post("/password-resets", reset).await
}

/// Uses an invitation's link, and signs in.
pub async fn accept(shop: &Shop, invited: Value) -> Caller {
    let answer = reset_by(shop, &invited["link"], PASSWORD).await;
    assert!(answer.status < 300, "{invited}: {}", answer.text);
    session(shop, &text(&invited["login"])).await
}

async fn colleague(shop: &Shop, role: &str) -> Caller {
    let new = json!({"login": format!("{role}@example.com"), "nickname": role, "role": role});
    accept(shop, shop.admin.post("/admin/staff", new).await.expect(201)).await
}

/// What an authenticator app shows, this many steps from now.
pub fn code_of(setup: &Value, steps: u64) -> String {
    let secret = totp_rs::Secret::try_from_base32(text(&setup["secret"])).unwrap();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    totp_rs::Builder::new()
        .with_secret(secret)
        .build()
        .unwrap()
        .generate(now + 30 * steps)
        .to_string()
}

fn staff_path(member: &Caller) -> String {
    format!("/admin/staff/{}", member.id)
}

#[tokio::test]
async fn each_role_does_its_own_job_and_nobody_locks_the_owner_out() {
    let shop = Shop::start().await;
    let (owner, paths) =
        (colleague(&shop, "owner").await, ["orders", "events", "accounts", "sales", "staff"]);
    for (role, allowed) in [("warehouse", 1), ("support", 3), ("manager", 4)] {
        let member = colleague(&shop, role).await;
        for (place, path) in paths.iter().enumerate() {
            let status = member.get(&format!("/admin/{path}")).await.status;
            assert_eq!(status, if place < allowed { 200 } else { 403 }, "{role} at {path}");
        }
        let the_owner = account_path(&owner);
        member
            .post(&format!("{the_owner}/reset-links"), Value::Null)
            .await
            .refused(403, "forbidden");
        member.patch(&the_owner, json!({"blocked": true})).await.refused(403, "forbidden");
        member.delete(&the_owner).await.refused(403, "forbidden");
        let stronger = json!({"name": "mine", "scopes": ["owner"]});
        member.post("/admin/tokens", stronger).await.refused(403, "forbidden");
        let moved = json!({"public_url": "https://elsewhere.example"});
        member.patch("/admin/shop", moved).await.refused(403, "forbidden");
    }
    for answer in [
        owner.post("/me/deletion", json!({"password": PASSWORD})).await,
        owner.delete(&staff_path(&owner)).await,
        owner.patch(&staff_path(&owner), json!({"role": "manager"})).await,
        shop.admin.delete(&account_path(&owner)).await,
        shop.admin.patch(&account_path(&owner), json!({"blocked": true})).await,
    ] {
        assert_eq!(answer.body["reason"], "last_owner", "{}", answer.text);
    }
}

#[tokio::test]
async fn tokens_end_with_their_maker_and_the_log_says_who_did_what() {
    let shop = Shop::start().await;
    let manager = colleague(&shop, "manager").await;
    let make = async |maker: &Caller, scopes: &[&str]| {
        let new = json!({"name": "ERP", "scopes": scopes});
        let made = maker.post("/admin/tokens", new).await.expect(201);
        assert_eq!(made["made_by_name"], if maker.id == manager.id { "manager" } else { "ERP" });
        shop.visitor.with_token(&text(&made["token"]))
    };
    let strong = make(&manager, &["tokens", "orders"]).await;
    let weak = make(&strong, &["orders"]).await;
    assert_eq!(manager.get("/admin/orders.csv").await.status, 200);
    manager.get("/admin/orders").await.expect(200);

    let is_refused = async |token: &Caller| token.get("/admin/orders").await.status == 401;
    shop.admin.patch(&staff_path(&manager), json!({"role": "support"})).await.expect(200);
    until("the stronger token ends", async || is_refused(&strong).await).await;
    assert!(!is_refused(&weak).await);
    shop.admin.delete(&staff_path(&manager)).await.expect(204);
    until("the other token ends", async || is_refused(&weak).await).await;
    until("they are a buyer", async || manager.get("/admin/orders").await.status == 403).await;

    let log = shop.admin.get("/admin/activity").await.expect(200);
    let theirs =
        log["items"].as_array().unwrap().iter().filter(|entry| entry["actor_name"] == "manager");
    let done: Vec<_> = theirs.map(|entry| text(&entry["operation"])).collect();
    assert_eq!(done, ["exportOrders", "createToken"]);
    shop.admin.delete(&account_path(&manager)).await.expect(204);
    assert_absent(&dump(&shop).await, "manager@example.com");
}

#[tokio::test]
async fn a_second_factor_guards_every_way_in_and_the_owner_can_require_it() {
    let shop = Shop::start().await;
    let (owner, support) = (colleague(&shop, "owner").await, colleague(&shop, "support").await);
    let require =
        async || owner.put("/admin/staff-policy", json!({"require_second_factor": true})).await;
    require().await.refused(409, "wrong_status");
    let setup = owner.post("/me/second-factor", json!({"password": PASSWORD})).await.expect(201);
    let confirm = async |code: &str| {
        owner.post("/me/second-factor/confirmation", json!({"code": code})).await
    };
    confirm(&code_of(&setup, 100)).await.refused(403, "wrong_code");
    let first = code_of(&setup, 0);
    let recovery = text(&confirm(&first).await.expect(200)["recovery_codes"][0]);
    assert_absent(&dump(&shop).await, &recovery);

    let sign_in = async |code: Option<&str>| {
        let fields =
            json!({"login": "owner@example.com", "password": PASSWORD, "second_factor": code});
        shop.visitor.post("/sessions", fields).await
    };
    assert_eq!(sign_in(None).await.code(), "second_factor_needed");
    assert_eq!(sign_in(Some(&first)).await.code(), "wrong_code");
    sign_in(Some(&code_of(&setup, 1))).await.expect(201);
    sign_in(Some(&format!(" {} ", recovery.to_uppercase()))).await.expect(201);
    assert_eq!(sign_in(Some(&recovery)).await.code(), "wrong_code");
    let link = shop.admin.post(&format!("{}/reset-links", account_path(&owner)), Value::Null).await;
    let reset = reset_by(&shop, &link.expect(201), "battery staple").await;
    assert_eq!(reset.code(), "second_factor_needed");

    require().await.expect(200);
    until("the others need one", async || {
        support.get("/admin/orders").await.body["reason"] == "second_factor_required"
    })
    .await;
    let setup = support.post("/me/second-factor", json!({"password": PASSWORD})).await.expect(201);
    let code = json!({"code": code_of(&setup, 0)});
    support.post("/me/second-factor/confirmation", code).await.expect(200);
    until("they can work", async || support.get("/admin/orders").await.status == 200).await;
    owner.delete(&format!("{}/second-factor", staff_path(&support))).await.expect(204);
    until_signed_out(&support).await;
}
