use sqlx::PgPool;

use crate::ids::{AccountId, PurchaseId, PurchaseKey};
use crate::ledger::Purchase;
use crate::web::Limit;

/// A buyer's decided purchases in all sales, newest first.
pub async fn page(
    db: &PgPool,
    buyer: AccountId,
    before: Option<PurchaseKey>,
    limit: Limit,
) -> sqlx::Result<Vec<Purchase>> {
    // The offset keeps the planner to the buyer's own rows, instead of walking all ids backwards.
    let rows = sqlx::query!(
        "select id, sale_id, variant_id, quantity, status, order_id, reason
         from (select * from purchases where buyer_id = $1 offset 0) as own
         where $2::uuid is null or id < $2 order by id desc limit $3",
        buyer.0,
        before.map(|key| key.0),
        limit.fetch(),
    )
    .fetch_all(db)
    .await?;
    let purchases = rows.into_iter().map(|row| Purchase {
        id: PurchaseId { sale: row.sale_id, key: row.id },
        sale_id: row.sale_id,
        variant_id: row.variant_id,
        quantity: row.quantity,
        status: row.status,
        order_id: row.order_id,
        reason: row.reason,
        position: None,
    });
    Ok(purchases.collect())
}
