//! Changing one order. A request that would change nothing is answered without the sale's lock, so
//! repeats never slow a rush.

use std::collections::HashMap;

use sqlx::PgPool;

use super::{Order, deliveries, store};
use crate::access::Buyer;
use crate::engine::ledger::{Cause, Ledger, OrderStatus, SaleLock, record_history};
use crate::infra::Outage;
use crate::infra::batcher::Batcher;
use crate::types::OrderId;
use crate::web::{Code, Result};

#[derive(Clone)]
pub struct Orders {
    pub db: PgPool,
    pub ledger: Ledger,
    /// A crowd that reads or pays its orders shares queries, and so leaves the pool to others.
    reader: Batcher<OrderId, Option<Order>>,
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
        actor: &str,
    ) -> Result<Order> {
        if to.follows().contains(&order.status) {
            let mut lock = self.ledger.lock(order.sale_id).await?.ok_or(Code::NotFound)?;
            lock.move_orders(&[order.id], to, Cause::by(actor)).await?;
            lock.commit().await?;
            order = self.order(order.id).await?;
        }
        let completed = to == OrderStatus::Received && order.status == OrderStatus::Completed;
        if order.status == to || completed { Ok(order) } else { Err(order.wrong_status()) }
    }

    /// Ships a paid order, or corrects a shipped one. A field that is `None` stays, and an empty one goes.
    pub(super) async fn ship(
        &self,
        id: OrderId,
        carrier: Option<&str>,
        tracking_number: Option<&str>,
        actor: &str,
    ) -> Result<Order> {
        let (mut lock, order) = self.lock(&self.order(id).await?).await?;
        let old = (order.carrier.as_deref(), order.tracking_number.as_deref());
        let filled = |text: &&str| !text.is_empty();
        let new = (carrier.or(old.0).filter(filled), tracking_number.or(old.1).filter(filled));
        match order.status {
            OrderStatus::Paid => {
                drop(lock.move_orders(&[id], OrderStatus::Shipped, Cause::by(actor)).await?)
            }
            OrderStatus::Shipped if new == old => return Ok(order),
            OrderStatus::Shipped => {
                record_history(lock.db(), id, actor, "tracking_changed", None).await?
            }
            _ => return Err(order.wrong_status()),
        }
        deliveries::set_shipment(lock.db(), id, new.0, new.1).await?;
        lock.commit().await?;
        self.order(id).await
    }
}
