//! Taking sales' row locks in PostgreSQL, without letting one held sale use up the pool.
//!
//! Requests for one sale queue in memory, so only the first of them holds a connection. And only a
//! few connections may wait for a lock at all; the other callers try again on a timer.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::{PgConnection, PgPool};
use tokio::sync::{OwnedMutexGuard, Semaphore};
use tokio::time::{Instant, sleep, timeout};

use crate::infra::Transaction;
use crate::types::SaleId;

const MAX_WAITING_CONNECTIONS: usize = 6;
const RETRY_EVERY: Duration = Duration::from_millis(50);
const MAX_QUEUED_PER_SALE: usize = 2000;
const MAX_TIME_QUEUED: Duration = Duration::from_secs(5);
/// The advisory lock that every holder of a sale's lock shares. See [`pause_awards`].
const AWARDS: i64 = 0x6177_6172_6473;

/// How long to wait for a lock that somebody else holds.
#[derive(Clone, Copy)]
pub(super) enum Wait {
    /// Long enough to outlast a frozen node.
    Long,
    /// For a job that has other sales to see to.
    Brief,
}

type Queue = tokio::sync::Mutex<()>;
/// The first place in a sale's queue.
pub(super) type Turn = OwnedMutexGuard<()>;

pub(super) struct RowLocks {
    db: PgPool,
    queues: Mutex<HashMap<SaleId, Weak<Queue>>>,
    waiting_connections: Semaphore,
}

impl RowLocks {
    pub fn new(db: &PgPool) -> Self {
        let waiting_connections = Semaphore::new(MAX_WAITING_CONNECTIONS);
        Self { db: db.clone(), queues: Mutex::default(), waiting_connections }
    }

    /// Waits behind this node's earlier requests for the sale.
    pub async fn queue(&self, sale: SaleId) -> sqlx::Result<Turn> {
        let queue = {
            let mut queues = self.queues.lock();
            queues.get(&sale).and_then(Weak::upgrade).unwrap_or_else(|| {
                queues.retain(|_, queue| queue.strong_count() > 0);
                let queue = Arc::default();
                queues.insert(sale, Arc::downgrade(&queue));
                queue
            })
        };
        if Arc::strong_count(&queue) > MAX_QUEUED_PER_SALE {
            return Err(sqlx::Error::PoolTimedOut);
        }
        timeout(MAX_TIME_QUEUED, queue.lock_owned()).await.map_err(|_| sqlx::Error::PoolTimedOut)
    }

    /// Statements are planned once for batches of any size: planning would cost more than running.
    async fn begin(&self, wait: Wait) -> sqlx::Result<(Transaction, Duration)> {
        let (statement, max_wait) = match wait {
            Wait::Long => ("begin; set local plan_cache_mode = force_generic_plan", 4000),
            Wait::Brief => (
                "begin; set local plan_cache_mode = force_generic_plan; set local lock_timeout = 500",
                500,
            ),
        };
        Ok((Transaction::begin_with(&self.db, statement).await?, Duration::from_millis(max_wait)))
    }

    /// A transaction that holds the sale's lock, and has raised its version. `None` if there is no
    /// such sale.
    pub async fn lock(&self, sale: SaleId, wait: Wait) -> sqlx::Result<Option<Transaction>> {
        let started = Instant::now();
        loop {
            let may_wait = self.waiting_connections.try_acquire();
            let (mut tx, max_wait) = self.begin(wait).await?;
            if may_wait.is_ok() {
                return Ok(lock(&mut tx, sale).await?.then_some(tx));
            }
            if !lock_free(&mut tx, &[sale]).await?.is_empty() {
                return Ok(Some(tx));
            }
            drop(tx);
            if started.elapsed() > max_wait {
                return Err(sqlx::Error::PoolTimedOut);
            }
            sleep(RETRY_EVERY).await;
        }
    }

    /// Locks those of `sales` that nobody holds, without waiting, and says which they are.
    pub async fn lock_free(&self, sales: &[SaleId]) -> sqlx::Result<(Transaction, Vec<SaleId>)> {
        let (mut tx, _) = self.begin(Wait::Long).await?;
        let locked = lock_free(&mut tx, sales).await?;
        Ok((tx, locked))
    }
}

async fn lock(tx: &mut PgConnection, sale: SaleId) -> sqlx::Result<bool> {
    let locking = sqlx::query!(
        "update sales set version = version + 1 where id = $1
         returning pg_advisory_xact_lock_shared($2)::text as shared",
        sale.0,
        AWARDS
    );
    Ok(locking.fetch_optional(tx).await?.is_some())
}

async fn lock_free(tx: &mut PgConnection, sales: &[SaleId]) -> sqlx::Result<Vec<SaleId>> {
    let locking = sqlx::query!(
        "update sales set version = version + 1
         where id = any(array(select id from sales where id = any($1) for no key update skip locked))
         returning id, pg_advisory_xact_lock_shared($2)::text as shared",
        sales as &[SaleId],
        AWARDS
    );
    Ok(locking.fetch_all(tx).await?.into_iter().map(|sale| sale.id).collect())
}

/// Waits for the ledger's transactions in progress, and keeps new ones out until `tx` ends. An
/// account that `tx` deletes therefore cannot be winning a unit at the same moment.
///
/// Locking each buyer's row would do the same at a cost to every order. This costs the rare deletion
/// instead, and it gives up quickly, so that it never holds a sale up for long.
pub async fn pause_awards(tx: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::query!("set local lock_timeout = 250").execute(&mut *tx).await?;
    sqlx::query!("select pg_advisory_xact_lock($1)", AWARDS).execute(tx).await.map(drop)
}
