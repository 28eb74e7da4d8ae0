//! Search and export.

use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::{Order, address};
use crate::harness::{Shop, text};

#[tokio::test]
async fn an_order_is_found_by_whatever_the_merchant_has_at_hand() {
    let shop = Shop::build().env("FLASHSALE_PHONE_REGION", "CN").start().await;
    let caps =
        shop.sale(json!({"variants": [{"name": "M", "sku": "CAP-M", "total_stock": 5}]})).await;
    let (wei, zoe) =
        (Order::win(&shop, &caps).await, Order::win(&shop, &shop.sale(json!({})).await).await);
    wei.send_to(address()).await.expect(200);
    let london = json!({"name": "Zoë O'Neil", "phone": "020 7946 0958", "country": "GB", "city": "London", "line1": "1 Mall", "postal_code": "SW1A 1AA"});
    zoe.send_to(london).await.expect(200);
    zoe.record_payment("Wire/77").await.expect(200);
    let shipped = zoe.by_admin("ship", json!({"tracking_number": "1Z 999 AA1"})).await.expect(200);
    shop.sql(&format!(
        "update accounts set login = '+8613900139000' where id = '{}'",
        zoe.buyer.id
    ))
    .await;

    let found = async |query: &[(&str, &str)]| {
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
        let page = shop.admin.get(&format!("/admin/orders?{query}")).await.expect(200);
        page["items"].as_array().unwrap().iter().map(|order| text(&order["id"])).collect::<Vec<_>>()
    };
    let number = text(&wei.read().await["number"]);
    for q in [
        &number,
        &number.replace('-', ""),
        &format!("Order #{}", number.replace('-', " ")),
        "张伟",
        "张",
        "１３８ ００１３ ８０００",
        "+86 13800138000",
        "8000",
        "cap-m",
        &wei.id.to_uppercase(),
        &wei.buyer.id,
    ] {
        assert_eq!(found(&[("q", q)]).await, [&*wei.id], "{q}");
    }
    let (purchase, external) = (text(&shipped["purchase_id"]), text(&shipped["buyer_external_id"]));
    for q in [
        "zoe",
        "O’NEIL zoë",
        "020 7946 0958",
        "1z999aa1",
        "Wire/77",
        "139 0013 9000",
        &purchase,
        &external,
    ] {
        assert_eq!(found(&[("q", q)]).await, [&*zoe.id], "{q}");
    }
    for q in ["李", "%", "' | !(", "\\", "0"] {
        assert_eq!(found(&[("q", q)]).await, [""; 0], "{q}");
    }
    assert_eq!(found(&[("q", "field WATCH")]).await, [&*zoe.id, &wei.id]);
    assert_eq!(found(&[("q", " "), ("cursor", &zoe.id)]).await, [&*wei.id]);
    assert_eq!(found(&[("status", "shipped")]).await, [&*zoe.id]);
    assert_eq!(found(&[("sale_id", &caps.id), ("status", "unpaid")]).await, [&*wei.id]);
    assert_eq!(found(&[("sale_id", &caps.id), ("q", "zoe")]).await, [""; 0]);
}

#[tokio::test]
async fn the_export_has_every_order_once_as_a_spreadsheet_should_see_it() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    let order = Order::win(&shop, &sale).await;
    let mut to = address();
    (to["line2"], to["postal_code"]) = (json!("=HYPERLINK(\"x\",\"y\")"), json!("010020"));
    order.send_to(to).await.expect(200);
    shop.sql(
        "create temporary table copies as select orders.* from orders, generate_series(1, 2500);
         update copies set id = gen_random_uuid(), serial = nextval('orders_serial_seq');
         insert into orders select * from copies",
    )
    .await;
    Order::win(&shop, &shop.sale(json!({})).await).await;

    let export = shop.admin.get(&format!("/admin/orders.csv?sale_id={}", sale.id)).await;
    assert_eq!(export.headers["content-type"], "text/csv; charset=utf-8");
    let mut reader =
        csv::Reader::from_reader(export.text.strip_prefix('\u{feff}').unwrap().as_bytes());
    let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let distinct = |column| rows.iter().map(|row| &row[column]).collect::<HashSet<_>>().len();
    assert_eq!([rows.len(), distinct("order_id"), distinct("order_number")], [2501; 3]);
    let row = rows.iter().find(|row| row["order_id"] == order.id).unwrap();
    assert_eq!(order.read().await["number"], row["order_number"]);
    let cells = ["name", "phone", "line2", "postal_code", "total"].map(|column| &*row[column]);
    assert_eq!(cells, ["张伟", "'+8613800138000", "'=HYPERLINK(\"x\",\"y\")", "'010020", "9.99"]);
}
