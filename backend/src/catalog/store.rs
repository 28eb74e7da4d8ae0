use sqlx::PgExecutor;

use super::{NewProduct, Product};
use crate::ids::ProductId;

pub async fn create_product(db: impl PgExecutor<'_>, new: &NewProduct) -> sqlx::Result<Product> {
    sqlx::query_as!(
        Product,
        "insert into products (id, name, list_price, currency) values ($1, $2, $3, $4) returning *",
        ProductId::generate().0,
        new.name,
        new.list_price,
        new.currency.code(),
    )
    .fetch_one(db)
    .await
}
