//! What a charge does to its order. The charges that come for one sale at about the same time share
//! its lock and one transaction.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use super::protocol::Money;
use super::provider::Holder;
use super::refunding::{self, Owed};
use crate::engine::ledger::{Cause, MAX_ORDERS_MOVED, News, OrderStatus, SaleLock, record_history};
use crate::infra::Outage;
use crate::infra::batcher::Batcher;
use crate::orders::{self, Order, Orders, PaymentMethod};
use crate::types::{ChargeId, OrderId, PaymentId, SaleId, Timestamp};
use crate::web::{Code, Problem, Reason, Result};

const MAX_SALES_PAYING: usize = 1000;
/// Long enough to wait for the sale's lock.
const BATCH_TIMEOUT: Duration = Duration::from_secs(12);

/// A report that money has been taken.
pub struct ChargeNotice {
    pub order: OrderId,
    pub method: PaymentMethod,
    pub money: Money,
    /// Where it was paid, if at a provider.
    pub checkout: Option<PaymentId>,
    pub actor: String,
}

/// The job of closing those of an order's checkouts that can no longer pay it.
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

/// Each sale has a batcher of its own, so one whose lock is held delays no other's payments.
#[derive(Clone)]
pub struct Charges {
    orders: Orders,
    sales: Arc<quick_cache::sync::Cache<SaleId, Batcher<ChargeNotice, Result<()>>>>,
}

impl Charges {
    pub fn new(orders: &Orders) -> Self {
        Self {
            orders: orders.clone(),
            sales: Arc::new(quick_cache::sync::Cache::new(MAX_SALES_PAYING)),
        }
    }

    /// Records a charge once, however often it is reported. One that cannot pay the order is
    /// refunded if a provider holds it. Any other is refused, and whoever took it refunds it.
    pub async fn record(&self, sale: SaleId, notice: ChargeNotice) -> Result<()> {
        let make = || {
            Result::<_>::Ok(Batcher::with_timeout(
                "charge",
                BATCH_TIMEOUT,
                (self.orders.clone(), sale),
                record_all,
            ))
        };
        self.sales.get_or_insert_with(&sale, make)?.call(notice).await?
    }
}

async fn record_all(
    (orders, sale): (Orders, SaleId),
    notices: Vec<ChargeNotice>,
) -> Result<Vec<Result<()>>, Outage> {
    let mut outcomes = Vec::new();
    for notices in notices.chunks(MAX_ORDERS_MOVED) {
        let mut lock =
            orders.ledger.lock(sale).await?.ok_or_else(|| Outage::new("the sale", "is gone"))?;
        let mut rest = notices;
        // What a notice does depends on any earlier one with its order or its reference.
        while !rest.is_empty() {
            let (mut ids, mut references) = (HashSet::new(), HashSet::new());
            let apart = rest
                .iter()
                .take_while(|one| ids.insert(one.order) && references.insert(&one.money.reference));
            let (round, later) = rest.split_at(apart.count());
            outcomes.extend(record_round(&mut lock, round).await?);
            rest = later;
        }
        lock.commit_without_waiting().await?;
    }
    Ok(outcomes)
}

async fn record_round(
    lock: &mut SaleLock,
    notices: &[ChargeNotice],
) -> sqlx::Result<Vec<Result<()>>> {
    let ids = notices.iter().map(|notice| notice.order).collect_vec();
    let orders: HashMap<_, _> = orders::load_plain(lock.db(), &ids)
        .await?
        .into_iter()
        .map(|order| (order.id, order))
        .collect();
    let known = sqlx::query!(
        "select order_id, reference, method from charges where reference = any($1)",
        notices.iter().map(|notice| &*notice.money.reference).collect_vec() as _,
    );
    let known = known.fetch_all(lock.db()).await?;
    let known: HashMap<_, _> =
        known.iter().map(|charge| ((&*charge.reference, charge.method), charge.order_id)).collect();

    let (mut outcomes, mut charges, mut paying, mut returned, mut revenue) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), 0);
    for notice in notices {
        let (order, money, id) = (
            orders.get(&notice.order).ok_or(sqlx::Error::RowNotFound)?,
            &notice.money,
            ChargeId::generate(),
        );
        if let Some(charged) = known.get(&(&*money.reference, notice.method)) {
            outcomes.push(if *charged == order.id {
                Ok(())
            } else {
                Err(Reason::ReferenceUsed.into())
            });
            continue;
        }
        let refusal = notice.refusal(lock, order).await?;
        let pays = refusal.is_none();
        match (refusal, Holder::of(notice.method)) {
            (None, _) => {
                paying.extend(
                    (order.status == OrderStatus::Unpaid)
                        .then_some((&*notice.actor, (order.id, &*money.reference))),
                );
                revenue += if money.test && notice.method != PaymentMethod::Demo {
                    0
                } else {
                    money.amount
                };
            }
            (Some(refusal), Holder::Provider(_)) => {
                let note = format!("{}: {refusal}", money.reference);
                record_history(
                    lock.db(),
                    &[order.id],
                    &notice.actor,
                    "charge_returned",
                    Some(&note),
                )
                .await?;
                returned.push(Owed {
                    charge: id,
                    order: order.id,
                    method: notice.method,
                    amount: money.amount,
                });
            }
            (Some(refusal), Holder::Merchant | Holder::Nobody) => {
                outcomes.push(Err(refusal));
                continue;
            }
        }
        charges.push((id, notice, pays));
        outcomes.push(Ok(()));
    }
    for (actor, payments) in paying.into_iter().into_group_map() {
        lock.pay_orders(&payments, actor).await?;
    }
    insert(lock, &charges).await?;
    lock.add_revenue(revenue).await?;
    refunding::owe(lock.db(), &returned).await?;
    lock.announce(returned.iter().map(|owed| News::ChargeReturned(owed.charge)).collect()).await?;
    settle_checkouts(lock.db(), notices, &charges).await?;
    Ok(outcomes)
}

impl ChargeNotice {
    /// Why this charge cannot pay the order, if it cannot. An expired order that it can pay is revived.
    async fn refusal(&self, lock: &mut SaleLock, order: &Order) -> sqlx::Result<Option<Problem>> {
        if order.status == OrderStatus::Unpaid && order.awaits_shipping_fee() {
            return Ok(Some(Code::AddressRequired.into()));
        }
        if (self.money.amount, &self.money.currency) != (order.total, &order.currency) {
            let detail =
                format!("The order's total is {} minor units of {}", order.total, order.currency);
            return Ok(Some(Problem::from(Code::AmountMismatch).detail(detail)));
        }
        let cause = Cause { note: Some(&self.money.reference), ..Cause::by(&self.actor) };
        Ok(match order.status {
            OrderStatus::Unpaid => None,
            OrderStatus::Expired if order.awaits_shipping_fee() => Some(order.wrong_status()),
            OrderStatus::Expired if lock.revive_order(order.id, cause).await? => None,
            OrderStatus::Expired => Some(Reason::CannotRevive.into()),
            _ => Some(order.wrong_status()),
        })
    }
}

/// Each charge has its id, and whether it pays. If another sale takes one of the references at the
/// same moment, this fails, and the callers' next tries find that out.
async fn insert(
    lock: &mut SaleLock,
    charges: &[(ChargeId, &ChargeNotice, bool)],
) -> sqlx::Result<()> {
    let notices = || charges.iter().map(|(_, notice, _)| notice);
    let insert = sqlx::query!(
        "insert into charges (created_at, id, pays, order_id, method, reference, amount, currency, test)
         select $1, unnest($2::uuid[]), unnest($3::bool[]), unnest($4::uuid[]), unnest($5::payment_method[]),
             unnest($6::text[]), unnest($7::bigint[]), unnest($8::text[]), unnest($9::bool[])",
        lock.now(),
        &charges.iter().map(|(id, ..)| id.0).collect_vec(),
        &charges.iter().map(|(.., pays)| *pays).collect_vec(),
        &notices().map(|notice| notice.order.0).collect_vec(),
        notices().map(|notice| notice.method).collect_vec() as _,
        notices().map(|notice| &*notice.money.reference).collect_vec() as _,
        &notices().map(|notice| notice.money.amount).collect_vec(),
        notices().map(|notice| notice.money.currency.code()).collect_vec() as _,
        &notices().map(|notice| notice.money.test).collect_vec(),
    );
    insert.execute(lock.db()).await.map(drop)
}

/// Ends the checkouts that were paid, and has the other checkouts of the paid orders closed, which
/// keeps their buyers from paying a second time.
async fn settle_checkouts(
    tx: &mut PgConnection,
    notices: &[ChargeNotice],
    charges: &[(ChargeId, &ChargeNotice, bool)],
) -> sqlx::Result<()> {
    let others = sqlx::query!(
        "with paid as (update checkouts set open = false, settled = true where id = any($1) and not settled)
         select distinct order_id, method from checkouts where order_id = any($2) and (open and id <> all($1)) is true",
        &notices.iter().filter_map(|notice| Some(notice.checkout?.0)).collect_vec(),
        &charges.iter().filter(|(.., pays)| *pays).map(|(_, notice, _)| notice.order.0).collect_vec(),
    );
    for other in others.fetch_all(&mut *tx).await? {
        if let Holder::Provider(kind) = Holder::of(other.method) {
            kind.topics().close.enqueue(&mut *tx, &[Close { order_id: other.order_id }]).await?;
        }
    }
    Ok(())
}
