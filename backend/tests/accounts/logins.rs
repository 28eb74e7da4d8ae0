//! How logins and phone numbers are read and shown.

use flashsale::infra::stack::Urls;
use flashsale::types::{Dialled, Phone};
use serde_json::{Value, json};

use super::*;
use crate::harness::{ROOT, python_tool};

#[track_caller]
fn assert_field_error(answer: Answer, pointer: &str, code: &str) {
    let error = &answer.expect(400)["errors"][0];
    assert_eq!([&error["pointer"], &error["code"]], [pointer, code]);
}

async fn sign_in_from(shop: &Shop, country: &str, login: &str, password: &str) -> Answer {
    let request = json!({"login": login, "phone_country": country, "password": password});
    shop.visitor.post("/sessions", request).await
}

#[tokio::test]
async fn every_region_is_read_as_libphonenumber_reads_it() {
    let script = format!("{ROOT}/backend/tests/phone_numbers.py");
    let output = python_tool("python").arg(script).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let peer: Value = serde_json::from_slice(&output.stdout).unwrap();
    let cases: Vec<(String, String, Value)> =
        serde_json::from_value(peer["cases"].clone()).unwrap();
    assert!(cases.len() > 10_000);
    for (country, typed, expected) in cases {
        let phone = Dialled::new(&typed).unwrap().read(Some(country.parse().unwrap()));
        let ours = phone.filter(Phone::is_valid).map(|phone| {
            let e164 = phone.to_string();
            json!({
                "e164": e164, "spaced": Phone::spaced(&e164), "mobile": phone.may_be_mobile(),
                "country": phone.country().map_or("001".to_owned(), |country| country.to_string()),
            })
        });
        assert_eq!(ours.unwrap_or_default(), expected, "{typed} in {country}");
    }

    let shop = Shop::start().await;
    let countries = shop.visitor.get("/countries").await;
    assert_eq!(countries.body["items"], peer["countries"]);
    let again =
        shop.visitor.with_header("if-none-match", countries.headers["etag"].to_str().unwrap());
    assert_eq!(again.get("/countries").await.status, 304);
}

#[tokio::test]
async fn a_new_shop_never_guesses_a_country() {
    let shop = Shop::start().await;
    assert_eq!(shop.visitor.get("/shop").await.expect(200).get("phone_region"), None);
    let bare = "0151 23456789";
    for answer in [
        register(&shop.visitor, bare).await,
        sign_in(&shop.visitor, bare, PASSWORD).await,
        shop.visitor.post("/codes", json!({"login": bare})).await,
    ] {
        assert_field_error(answer, "/login", "country_required");
    }
    let unknown = sign_in_from(&shop, "Germany", bare, PASSWORD).await;
    assert_field_error(unknown, "/phone_country", "invalid_country");

    let new = json!({"login": bare, "phone_country": "de", "password": PASSWORD, "nickname": "Jo"});
    let account = shop.visitor.post("/accounts", new).await.expect(201);
    assert_eq!(
        [&account["login"], &account["login_display"]],
        ["+4915123456789", "+49 1512 3456789"]
    );
    sign_in_from(&shop, "US", "+49 1512 3456789", PASSWORD).await.expect(201);
    let jo = signed_in(&shop.visitor, sign_in_from(&shop, "DE", bare, PASSWORD).await);

    let order = jo.win(&shop.sale(json!({})).await).await;
    let path = format!("/orders/{order}/address");
    let address = json!({"name": "Jo", "phone": "(415) 555-0123", "country": "US", "city": "Oakland", "line1": "1 Elm St",
        "region": "CA", "postal_code": "94607"});
    let order = jo.put(&path, address).await.expect(200);
    assert_eq!(order["buyer_login_display"], "+49 1512 3456789");
    let mut address = jo.get("/me/address").await.expect(200);
    assert_eq!(address, order["address"]);
    assert_eq!([&address["phone"], &address["phone_display"]], ["+14155550123", "+1 415 555 0123"]);
    address["phone"] = json!("+7 812 234-56-78");
    let address = &jo.put(&path, address).await.expect(200)["address"];
    assert_eq!(
        [&address["phone"], &address["phone_display"]],
        ["+78122345678", "+7 812 234 56 78"]
    );
    assert_absent(&dump(&shop).await, "phone_display");
}

/// The database as 0.1.0's migrations leave it, with a shop that has these logins.
async fn shop_of_0_1(logins: &[&str]) -> (Shop, Urls) {
    let shop = Shop::start().await;
    member(&shop, "mei@example.com").await;
    let hash = sqlx::query_scalar("select password_hash from accounts");
    let hash: String = hash.fetch_one(&shop.db).await.unwrap();

    let urls = Urls { database: format!("{}_old", shop.urls.database), ..shop.urls.clone() };
    shop.sql(&format!("create database {}", urls.database.rsplit_once('/').unwrap().1)).await;
    let db = sqlx::PgPool::connect(&urls.database).await.unwrap();
    sqlx::migrate!().run_to(8, &db).await.unwrap();
    let insert = "with shop as (insert into shop (id, signing_key) values (gen_random_uuid(), sha256('')))
        insert into accounts (id, login, password_hash, nickname) select gen_random_uuid(), unnest($1), $2, 'Mei'";
    sqlx::query(insert).bind(logins).bind(hash).execute(&db).await.unwrap();
    drop(shop);
    (Shop::build().on(&urls).default_limits().start().await, urls)
}

#[tokio::test]
async fn an_upgraded_shop_keeps_its_country_and_every_login() {
    // What was typed, the country that its owner now chooses, and what 0.1.0 stored.
    let logins = [
        ("138 0013 8000", "CN", "+8613800138000"),
        ("0151 23456789", "DE", "+8615123456789"),
        ("+49 151 2345678", "DE", "+491512345678"),
        ("O’Neil@example.com", "IE", "o’neil@example.com"),
    ];
    let (mut shop, urls) = shop_of_0_1(&logins.map(|(_, _, stored)| stored)).await;
    assert_eq!(shop.visitor.get("/shop").await.expect(200)["phone_region"], "CN");
    for (typed, country, stored) in logins {
        let account = &sign_in(&shop.visitor, typed, PASSWORD).await.expect(201)["account"];
        assert_eq!(account["login"], stored);
        for typed in [typed, &text(&account["login_display"])] {
            let session = sign_in_from(&shop, country, typed, PASSWORD).await.expect(201);
            assert_eq!(session["account"]["login"], stored);
        }
    }

    // A wrong password learns nothing of whether the old spelling has an account.
    for login in ["+49 151 2345678", "+49 151 2345679"] {
        assert_field_error(sign_in(&shop.visitor, login, "guess").await, "/login", "invalid_phone");
    }
    // Guesses count against the account, whichever spelling leads to it.
    let mut refused = false;
    for start in 10..30 {
        refused |=
            sign_in(&shop.visitor, &format!("+86 {start} 138 0013 8000"), "guess").await.status
                == 429;
    }
    assert!(refused);
    // An account made since has no other spellings.
    register(&shop.visitor, "151 2345 6780").await.expect(201);
    sign_in_from(&shop, "DE", "0151 23456780", PASSWORD).await.refused(401, "bad_credentials");

    drop(shop);
    shop = Shop::build().on(&urls).env("FLASHSALE_PHONE_REGION", "GB").start().await;
    assert_eq!(shop.visitor.get("/shop").await.expect(200)["phone_region"], "GB");
}
