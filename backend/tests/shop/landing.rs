//! What a page is told as it loads.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Shop, in_seconds, until};

#[tokio::test]
async fn a_page_holds_the_public_answers_and_one_request_gives_the_personal_ones() {
    let shop = Shop::start().await;
    shop.admin.patch("/admin/shop", json!({"name": "</script><!--"})).await.expect(200);
    let sale = shop.sale(json!({})).await;
    let later =
        json!({"mode": "fair_start", "invitation_only": true, "starts_at": in_seconds(1800.0)});
    let (later, buyers) = (shop.sale(later).await, shop.buyers(40).await);
    let buyer = &buyers[0];
    let data = async |path: &str| {
        let html = buyer.send(buyer.request(Method::GET, path)).await.text;
        let block = html.split_once(r#"type="application/json">"#).unwrap().1;
        serde_json::from_str::<Value>(block.split_once("</script>").unwrap().0).unwrap()
    };
    let get = async |path: &str| buyer.get(path).await.expect(200);
    let (settings, draw) = (get("/shop").await, get(&format!("{}/draw", later.path())).await);
    assert_eq!(data("/orders").await, json!({"shop": settings}));
    assert_eq!(
        data(&later.path()).await,
        json!({"shop": settings, "sale": get(&later.path()).await, "draw": draw})
    );
    let available = data(&sale.path()).await["sale"]["available"].as_i64().unwrap();
    buyer.win(&sale).await;
    until("the page shows the new stock", async || {
        data(&sale.path()).await["sale"]["available"] == available - 1
    })
    .await;

    let timeless = |mut visit: Value| {
        assert!(visit.as_object_mut().unwrap().remove("now").unwrap().is_string());
        visit
    };
    let (path, account) = (format!("/visit?sale_id={}", sale.id), get("/me").await);
    let purchases = get(&format!("/purchases?sale_id={}", sale.id)).await["items"].take();
    assert_eq!(buyer.get(&path).await.headers["cache-control"], "no-store");
    assert_eq!(timeless(get(&path).await), json!({"account": account, "purchases": purchases}));
    assert_eq!(
        timeless(get(&format!("/visit?sale_id={}", later.id)).await),
        json!({"account": account, "purchases": [], "invited": false, "reminder_requested": false})
    );
    let unknown = format!("/visit?sale_id={}", buyer.id);
    assert_eq!(timeless(get(&unknown).await), json!({"account": account}));
    for stranger in [shop.visitor.clone(), shop.visitor.with_token("fss_ended")] {
        assert_eq!(timeless(stranger.get(&path).await.expect(200)), json!({}));
    }

    let everyone = async || {
        for visit in join_all(buyers.iter().map(|buyer| buyer.get(&path))).await {
            assert!(visit.expect(200)["purchases"].is_array());
        }
    };
    everyone().await;
    let _unreadable = shop.hold("lock table sessions, accounts, purchases").await;
    everyone().await;
}
