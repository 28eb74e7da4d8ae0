use sqlx::PgPool;

use crate::engine::ledger::{Purchase, StoredPurchase};
use crate::types::{AccountId, PurchaseKey};
use crate::web::Limit;

/// A buyer's decided purchases in all sales, newest first.
pub async fn page(
    db: &PgPool,
    buyer: AccountId,
    before: Option<PurchaseKey>,
    limit: Limit,
) -> sqlx::Result<Vec<Purchase>> {
    // The offset keeps the planner to the buyer's own rows, instead of walking all ids backwards.
    let rows = sqlx::query_as!(
        StoredPurchase,
        r#"select id, sale_id, buyer_id, variant_id, quantity, status, order_id, reason,
               (select line_ended_in from sales where id = sale_id) is not null as "line_ended!"
           from (select id, sale_id, buyer_id, variant_id, quantity, status, order_id, reason
                 from purchases where buyer_id = $1 offset 0) as own
           where $2::uuid is null or id < $2 order by id desc limit $3"#,
        buyer.0,
        before.map(|key| key.0),
        limit.fetch(),
    )
    .fetch_all(db)
    .await?;
    Ok(rows.into_iter().map(Purchase::from).collect())
}
