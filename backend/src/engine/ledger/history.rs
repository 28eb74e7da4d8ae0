//! Entries in orders' histories, other than those that a change of status makes by itself.

use sqlx::PgExecutor;

use crate::types::{AccountId, OrderId};

pub async fn record_history(
    db: impl PgExecutor<'_>,
    orders: &[OrderId],
    actor: &str,
    action: &str,
    note: Option<&str>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into order_history (order_id, at, actor, action, note)
         select unnest($1::uuid[]), clock_timestamp(), $2, $3, $4",
        orders as &[OrderId],
        actor,
        action,
        note
    )
    .execute(db)
    .await
    .map(drop)
}

/// The same action on many orders, each by its own actor.
pub async fn record_each(
    db: impl PgExecutor<'_>,
    actors: &[(OrderId, &str)],
    action: &str,
) -> sqlx::Result<()> {
    let insert = sqlx::query!(
        "insert into order_history (order_id, actor, at, action)
         select unnest($1::uuid[]), unnest($2::text[]), clock_timestamp(), $3",
        column_of!(actors, |(order, _)| order.0),
        column_of!(actors, |(_, actor)| *actor) as _,
        action
    );
    insert.execute(db).await.map(drop)
}

/// Staff write what they like in a note, so all of its text goes with the buyer's account.
pub async fn erase_notes(db: impl PgExecutor<'_>, buyer: AccountId) -> sqlx::Result<()> {
    let erase = sqlx::query!(
        "update order_history set note = null
         where order_id = any(array(select order_id from purchases where buyer_id = $1)) and action = 'note'",
        buyer.0
    );
    erase.execute(db).await.map(drop)
}
