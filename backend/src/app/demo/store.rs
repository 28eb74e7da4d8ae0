use sqlx::{PgExecutor, PgPool};

use crate::catalog::sales::NewSale;
use crate::engine::ledger::Ledger;
use crate::types::{ProductId, SaleId, Timestamp};

pub async fn product(db: &PgPool, sample: &str) -> sqlx::Result<Option<ProductId>> {
    let id = sqlx::query_scalar!("select product_id from demo_products where sample = $1", sample);
    Ok(id.fetch_optional(db).await?.map(ProductId))
}

pub async fn has_products(db: &PgPool) -> sqlx::Result<bool> {
    sqlx::query_scalar!(r#"select exists (select from products) as "any!""#).fetch_one(db).await
}

pub async fn remember_product(
    db: impl PgExecutor<'_>,
    sample: &str,
    product: ProductId,
) -> sqlx::Result<()> {
    sqlx::query!("insert into demo_products values ($1, $2)", sample, product.0)
        .execute(db)
        .await
        .map(drop)
}

pub struct LastSale {
    pub id: SaleId,
    pub ends_at: Timestamp,
}

/// The newest of a product's sales that `actor` created.
pub async fn last_sale(
    db: &PgPool,
    product: ProductId,
    actor: &str,
) -> sqlx::Result<Option<LastSale>> {
    sqlx::query_as!(
        LastSale,
        "select id, ends_at from sales
         where product_id = $1
             and exists (select from sale_history where sale_id = sales.id and action = 'created' and actor = $2)
         order by id desc limit 1",
        product.0,
        actor
    )
    .fetch_optional(db)
    .await
}

/// Moves an ended sale to the times of `new`, which a merchant may not do. False, and nothing
/// changes, if anyone took part in it or the merchant has changed it.
pub async fn run_again(ledger: &Ledger, sale: SaleId, new: &NewSale) -> sqlx::Result<bool> {
    let mut tx = ledger.begin().await?;
    let moved = sqlx::query!(
        "update sales
         set starts_at = $2, ends_at = $3, draw_at = $4, draw_seed = $5, drawn_at = null, line_closed = false
         where id = $1 and not exists (select from purchases where sale_id = $1 and version > 0)
             and not exists (select from sale_history where sale_id = $1 and action <> 'created')",
        sale.0,
        new.starts_at,
        new.ends_at,
        new.options.draw_at,
        hex::encode(rand::random::<[u8; 32]>()),
    );
    if moved.execute(&mut *tx).await?.rows_affected() == 0 {
        return Ok(false);
    }
    ledger.lock_in(tx, sale).await?.ok_or(sqlx::Error::RowNotFound)?.commit().await?;
    Ok(true)
}
