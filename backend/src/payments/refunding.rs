//! Money that is owed back: storing it, and keeping it in step with what the provider has done.
//! Refunds that the merchant makes at the provider come into the shop the same way.

use itertools::Itertools;
use sqlx::{PgConnection, PgExecutor};
use uuid::Uuid;

use super::protocol::{Money, ProviderRefund, RefundState};
use super::provider::Holder;
use crate::engine::ledger::{Cause, EventType, News, OrderStatus, SaleLock, record_history};
use crate::orders::{Order, Orders, PaymentMethod, RefundStatus};
use crate::types::{ChargeId, OrderId, RefundId, Timestamp};
use crate::web::Result;

pub struct Owed {
    pub charge: ChargeId,
    pub order: OrderId,
    pub method: PaymentMethod,
    pub amount: i64,
}

#[derive(PartialEq)]
pub struct Refund {
    pub id: RefundId,
    pub name: String,
    pub amount: i64,
    pub status: RefundStatus,
    pub created_at: Timestamp,
}

pub struct Charge {
    pub id: ChargeId,
    pub order: OrderId,
    pub method: PaymentMethod,
    pub money: Money,
    pub pays: bool,
}

/// Thirty-two letters and digits, which every provider takes.
pub fn new_name() -> String {
    Uuid::now_v7().simple().to_string()
}

/// Sets money going back, and gives each refund's id.
pub async fn owe(tx: &mut PgConnection, all: &[Owed]) -> sqlx::Result<Vec<RefundId>> {
    let mut ids = Vec::new();
    for (method, owed) in all.iter().into_group_map_by(|owed| owed.method) {
        let charges = owed.iter().map(|owed| owed.charge).collect_vec();
        let status = match Holder::of(method) {
            Holder::Provider(kind) => kind
                .topics()
                .refund
                .enqueue(&mut *tx, &charges)
                .await
                .map(|()| RefundStatus::Pending)?,
            Holder::Merchant => RefundStatus::Manual,
            Holder::Nobody => RefundStatus::Succeeded,
        };
        let names = owed.iter().map(|_| new_name()).collect_vec();
        ids.extend(insert(tx, &owed, &names, status).await?);
    }
    Ok(ids)
}

async fn insert(
    tx: &mut PgConnection,
    owed: &[&Owed],
    names: &[String],
    status: RefundStatus,
) -> sqlx::Result<Vec<RefundId>> {
    let insert = sqlx::query_scalar!(
        "insert into refunds (id, created_at, status, name, charge_id, order_id, amount)
         select gen_random_uuid(), clock_timestamp(), $1, unnest($2::text[]), unnest($3::uuid[]), unnest($4::uuid[]), unnest($5::bigint[])
         returning id",
        status,
        names,
        &owed.iter().map(|owed| owed.charge.0).collect_vec(),
        &owed.iter().map(|owed| owed.order.0).collect_vec(),
        &owed.iter().map(|owed| owed.amount).collect_vec(),
    );
    insert.fetch_all(tx).await
}

/// Records that part of a standing order's money goes back.
pub async fn note_partial(
    orders: &Orders,
    lock: &mut SaleLock,
    order: &Order,
    (id, amount): (RefundId, i64),
    actor: &str,
) -> sqlx::Result<()> {
    let (note, now) =
        (format!("{} {}", order.currency.in_major_units(amount), order.currency), lock.now());
    record_history(lock.db(), &[order.id], actor, "partly_refunded", Some(&note)).await?;
    orders.ledger.publish(lock.db(), EventType::PartlyRefunded, now, &[order.id]).await?;
    lock.announce(vec![News::PartlyRefunded(id)]).await
}

impl Charge {
    pub async fn read(db: impl PgExecutor<'_>, id: ChargeId) -> sqlx::Result<Self> {
        let row = sqlx::query!(
            "select order_id, method, reference, amount, currency, test, pays from charges where id = $1",
            id.0
        );
        let row = row.fetch_one(db).await?;
        let money = Money {
            reference: row.reference,
            amount: row.amount,
            currency: row.currency,
            test: row.test,
        };
        Ok(Self { id, order: row.order_id, method: row.method, money, pays: row.pays })
    }

    pub async fn find(
        db: impl PgExecutor<'_>,
        method: PaymentMethod,
        reference: &str,
    ) -> sqlx::Result<Option<ChargeId>> {
        sqlx::query_scalar!(
            "select id from charges where reference = $1 and method = $2",
            reference,
            method
        )
        .fetch_optional(db)
        .await
    }

    /// The oldest comes first.
    pub async fn refunds(&self, db: impl PgExecutor<'_>) -> sqlx::Result<Vec<Refund>> {
        let refunds = sqlx::query_as!(
            Refund,
            "select id, name, amount, status, created_at from refunds where charge_id = $1 order by created_at",
            self.id.0
        );
        refunds.fetch_all(db).await
    }

    /// Stores what the provider has said of some refunds. `known` is what the shop had when it asked.
    pub async fn follow(
        &self,
        orders: &Orders,
        known: &[Refund],
        theirs: &[ProviderRefund],
    ) -> anyhow::Result<()> {
        let is_news =
            |refund: &&ProviderRefund| match known.iter().find(|ours| ours.name == refund.name) {
                Some(ours) => ours.status != RefundStatus::Manual && ours.status != refund.status(),
                None => refund.status() != RefundStatus::Failed,
            };
        if !theirs.iter().any(|refund| is_news(&refund)) {
            return Ok(());
        }
        let (mut lock, before) = orders.lock(&orders.order(self.order).await?).await?;
        anyhow::ensure!(
            self.refunds(lock.db()).await? == known,
            "the refunds changed while the provider was being asked"
        );
        let actor = &self.method.to_string();
        for refund in theirs.iter().filter(is_news) {
            match known.iter().find(|ours| ours.name == refund.name) {
                Some(ours) => {
                    let error = match &refund.state {
                        RefundState::Failed(why) | RefundState::Unanswered(why) => Some(&**why),
                        RefundState::UnderWay | RefundState::Returned => None,
                    };
                    sqlx::query!(
                        "update refunds set status = $2, error = $3, in_doubt = $4 where id = $1",
                        ours.id.0,
                        refund.status(),
                        error,
                        matches!(refund.state, RefundState::Unanswered(_)),
                    )
                    .execute(lock.db())
                    .await?;
                    let (action, note) = (
                        format!("refund_{}", refund.status()),
                        error.unwrap_or(&self.money.reference),
                    );
                    record_history(lock.db(), &[self.order], actor, &action, Some(note)).await?;
                }
                None => self.adopt(orders, &mut lock, &before, refund, theirs).await?,
            }
        }
        let after = crate::orders::load(lock.db(), &[self.order]).await?;
        lock.add_revenue(after.iter().map(Order::revenue).sum::<i64>() - before.revenue()).await?;
        Ok(lock.commit().await?)
    }

    /// Takes in a refund that the merchant made at the provider. If there is no room for it beside
    /// the shop's own, it stands in for those that the provider has not made.
    async fn adopt(
        &self,
        orders: &Orders,
        lock: &mut SaleLock,
        order: &Order,
        new: &ProviderRefund,
        theirs: &[ProviderRefund],
    ) -> Result<()> {
        let ours = self.refunds(lock.db()).await?;
        let left = self.money.amount - ours.iter().map(|refund| refund.amount).sum::<i64>();
        let mut room = left;
        let is_made = |ours: &&Refund| {
            ours.status == RefundStatus::Succeeded
                || theirs
                    .iter()
                    .any(|one| one.name == ours.name && one.status() != RefundStatus::Failed)
        };
        for unmade in ours.iter().rev().filter(|ours| !is_made(ours)) {
            let taken = (new.amount - room).clamp(0, unmade.amount);
            room += taken;
            sqlx::query!(
                "with emptied as (delete from refunds where id = $1 and amount = $2)
                 update refunds set amount = amount - $2 where id = $1 and amount > $2",
                unmade.id.0,
                taken,
            )
            .execute(lock.db())
            .await?;
        }
        // With no room at all, it is the refund that an earlier release recorded under another name.
        let owed = Owed {
            charge: self.id,
            order: self.order,
            method: self.method,
            amount: new.amount.min(room),
        };
        let ids =
            insert(lock.db(), &[&owed], std::slice::from_ref(&new.name), new.status()).await?;
        let actor = &self.method.to_string();
        if self.pays && left > 0 {
            match ids.first() {
                Some(id) if owed.amount < left => {
                    note_partial(orders, lock, order, (*id, owed.amount), actor).await?
                }
                _ => drop(
                    lock.move_orders(&[self.order], OrderStatus::Refunded, Cause::by(actor))
                        .await?,
                ),
            }
        }
        Ok(())
    }
}

impl ProviderRefund {
    fn status(&self) -> RefundStatus {
        match self.state {
            RefundState::UnderWay => RefundStatus::Pending,
            RefundState::Returned => RefundStatus::Succeeded,
            RefundState::Failed(_) | RefundState::Unanswered(_) => RefundStatus::Failed,
        }
    }
}
