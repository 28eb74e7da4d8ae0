//! The record of who changed a sale, and how.

use poem_openapi::Object;
use serde_json::Value;
use sqlx::{PgConnection, PgExecutor};

use crate::types::{SaleId, Timestamp};
use crate::web::Limit;

/// One change that an administrator made to a sale.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct SaleEvent {
    pub id: String,
    pub at: Timestamp,
    /// `account:<id>`, `token:<id>` or `system`.
    pub actor: String,
    pub actor_name: Option<String>,
    /// `created`, `edited`, `paused`, `resumed`, `ended`, `stock_adjusted`, `variant_added`,
    /// `variant_edited` or `excluded`.
    pub action: String,
    /// What was asked for.
    pub changes: Value,
}

pub async fn record(
    db: &mut PgConnection,
    sale: SaleId,
    actor: &str,
    action: &str,
    changes: Value,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into sale_history (sale_id, actor, action, changes) values ($1, $2, $3, $4)",
        sale.0,
        actor,
        action,
        changes
    )
    .execute(db)
    .await
    .map(drop)
}

/// The latest comes first.
pub async fn page(
    db: impl PgExecutor<'_>,
    sale: SaleId,
    before: Option<i64>,
    limit: Limit,
) -> sqlx::Result<Vec<SaleEvent>> {
    sqlx::query_as!(
        SaleEvent,
        r#"select id::text as "id!", at, actor, actor_name(actor), action, changes from sale_history
           where sale_id = $1 and ($2::bigint is null or id < $2) order by sale_history.id desc limit $3"#,
        sale.0,
        before,
        limit.fetch(),
    )
    .fetch_all(db)
    .await
}
