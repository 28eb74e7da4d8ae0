//! Two rules have a copy in Lua, and a sale's status has one in the storefront too. Each copy is run
//! on the same table of cases.

use std::sync::Arc;
use std::time::Duration;

use flashsale::engine::ledger::{Admission, Ledger, PurchaseRequest, Repeats, Unsettled};
use flashsale::types::{Channel, PurchaseKey, Timestamp};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Caller, Sale, Shop, in_seconds, text, until};

fn cases(json: &str) -> Vec<Value> {
    serde_json::from_str(json).unwrap()
}

fn request(sale: &Sale, buyer: &Caller, case: &Value) -> PurchaseRequest {
    PurchaseRequest {
        key: PurchaseKey::generate(),
        buyer: buyer.id.parse().unwrap(),
        variant: text(&sale.variant(0)).parse().unwrap(),
        quantity: case["quantity"].as_i64().unwrap_or(1) as i32,
        unit_price: 999,
        channel: Channel::Api,
        join_line: case["join_line"] == true,
    }
}

/// A pass that the test signs itself skips the node's own checks, so the gate alone judges it.
async fn ask_gate(shop: &Shop, sale: &Sale, buyer: &Caller, request: PurchaseRequest) -> String {
    let pass = shop.signed_pass(sale, request, Timestamp::now() + Duration::from_secs(600)).await;
    let answer = buyer.buy(sale, &pass).await;
    match (answer.status, &answer.body["reason"], &answer.body["remaining"]) {
        (202, ..) => "admitted".to_owned(),
        (_, Value::Null, _) => answer.code().to_owned(),
        (_, reason, Value::Null) => text(reason),
        (_, reason, remaining) => format!("{} {remaining}", text(reason)),
    }
}

#[tokio::test]
async fn the_node_and_the_gate_agree_on_a_sales_status() {
    let shop = Shop::start().await;
    for case in cases(include_str!("cases/sale_status.json")) {
        let (sale, buyer) =
            (shop.sale(json!({"starts_at": in_seconds(600.0)})).await, shop.buyer().await);
        if case["paused"] == true {
            shop.admin.post(&sale.admin_path("/pause"), Value::Null).await.expect(200);
        }
        let at = |field| in_seconds(60.0 * case[field].as_f64().unwrap());
        let terms = json!({"published": case["published"], "starts_at": at("starts_in_minutes"), "ends_at": at("ends_in_minutes")});
        let status = text(&case["status"]);
        assert_eq!(
            shop.admin.patch(&sale.admin_path(""), terms).await.expect(200)["status"],
            status
        );
        let listed = shop.admin.get(&format!("/admin/sales?status={status}")).await.expect(200);
        assert_eq!(listed["items"][0]["id"], sale.id, "{case}");
        let expected = match &*status {
            "draft" => "not_found",
            "upcoming" => "not_started",
            "live" => "admitted",
            other => other,
        };
        until(&format!("the gate says {expected} for {case}"), async || {
            ask_gate(&shop, &sale, &buyer, request(&sale, &buyer, &case)).await == expected
        })
        .await;
    }
}

/// A sale with a limit of 3, in the state that `case` describes, once its gate shows that.
async fn arrange(shop: &Shop, case: &Value, buyer: &Caller) -> Sale {
    let mut terms = json!({"per_buyer_limit": 3, "waiting_list": case["waiting_list"]});
    if let Some(draw) = case["draw"].as_str() {
        terms["mode"] = json!("draw");
        terms["draw_at"] = json!(in_seconds(if draw == "open" { 600.0 } else { -30.0 }));
    }
    let (sale, number) = (shop.sale(terms).await, |field| case[field].as_i64());
    let (id, buyer_id, variant) = (&sale.id, &buyer.id, text(&sale.variant(0)));
    let (holds, lapses) = (number("holds").unwrap_or(0), number("lapses").unwrap_or(0));
    let (free, drawn) = (number("free").unwrap_or(10), case["draw"] == "held");
    // One lost purchase more than the case needs shows when the gate has caught up.
    shop.sql(&format!(
        "update sales set version = 100, drawn_at = case when {drawn} then now() end where id = '{id}';
         update variants set free = {free} where sale_id = '{id}';
         insert into purchases (id, sale_id, buyer_id, variant_id, quantity, unit_price, channel, admitted_at,
                                version, status, order_id, holds, lapsed)
         select gen_random_uuid(), '{id}', '{buyer_id}', '{variant}', 1, 999, 'api', now(), 100,
                case n when 0 then 'lost' else 'won' end::purchase_status, gen_random_uuid(), n > 0, n < 0
         from generate_series(-{lapses}, {holds}) as n"
    ))
    .await;
    until("the gate has caught up", async || {
        buyer.get(&format!("/purchases?sale_id={id}")).await.expect(200)["items"] != json!([])
    })
    .await;
    sale
}

#[tokio::test]
async fn the_gate_admits_exactly_what_the_ledger_would_not_refuse() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let ledger = Ledger::new(&shop.db, Arc::new(|_, _| tokio::spawn(async {})), vec![]);
    let (cases, buyer) = (cases(include_str!("cases/admission.json")), shop.buyer().await);
    let sales = join_all(cases.iter().map(|case| arrange(&shop, case, &buyer))).await;
    for (case, sale) in cases.iter().zip(sales) {
        let (request, id) = (request(&sale, &buyer, case), sale.id.parse().unwrap());
        assert_eq!(ask_gate(&shop, &sale, &buyer, request).await, case["gate"], "{case}");

        let admission = Admission { request, admitted_at: Timestamp::now() };
        let settlement = ledger.settlement_of(id).await.unwrap().unwrap();
        settlement
            .settle(&mut Unsettled::from([(id, [admission].into())]), Repeats::Ignore)
            .await
            .unwrap();
        let outcome = sqlx::query_scalar(
            "select coalesce(reason::text, status::text) from purchases where id = $1",
        );
        let outcome: String = outcome.bind(request.key).fetch_one(&shop.db).await.unwrap();
        assert_eq!(outcome, case["ledger"], "{case}");
        assert_eq!(case["gate"] == "admitted", ["won", "waiting"].contains(&&*outcome), "{case}");
    }
}
