//! What a charge does to its order.

use sqlx::PgExecutor;

use super::Payments;
use super::stripe::{CLOSE, Close, REFUND};
use crate::engine::ledger::{Cause, OrderStatus, SaleLock};
use crate::infra::postgres::violates;
use crate::orders::{Order, PaymentMethod, history};
use crate::types::{ChargeId, Currency, OrderId};
use crate::web::{Code, Problem, Reason, Result};

/// Word that money has been taken.
pub struct ChargeNotice<'a> {
    pub method: PaymentMethod,
    pub reference: &'a str,
    pub amount: i64,
    pub currency: Currency,
    pub actor: &'a str,
}

impl Payments {
    /// Records a charge once, however often it is reported. One that cannot pay the order is
    /// refunded if we took it; otherwise it is refused, and whoever took it refunds it.
    pub(super) async fn record_charge(
        &self,
        order: &Order,
        notice: ChargeNotice<'_>,
    ) -> Result<()> {
        if notice.is_known(&self.orders.db, order.id).await? {
            return Ok(());
        }
        let (mut lock, order) = self.orders.lock(order).await?;
        if notice.is_known(lock.db(), order.id).await? {
            return Ok(());
        }
        let refusal = notice.pay(&mut lock, &order).await?;
        if let Some(refusal) = &refusal {
            if notice.method != PaymentMethod::Stripe {
                return Err(refusal.clone());
            }
            let note = format!("{}: {refusal}", notice.reference);
            history::record(lock.db(), order.id, notice.actor, "charge_returned", Some(&note))
                .await?;
        }
        let (id, now) = (ChargeId::generate(), lock.now());
        sqlx::query!(
            "insert into charges (id, order_id, method, reference, amount, currency, created_at, pays, refund_status)
             values ($1, $2, $3, $4, $5, $6, $7, $8, case when not $8 then 'pending'::refund_status end)",
            id.0,
            order.id.0,
            notice.method,
            notice.reference,
            notice.amount,
            notice.currency.code(),
            now,
            refusal.is_none(),
        )
        .execute(lock.db())
        .await
        .map_err(|error| match violates(&error, "one_charge_per_reference") {
            true => Problem::from(Reason::ReferenceUsed),
            false => error.into(),
        })?;
        if refusal.is_some() {
            REFUND.enqueue(lock.db(), &[id]).await?;
        } else if notice.leaves_checkouts_open(lock.db(), order.id).await? {
            CLOSE.enqueue(lock.db(), &[Close { order_id: order.id }]).await?;
        }
        Ok(lock.commit().await?)
    }
}

impl ChargeNotice<'_> {
    async fn is_known(&self, db: impl PgExecutor<'_>, order: OrderId) -> sqlx::Result<bool> {
        let charged = sqlx::query_scalar!(
            "select order_id from charges where reference = $1 and method = $2",
            self.reference,
            self.method
        );
        Ok(charged.fetch_optional(db).await? == Some(order))
    }

    /// Whether the buyer could pay a second time, in a checkout other than this charge's own.
    async fn leaves_checkouts_open(
        &self,
        db: impl PgExecutor<'_>,
        order: OrderId,
    ) -> sqlx::Result<bool> {
        let open =
            sqlx::query_scalar!("select id from checkouts where order_id = $1 and open", order.0);
        Ok(open.fetch_all(db).await?.len() > usize::from(self.method == PaymentMethod::Stripe))
    }

    /// Makes the order paid, or says why this charge cannot.
    async fn pay(&self, lock: &mut SaleLock, order: &Order) -> sqlx::Result<Option<Problem>> {
        if (self.amount, &self.currency) != (order.total, &order.currency) {
            let detail =
                format!("The order's total is {} minor units of {}", order.total, order.currency);
            return Ok(Some(Problem::from(Code::AmountMismatch).detail(detail)));
        }
        let cause = Cause { note: Some(self.reference), ..Cause::by(self.actor) };
        Ok(match order.status {
            OrderStatus::Unpaid => {
                lock.move_orders(&[order.id], OrderStatus::Paid, cause).await?;
                None
            }
            OrderStatus::Expired if lock.revive_order(order.id, cause).await? => None,
            OrderStatus::Expired => Some(Reason::CannotRevive.into()),
            _ => Some(order.wrong_status()),
        })
    }
}
