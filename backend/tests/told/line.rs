use super::*;

#[tokio::test]
async fn an_entrant_hears_of_the_entry_a_new_time_the_draw_and_a_later_win() {
    let scene = Scene::start().await;
    let sale = draw(&scene.shop, 1).await;
    scene.buy(&sale, json!({})).await;
    scene
        .shop
        .admin
        .post(&sale.admin_path("/stock-adjustments"), json!({"delta": -1}))
        .await
        .expect(200);
    scene.told_time(["It is held at {}", "抽签将于 {} 进行"], &sale.body["draw_at"]).await;
    let moved = scene.edit(&sale, json!({"draw_at": in_seconds(2400.0)})).await;
    scene.told_time(["is now held at {}", "抽签改为 {} 进行"], &moved["draw_at"]).await;

    hold_draw(&scene.shop, &sale).await;
    let words = [
        "not drawn for Field watch at Fellrun. You stay in line until {}",
        "未中签。您的候补资格保留至 {}",
    ];
    scene.told_time(words, &sale.body["ends_at"]).await;
    scene
        .shop
        .admin
        .post(&sale.admin_path("/stock-adjustments"), json!({"delta": 1}))
        .await
        .expect(200);
    until("one of them is told of a win", async || scene.mailbox.unread() == 1).await;

    // The other has had their verdict, and is not told again when the line closes.
    scene.end(&sale).await;
    until("the line is closed", async || {
        scene.shop.count("select sum(waiters) from variants").await == 0
    })
    .await;
    until_all_is_sent(&scene.shop).await;
    assert_eq!(scene.mailbox.unread(), 1);
}

#[tokio::test]
async fn nobody_is_told_they_lost_while_a_paused_draw_still_owes_its_units() {
    let scene = Scene::start().await;
    let (shop, sale) = (&scene.shop, draw(&scene.shop, 2).await);
    scene.buy(&sale, json!({})).await;
    scene.told(["You have entered", "您已报名"]).await;
    shop.admin.post(&sale.admin_path("/pause"), Value::Null).await.expect(200);
    hold_draw(shop, &sale).await;
    let put_off =
        "select count(*) from outbox where payload ? 'drawn' and attempts = 0 and due_at > now()";
    until("the news has been put off", async || shop.count(put_off).await == 1).await;
    shop.admin.post(&sale.admin_path("/resume"), Value::Null).await.expect(200);
    scene.told(["You got", "抢到"]).await;
    scene.told_nothing_more().await;
}

#[tokio::test]
async fn those_who_wait_hear_when_a_draw_is_called_off_or_a_line_closes() {
    let scene = Scene::start().await;
    let sale = draw(&scene.shop, 1).await;
    scene.buy(&sale, json!({})).await;
    scene.told(["You have entered", "您已报名"]).await;
    scene.end(&sale).await;
    scene.told(["has called off the draw", "已取消 Field watch 的抽签"]).await;

    let sale = scene.shop.sale(json!({"total_stock": 1, "waiting_list": true})).await;
    scene.shop.buyer().await.win(&sale).await;
    scene.buy(&sale, json!({"join_line": true})).await;
    scene
        .told_time(["If your turn comes before {}", "如在 {} 前轮到您"], &sale.body["ends_at"])
        .await;
    scene.end(&sale).await;
    scene.told(["ended before your turn came", "未能轮到您"]).await;
    scene.told_nothing_more().await;
}
