//! Shutting purchases out of a sale. An excluded entry keeps its ticket, so that the draw's public
//! record shows it, and its buyer gets nothing more in that sale.

use super::{Exclusion, LossReason, SaleLock};
use crate::types::{OrderId, PurchaseKey};

impl SaleLock {
    /// Those of these purchases that are waiting become `lost`. Returns the orders of those that
    /// were won, which the caller must cancel or refund before it commits.
    pub async fn exclude(&mut self, keys: &[PurchaseKey]) -> sqlx::Result<Vec<OrderId>> {
        let marked = self.mark_excluded(keys).await?;
        let (keys, orders): (Vec<_>, Vec<_>) = marked.into_iter().unzip();
        self.dismiss(&keys, LossReason::Excluded).await?;
        Ok(orders.into_iter().flatten().collect())
    }

    /// Marks those that wait or hold units, and returns each with its order if it has one.
    pub(super) async fn mark_excluded(
        &mut self,
        keys: &[PurchaseKey],
    ) -> sqlx::Result<Vec<(PurchaseKey, Option<OrderId>)>> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let when = if self.state.rules.awaits_draw() {
            Exclusion::BeforeDraw
        } else {
            Exclusion::AfterDraw
        };
        // `is true` leaves the primary key as the only way to find the rows.
        let marked = sqlx::query!(
            "update purchases set excluded = $3
             where id = any($1) and (sale_id = $2 and holds and not ($4 and status = 'waiting')) is true
             returning id, order_id",
            keys as &[PurchaseKey],
            self.state.id.0,
            when,
            self.state.rules.line_closed,
        );
        Ok(marked
            .fetch_all(&mut *self.tx)
            .await?
            .into_iter()
            .map(|row| (row.id, row.order_id))
            .collect())
    }
}
