use sqlx::PgExecutor;
use sqlx::types::Json;

use super::Product;
use crate::types::ProductId;
use crate::web::Limit;

pub async fn save(db: impl PgExecutor<'_>, product: &Product) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into products (id, name, title, description, brand, image_url, list_price, currency, created_at,
             description_format, more_image_urls, archived)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
         on conflict (id) do update
             set name = $2, title = $3, description = $4, brand = $5, image_url = $6, list_price = $7, currency = $8,
                 description_format = $10, more_image_urls = $11, archived = $12",
        product.id.0,
        product.name,
        product.title,
        product.description,
        product.brand,
        product.image_url,
        product.list_price,
        product.currency.code(),
        product.created_at,
        product.description_format.to_string(),
        product.image_urls.get(1..).unwrap_or_default(), product.archived)
    .execute(db)
    .await
    .map(drop)
}

pub async fn find(db: impl PgExecutor<'_>, id: ProductId) -> sqlx::Result<Option<Product>> {
    sqlx::query_scalar!(
        r#"select to_jsonb(products) as "product!: Json<Product>"
         from products where id = $1"#,
        id.0
    )
    .fetch_optional(db)
    .await
    .map(|found| found.map(|product| product.0))
}

/// Also keeps a sale of the product from being made meanwhile.
pub async fn lock(db: impl PgExecutor<'_>, id: ProductId) -> sqlx::Result<Option<Product>> {
    sqlx::query_scalar!(
        r#"select to_jsonb(products) as "product!: Json<Product>"
         from products where id = $1 for no key update"#,
        id.0
    )
    .fetch_optional(db)
    .await
    .map(|found| found.map(|product| product.0))
}

pub async fn has_sales(db: impl PgExecutor<'_>, id: ProductId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists (select from sales where product_id = $1) as "any!""#,
        id.0
    )
    .fetch_one(db)
    .await
}

/// Products whose name, title or brand holds every word of `search`, in any case or width.
pub async fn page(
    db: impl PgExecutor<'_>,
    search: &str,
    archived: bool,
    before: Option<ProductId>,
    limit: Limit,
) -> sqlx::Result<Vec<Product>> {
    sqlx::query_scalar!(
        r#"select to_jsonb(products) as "product!: Json<Product>"
         from products
         where ($2::uuid is null or id < $2) and archived = $4 and not exists (
             select from unnest($1::text[]) as word
             where strpos(lower(normalize(concat_ws(' ', name, title, brand), nfkc)),
                 lower(normalize(word, nfkc))) = 0)
         order by id desc limit $3"#,
        &search.split_whitespace().map(str::to_owned).collect::<Vec<_>>(),
        before.map(|id| id.0),
        limit.fetch(),
        archived
    )
    .fetch_all(db)
    .await
    .map(|found| found.into_iter().map(|product| product.0).collect())
}

/// False if there was no such product.
pub async fn delete(db: impl PgExecutor<'_>, id: ProductId) -> sqlx::Result<bool> {
    let deleted = sqlx::query!("delete from products where id = $1", id.0).execute(db).await?;
    Ok(deleted.rows_affected() > 0)
}
