use futures_util::future::join_all;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::harness::{Answer, Sale, Shop, text};

/// The token of a new link, if the command makes one.
async fn owner_link(shop: &Shop) -> Option<String> {
    let output = shop.command().args(["admin", "owner-link"]).output().await.unwrap();
    let link = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.success(), !link.is_empty());
    link.trim().strip_prefix("http://127.0.0.1:8080/admin/welcome#token=").map(str::to_owned)
}

async fn claim(shop: &Shop, token: &str, login: &str) -> Answer {
    let owner =
        json!({"token": token, "login": login, "password": "correct horse", "nickname": "O"});
    shop.visitor.post("/owner", owner).await
}

#[tokio::test]
async fn a_link_makes_one_owner_within_an_hour_and_never_another() {
    let shop = Shop::start().await;
    let old = owner_link(&shop).await.unwrap();
    shop.sql("update owner_links set expires_at = expires_at - interval '1 hour'").await;
    for token in [&old, "fsl_made_up"] {
        claim(&shop, token, "a@example.com").await.refused(403, "link_expired");
    }
    let links = [owner_link(&shop).await.unwrap(), owner_link(&shop).await.unwrap()];
    claim(&shop, &links[0], "no login").await.refused(400, "invalid_request");

    let logins = ["a@example.com", "b@example.com", "c@example.com", "d@example.com"];
    let claims = links.iter().cycle().zip(logins).map(|(token, login)| claim(&shop, token, login));
    let answers =
        join_all(claims).await.into_iter().sorted_by_key(|answer| answer.status).collect_vec();
    assert_eq!(answers.iter().map(|answer| answer.status).collect_vec(), [201, 403, 403, 403]);
    let owner = shop.visitor.with_token(&text(&answers[0].body["token"]));
    owner.get("/admin/tokens").await.expect(200);

    shop.sql("update accounts set role = null").await;
    assert_eq!(owner_link(&shop).await, None);
    claim(&shop, &links[1], "e@example.com").await.refused(403, "link_expired");
}

#[tokio::test]
async fn an_administrator_made_another_way_ends_the_links() {
    let shop = Shop::start().await;
    let (link, buyer) = (owner_link(&shop).await.unwrap(), shop.buyer().await);
    shop.sql(&format!(
        "update accounts set role = 'owner', external_id = null where id = '{}'",
        buyer.id
    ))
    .await;
    claim(&shop, &link, "a@example.com").await.refused(403, "link_expired");
}

#[tokio::test]
async fn the_checklist_shrinks_as_the_shop_is_set_up() {
    let shop = Shop::start().await;
    let missing =
        async || shop.admin.get("/admin/shop/checklist").await.expect(200)["missing"].clone();
    let all = [
        "name",
        "contact",
        "country",
        "currency",
        "payments",
        "mail",
        "public_url",
        "terms",
        "privacy",
    ];
    assert_eq!(missing().await, json!(all));

    let identity = json!({"name": "Fellrun", "contact_phone": "01539 123456", "country": "GB", "currency": "GBP"});
    shop.admin.patch("/admin/shop", identity).await.expect(200);
    shop.sale(json!({"checkout_url": "https://shop.example/pay"})).await;
    for page in ["/admin/pages/terms", "/admin/pages/privacy"] {
        shop.admin.put(page, json!({"markdown": "Text"})).await.expect(200);
    }
    for unfit in ["http://shop.example", "https://localhost", "https://192.168.1.5"] {
        shop.admin.patch("/admin/shop", json!({"public_url": unfit})).await.expect(200);
        assert_eq!(missing().await, json!(["mail", "public_url"]), "{unfit}");
    }
    shop.admin.patch("/admin/shop", json!({"public_url": "shop.example"})).await.expect(200);
    assert_eq!(missing().await, json!(["mail"]));
}

async fn warnings(shop: &Shop, sale: &Sale) -> Value {
    shop.admin.get(&sale.admin_path("/warnings")).await.expect(200)["warnings"].clone()
}

#[tokio::test]
async fn a_sale_warns_of_what_would_keep_buyers_from_it() {
    let shop = Shop::start().await;
    let plain = shop.sale(json!({"published": false})).await;
    assert_eq!(
        warnings(&shop, &plain).await,
        json!(["no_way_to_pay", "no_messages", "no_public_url"])
    );
    shop.admin.patch("/admin/shop", json!({"public_url": "shop.example"})).await.expect(200);

    let rates = json!([{"countries": ["GB"], "fee": 0}, {"countries": ["FR"], "fee": 500}]);
    let gift = shop.sale(json!({"price": 0, "shipping_rates": rates})).await;
    assert_eq!(warnings(&shop, &gift).await, json!(["no_way_to_pay", "no_messages"]));

    let verified = shop.sale(json!({"price": 0, "require_verified": true})).await;
    let members =
        shop.sale(json!({"checkout_url": "https://shop.example/pay", "min_level": 2})).await;
    let (shut, open) = (json!(["nobody_can_enter", "no_messages"]), json!(["no_messages"]));
    assert_eq!(warnings(&shop, &verified).await, shut);
    let buyer = shop.buyer().await;
    assert_eq!(warnings(&shop, &verified).await, open);
    assert_eq!(warnings(&shop, &members).await, shut);
    shop.admin
        .patch(&format!("/admin/accounts/{}", buyer.id), json!({"level": 2}))
        .await
        .expect(200);
    assert_eq!(warnings(&shop, &members).await, open);
}
