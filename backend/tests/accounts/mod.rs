//! Accounts, and what guards the door.

mod administering;
mod by_code;
mod door;
mod idempotency;
mod keyed_routes;
mod lanes;
mod limits;
mod logins;
pub mod messages;
mod own;
mod staff;

use serde_json::json;

use crate::harness::{Answer, Caller, Shop, text, until};

const PASSWORD: &str = "correct horse";

async fn register(visitor: &Caller, login: &str) -> Answer {
    visitor
        .post("/accounts", json!({"login": login, "password": PASSWORD, "nickname": "Mei"}))
        .await
}

async fn sign_in(visitor: &Caller, login: &str, password: &str) -> Answer {
    visitor.post("/sessions", json!({"login": login, "password": password})).await
}

/// The caller that an answer with a new session makes of `visitor`.
#[track_caller]
fn signed_in(visitor: &Caller, answer: Answer) -> Caller {
    let session = answer.expect(201);
    let mut caller = visitor.with_token(&text(&session["token"]));
    caller.id = text(&session["account"]["id"]);
    caller
}

async fn session(shop: &Shop, login: &str) -> Caller {
    signed_in(&shop.visitor, sign_in(&shop.visitor, login, PASSWORD).await)
}

async fn member(shop: &Shop, login: &str) -> Caller {
    register(&shop.visitor, login).await.expect(201);
    session(shop, login).await
}

async fn token(shop: &Shop, scopes: &[&str]) -> Caller {
    let made = shop
        .admin
        .post("/admin/tokens", json!({"name": "test", "scopes": scopes}))
        .await
        .expect(201);
    let mut caller = shop.visitor.with_token(&text(&made["token"]));
    caller.id = text(&made["id"]);
    caller
}

fn account_path(account: &Caller) -> String {
    format!("/admin/accounts/{}", account.id)
}

/// Only an invalidation can bring this about: a cached session outlasts the tests' patience.
async fn until_signed_out(caller: &Caller) {
    until("the node refuses the caller", async || caller.get("/me").await.status == 401).await;
}

/// The `name=value` that an answer sets, and the cookie's attributes.
fn cookie(answer: &Answer, name: &str) -> (String, String) {
    let mut lines = answer.headers.get_all("set-cookie").iter().map(|line| line.to_str().unwrap());
    let (pair, attributes) =
        lines.find(|line| line.starts_with(name)).unwrap().split_once("; ").unwrap();
    (pair.to_owned(), attributes.to_owned())
}

/// Every row of every table, as a backup would show it.
async fn dump(shop: &Shop) -> String {
    let all = "select database_to_xml(true, false, '')::text";
    let mut connection = shop.db.acquire().await.unwrap();
    sqlx::raw_sql("set xmlbinary = hex").execute(&mut *connection).await.unwrap();
    sqlx::query_scalar(all).fetch_one(&mut *connection).await.unwrap()
}

#[track_caller]
fn assert_absent(dump: &str, secret: &str) {
    assert!(
        !dump.contains(secret) && !dump.contains(&hex::encode_upper(secret)),
        "{secret} is stored"
    );
}
