use std::collections::HashMap;

use poem_openapi::Object;
use sqlx::PgPool;

use crate::types::{Currency, SaleId, Timestamp};

#[derive(Object)]
pub struct Totals {
    pub total_stock: i64,
    /// Units that no order holds.
    pub free: i64,
    /// Units of unpaid orders.
    pub held: i64,
    /// Units of orders that were paid, unless a refund put them back on sale.
    pub paid: i64,
    /// Those of `paid` whose orders were refunded.
    pub refunded: i32,
    /// Purchases in the line.
    pub waiters: i64,
    /// The total of paid orders, less refunds, lost disputes and payments in a provider's test mode.
    pub revenue: i64,
    pub currency: Currency,
}

/// Orders made in each Unix second since `from` that had any.
pub async fn orders_by_second(
    db: &PgPool,
    sale: SaleId,
    from: Timestamp,
) -> sqlx::Result<HashMap<i64, i32>> {
    let rows = sqlx::query!(
        "select second, orders from order_counts where sale_id = $1 and second >= $2",
        sale.0,
        from
    );
    let rows = rows.fetch_all(db).await?;
    Ok(rows.into_iter().map(|row| (row.second.0.timestamp(), row.orders)).collect())
}

pub async fn totals(db: &PgPool, sale: SaleId) -> sqlx::Result<Option<Totals>> {
    sqlx::query_as!(
        Totals,
        r#"select sum(total_stock) as "total_stock!", sum(free) as "free!", sum(unpaid) as "held!",
               sum(total_stock - free - unpaid) as "paid!", sum(waiters) as "waiters!",
               refunded_units as refunded, revenue, currency
           from sales join variants on sale_id = sales.id where sales.id = $1 group by sales.id"#,
        sale.0
    )
    .fetch_optional(db)
    .await
}
