//! The refunds that the merchant asks for. The order changes at once, and `refund_status` follows the money.

use std::collections::HashMap;

use itertools::Itertools;

use super::Payments;
use super::provider::Holder;
use super::refunding::{self, Owed};
use crate::engine::ledger::{Cause, OrderStatus, SaleLock, record_history};
use crate::infra::Transaction;
use crate::orders::batches::{BatchOutcome, Selection};
use crate::orders::{DisputeStatus, Order, RefundStatus};
use crate::types::{ChargeId, OrderId, RefundId};
use crate::web::{Code, FieldCode, Problem, Reason, Result};

fn why_not_refunded(order: &Order) -> Option<Reason> {
    if !OrderStatus::Refunded.follows().contains(&order.status) {
        return Some(order.status_reason());
    }
    // The bank holds the money meanwhile, and would not see a refund.
    (order.dispute_status == Some(DisputeStatus::Open)).then_some(Reason::OrderDisputed)
}

pub fn check_refundable(order: &Order) -> Result<()> {
    why_not_refunded(order).map_or(Ok(()), |reason| Err(reason.into()))
}

/// What the shop could still return. After a lost dispute the bank has returned it all.
fn remainder(order: &Order) -> i64 {
    if order.dispute_status == Some(DisputeStatus::Lost) {
        0
    } else {
        order.total - order.refunded_amount
    }
}

/// Sets these amounts going back from the charges that paid these orders.
async fn give_back(lock: &mut SaleLock, amounts: &[(&Order, i64)]) -> sqlx::Result<Vec<RefundId>> {
    let amounts: HashMap<_, _> =
        amounts.iter().filter(|(_, amount)| *amount > 0).map(|entry| (entry.0.id, entry)).collect();
    let charges = sqlx::query!(
        "select id, order_id, method from charges where order_id = any($1) and pays",
        &amounts.keys().map(|id| id.0).collect_vec()
    );
    let charges = charges.fetch_all(lock.db()).await?.into_iter();
    let owed = charges.map(|row| Owed {
        charge: row.id,
        order: row.order_id,
        method: row.method,
        amount: amounts[&row.order_id].1,
    });
    let ids = refunding::owe(lock.db(), &owed.collect_vec()).await?;
    lock.add_revenue(
        -amounts.values().map(|(order, amount)| order.revenue().min(*amount)).sum::<i64>(),
    )
    .await?;
    Ok(ids)
}

/// Refunds all that is left of orders whose sale is locked, and that can be refunded.
pub async fn refund_orders(
    lock: &mut SaleLock,
    orders: &[Order],
    cause: Cause<'_>,
) -> sqlx::Result<()> {
    lock.move_orders(
        &orders.iter().map(|order| order.id).collect_vec(),
        OrderStatus::Refunded,
        cause,
    )
    .await?;
    give_back(lock, &orders.iter().map(|order| (order, remainder(order))).collect_vec())
        .await
        .map(drop)
}

/// What the merchant asks for one order.
pub struct RefundRequest {
    pub amount: Option<i64>,
    pub restock: bool,
    /// It has an `Idempotency-Key`, so it is known not to be a double click.
    pub is_keyed: bool,
}

fn cause(actor: &str, restock: bool) -> Cause<'_> {
    Cause { note: restock.then_some("restocked"), restock, ..Cause::by(actor) }
}

impl Payments {
    pub(super) async fn refund(
        &self,
        id: OrderId,
        asked: RefundRequest,
        actor: &str,
    ) -> Result<Order> {
        let (mut lock, order) = self.orders.lock(&self.orders.order(id).await?).await?;
        match order.restocked {
            Some(false) if asked.restock => return Err(Reason::RefundedWithoutRestock.into()),
            Some(_) if asked.amount.is_none() => return Ok(order),
            _ => check_refundable(&order)?,
        }
        let left = remainder(&order);
        if let Some(amount) = asked.amount.filter(|_| !asked.is_keyed) {
            let double = sqlx::query_scalar!(
                "select id from refunds where charge_id = (select id from charges where order_id = $1 and pays)
                     and amount = $2 and created_at > clock_timestamp() - interval '2 seconds' limit 1",
                id.0,
                amount,
            );
            if double.fetch_optional(lock.db()).await?.is_some() {
                return Err(Code::DuplicateRequest.into());
            }
        }
        match asked.amount {
            Some(amount) if amount > left => {
                let detail =
                    format!("Only {left} minor units of {} are left to refund", order.currency);
                return Err(Problem::from(Reason::RefundTooLarge).detail(detail));
            }
            Some(amount) if amount < left && asked.restock => {
                return Err(Problem::invalid(
                    "/restock",
                    FieldCode::NotAllowed,
                    "is only for a refund of all that is left",
                ));
            }
            Some(amount) if amount < left => {
                for refund in give_back(&mut lock, &[(&order, amount)]).await? {
                    refunding::note_partial(
                        &self.orders,
                        &mut lock,
                        &order,
                        (refund, amount),
                        actor,
                    )
                    .await?;
                }
            }
            _ => refund_orders(&mut lock, &[order], cause(actor, asked.restock)).await?,
        }
        lock.commit().await?;
        self.orders.order(id).await
    }

    pub(super) async fn refund_selected(
        &self,
        selection: &Selection,
        restock: bool,
        actor: &str,
    ) -> Result<BatchOutcome> {
        let mut outcome = BatchOutcome::default();
        for (sale, ids) in self.orders.by_sale(selection).await? {
            let (mut lock, orders) = self.orders.lock_many(sale, &ids).await?;
            refund_orders(
                &mut lock,
                &outcome.sort(orders, why_not_refunded),
                cause(actor, restock),
            )
            .await?;
            lock.commit().await?;
        }
        Ok(outcome)
    }

    /// Asks the provider again for a charge's refunds that failed or, if `manual`, leaves them to the merchant.
    pub(super) async fn retry_refund(
        &self,
        charge: ChargeId,
        manual: bool,
        actor: &str,
    ) -> Result<Order> {
        let to = if manual { RefundStatus::Manual } else { RefundStatus::Pending };
        let mut tx = Transaction::begin(&self.orders.db).await?;
        let found = sqlx::query!(
            "select order_id, method, refund_status from charges, refunds_of(id) where id = $1",
            charge.0
        );
        let found = found.fetch_optional(&mut *tx).await?.ok_or(Code::NotFound)?;
        let retried = sqlx::query!(
            "update refunds set status = $2, error = null, in_doubt = false,
                 name = case when in_doubt then name else replace(gen_random_uuid()::text, '-', '') end
             where charge_id = $1 and (status = 'failed') is true",
            charge.0,
            to,
        );
        if retried.execute(&mut *tx).await?.rows_affected() > 0 {
            if let (Holder::Provider(kind), false) = (Holder::of(found.method), manual) {
                kind.topics().refund.enqueue(&mut *tx, &[charge]).await?;
            }
            record_history(&mut *tx, &[found.order_id], actor, &format!("refund_{to}"), None)
                .await?;
        } else if found.refund_status != Some(to) {
            return Err(Reason::NoFailedRefund.into());
        }
        tx.commit().await?;
        self.orders.order(found.order_id).await
    }
}
