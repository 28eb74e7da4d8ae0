use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::{Shop, text};

/// The tables that hold nothing about a buyer. Any other belongs in `accounts/own_data.rs`.
const IMPERSONAL: &[&str] = &[
    "_sqlx_migrations",
    "api_tokens",
    "demo_products",
    "first_run",
    "invitations",
    "legal_pages",
    "order_counts",
    "order_number_key",
    "outbox_holds",
    "owner_links",
    "past_shipping_rates",
    "products",
    "sales",
    "shop",
    "shop_identity",
    "showcase",
    "sms_count",
    "staff_policy",
    "provider_watch",
    "uptime",
    "variants",
    "webhook_endpoints",
    // These only point, by id and for a while, at rows that are in the download.
    "events",
    "invalidations",
    "outbox",
];

#[tokio::test]
async fn the_download_covers_every_table_that_could_hold_a_buyers_data() {
    let shop = Shop::start().await;
    let data = shop.buyer().await.get("/me/data").await.expect(200);
    let covered = data["tables"].as_object().unwrap().keys().map(String::as_str);
    let known: BTreeSet<_> = covered.chain(IMPERSONAL.iter().copied()).collect();
    let all =
        sqlx::query_scalar("select tablename::text from pg_tables where schemaname = 'public'");
    let all: Vec<String> = all.fetch_all(&shop.db).await.unwrap();
    let all: BTreeSet<_> = all.iter().map(String::as_str).collect();
    let unmatched: Vec<_> = all.difference(&known).collect();
    assert!(unmatched.is_empty(), "add {unmatched:?} to accounts/own_data.rs, or to IMPERSONAL");

    let naming_a_buyer = "select distinct table_name::text from information_schema.columns
        where table_schema = 'public' and column_name ~ '^(account_id|buyer_id|order_id|login|email)$'";
    let personal: Vec<String> =
        sqlx::query_scalar(naming_a_buyer).fetch_all(&shop.db).await.unwrap();
    assert!(personal.iter().all(|table| !IMPERSONAL.contains(&&**table)), "{personal:?}");
}

#[tokio::test]
async fn the_download_has_the_buyers_own_rows_and_no_secret() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"requires_shipping": true})).await;
    let mut buyers = Vec::new();
    for (login, street) in [("a@example.com", "1 Own Street"), ("b@example.com", "2 Other Street")]
    {
        let account = json!({"login": login, "password": "correct horse", "nickname": "N"});
        shop.visitor.post("/accounts", account).await.expect(201);
        let session = json!({"login": login, "password": "correct horse"});
        let session = shop.visitor.post("/sessions", session).await.expect(201);
        let buyer = shop.visitor.with_token(&text(&session["token"]));
        let order = buyer.win(&sale).await;
        let address = json!({"name": "N", "phone": "+447400123456", "country": "GB",
            "city": "London", "postal_code": "SW1A 1AA", "line1": street});
        buyer.put(&format!("/orders/{order}/address"), address).await.expect(200);
        let payment = json!({"reference": login, "amount": 999, "currency": "USD"});
        let paid = shop.admin.post(&format!("/admin/orders/{order}/payments"), payment).await;
        assert!(paid.status < 300, "{}", paid.text);
        buyer.post("/me/handoff-links", json!({})).await.expect(201);
        buyers.push(buyer);
    }

    let answer = buyers[0].get("/me/data").await;
    assert!(answer.headers["content-disposition"].to_str().unwrap().starts_with("attachment"));
    let tables = &answer.body["tables"];
    for table in "accounts sessions links purchases orders deliveries remembered_addresses charges"
        .split(' ')
    {
        assert_eq!(tables[table].as_array().unwrap().len(), 1, "{table}");
    }
    assert!(answer.text.contains("1 Own Street") && answer.text.contains("a@example.com"));
    // PostgreSQL writes bytes as \x and hexadecimal digits.
    for absent in ["Other Street", "b@example.com", "argon2", "_hash", "secret", "ticket", r"\\x"] {
        assert!(!answer.text.contains(absent), "{absent}");
    }
    shop.visitor.get("/me/data").await.refused(401, "unauthenticated");
}
