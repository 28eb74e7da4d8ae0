//! A transaction that holds one sale's lock, with the sale's stock in memory.

use std::slice;
use std::time::Duration;

use sqlx::PgConnection;
use tokio::task::JoinHandle;

use super::row_locks::{Turn, Wait};
use super::state::{self, SaleState};
use super::terms::{self, Terms};
use super::{Ledger, MAX_STAMPED, News};
use crate::infra::Transaction;
use crate::types::{Currency, ProductId, SaleId, Timestamp};

/// How long a caller's answer waits for the gate to show what the caller did.
const FOLLOW_TIMEOUT: Duration = Duration::from_secs(1);

/// Dropping it undoes all that was done under it.
pub struct SaleLock {
    pub(super) ledger: Ledger,
    pub(super) tx: Transaction,
    pub(super) state: SaleState,
    pub(super) stamped: usize,
    _turn: Option<Turn>,
}

impl Ledger {
    /// For a request, which waits behind this node's other requests for the same sale. `None` if
    /// there is no such sale.
    pub async fn lock(&self, sale: SaleId) -> sqlx::Result<Option<SaleLock>> {
        let turn = self.row_locks.queue(sale).await?;
        let Some(tx) = self.row_locks.lock(sale, Wait::Long).await? else { return Ok(None) };
        self.locked(tx, sale, Some(turn)).await.map(Some)
    }

    /// For a background job, which goes ahead of the requests but waits only briefly.
    pub async fn lock_for_job(&self, sale: SaleId) -> sqlx::Result<Option<SaleLock>> {
        let Some(tx) = self.row_locks.lock(sale, Wait::Brief).await? else { return Ok(None) };
        self.locked(tx, sale, None).await.map(Some)
    }

    /// Makes a sale in `tx`, as yet without variants.
    pub async fn create_sale(
        &self,
        mut tx: Transaction,
        product: ProductId,
        currency: &Currency,
        terms: &Terms,
    ) -> sqlx::Result<SaleLock> {
        let sale = SaleId::generate();
        terms.insert(&mut tx, sale, product, currency).await?;
        let mut lock = self.locked(tx, sale, None).await?;
        lock.keep_shipping_rates().await?;
        Ok(lock)
    }

    async fn locked(
        &self,
        mut tx: Transaction,
        sale: SaleId,
        turn: Option<Turn>,
    ) -> sqlx::Result<SaleLock> {
        let state = state::read(&mut tx, &[sale]).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        Ok(SaleLock { ledger: self.clone(), tx, state, stamped: 0, _turn: turn })
    }
}

impl SaleLock {
    /// For other writes that must commit with this one.
    pub fn db(&mut self) -> &mut PgConnection {
        &mut self.tx
    }

    /// For invalidating what this transaction changes.
    pub fn transaction(&mut self) -> &mut Transaction {
        &mut self.tx
    }

    /// Has buyers told of this once the transaction commits.
    pub async fn announce(&mut self, news: Vec<News>) -> sqlx::Result<()> {
        self.ledger.announce(&mut self.tx, news).await
    }

    pub fn sale(&self) -> SaleId {
        self.state.id
    }

    /// The version that this transaction will commit.
    pub fn version(&self) -> i64 {
        self.state.head.version
    }

    /// The database's time when the lock was taken.
    pub fn now(&self) -> Timestamp {
        self.state.now
    }

    /// Whether buyers may have taken part. The gate admits them by a clock of its own, so a purchase
    /// counts as proof whatever the database's clock says.
    pub async fn has_started(&mut self) -> sqlx::Result<bool> {
        let terms = &self.state.terms;
        Ok(terms.published && terms.opens_at() <= self.state.now || self.has_purchases().await?)
    }

    pub async fn has_purchases(&mut self) -> sqlx::Result<bool> {
        let first = sqlx::query_scalar!(
            "select id from purchases where sale_id = $1 and version > 0 order by version limit 1",
            self.state.id.0
        );
        Ok(first.fetch_optional(&mut *self.tx).await?.is_some())
    }

    pub async fn set_terms(&mut self, terms: &Terms) -> sqlx::Result<()> {
        // Lowering the limit takes nothing back, so the audit needs the highest that buyers have had.
        let earlier = if self.has_started().await? { self.state.widest_limit } else { 0 };
        terms.update(&mut self.tx, self.state.id, terms.per_buyer_limit.max(earlier)).await?;
        let SaleState { id, terms: old, now, .. } = &self.state;
        self.announce(News::of_new_terms(*id, old, terms, *now)).await?;
        let stored = state::read(&mut self.tx, &[self.state.id]).await?.pop();
        let stock = std::mem::take(&mut self.state.stock);
        self.state = SaleState { stock, ..stored.ok_or(sqlx::Error::RowNotFound)? };
        self.keep_shipping_rates().await
    }

    /// Runs an ended sale again on new terms, with a new seed. False if anyone took part in it.
    pub async fn restart(&mut self, terms: &Terms) -> sqlx::Result<bool> {
        if self.has_purchases().await? {
            return Ok(false);
        }
        sqlx::query!(
            "update sales set draw_seed = $2, drawn_at = null, first_serving = false, line_closed = false,
                 start_in_feed = false, end_in_feed = false
             where id = $1",
            self.state.id.0,
            terms::new_seed(),
        )
        .execute(&mut *self.tx)
        .await?;
        self.set_terms(terms).await.map(|()| true)
    }

    /// How many more purchases this transaction may stamp.
    pub(super) fn room(&self) -> usize {
        MAX_STAMPED.saturating_sub(self.stamped)
    }

    /// False, and nothing changes, if anyone has taken part in the sale.
    pub async fn delete(&mut self) -> sqlx::Result<bool> {
        if self.has_purchases().await? {
            return Ok(false);
        }
        sqlx::query!("delete from sales where id = $1", self.state.id.0)
            .execute(&mut *self.tx)
            .await
            .map(|_| true)
    }

    pub async fn add_revenue(&mut self, amount: i64) -> sqlx::Result<()> {
        let add = sqlx::query!(
            "update sales set revenue = revenue + $2 where id = $1 and $2::bigint <> 0",
            self.state.id.0,
            amount
        );
        add.execute(&mut *self.tx).await.map(drop)
    }

    /// For a transaction that makes or deletes sales. Their gates catch up on the timer.
    pub fn into_transaction(self) -> Transaction {
        self.tx
    }

    /// Commits, and waits a moment for the gate so that the caller's next request sees the change.
    pub async fn commit(self) -> sqlx::Result<()> {
        let following = self.commit_without_waiting().await?;
        let _ = tokio::time::timeout(FOLLOW_TIMEOUT, following).await;
        Ok(())
    }

    /// The task that it returns ends when the gate has caught up.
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
