//! Payments that buyers dispute with their banks.

use super::Payments;
use super::refunding::Charge;
use crate::engine::ledger::{EventType, record_history};
use crate::orders::{self, DisputeStatus, Order};
use crate::web::Result;

impl Payments {
    /// The order keeps its status. A lost dispute takes its money out of the sale's revenue.
    pub(super) async fn follow_dispute(
        &self,
        charge: &Charge,
        status: DisputeStatus,
    ) -> Result<()> {
        let (mut lock, before) = self.orders.lock(&self.orders.order(charge.order).await?).await?;
        let update = sqlx::query!(
            "update charges set dispute_status = $2 where id = $1 and dispute_status is distinct from $2",
            charge.id.0,
            status
        );
        if update.execute(lock.db()).await?.rows_affected() == 0 {
            return Ok(());
        }
        let (actor, action, now) =
            (charge.method.to_string(), format!("dispute_{status}"), lock.now());
        record_history(lock.db(), &[charge.order], &actor, &action, Some(&charge.money.reference))
            .await?;
        self.orders
            .ledger
            .publish(lock.db(), EventType::DisputeChanged, now, &[charge.order])
            .await?;
        let after = orders::load(lock.db(), &[charge.order]).await?;
        lock.add_revenue(after.iter().map(Order::revenue).sum::<i64>() - before.revenue()).await?;
        Ok(lock.commit().await?)
    }
}
