//! What time alone does to orders: expiry, and then receipt and completion. Each batch is chosen
//! under its sale's lock, so any number of nodes may do this and any may die.

use std::time::Duration;

use sqlx::{PgConnection, PgPool};

use super::{Orders, Settings};
use crate::engine::ledger;
use crate::engine::ledger::{Cause, MAX_ORDERS_MOVED, OrderStatus};
use crate::infra::tasks::Tasks;
use crate::types::{OrderId, SaleId, Timestamp};

const EXPIRE_EVERY: Duration = Duration::from_millis(200);
const COMPLETE_EVERY: Duration = Duration::from_secs(5);
/// How long past `pay_by`, or past the shop's return, an order waits for its checkout to be closed.
/// If the provider is down for longer the units go back on sale, and a payment that slips in is a late one.
const CHECKOUT_GRACE: Duration = Duration::from_secs(300);
const NOTE_UPTIME_EVERY: Duration = Duration::from_secs(2);
/// The shop was down if no worker has been seen for this long.
const DOWN_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
enum Deadline {
    PayBy,
    /// An order that has been `from` for `days` moves on.
    Rest {
        from: OrderStatus,
        to: OrderStatus,
        days: u32,
    },
}

impl Orders {
    pub fn enforce_deadlines(&self, tasks: &Tasks, settings: &Settings) {
        use OrderStatus::{Completed, Received, Shipped};
        let rest = |from, to, days| Deadline::Rest { from, to, days };
        for (job, period, deadline) in [
            ("expire orders", EXPIRE_EVERY, Deadline::PayBy),
            (
                "receive orders",
                COMPLETE_EVERY,
                rest(Shipped, Received, settings.receive_after_days),
            ),
            (
                "complete orders",
                COMPLETE_EVERY,
                rest(Received, Completed, settings.complete_after_days),
            ),
        ] {
            tasks.every(job, period, self.clone(), move |orders| async move {
                orders.round(deadline).await
            });
        }
    }

    async fn round(&self, deadline: Deadline) -> anyhow::Result<()> {
        if let Deadline::PayBy = deadline {
            let seen = sqlx::query!(
                "update uptime set seen_at = now(),
                     back_at = case when seen_at < now() - make_interval(secs => $2) then now() else back_at end
                 where seen_at < now() - make_interval(secs => $1)",
   NOTE_UPTIME_EVERY.as_secs_f64(), DOWN_AFTER.as_secs_f64());
            seen.execute(&self.db).await?;
        }
        let due = || async move {
            Ok(deadline.sales(&self.db).await?.into_iter().map(|sale| (sale, ())).collect())
        };
        Ok(ledger::work_through(due, |sale, ()| self.step(deadline, sale)).await?)
    }

    /// True if the sale may have more orders due than one transaction can move.
    async fn step(&self, deadline: Deadline, sale: SaleId) -> sqlx::Result<bool> {
        let Some(mut lock) = self.ledger.lock_for_job(sale).await? else { return Ok(false) };
        let now = lock.now();
        let (due, to) = deadline.orders(lock.db(), sale, now).await?;
        if !due.is_empty() {
            lock.move_orders(&due, to, Cause::by("system")).await?;
            lock.commit_without_waiting().await?;
        }
        Ok(due.len() == MAX_ORDERS_MOVED)
    }
}

impl Deadline {
    async fn sales(self, db: &PgPool) -> sqlx::Result<Vec<SaleId>> {
        match self {
            // Hops through the index from sale to sale, so a large sale costs no more than a small one.
            Self::PayBy => sqlx::query_scalar!(
                r#"with recursive holding as (
                       (select sale_id from orders where status = 'unpaid' order by sale_id, pay_by limit 1)
                       union all
                       select next.sale_id from holding, lateral (
                           select sale_id from orders where status = 'unpaid' and sale_id > holding.sale_id
                           order by sale_id, pay_by limit 1
                       ) as next
                   )
                   select sale_id as "id!: SaleId" from holding
                   where exists (select from lapsed_orders(sale_id, now(), $1, 1))"#,
                CHECKOUT_GRACE.as_secs_f64(),
            )
            .fetch_all(db)
            .await,
            Self::Rest { from, days, .. } => sqlx::query_scalar!(
                r#"select distinct sale_id as "id!: SaleId" from rested_orders($1, $2, $3)"#,
                from,
                days as i32,
                MAX_ORDERS_MOVED as i32,
            )
            .fetch_all(db)
            .await,
        }
    }

    async fn orders(
        self,
        db: &mut PgConnection,
        sale: SaleId,
        now: Timestamp,
    ) -> sqlx::Result<(Vec<OrderId>, OrderStatus)> {
        Ok(match self {
            Self::PayBy => {
                // The locks wait for an extension that is being committed, which then keeps its order.
                let due = sqlx::query_scalar!(
                    "select id from orders
                     where id = any(array(select id from lapsed_orders($1, $2, $3, $4))) and (pay_by <= $2) is true
                     for no key update",
                    sale.0,
                    now,
                    CHECKOUT_GRACE.as_secs_f64(),
                    MAX_ORDERS_MOVED as i32,
                );
                (due.fetch_all(db).await?, OrderStatus::Expired)
            }
            Self::Rest { from, to, days } => {
                let due = sqlx::query_scalar!(
                    r#"select id as "id!: OrderId" from rested_orders($1, $2, $3) where sale_id = $4"#,
                    from,
                    days as i32,
                    MAX_ORDERS_MOVED as i32,
                    sale.0,
                );
                (due.fetch_all(db).await?, to)
            }
        })
    }
}
