//! Entries in an order's history, other than those that a change of status makes by itself.

use sqlx::PgExecutor;

use crate::types::OrderId;

pub async fn record_history(
    db: impl PgExecutor<'_>,
    order: OrderId,
    actor: &str,
    action: &str,
    note: Option<&str>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into order_history (order_id, at, actor, action, note) values ($1, clock_timestamp(), $2, $3, $4)",
        order.0,
        actor,
        action,
        note
    )
    .execute(db)
    .await
    .map(drop)
}
