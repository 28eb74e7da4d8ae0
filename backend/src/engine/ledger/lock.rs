//! A transaction that holds one sale's lock, with the sale's stock in memory.

use std::slice;
use std::time::Duration;

use sqlx::{PgConnection, Postgres, Transaction};
use tokio::task::JoinHandle;

use super::state::{self, SaleState, Stock};
use super::{Ledger, MAX_STAMPED};
use crate::types::{SaleId, Timestamp, VariantId};

/// How long a caller's answer waits for the gate to show what the caller did.
const FOLLOW_TIMEOUT: Duration = Duration::from_secs(1);

pub struct SaleLock {
    pub(super) ledger: Ledger,
    pub(super) tx: Transaction<'static, Postgres>,
    pub(super) state: SaleState,
    pub(super) stamped: usize,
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
        if !state::lock(&mut tx, sale).await? {
            return Ok(None);
        }
        let state = state::read(&mut tx, &[sale]).await?.pop();
        Ok(state.map(|state| SaleLock { ledger: self.clone(), tx, state, stamped: 0 }))
    }
}

impl SaleLock {
    /// For other writes that must commit with this one.
    pub fn db(&mut self) -> &mut PgConnection {
        &mut self.tx
    }

    /// The database's time when the lock was got.
    pub fn now(&self) -> Timestamp {
        self.state.now
    }

    /// How many more purchases this transaction may stamp.
    pub(super) fn room(&self) -> usize {
        MAX_STAMPED.saturating_sub(self.stamped)
    }

    /// Gives a sale that nobody has bought from yet these variants, in place of any it had.
    pub async fn replace_variants(&mut self, variants: &[NewVariant]) -> sqlx::Result<()> {
        sqlx::query!("delete from variants where sale_id = $1", self.state.id.0)
            .execute(&mut *self.tx)
            .await?;
        self.state.stock = sqlx::query_as!(
            Stock,
            "insert into variants (id, sale_id, position, name, sku, total_stock, free)
             select gen_random_uuid(), $1, position, name, sku, units, units
             from unnest($2::text[], $3::text[], $4::int[]) with ordinality as new (name, sku, units, position)
             returning id, name, sku, total_stock, free, unpaid, waiters",
            self.state.id.0,
            column_of!(variants, |variant| &*variant.name) as _,
            column_of!(variants, |variant| variant.sku.as_deref()) as _,
            column_of!(variants, |variant| variant.total_stock),
        )
        .fetch_all(&mut *self.tx)
        .await?;
        Ok(())
    }

    /// Adds units, or takes away free ones. False if there are too few of those.
    pub fn adjust_stock(&mut self, variant: VariantId, delta: i32) -> bool {
        let Some(stock) = self.state.stock_of(variant).filter(|stock| stock.free + delta >= 0)
        else {
            return false;
        };
        stock.total_stock += delta;
        stock.free += delta;
        true
    }

    /// Commits, and waits a moment for the gate so that the caller's next request sees the change.
    pub async fn commit(self) -> sqlx::Result<()> {
        let following = self.commit_without_waiting().await?;
        let _ = tokio::time::timeout(FOLLOW_TIMEOUT, following).await;
        Ok(())
    }

    pub async fn commit_without_waiting(mut self) -> sqlx::Result<JoinHandle<()>> {
        self.write_stock().await?;
        self.tx.commit().await?;
        Ok((self.ledger.follower)(self.state.id, None))
    }

    /// Serves the line and stores the stock. Committing does this; call it to read the result first.
    pub async fn write_stock(&mut self) -> sqlx::Result<()> {
        self.serve_line().await?;
        state::write_stock(&mut self.tx, slice::from_ref(&self.state)).await
    }
}
