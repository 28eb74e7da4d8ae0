//! Telling a buyer that they won, and that their order has shipped.

use super::lanes::topic;
use super::texts::Content;
use super::{Message, Messenger};
use crate::accounts::Login;
use crate::engine::ledger::{OrderChange, OrderEvent, OrderStatus, Subscriber};

pub const SUBSCRIBER: Subscriber = Subscriber {
    topic: topic("order_message"),
    wants: |event| {
        matches!(event.change, OrderChange::Created | OrderChange::Became(OrderStatus::Shipped))
    },
};

pub async fn compose(messenger: &Messenger, event: &OrderEvent) -> sqlx::Result<Option<Message>> {
    let shop = messenger.shop.identity();
    let order = sqlx::query!(
        r#"select login as "login!", nickname, language, status, local_time(pay_by, $2) as "pay_by!",
               trim(product_name || ' ' || variant_name) as "product!",
               nullif(concat_ws(' ', carrier, tracking_number), '') as tracking
           from orders cross join lateral (select * from accounts where id = buyer_id limit 1) as buyer
               left join deliveries on order_id = orders.id
           where orders.id = $1 and login is not null and verified and not blocked"#,
        event.order_id.0,
        shop.time_zone,
    );
    let Some(order) = order.fetch_optional(&messenger.db).await? else { return Ok(None) };
    let (product, url) = (order.product, format!("{}/orders/{}", shop.origin, event.order_id));
    let content = match (event.change, order.status) {
        (_, OrderStatus::Expired | OrderStatus::Cancelled | OrderStatus::Refunded) => {
            return Ok(None);
        }
        (OrderChange::Created, status) => Content::Won {
            product,
            pay_by: (status == OrderStatus::Unpaid).then_some(order.pay_by),
            url,
        },
        _ => Content::Shipped { product, tracking: order.tracking, url },
    };
    let to = Login::from_stored(order.login);
    Ok(Some(Message { to, language: order.language, nickname: Some(order.nickname), content }))
}
