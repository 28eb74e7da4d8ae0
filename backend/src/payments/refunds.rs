//! Giving money back. The order changes at once, and its charge's `refund_status` follows the money.

use sqlx::PgConnection;

use super::Payments;
use super::protocol::RefundQuery;
use super::provider::{Holder, ProviderKind};
use crate::engine::ledger::{Cause, OrderStatus, SaleLock, record_history};
use crate::infra::Transaction;
use crate::orders::{Order, PaymentMethod, RefundStatus};
use crate::types::{ChargeId, OrderId};
use crate::web::{Code, Reason, Result};

/// How a provider says that a refund has ended.
pub struct RefundOutcome {
    pub charge: ChargeId,
    pub order: OrderId,
    /// The charge's status when the provider was asked.
    pub was: Option<RefundStatus>,
    pub query: RefundQuery,
    /// Why it failed, if it did.
    pub error: Option<String>,
}

async fn ask_for_refund(
    tx: &mut PgConnection,
    method: PaymentMethod,
    charge: ChargeId,
) -> sqlx::Result<()> {
    match Holder::of(method) {
        Holder::Provider(kind) => kind.topics().refund.enqueue(tx, &[charge]).await,
        Holder::Merchant | Holder::Nobody => Ok(()),
    }
}

/// Refunds an order whose sale is locked, and sets its money going back. False if its status does
/// not allow that.
pub async fn refund_order(
    lock: &mut SaleLock,
    order: &Order,
    cause: Cause<'_>,
) -> sqlx::Result<bool> {
    if lock.move_orders(&[order.id], OrderStatus::Refunded, cause).await?.is_empty() {
        return Ok(false);
    }
    if let Some(method) = order.payment_method {
        let status = match Holder::of(method) {
            Holder::Provider(_) => RefundStatus::Pending,
            Holder::Merchant => RefundStatus::Manual,
            Holder::Nobody => RefundStatus::Succeeded,
        };
        let charge = sqlx::query_scalar!(
            "update charges set refund_status = $2 where order_id = $1 and pays returning id",
            order.id.0,
            status
        );
        let charge = charge.fetch_one(lock.db()).await?;
        ask_for_refund(lock.db(), method, charge).await?;
    }
    Ok(true)
}

impl Payments {
    pub(super) async fn refund(&self, id: OrderId, restock: bool, actor: &str) -> Result<Order> {
        let (mut lock, order) = self.orders.lock(&self.orders.order(id).await?).await?;
        let cause = Cause { actor, note: restock.then_some("restocked"), restock };
        if !refund_order(&mut lock, &order, cause).await? {
            return match order.restocked {
                None => Err(order.wrong_status()),
                Some(false) if restock => Err(Reason::RefundedWithoutRestock.into()),
                Some(_) => Ok(order),
            };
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
        let mut tx = Transaction::begin(&self.orders.db).await?;
        let found = sqlx::query!(
            "select order_id, method, refund_status from charges where id = $1 for update",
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
                ask_for_refund(&mut tx, found.method, charge).await?;
            }
            record_history(&mut *tx, found.order_id, actor, &format!("refund_{to}"), None).await?;
        } else if found.refund_status != Some(to) {
            return Err(Reason::NoFailedRefund.into());
        }
        tx.commit().await?;
        self.orders.order(found.order_id).await
    }

    /// A refund that the merchant made at the provider refunds the order too, without restock.
    pub(super) async fn conclude_refund(
        &self,
        kind: ProviderKind,
        outcome: RefundOutcome,
    ) -> anyhow::Result<()> {
        let RefundOutcome { charge, order, was, query, error } = outcome;
        let to = if error.is_some() { RefundStatus::Failed } else { RefundStatus::Succeeded };
        let (mut lock, _) = self.orders.lock(&self.orders.order(order).await?).await?;
        let update = sqlx::query!(
            "update charges set refund_status = $2, refund_error = $3
             where id = $1 and refund_status is not distinct from $4 and refund_round = $5",
            charge.0,
            to,
            error,
            was,
            query.round,
        );
        let changed = update.execute(lock.db()).await?.rows_affected() > 0;
        anyhow::ensure!(changed, "the charge changed while the provider was being asked");
        let actor = &kind.method().to_string();
        if was.is_none() {
            lock.move_orders(&[order], OrderStatus::Refunded, Cause::by(actor)).await?;
        }
        let note = error.unwrap_or(query.money.reference);
        record_history(lock.db(), order, actor, &format!("refund_{to}"), Some(&note)).await?;
        Ok(lock.commit().await?)
    }

    /// Has a payment's refunds looked at again, if the payment is the shop's.
    pub(super) async fn review_refunds(
        &self,
        kind: ProviderKind,
        reference: &str,
    ) -> sqlx::Result<()> {
        let db = &self.orders.db;
        let charges = sqlx::query_scalar!(
            "select id from charges where reference = $1 and method = $2",
            reference,
            kind.method()
        );
        kind.topics().refund.enqueue(db, &charges.fetch_all(db).await?).await
    }
}
