//! Sales that share gate calls, queue messages and transactions, and nothing else.

use std::sync::Arc;

use flashsale::engine::ledger::{
    Admission, Ledger, PurchaseRequest, PurchaseStatus, Repeats, Unsettled,
};
use flashsale::types::{Channel, PurchaseKey, Timestamp};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use serde_json::json;

use crate::harness::{Shop, text};

/// Every buyer tries for all of six sales at once. The nth has n + 1 times 10 units, and terms of its own.
pub async fn sell_six_sales_at_once(shop: &Shop) {
    let terms = |n: usize| {
        let variant = json!({"name": format!("size {n}"), "sku": format!("sku-{n}"), "total_stock": 10 * (n + 1)});
        json!({"variants": [variant], "price": 100 * n, "shipping_fee": n, "payment_window_seconds": 600 + n})
    };
    let sales = join_all((0..6).map(|n| shop.sale(terms(n)))).await;
    let buyers = shop.buyers(80).await;
    let tries = buyers.iter().cartesian_product(sales.iter().enumerate());
    let journeys = tries.map(async |(buyer, (n, sale))| {
        let purchase = match buyer.at(&shop.nodes[n % 2]).attempt(sale, json!({})).await {
            Ok(purchase) => purchase,
            Err(refusal) => return refusal.refused(409, "sold_out"),
        };
        assert_eq!(
            (text(&purchase["sale_id"]), &purchase["status"]),
            (sale.id.clone(), &json!("won"))
        );
        let order =
            buyer.get(&format!("/orders/{}", text(&purchase["order_id"]))).await.expect(200);
        let time = |name| text(&order[name]).parse::<Timestamp>().unwrap();
        assert_eq!(time("pay_by").since(time("created_at")).as_secs(), 600 + n as u64);
        let status = if n == 0 { "paid" } else { "unpaid" };
        assert_eq!(
            json!(
                ["purchase_id", "buyer_id", "variant_name", "sku", "total", "status"]
                    .map(|name| &order[name])
            ),
            json!([
                purchase["id"],
                buyer.id,
                format!("size {n}"),
                format!("sku-{n}"),
                101 * n,
                status
            ]),
        );
    });
    stream::iter(journeys).buffer_unordered(120).count().await;

    for (n, sale) in sales.iter().enumerate() {
        for counting in ["count(*) from orders", "sum(orders) from order_counts"] {
            let query = format!("select {counting} where sale_id = '{}'", sale.id);
            assert_eq!(shop.count(&query).await, 10 * (n as i64 + 1));
        }
    }
    shop.assert_clean_audit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_sells_its_own_stock_on_its_own_terms() {
    sell_six_sales_at_once(&Shop::with_two_nodes().await).await;
}

#[tokio::test]
async fn one_that_is_locked_is_left_for_the_next_transaction() {
    let shop = Shop::build().nodes(&["api"]).start().await;
    let sales = join_all([(); 3].map(|()| shop.sale(json!({})))).await;
    let buyer = shop.buyer().await.id.parse().unwrap();
    let ids = sales.iter().map(|sale| sale.id.parse().unwrap()).collect_vec();
    let two_tries = sales.iter().map(|sale| {
        let request = |()| PurchaseRequest {
            key: PurchaseKey::generate(),
            buyer,
            variant: text(&sale.variant(0)).parse().unwrap(),
            quantity: 1,
            unit_price: 999,
            channel: Channel::Api,
            join_line: false,
        };
        [(); 2]
            .map(request)
            .map(|request| Admission { request, admitted_at: Timestamp::now() })
            .into()
    });
    let mut unsettled: Unsettled = ids.iter().copied().zip(two_tries).collect();
    let again = unsettled.clone();

    let ledger = Ledger::new(&shop.db, Arc::new(|_, _| tokio::spawn(async {})), vec![]);
    let settle = async |unsettled: &mut Unsettled| {
        let settlement = ledger.settlement_of_free(&ids).await.unwrap().unwrap();
        let decided = settlement.settle(unsettled, Repeats::Ignore).await.unwrap();
        decided.into_iter().map(|(status, _)| status).collect_vec()
    };
    let within_the_limit = [PurchaseStatus::Won, PurchaseStatus::Lost];
    let stuck = ledger.lock(ids[0]).await.unwrap();
    assert_eq!(settle(&mut unsettled).await, within_the_limit.repeat(2));
    assert_eq!(unsettled.keys().collect_vec(), [&ids[0]]);

    stuck.unwrap().commit().await.unwrap();
    unsettled = again;
    assert_eq!(settle(&mut unsettled).await, within_the_limit);
    assert!(unsettled.is_empty());
    shop.assert_clean_audit().await;
}
