use std::io::{Cursor, Write};

use calamine::{Data, DataType, Reader, Xlsx};

use super::*;

#[tokio::test]
async fn a_file_of_shipments_applies_whole_once_and_however_it_was_saved() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({})).await;
    let orders = paid(&shop, &sale, ["First", "Second"]).await;
    let [one, two] = orders.each_ref().map(|order| text(&order["number"]));
    let waiting = text(&unpaid(&shop, &sale, &shop.buyer().await).await["number"]);
    let clean = format!(
        "order_number,carrier,tracking_number\n{one},顺丰,SF001\n{two},DHL,00340434161094042557\n"
    );
    let preview = import(&shop, "shipments?dry_run=true", clean.clone()).await.expect(200);
    assert_eq!(json!([preview["applied"], preview["shipped"]]), json!([false, 2]));

    let gbk = encoding_rs::GBK.encode(&clean).0.into_owned();
    let utf_16 = format!("\u{feff}{}", clean.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect_vec();
    let read_as = |report: &Value| {
        ["order_id", "carrier", "tracking_number"].map(|field| each(&report["rows"], field))
    };
    for (content_type, file) in [
        ("text/csv; charset=gbk", gbk.clone()),
        ("text/csv", utf_16),
        ("text/csv", format!("\u{feff}{}", clean.replace(',', ";").replace('\n', "\r\n")).into()),
        ("text/csv", format!("Shipments, January\n\n Tracking Number ,Order No.,CARRIER\nSF001 , {one},顺丰\n,,\n00340434161094042557,#{two},DHL").into()),
        ("text/csv", format!("订单号,快递公司,快递单号\n{one},顺丰,ＳＦ００１\n{},DHL,00340434161094042557\n", text(&orders[1]["id"])).into()),
    ] {
        let shown = String::from_utf8_lossy(&file).into_owned();
        let answer = import_as(&shop, "shipments?dry_run=true", content_type, file).await;
        assert_eq!(answer.status, 200, "{shown}: {}", answer.text);
        assert_eq!(read_as(&answer.body), read_as(&preview), "{shown}");
    }

    assert_eq!(faults(import(&shop, "shipments", gbk).await), "null null wrong_encoding");
    let damaged =
        format!("Order,Tracking\n{one},A1\n{two},3.4E+18\n{waiting},A3\nnone,A4\n{one},A5\n");
    assert_eq!(
        faults(import(&shop, "shipments", damaged).await),
        "3 Tracking damaged_number; 4 Order order_not_paid; 5 Order unknown_order; 6 Order conflicting"
    );
    assert!(
        faults(import(&shop, "shipments", format!("order_number\n{one}\n")).await)
            .ends_with("missing_column")
    );
    assert_eq!(shop.count("select count(*) from orders where status = 'shipped'").await, 0);

    assert_eq!(import(&shop, "shipments", clean.clone()).await.expect(200)["shipped"], 2);
    let shipped = read(&shop, &orders[1]).await;
    assert_eq!(
        json!([shipped["status"], shipped["tracking_number"]]),
        json!(["shipped", "00340434161094042557"])
    );
    assert_eq!(import(&shop, "shipments", clean).await.expect(200)["unchanged"], 2);
    assert_eq!(read(&shop, &orders[1]).await, shipped);
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn the_export_has_real_cells_and_comes_back_with_tracking_numbers() {
    let shop = Shop::start().await;
    shop.admin.patch("/admin/shop", json!({"time_zone": "Asia/Shanghai"})).await.expect(200);
    let sale = shop.sale(json!({})).await;
    let [order] = paid(&shop, &sale, ["=1+1"]).await;
    shop.sql("update orders set created_at = '2026-03-04T23:30:00Z'").await;
    let (name, workbook) =
        download(&shop, &format!("/admin/orders.xlsx?sale_id={}", sale.id)).await;
    assert!(name.contains("watch") && name.contains(".xlsx"), "{name}");
    let sheet = Xlsx::new(Cursor::new(workbook)).unwrap().worksheet_range_at(0).unwrap().unwrap();
    let headings = sheet.headers().unwrap();
    let column = |name: &str| headings.iter().position(|heading| heading == name).unwrap();
    let cell = |name: &str| &sheet[(1, column(name))];
    assert_eq!(cell("postal_code"), &Data::String("01067".into()));
    assert_eq!(cell("name"), &Data::String("=1+1".into()));
    assert_eq!(cell("total"), &Data::Float(9.99));
    assert_eq!(cell("created_at").as_datetime().unwrap().to_string(), "2026-03-05 07:30:00");

    let mut filled = rust_xlsxwriter::Workbook::new();
    let copy = filled.add_worksheet();
    for (row, place, value) in sheet.cells() {
        copy.write(row as u32, place as u16, value.to_string()).unwrap();
    }
    copy.write(1, column("tracking_number") as u16, 123_456_789_012_f64).unwrap();
    import(&shop, "shipments", filled.save_to_buffer().unwrap()).await.expect(200);
    assert_eq!(read(&shop, &order).await["tracking_number"], "123456789012");

    for (query, postcode) in [("", ",'01067,"), ("?plain=true", ",01067,")] {
        let csv = download(&shop, &format!("/admin/orders.csv{query}")).await.1;
        assert!(String::from_utf8_lossy(&csv).contains(postcode));
        assert_eq!(import(&shop, "shipments", csv).await.expect(200)["unchanged"], 1);
    }
    for kind in ["shipments", "sales"] {
        let template = download(&shop, &format!("/import-templates/{kind}?language=zh-CN")).await.1;
        assert_eq!(import(&shop, kind, template).await.expect(200)["count"], 0);
    }
}

#[tokio::test]
async fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let shop = Shop::start().await;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file(
            "xl/sharedStrings.xml",
            zip::write::SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
    for _ in 0..=48 {
        archive.write_all(&[b' '; 1 << 20]).unwrap();
    }
    let answer = import(&shop, "shipments", archive.finish().unwrap().into_inner()).await;
    assert_eq!(answer.status, 413, "{}", answer.text);
}
