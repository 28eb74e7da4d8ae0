//! Deleting a sale that nobody has taken part in.

use super::{SaleCache, SaleEditor};
use crate::engine::ledger::Terms;
use crate::infra::Outage;
use crate::types::SaleId;
use crate::web::{Reason, Result};

impl SaleEditor {
    /// The gate may have accepted a purchase that the ledger has yet to see, and that one must get
    /// its verdict. So a published sale is paused first, and goes on if it cannot be deleted.
    pub(super) async fn delete(&self, id: SaleId) -> Result<()> {
        let (mut lock, sale) = self.lock(id).await?;
        if lock.has_purchases().await? {
            return Err(Reason::SaleHasPurchases.into());
        }
        let paused_at = sale.terms.published.then(|| lock.version());
        lock.set_terms(&Terms { paused: true, ..sale.terms.clone() }).await?;
        lock.commit().await?;

        let deleted = self.delete_paused(id, paused_at).await;
        if deleted.is_err() {
            let (mut lock, now) = self.lock(id).await?;
            lock.set_terms(&Terms { paused: sale.terms.paused, ..now.terms }).await?;
            SaleCache::invalidate(lock.transaction(), id);
            lock.commit().await?;
        }
        deleted
    }

    async fn delete_paused(&self, id: SaleId, paused_at: Option<i64>) -> Result<()> {
        if let Some(version) = paused_at {
            let gate = self.gate.status(id).await?;
            if gate.pending > 0 {
                return Err(Reason::SaleHasPurchases.into());
            }
            if gate.ready && gate.head.version < version {
                return Err(Outage::new("the gate", "is still open").into());
            }
        }
        let (mut lock, _) = self.lock(id).await?;
        if !lock.delete().await? {
            return Err(Reason::SaleHasPurchases.into());
        }
        let mut tx = lock.into_transaction();
        SaleCache::invalidate(&mut tx, id);
        Ok(tx.commit().await?)
    }
}
