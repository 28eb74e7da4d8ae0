//! A transaction that carries its cache invalidations. They commit with it or not at all, so no
//! crash can leave a cache serving what PostgreSQL no longer holds.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use sqlx::{PgConnection, PgPool, PgTransaction};

use super::invalidations::{self, Invalidation};

/// A last step for transactions. If it fails, they roll back.
pub type BeforeCommit =
    Arc<dyn for<'a> Fn(&'a mut PgConnection) -> BoxFuture<'a, sqlx::Result<()>> + Send + Sync>;

tokio::task_local! {
    static BEFORE_COMMIT: BeforeCommit;
}

/// Dropping it rolls it back.
pub struct Transaction {
    inner: PgTransaction<'static>,
    invalidations: Vec<Invalidation>,
}

impl Transaction {
    pub async fn begin(db: &PgPool) -> sqlx::Result<Self> {
        Ok(Self { inner: db.begin().await?, invalidations: Vec::new() })
    }

    /// `statement` starts with `begin`, and may go on to change settings.
    pub async fn begin_with(db: &PgPool, statement: &'static str) -> sqlx::Result<Self> {
        Ok(Self { inner: db.begin_with(statement).await?, invalidations: Vec::new() })
    }

    /// Runs `work`, and `step` in each transaction that it commits. Tasks that it spawns are not covered.
    pub async fn before_each_commit<T>(step: BeforeCommit, work: impl Future<Output = T>) -> T {
        BEFORE_COMMIT.scope(step, work).await
    }

    pub(super) fn invalidate(&mut self, invalidations: impl IntoIterator<Item = Invalidation>) {
        self.invalidations.extend(invalidations);
    }

    /// This node's caches show the change once this returns, and every other's within a second.
    pub async fn commit(mut self) -> sqlx::Result<()> {
        if let Ok(step) = BEFORE_COMMIT.try_with(Arc::clone) {
            step(&mut self.inner).await?;
        }
        if self.invalidations.is_empty() {
            return self.inner.commit().await;
        }
        let id = invalidations::record(&mut self.inner, &self.invalidations).await?;
        self.inner.commit().await?;
        invalidations::announce(id, &self.invalidations);
        Ok(())
    }
}

impl Deref for Transaction {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        &self.inner
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut PgConnection {
        &mut self.inner
    }
}
