use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{PgExecutor, PgPool};

use super::{Sale, Variant};
use crate::catalog::products::Product;
use crate::engine::gate::Stock;
use crate::engine::ledger::{SaleStatus, Schedule, Terms};
use crate::types::{ProductId, SaleId, Timestamp, VariantId};
use crate::web::Limit;

const SCANNED_AT_ONCE: usize = 1000;

#[derive(Debug, Deserialize)]
struct VariantRow {
    id: VariantId,
    name: String,
    sku: Option<String>,
    total_stock: i32,
    free: i32,
    unpaid: i32,
    waiters: i32,
}

/// The sales that exist, newest first, with the ledger's stock.
pub async fn load(db: impl PgExecutor<'_>, ids: &[SaleId]) -> sqlx::Result<Vec<Sale>> {
    let rows = sqlx::query!(
        r#"select id, currency, drawn_at, to_jsonb(sales) as "terms!: Json<Terms>",
               (select to_jsonb(products) from products where id = product_id) as "product!: Json<Product>",
               (select jsonb_agg(variants order by position) from variants where sale_id = sales.id)
                   as "variants!: Json<Vec<VariantRow>>"
           from sales where id = any($1) order by id desc"#,
        ids as &[SaleId]
    )
    .fetch_all(db)
    .await?;
    let sales = rows.into_iter().map(|row| {
        let variants = row.variants.iter().map(|variant| Variant {
            id: variant.id,
            name: variant.name.clone(),
            sku: variant.sku.clone(),
            total_stock: variant.total_stock,
            available: 0,
            availability: Default::default(),
            waiters: 0,
        });
        let mut sale = Sale {
            id: row.id,
            product: row.product.0,
            currency: row.currency,
            status: row.terms.status_at(Timestamp::now()),
            terms: row.terms.0,
            drawn_at: row.drawn_at,
            variants: variants.collect(),
            total_stock: 0,
            available: 0,
            availability: Default::default(),
        };
        sale.count(row.variants.iter().map(|row| Stock {
            available: row.free,
            held: row.unpaid,
            waiters: row.waiters,
        }));
        sale
    });
    Ok(sales.collect())
}

/// What it takes to list a sale.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Summary {
    pub id: SaleId,
    pub schedule: Schedule,
    pub archived: bool,
}

/// The newest comes first.
pub async fn summaries(
    db: impl PgExecutor<'_>,
    with_drafts: bool,
    before: Option<SaleId>,
    most: Option<i64>,
) -> sqlx::Result<Vec<Summary>> {
    let rows = sqlx::query!(
        "select id, published, paused, starts_at, ends_at, archived from sales
         where ($1 or published) and id < $2 order by id desc limit $3",
        with_drafts,
        before.map_or(uuid::Uuid::max(), |id| id.0),
        most,
    );
    let summaries = rows.fetch_all(db).await?.into_iter().map(|row| Summary {
        id: row.id,
        archived: row.archived,
        schedule: Schedule {
            published: row.published,
            paused: row.paused,
            starts_at: row.starts_at,
            ends_at: row.ends_at,
        },
    });
    Ok(summaries.collect())
}

/// A page of all sales, or of those in one status. The newest comes first.
pub async fn page_of_ids(
    db: &PgPool,
    status: Option<SaleStatus>,
    archived: bool,
    mut before: Option<SaleId>,
    limit: Limit,
) -> sqlx::Result<Vec<SaleId>> {
    let (mut ids, now, most) = (Vec::new(), Timestamp::now(), limit.fetch() as usize);
    let wanted = |sale: &&Summary| {
        sale.archived == archived
            && status.is_none_or(|status| sale.schedule.status_at(now) == status)
    };
    loop {
        let sales = summaries(db, true, before, Some(SCANNED_AT_ONCE as i64)).await?;
        ids.extend(sales.iter().filter(wanted).map(|sale| sale.id).take(most - ids.len()));
        if ids.len() == most || sales.len() < SCANNED_AT_ONCE {
            return Ok(ids);
        }
        before = sales.last().map(|sale| sale.id);
    }
}

pub async fn of_product(db: impl PgExecutor<'_>, product: ProductId) -> sqlx::Result<Vec<SaleId>> {
    sqlx::query_scalar!("select id from sales where product_id = $1", product.0).fetch_all(db).await
}

/// Keeps the product from being changed or deleted until the transaction ends.
pub async fn product(db: impl PgExecutor<'_>, id: ProductId) -> sqlx::Result<Option<Product>> {
    let product = sqlx::query_scalar!(
        r#"select to_jsonb(products) as "product!: Json<Product>" from products where id = $1 for share"#,
        id.0
    );
    Ok(product.fetch_optional(db).await?.map(|product| product.0))
}
