use sqlx::types::Json;
use sqlx::{PgConnection, PgPool};

use super::{Banner, Brand, Showcase, ShowcaseChanges};
use crate::catalog::products::Product;
use crate::types::ProductId;

/// A featured product that has since been deleted is left out.
pub async fn load(db: &PgPool) -> sqlx::Result<Showcase> {
    let row = sqlx::query!(
        r#"select version, banners as "banners: Json<Vec<Banner>>", brands as "brands: Json<Vec<Brand>>",
               (select coalesce(jsonb_agg(products order by array_position(featured, id)), '[]')
                from products where id = any(featured)) as "featured!: Json<Vec<Product>>"
           from showcase where only_row"#
    )
    .fetch_one(db)
    .await?;
    Ok(Showcase {
        banners: row.banners.0,
        brands: row.brands.0,
        featured: row.featured.0,
        version: row.version,
    })
}

pub async fn existing_products(db: &PgPool, ids: &[ProductId]) -> sqlx::Result<Vec<ProductId>> {
    sqlx::query_scalar!("select id from products where id = any($1)", ids as &[ProductId])
        .fetch_all(db)
        .await
}

/// False if the showcase has changed since these changes were made from it.
pub async fn save(db: &mut PgConnection, changes: &ShowcaseChanges) -> sqlx::Result<bool> {
    sqlx::query!(
        "update showcase
         set banners = coalesce($1, banners), brands = coalesce($2, brands), featured = coalesce($3, featured),
             version = version + 1
         where only_row and version = coalesce($4, version)",
        changes.banners.as_ref().map(Json) as _,
        changes.brands.as_ref().map(Json) as _,
        changes.featured_ids.as_deref() as Option<&[ProductId]>, changes.based_on_version,
    )
    .execute(db)
    .await
    .map(|done| done.rows_affected() > 0)
}
