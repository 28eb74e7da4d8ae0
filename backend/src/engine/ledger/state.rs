//! A sale's terms and stock at one version, held in memory while a transaction works on them.

use serde::Deserialize;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::Terms;
use super::rules::Rules;
use crate::types::{Currency, SaleId, Timestamp, VariantId};

/// The latest version of a sale.
///
/// The epoch changes when PostgreSQL restarts, fails over or is restored. After any of those the
/// same version may stand for other changes, so a copy from another epoch has to start again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub epoch: String,
    pub version: i64,
}

pub struct SaleState {
    pub id: SaleId,
    /// Under a lock, the version that the transaction will commit.
    pub head: Head,
    /// The database's time when this was read.
    pub(super) now: Timestamp,
    pub terms: Terms,
    pub rules: Rules,
    pub stock: Vec<Stock>,
    /// From this version on, purchases that are stored as waiting have lost.
    pub line_ended_in: Option<i64>,
    /// The units of a fair start are still being given to its winners.
    pub(super) first_serving: bool,
    pub(super) widest_limit: i32,
    pub(super) draw_seed: String,
    pub(super) product_name: String,
    pub(super) currency: Currency,
}

#[derive(Debug, Deserialize)]
pub struct Stock {
    pub id: VariantId,
    pub(super) name: String,
    pub(super) sku: Option<String>,
    pub(super) total_stock: i32,
    pub free: i32,
    pub unpaid: i32,
    pub waiters: i32,
}

impl Stock {
    /// The free units that are kept from newcomers until the line has been served.
    pub fn owed_to_line(&self, rules: &Rules) -> i32 {
        if rules.line_due && self.waiters > 0 { self.free } else { 0 }
    }
}

impl SaleState {
    pub(super) fn stock_of(&mut self, variant: VariantId) -> Option<&mut Stock> {
        self.stock.iter_mut().find(|stock| stock.id == variant)
    }
}

/// This must be a later statement than the one that takes the lock. Only then does it see what the
/// last holder committed.
pub(super) async fn read(tx: &mut PgConnection, sales: &[SaleId]) -> sqlx::Result<Vec<SaleState>> {
    let rows = sqlx::query!(
        r#"select id, (select ledger_epoch()) as "epoch!", version, to_jsonb(sales) as "terms!: Json<Terms>",
                  widest_limit, drawn_at, line_due, line_closed, line_ended_in, first_serving, draw_seed, currency,
                  (select name from products where id = product_id) as "product_name!",
               (select json_agg(variants) from variants where sale_id = sales.id) as "stock: Json<Vec<Stock>>",
               date_trunc('milliseconds', statement_timestamp()) as "now!"
           from sales where id = any($1)"#,
        sales as &[SaleId]
    )
    .fetch_all(tx)
    .await?;
    let states = rows.into_iter().map(|row| SaleState {
        id: row.id,
        head: Head { epoch: row.epoch, version: row.version },
        now: row.now,
        rules: Rules {
            per_buyer_limit: row.terms.per_buyer_limit,
            mode: row.terms.mode,
            waiting_list: row.terms.waiting_list,
            draw_at: row.terms.draw_at,
            drawn: row.drawn_at.is_some(),
            line_due: row.line_due,
            line_closed: row.line_closed || row.line_ended_in.is_some(),
        },
        stock: row.stock.unwrap_or_default().0,
        line_ended_in: row.line_ended_in,
        first_serving: row.first_serving,
        widest_limit: row.widest_limit,
        draw_seed: row.draw_seed,
        product_name: row.product_name,
        currency: row.currency,
        terms: row.terms.0,
    });
    Ok(states.collect())
}

pub(super) async fn write_stock(tx: &mut PgConnection, states: &[SaleState]) -> sqlx::Result<()> {
    let stock: Vec<_> = states.iter().flat_map(|state| &state.stock).collect();
    sqlx::query!(
        "update variants
         set (total_stock, free, unpaid, waiters) = (new.total_stock, new.free, new.unpaid, new.waiters)
         from unnest($1::uuid[], $2::int[], $3::int[], $4::int[], $5::int[])
             as new (id, total_stock, free, unpaid, waiters)
         where variants.id = new.id
             and (variants.total_stock, variants.free, variants.unpaid, variants.waiters)
                 <> (new.total_stock, new.free, new.unpaid, new.waiters)",
        column_of!(stock, |stock| stock.id.0),
        column_of!(stock, |stock| stock.total_stock),
        column_of!(stock, |stock| stock.free),
        column_of!(stock, |stock| stock.unpaid),
        column_of!(stock, |stock| stock.waiters),
    )
    .execute(tx)
    .await
    .map(drop)
}
