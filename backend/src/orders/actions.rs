//! Changing one order. A request that would change nothing is answered without the sale's lock, so
//! repeats never slow a rush.

use std::collections::HashMap;
use std::time::Duration;

use sqlx::PgPool;

use super::deliveries::NewAddress;
use super::{Order, deliveries, store};
use crate::access::Buyer;
use crate::engine::ledger::{Cause, Ledger, OrderStatus, SaleLock, record_history};
use crate::infra::batcher::Batcher;
use crate::infra::{Outage, Transaction};
use crate::types::{OrderId, Timestamp};
use crate::web::{Code, FieldCode, Problem, Reason, Result};

const MAX_TIME_TO_PAY: Duration = Duration::from_secs(30 * 86_400);

#[derive(Clone)]
pub struct Orders {
    pub db: PgPool,
    pub ledger: Ledger,
    /// A crowd that reads or pays its orders shares queries, and so leaves the pool to others.
    reader: Batcher<OrderId, Option<Order>>,
    /// The same goes for a crowd that gives its addresses.
    pub(super) addresses: Batcher<NewAddress, bool>,
}

async fn read_many(db: PgPool, ids: Vec<OrderId>) -> Result<Vec<Option<Order>>, Outage> {
    let found: HashMap<_, _> =
        store::load(&db, &ids).await?.into_iter().map(|order| (order.id, order)).collect();
    Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
}

impl Orders {
    pub fn new(db: &PgPool, ledger: &Ledger) -> Self {
        Self {
            db: db.clone(),
            ledger: ledger.clone(),
            reader: Batcher::new("order", db.clone(), read_many),
            addresses: Batcher::new(
                "address",
                (db.clone(), ledger.clone()),
                deliveries::save_together,
            ),
        }
    }

    pub async fn order(&self, id: OrderId) -> Result<Order> {
        Ok(self.reader.call(id).await?.ok_or(Code::NotFound)?)
    }

    /// Another buyer's order is not found.
    pub async fn own(&self, buyer: &Buyer, id: OrderId) -> Result<Order> {
        let order = self.order(id).await?;
        if order.buyer_id == buyer.account_id { Ok(order) } else { Err(Code::NotFound.into()) }
    }

    /// Locks the order's sale, and reads the order as it stands under that lock.
    pub async fn lock(&self, order: &Order) -> Result<(SaleLock, Order)> {
        let mut lock = self.ledger.lock(order.sale_id).await?.ok_or(Code::NotFound)?;
        let order = store::load(lock.db(), &[order.id]).await?.pop().ok_or(Code::NotFound)?;
        Ok((lock, order))
    }

    /// Moves the order to `to`. It is no error if it is there already, or has been completed since.
    pub(super) async fn advance(
        &self,
        mut order: Order,
        to: OrderStatus,
        cause: Cause<'_>,
    ) -> Result<Order> {
        if to.follows().contains(&order.status) {
            let mut lock = self.ledger.lock(order.sale_id).await?.ok_or(Code::NotFound)?;
            lock.move_orders(&[order.id], to, cause).await?;
            lock.commit().await?;
            order = self.order(order.id).await?;
        }
        let completed = to == OrderStatus::Received && order.status == OrderStatus::Completed;
        if order.status == to || completed { Ok(order) } else { Err(order.wrong_status()) }
    }

    /// The buyer is told of the new time.
    pub(super) async fn extend(
        &self,
        id: OrderId,
        pay_by: Timestamp,
        actor: &str,
    ) -> Result<Order> {
        if pay_by > Timestamp::now() + MAX_TIME_TO_PAY {
            return Err(Problem::invalid(
                "/pay_by",
                FieldCode::NotAllowed,
                "must be within 30 days",
            ));
        }
        let mut tx = Transaction::begin(&self.db).await?;
        let news = self.ledger.extend(&mut tx, id, pay_by, actor).await?;
        self.ledger.announce(&mut tx, Vec::from_iter(news)).await?;
        tx.commit().await?;
        match self.order(id).await? {
            order if order.status != OrderStatus::Unpaid => Err(order.wrong_status()),
            order if order.pay_by == pay_by => Ok(order),
            order if order.pay_by < pay_by => Err(Reason::TimeToPayOver.into()),
            _ => Err(Problem::invalid(
                "/pay_by",
                FieldCode::NotAllowed,
                "must be later than it is now",
            )),
        }
    }

    pub(super) async fn add_note(&self, id: OrderId, text: &str, actor: &str) -> Result<()> {
        self.order(id).await?;
        let mut tx = Transaction::begin(&self.db).await?;
        record_history(&mut *tx, &[id], actor, "note", Some(text)).await?;
        Ok(tx.commit().await?)
    }
}
