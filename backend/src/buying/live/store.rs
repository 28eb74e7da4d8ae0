use std::collections::HashMap;

use sqlx::PgPool;

use crate::types::{SaleId, Timestamp};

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

pub async fn totals(db: &PgPool, sale: SaleId) -> sqlx::Result<Option<super::api::Totals>> {
    sqlx::query_as!(
        super::api::Totals,
        r#"select sum(total_stock) as "total_stock!", sum(free) as "free!", sum(unpaid) as "held!",
               sum(total_stock - free - unpaid) as "paid!", sum(waiters) as "waiters!", revenue, currency
           from sales join variants on sale_id = sales.id where sales.id = $1 group by sales.id"#,
        sale.0
    )
    .fetch_optional(db)
    .await
}
