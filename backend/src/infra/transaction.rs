//! A transaction that carries its cache invalidations. They commit with it or not at all, so no
//! crash can leave a cache serving what PostgreSQL no longer holds.

use std::ops::{Deref, DerefMut};

use sqlx::{PgConnection, PgPool, PgTransaction};

use super::invalidations::{self, Invalidation};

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

    pub(super) fn invalidate(&mut self, invalidations: impl IntoIterator<Item = Invalidation>) {
        self.invalidations.extend(invalidations);
    }

    /// This node's caches show the change once this returns, and every other's within a second.
    pub async fn commit(mut self) -> sqlx::Result<()> {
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
