//! Giving money back. The order changes at once, and its charge's `refund_status` follows the money.

use super::Payments;
use super::stripe::REFUND;
use crate::engine::ledger::{Cause, OrderStatus};
use crate::orders::{Order, RefundStatus, history};
use crate::types::{ChargeId, OrderId};
use crate::web::{Code, Reason, Result};

impl Payments {
    pub(super) async fn refund(&self, id: OrderId, restock: bool, actor: &str) -> Result<Order> {
        let (mut lock, order) = self.orders.lock(&self.orders.order(id).await?).await?;
        let cause = Cause { actor, note: restock.then_some("restocked"), restock };
        if lock.move_orders(&[id], OrderStatus::Refunded, cause).await?.is_empty() {
            return match order.restocked {
                None => Err(order.wrong_status()),
                Some(false) if restock => Err(Reason::RefundedWithoutRestock.into()),
                Some(_) => Ok(order),
            };
        }
        let charge = sqlx::query!(
"update charges set refund_status =
                 case method when 'stripe' then 'pending' when 'demo' then 'succeeded' else 'manual' end::refund_status
             where order_id = $1 and pays returning id, refund_status",
            id.0
        )
        .fetch_optional(lock.db())
        .await?;
        if let Some(charge) =
            charge.filter(|charge| charge.refund_status == Some(RefundStatus::Pending))
        {
            REFUND.enqueue(lock.db(), &[charge.id]).await?;
        }
        lock.commit().await?;
        self.orders.order(id).await
    }

    /// Asks the provider again for a refund that failed or, if `manual`, leaves it to the merchant.
    pub(super) async fn retry_refund(
        &self,
        charge: ChargeId,
        manual: bool,
        actor: &str,
    ) -> Result<Order> {
        let to = if manual { RefundStatus::Manual } else { RefundStatus::Pending };
        let mut tx = self.orders.db.begin().await?;
        let found = sqlx::query!(
            "select order_id, refund_status from charges where id = $1 for update",
            charge.0
        );
        let found = found.fetch_optional(&mut *tx).await?.ok_or(Code::NotFound)?;
        if found.refund_status == Some(RefundStatus::Failed) {
            sqlx::query!(
                "update charges set refund_status = $2, refund_round = refund_round + 1, refund_error = null
                 where id = $1",
                charge.0,
                to
            )
            .execute(&mut *tx)
            .await?;
            if !manual {
                REFUND.enqueue(&mut *tx, &[charge]).await?;
            }
            history::record(&mut *tx, found.order_id, actor, &format!("refund_{to}"), None).await?;
        } else if found.refund_status != Some(to) {
            return Err(Reason::NoFailedRefund.into());
        }
        tx.commit().await?;
        self.orders.order(found.order_id).await
    }
}
