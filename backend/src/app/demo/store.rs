use sqlx::{PgExecutor, PgPool};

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
    sqlx::query!(
        "insert into demo_products (sample, product_id) values ($1, $2)",
        sample,
        product.0
    )
    .execute(db)
    .await
    .map(drop)
}

pub struct LastSale {
    pub id: SaleId,
    pub ends_at: Timestamp,
    /// The merchant has changed it.
    pub edited: bool,
}

/// The newest of a product's sales that `actor` created.
pub async fn last_sale(
    db: &PgPool,
    product: ProductId,
    actor: &str,
) -> sqlx::Result<Option<LastSale>> {
    sqlx::query_as!(
        LastSale,
        r#"select id, ends_at,
                  exists (select from sale_history where sale_id = sales.id and action <> 'created') as "edited!"
         from sales
         where product_id = $1
             and exists (select from sale_history where sale_id = sales.id and action = 'created' and actor = $2)
         order by id desc limit 1"#,
        product.0,
        actor
    )
    .fetch_optional(db)
    .await
}
