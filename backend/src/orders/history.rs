//! What has happened to an order.

use poem_openapi::Object;
use sqlx::PgPool;

use super::Order;
use crate::types::Timestamp;

/// A buyer can change an address without end, so only the latest entries are shown, and the notes.
const MAX_SHOWN: i64 = 200;

#[derive(Object)]
#[oai(rename = "OrderEvent", skip_serializing_if_is_none)]
pub(super) struct Entry {
    pub at: Timestamp,
    /// `created`, a status that the order came to, or one of `address_set`, `tracking_changed`,
    /// `shipment_undone`, `pay_by_changed`, `payment_declined`, `charge_returned`, `partly_refunded`,
    /// `refund_` or `dispute_` followed by a status, and, for staff only, `note`.
    pub action: String,
    /// Time alone caused it, as when an order expires or counts as received.
    pub automatic: bool,
    /// For administrators: `account:<id>`, `token:<id>`, a payment method or `system`.
    pub actor: Option<String>,
    /// For administrators: the account's nickname or the token's name.
    pub actor_name: Option<String>,
    /// For administrators. With `partly_refunded` it is the amount, and with `pay_by_changed` the new time.
    pub note: Option<String>,
}

/// The oldest comes first.
pub(super) async fn of(db: &PgPool, order: &Order) -> sqlx::Result<Vec<Entry>> {
    let latest = sqlx::query_as!(
        Entry,
        r#"select at, action, actor = 'system' as "automatic!", actor as "actor?", actor_name(actor), note
           from (select * from (select * from order_history where order_id = $1 offset 0) as own
                 order by action = 'note' desc, id desc limit $2) as shown
           order by id"#,
order.id.0,
        MAX_SHOWN,
    )
    .fetch_all(db)
    .await?;
    let at_creation = |action: &str| Entry {
        at: order.created_at,
        action: action.to_owned(),
        automatic: false,
        actor: Some(format!("account:{}", order.buyer_id)),
        actor_name: Some(order.buyer_nickname.clone()),
        note: None,
    };
    let free = order.total == 0 && order.shipping_rates.iter().flatten().all(|rate| rate.fee == 0);
    let first = ["created"].into_iter().chain(free.then_some("paid")).map(at_creation);
    Ok(first.chain(latest).collect())
}
