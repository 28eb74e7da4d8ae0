//! Telling a buyer that they won, and that their order has shipped.

use std::sync::Arc;

use super::texts::Content;
use super::{Message, Messenger, topic};
use crate::accounts::Login;
use crate::engine::ledger::{OrderEvent, OrderStatus, Subscriber};
use crate::infra::outbox::Job;

pub const SUBSCRIBER: Subscriber = Subscriber {
    topic: topic("order_message"),
    wants: |event| matches!(event.status, None | Some(OrderStatus::Shipped)),
};

pub async fn send(messenger: Arc<Messenger>, job: Job<OrderEvent>) -> anyhow::Result<()> {
    let order = sqlx::query!(
        r#"select login as "login!", nickname, language, status, local_time(pay_by, $2) as "pay_by!",
               trim(product_name || ' ' || variant_name) as "product!",
               nullif(concat_ws(' ', carrier, tracking_number), '') as tracking
           from orders join accounts on accounts.id = buyer_id
               left join deliveries on order_id = orders.id
           where orders.id = $1 and login is not null and verified and not blocked"#,
        job.payload.order_id.0,
        messenger.settings.time_zone,
    );
    let Some(order) = order.fetch_optional(&messenger.db).await? else { return Ok(()) };
    let (product, url) =
        (order.product, format!("{}/orders/{}", messenger.origin, job.payload.order_id));
    let content = match (job.payload.status, order.status) {
        (_, OrderStatus::Expired | OrderStatus::Cancelled | OrderStatus::Refunded) => return Ok(()),
        (None, status) => Content::Won {
            product,
            pay_by: (status == OrderStatus::Unpaid).then_some(order.pay_by),
            url,
        },
        (Some(_), _) => Content::Shipped { product, tracking: order.tracking, url },
    };
    let to = Login::from_stored(order.login);
    if !messenger.reaches().contains(&to.kind()) {
        return Ok(());
    }
    messenger
        .deliver(Message {
            id: job.id,
            to,
            language: order.language,
            nickname: Some(order.nickname),
            content,
        })
        .await
}
