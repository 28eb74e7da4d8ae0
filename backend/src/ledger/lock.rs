//! A transaction that holds one sale's lock, with the sale's stock in memory.

use std::time::Duration;

use sqlx::{PgConnection, Postgres, Transaction};
use tokio::task::JoinHandle;

use super::rules::Rules;
use super::{Ledger, MAX_STAMPED};
use crate::ids::{SaleId, VariantId};
use crate::money::Currency;
use crate::time::Timestamp;

/// How long a caller's answer waits for the gate to show what the caller did.
const FOLLOW_PATIENCE: Duration = Duration::from_secs(1);

pub struct SaleLock {
    pub(super) ledger: Ledger,
    pub(super) tx: Transaction<'static, Postgres>,
    pub(super) sale: Terms,
    pub(super) stock: Vec<Stock>,
    pub(super) stamped: usize,
}

pub(super) struct Terms {
    pub id: SaleId,
    /// The version that this transaction will commit.
    pub version: i64,
    pub now: Timestamp,
    pub rules: Rules,
    pub paused: bool,
    pub widest_limit: i32,
    pub draw_seed: String,
    pub product_name: String,
    pub currency: Currency,
    pub shipping_fee: i64,
    pub requires_shipping: bool,
    pub payment_window: Duration,
    pub offer_window: Duration,
}

pub(super) struct Stock {
    pub id: VariantId,
    pub total_stock: i32,
    pub free: i32,
    pub unpaid: i32,
    pub waiters: i32,
}

pub struct NewVariant {
    pub name: String,
    pub sku: Option<String>,
    pub total_stock: i32,
}

impl Ledger {
    /// Batches are planned once for any size: planning anew would cost more than running them.
    pub async fn begin(&self) -> sqlx::Result<Transaction<'static, Postgres>> {
        self.db.begin_with("begin; set local plan_cache_mode = force_generic_plan").await
    }

    /// `None` if there is no such sale. Dropping the lock undoes all that was done under it.
    pub async fn lock(&self, sale: SaleId) -> sqlx::Result<Option<SaleLock>> {
        self.lock_in(self.begin().await?, sale).await
    }

    /// Takes over a transaction that has made the sale or changed its terms.
    pub async fn lock_in(
        &self,
        mut tx: Transaction<'static, Postgres>,
        sale: SaleId,
    ) -> sqlx::Result<Option<SaleLock>> {
        let row = sqlx::query!(
            r#"update sales set version = version + 1 where id = $1
               returning version, per_buyer_limit, widest_limit, mode, waiting_list, draw_at, drawn_at,
                   line_due, line_closed, paused, draw_seed, currency, shipping_fee, requires_shipping,
                   payment_window_seconds, offer_window_seconds,
                   (select name from products where id = product_id) as "product_name!",
                   date_trunc('milliseconds', clock_timestamp()) as "now!""#,
            sale.0
        )
        .fetch_optional(&mut *tx)
        .await?;
        let Some(row) = row else { return Ok(None) };
        let terms = Terms {
            id: sale,
            version: row.version,
            now: row.now,
            rules: Rules {
                per_buyer_limit: row.per_buyer_limit,
                mode: row.mode,
                waiting_list: row.waiting_list,
                draw_at: row.draw_at,
                drawn: row.drawn_at.is_some(),
                line_due: row.line_due,
                line_closed: row.line_closed,
            },
            paused: row.paused,
            widest_limit: row.widest_limit,
            draw_seed: row.draw_seed,
            product_name: row.product_name,
            currency: row.currency,
            shipping_fee: row.shipping_fee,
            requires_shipping: row.requires_shipping,
            payment_window: Duration::from_secs(row.payment_window_seconds as u64),
            offer_window: Duration::from_secs(row.offer_window_seconds as u64),
        };
        // A statement of its own, so that it sees what the last holder of the lock committed.
        let stock = sqlx::query_as!(
            Stock,
            "select id, total_stock, free, unpaid, waiters from variants where sale_id = $1",
            sale.0
        )
        .fetch_all(&mut *tx)
        .await?;
        Ok(Some(SaleLock { ledger: self.clone(), tx, sale: terms, stock, stamped: 0 }))
    }
}

impl SaleLock {
    /// For other writes that must commit with this one.
    pub fn db(&mut self) -> &mut PgConnection {
        &mut self.tx
    }

    /// The database's time when the lock was got.
    pub fn now(&self) -> Timestamp {
        self.sale.now
    }

    pub(super) fn stock_of(&mut self, variant: VariantId) -> Option<&mut Stock> {
        self.stock.iter_mut().find(|stock| stock.id == variant)
    }

    /// How many more purchases this transaction may stamp.
    pub(super) fn room(&self) -> usize {
        MAX_STAMPED.saturating_sub(self.stamped)
    }

    /// Gives a sale that nobody has bought from yet these variants, in place of any it had.
    pub async fn replace_variants(&mut self, variants: &[NewVariant]) -> sqlx::Result<()> {
        sqlx::query!("delete from variants where sale_id = $1", self.sale.id.0)
            .execute(&mut *self.tx)
            .await?;
        self.stock = sqlx::query_as!(
            Stock,
            "insert into variants (id, sale_id, position, name, sku, total_stock, free)
             select gen_random_uuid(), $1, position, name, sku, units, units
             from unnest($2::text[], $3::text[], $4::int[]) with ordinality as new (name, sku, units, position)
             returning id, total_stock, free, unpaid, waiters",
            self.sale.id.0,
            &variants.iter().map(|variant| variant.name.clone()).collect::<Vec<_>>(),
            &variants.iter().map(|variant| variant.sku.clone()).collect::<Vec<_>>() as _,
            &variants.iter().map(|variant| variant.total_stock).collect::<Vec<_>>(),
        )
        .fetch_all(&mut *self.tx)
        .await?;
        Ok(())
    }

    /// Adds units, or takes away free ones. False if there are too few of those.
    pub fn adjust_stock(&mut self, variant: VariantId, delta: i32) -> bool {
        let Some(stock) = self.stock_of(variant).filter(|stock| stock.free + delta >= 0) else {
            return false;
        };
        stock.total_stock += delta;
        stock.free += delta;
        true
    }

    /// Commits, and waits a moment for the gate so that the caller's next request sees the change.
    pub async fn commit(self) -> sqlx::Result<()> {
        let following = self.commit_without_waiting().await?;
        let _ = tokio::time::timeout(FOLLOW_PATIENCE, following).await;
        Ok(())
    }

    pub async fn commit_without_waiting(mut self) -> sqlx::Result<JoinHandle<()>> {
        self.write_stock().await?;
        self.tx.commit().await?;
        Ok((self.ledger.follower)(self.sale.id))
    }

    /// Serves the line and stores the stock. Committing does this; call it to read the result first.
    pub async fn write_stock(&mut self) -> sqlx::Result<()> {
        self.serve_line().await?;
        let column = |value: fn(&Stock) -> i32| self.stock.iter().map(value).collect::<Vec<_>>();
        sqlx::query!(
            "update variants
             set (total_stock, free, unpaid, waiters) = (new.total_stock, new.free, new.unpaid, new.waiters)
             from unnest($1::uuid[], $2::int[], $3::int[], $4::int[], $5::int[])
                 as new (id, total_stock, free, unpaid, waiters)
             where variants.id = new.id
                 and (variants.total_stock, variants.free, variants.unpaid, variants.waiters)
                     <> (new.total_stock, new.free, new.unpaid, new.waiters)",
            &self.stock.iter().map(|stock| stock.id.0).collect::<Vec<_>>(),
            &column(|stock| stock.total_stock),
            &column(|stock| stock.free),
            &column(|stock| stock.unpaid),
            &column(|stock| stock.waiters),
        )
        .execute(&mut *self.tx)
        .await
        .map(drop)
    }
}
