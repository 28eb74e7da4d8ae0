use super::*;

const CLEAN: &str = "product,price,starts_at,ends_at,variant,stock
Runner,1299.50,2037-03-04 10:00,2037-03-04 12:00,42,5
Runner,1299.50,2037-03-04 10:00,2037-03-04 12:00,42.5,7
Kettle,19,2037-03-14 20:00,2037-03-14 22:00,,30
";

async fn shop_in_shanghai() -> Shop {
    let shop = Shop::start().await;
    let place = json!({"time_zone": "Asia/Shanghai", "currency": "CNY"});
    shop.admin.patch("/admin/shop", place).await.expect(200);
    shop
}

#[tokio::test]
async fn a_file_of_sales_applies_once_and_however_it_was_saved() {
    let shop = shop_in_shanghai().await;
    let planned = |report: Value| {
        json!(
            ["price", "starts_at", "ends_at", "total_stock", "variant_names"]
                .map(|field| each(&report["sales"], field))
        )
    };
    let expected = json!([
        [129_950, 1900],
        ["2037-03-04T02:00:00.000Z", "2037-03-14T12:00:00.000Z"],
        ["2037-03-04T04:00:00.000Z", "2037-03-14T14:00:00.000Z"],
        [12, 30],
        [["42", "42.5"], []],
    ]);
    for file in [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";").replace("1299.50", "1.299,50").replace("2037-03-04", "04.03.2037").replace("2037-03-14", "14.03.2037"),
        CLEAN.replace("1299.50", "\"¥1,299.50\"").replace("2037-03-04", "2037/3/4").replace("2037-03-14 20:00", "March 14 2037 8:00 PM"),
        "三月秒杀\n\n商品名称,秒杀价,开始时间,结束时间,规格,库存\nRunner,１２９９.５元,2037年3月4日 10:00,2037年3月4日 12:00,42,5\n,,,,42.5,7\n\nKettle,19,2037-03-14T12:00:00Z,2037-03-14 22:00:00,,30".to_owned(),
    ] {
        let answer = import(&shop, "sales?dry_run=true", file.clone()).await;
        assert_eq!(answer.status, 200, "{file}: {}", answer.text);
        assert_eq!(planned(answer.body), expected, "{file}");
    }
    assert_eq!(shop.count("select count(*) from products").await, 0);

    let (first, second) =
        tokio::join!(import(&shop, "sales", CLEAN), import(&shop, "sales", CLEAN));
    let made = [first, second].map(|answer| answer.expect(200)["count"].as_i64().unwrap());
    assert_eq!(made.iter().sorted().collect_vec(), [&0, &2]);
    let dearer = import(&shop, "sales", CLEAN.replace(",19,", ",29,")).await.expect(200);
    assert_eq!(each(&dearer["sales"], "outcome"), ["unchanged", "differs"]);
    assert_eq!(shop.count("select count(*) from sales where price in (129950, 1900)").await, 2);
}

#[tokio::test]
async fn what_is_ambiguous_or_wrong_is_named_by_its_cell_and_nothing_is_made() {
    let shop = shop_in_shanghai().await;
    for (clean, saved, fault) in [
        (",19,", ",1.299,", "4 price ambiguous_number"),
        (",42.5,", ",3.4E+18,", "3 variant damaged_number"),
        ("2037-03-14 20:00", "03/04/2037 20:00", "4 starts_at ambiguous_date"),
        ("2037-03-14 20:00", "2037-03-14", "4 starts_at no_time_of_day"),
        ("2037-03-14 22:00", "2037-03-14 19:00", "4 ends_at must_follow_start"),
        (",,30", ",,many", "4 stock invalid_number"),
    ] {
        assert_eq!(faults(import(&shop, "sales", CLEAN.replace(clean, saved)).await), fault);
    }
    assert_eq!(shop.count("select count(*) from products").await, 0);
}
