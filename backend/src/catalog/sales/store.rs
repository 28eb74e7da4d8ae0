use poem_openapi::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor};

use super::{Sale, SaleStatus, Variant};
use crate::catalog::products::Product;
use crate::engine::gate::Stock;
use crate::types::{ProductId, SaleId, Timestamp, VariantId};
use crate::web::Limit;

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
        r#"select sales.*,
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
            price: row.price,
            currency: row.currency,
            shipping_fee: row.shipping_fee,
            requires_shipping: row.requires_shipping,
            total_stock: 0,
            available: 0,
            availability: Default::default(),
            variants: variants.collect(),
            per_buyer_limit: row.per_buyer_limit,
            starts_at: row.starts_at,
            ends_at: row.ends_at,
            status: SaleStatus::Draft,
            published: row.published,
            paused: row.paused,
            payment_window_seconds: row.payment_window_seconds,
            offer_window_seconds: row.offer_window_seconds,
            challenge_policy: row.challenge_policy,
            min_level: row.min_level,
            require_verified: row.require_verified,
            checkout_url: row.checkout_url,
            mode: row.mode,
            draw_at: row.draw_at,
            drawn_at: row.drawn_at,
            waiting_list: row.waiting_list,
        };
        sale.status = sale.status_at(Timestamp::now());
        sale.count(row.variants.iter().map(|row| Stock {
            available: row.free,
            held: row.unpaid,
            waiters: row.waiters,
        }));
        sale
    });
    Ok(sales.collect())
}

/// What it takes to list a published sale.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Summary {
    pub id: SaleId,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub paused: bool,
}

pub async fn published(db: impl PgExecutor<'_>) -> sqlx::Result<Vec<Summary>> {
    sqlx::query_as!(
        Summary,
        "select id, starts_at, ends_at, paused from sales where published order by id"
    )
    .fetch_all(db)
    .await
}

pub async fn page_of_ids(
    db: impl PgExecutor<'_>,
    status: Option<&str>,
    before: Option<SaleId>,
    limit: Limit,
) -> sqlx::Result<Vec<SaleId>> {
    sqlx::query_scalar!(
        "select id from sales
         where ($1::uuid is null or id < $1) and ($2::text is null or $2 = case
             when not published then 'draft' when now() >= ends_at then 'ended' when paused then 'paused'
             when now() < starts_at then 'upcoming' else 'live' end)
         order by id desc limit $3",
        before.map(|id| id.0),
        status,
        limit.fetch(),
    )
    .fetch_all(db)
    .await
}

pub async fn of_product(db: impl PgExecutor<'_>, product: ProductId) -> sqlx::Result<Vec<SaleId>> {
    sqlx::query_scalar!("select id from sales where product_id = $1 and published", product.0)
        .fetch_all(db)
        .await
}

pub async fn product(db: impl PgExecutor<'_>, id: ProductId) -> sqlx::Result<Option<Product>> {
    let product = sqlx::query_scalar!(
        r#"select to_jsonb(products) as "product!: Json<Product>" from products where id = $1 for share"#,
        id.0
    );
    Ok(product.fetch_optional(db).await?.map(|product| product.0))
}

/// Takes the sale's lock, and reads it as the last holder left it.
pub async fn lock(db: &mut PgConnection, id: SaleId) -> sqlx::Result<Option<Sale>> {
    sqlx::query!("select id from sales where id = $1 for no key update", id.0)
        .fetch_optional(&mut *db)
        .await?;
    Ok(load(db, &[id]).await?.pop())
}

/// Writes a sale's terms. A new one gets the seed for a draw, whether or not it will be one.
pub async fn save(db: &mut PgConnection, sale: &Sale) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into sales as old (id, product_id, currency, draw_seed, price, shipping_fee, requires_shipping,
             starts_at, ends_at, published, paused, per_buyer_limit, widest_limit, payment_window_seconds,
             offer_window_seconds, challenge_policy, min_level, require_verified, checkout_url, mode, draw_at,
             waiting_list)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21)
         on conflict (id) do update set price = $5, shipping_fee = $6, requires_shipping = $7, starts_at = $8,
             ends_at = $9, published = $10, paused = $11, per_buyer_limit = $12,
             widest_limit = greatest($12, case when old.published and old.starts_at <= now() then old.widest_limit end),
             payment_window_seconds = $13, offer_window_seconds = $14, challenge_policy = $15, min_level = $16,
             require_verified = $17, checkout_url = $18, mode = $19, draw_at = $20, waiting_list = $21",
        sale.id.0,
        sale.product.id.0,
        sale.currency.code(),
        hex::encode(rand::random::<[u8; 32]>()),
        sale.price,
        sale.shipping_fee,
        sale.requires_shipping,
        sale.starts_at,
        sale.ends_at,
        sale.published,
        sale.paused,
        sale.per_buyer_limit,
        sale.payment_window_seconds,
        sale.offer_window_seconds,
        sale.challenge_policy,
        sale.min_level,
        sale.require_verified,
        sale.checkout_url,
        sale.mode,
        sale.draw_at,
        sale.waiting_list,
    )
    .execute(db)
    .await
    .map(drop)
}

/// One change that an administrator made to a sale.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct SaleEvent {
    pub id: String,
    pub at: Timestamp,
    /// `account:<id>`, `token:<id>` or `system`.
    pub actor: String,
    pub actor_name: Option<String>,
    /// `created`, `edited`, `paused`, `resumed`, `ended` or `stock_adjusted`.
    pub action: String,
    /// What was asked for.
    pub changes: Value,
}

pub async fn record(
    db: &mut PgConnection,
    sale: SaleId,
    actor: &str,
    action: &str,
    changes: Value,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into sale_history (sale_id, actor, action, changes) values ($1, $2, $3, $4)",
        sale.0,
        actor,
        action,
        changes
    )
    .execute(db)
    .await
    .map(drop)
}

pub async fn history(
    db: impl PgExecutor<'_>,
    sale: SaleId,
    before: Option<i64>,
    limit: Limit,
) -> sqlx::Result<Vec<SaleEvent>> {
    sqlx::query_as!(
        SaleEvent,
        r#"select id::text as "id!", at, actor, actor_name(actor), action, changes from sale_history
           where sale_id = $1 and ($2::bigint is null or id < $2) order by sale_history.id desc limit $3"#,
        sale.0,
        before,
        limit.fetch(),
    )
    .fetch_all(db)
    .await
}
