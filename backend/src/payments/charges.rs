//! What a charge does to its order.

use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, PgExecutor};

use super::Payments;
use super::protocol::Money;
use super::provider::Holder;
use crate::engine::ledger::{Cause, News, OrderStatus, SaleLock, record_history};
use crate::infra::postgres::violates;
use crate::orders::{Order, PaymentMethod};
use crate::types::{ChargeId, OrderId, PaymentId, Timestamp};
use crate::web::{Code, Problem, Reason, Result};

/// A report that money has been taken.
pub struct ChargeNotice<'a> {
    pub method: PaymentMethod,
    pub money: Money,
    /// Where it was paid, if at a provider.
    pub checkout: Option<PaymentId>,
    pub actor: &'a str,
}

/// The job of closing those of an order's checkouts that can no longer pay it. An order event can be read as one.
#[derive(Serialize, Deserialize)]
pub struct Close {
    pub order_id: OrderId,
}

pub fn check_payable(order: &Order) -> Result<()> {
    if order.status != OrderStatus::Unpaid {
        Err(order.wrong_status())
    } else if order.pay_by <= Timestamp::now() {
        Err(Reason::TimeToPayOver.into())
    } else if order.requires_shipping && order.address.is_none() {
        Err(Code::AddressRequired.into())
    } else {
        Ok(())
    }
}

impl Payments {
    /// Records a charge once, however often it is reported. One that cannot pay the order is
    /// refunded if a provider holds it. Any other is refused, and whoever took it refunds it.
    pub(super) async fn record_charge(
        &self,
        order: &Order,
        notice: ChargeNotice<'_>,
    ) -> Result<()> {
        // Every recorded charge has paid its order or is being refunded. Repeats are answered
        // without the sale's lock.
        let is_new = order.status == OrderStatus::Unpaid && order.refund_status.is_none();
        if !is_new && notice.is_known(&self.orders.db, order.id).await? {
            return Ok(());
        }
        let (mut lock, order) = self.orders.lock(order).await?;
        if notice.is_known(lock.db(), order.id).await? {
            return Ok(());
        }
        match (notice.pay(&mut lock, &order).await?, Holder::of(notice.method)) {
            (None, _) => {
                notice.insert(&mut lock, order.id, true).await?;
                close_checkouts(lock.db(), order.id, notice.checkout).await?;
            }
            (Some(refusal), Holder::Provider(kind)) => {
                let note = format!("{}: {refusal}", notice.money.reference);
                record_history(lock.db(), order.id, notice.actor, "charge_returned", Some(&note))
                    .await?;
                let charge = notice.insert(&mut lock, order.id, false).await?;
                kind.topics().refund.enqueue(lock.db(), &[charge]).await?;
                lock.announce(vec![News::ChargeReturned(charge)]).await?;
            }
            (Some(refusal), Holder::Merchant | Holder::Nobody) => return Err(refusal),
        }
        Ok(lock.commit().await?)
    }
}

/// Keeps the buyer from paying a second time, in any checkout other than the one that was `paid`.
async fn close_checkouts(
    tx: &mut PgConnection,
    order_id: OrderId,
    paid: Option<PaymentId>,
) -> sqlx::Result<()> {
    let methods = sqlx::query_scalar!(
        "select distinct method from checkouts where order_id = $1 and open and id is distinct from $2",
        order_id.0,
        paid.map(|id| id.0),
    );
    for method in methods.fetch_all(&mut *tx).await? {
        if let Holder::Provider(kind) = Holder::of(method) {
            kind.topics().close.enqueue(&mut *tx, &[Close { order_id }]).await?;
        }
    }
    Ok(())
}

impl ChargeNotice<'_> {
    async fn is_known(&self, db: impl PgExecutor<'_>, order: OrderId) -> sqlx::Result<bool> {
        let charged = sqlx::query_scalar!(
            "select order_id from charges where reference = $1 and method = $2",
            self.money.reference,
            self.method
        );
        Ok(charged.fetch_optional(db).await? == Some(order))
    }

    /// Makes the order paid, or says why this charge cannot.
    async fn pay(&self, lock: &mut SaleLock, order: &Order) -> sqlx::Result<Option<Problem>> {
        if order.status == OrderStatus::Unpaid && order.awaits_shipping_fee() {
            return Ok(Some(Code::AddressRequired.into()));
        }
        if (self.money.amount, &self.money.currency) != (order.total, &order.currency) {
            let detail =
                format!("The order's total is {} minor units of {}", order.total, order.currency);
            return Ok(Some(Problem::from(Code::AmountMismatch).detail(detail)));
        }
        let cause = Cause { note: Some(&self.money.reference), ..Cause::by(self.actor) };
        Ok(match order.status {
            OrderStatus::Unpaid => {
                lock.move_orders(&[order.id], OrderStatus::Paid, cause).await?;
                None
            }
            OrderStatus::Expired if order.awaits_shipping_fee() => Some(order.wrong_status()),
            OrderStatus::Expired if lock.revive_order(order.id, cause).await? => None,
            OrderStatus::Expired => Some(Reason::CannotRevive.into()),
            _ => Some(order.wrong_status()),
        })
    }

    /// A charge that does not pay is stored with its refund pending.
    async fn insert(&self, lock: &mut SaleLock, order: OrderId, pays: bool) -> Result<ChargeId> {
        let (id, now) = (ChargeId::generate(), lock.now());
        let insert = sqlx::query!(
            "insert into charges (id, order_id, method, reference, amount, currency, created_at, pays, refund_status)
             values ($1, $2, $3, $4, $5, $6, $7, $8, case when not $8 then 'pending'::refund_status end)",
            id.0,
            order.0,
            self.method,
            self.money.reference,
            self.money.amount,
            self.money.currency.code(),
            now,
            pays,
        );
        match insert.execute(lock.db()).await {
            Ok(_) => Ok(id),
            Err(error) if violates(&error, "one_charge_per_reference") => {
                Err(Reason::ReferenceUsed.into())
            }
            Err(error) => Err(error.into()),
        }
    }
}
