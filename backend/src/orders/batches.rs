//! Doing one thing to many orders. Those that cannot have it done are left out and named, and a
//! repeat changes nothing.

use itertools::Itertools;
use poem_openapi::Object;

use super::deliveries::Shipment;
use super::{Order, OrderNumber, Orders, store};
use crate::engine::ledger::{Cause, OrderStatus, SaleLock};
use crate::infra::Transaction;
use crate::types::{OrderId, SaleId};
use crate::web::{Code, FieldCode, Problem, Reason, Result};

#[derive(Object)]
pub struct Selection {
    /// `GET /admin/order-ids` gives all that match a search.
    #[oai(validator(min_items = 1, max_items = 500))]
    pub order_ids: Vec<OrderId>,
}

#[derive(Object)]
pub struct LeftOut {
    order_id: OrderId,
    number: OrderNumber,
    reason: Reason,
}

#[derive(Default, Object)]
pub struct BatchOutcome {
    /// How many orders it was done to.
    pub count: u32,
    pub left_out: Vec<LeftOut>,
}

impl BatchOutcome {
    /// Keeps the orders against which `why_not` has nothing, and notes the others.
    pub fn sort(
        &mut self,
        mut orders: Vec<Order>,
        why_not: impl Fn(&Order) -> Option<Reason>,
    ) -> Vec<Order> {
        orders.retain(|order| {
            let left_out = why_not(order).map(|reason| LeftOut {
                order_id: order.id,
                number: order.number,
                reason,
            });
            left_out.map(|one| self.left_out.push(one)).is_none()
        });
        self.count += orders.len() as u32;
        orders
    }
}

impl Orders {
    /// Each of the orders once. An id that is no order's refuses the whole selection.
    pub(super) async fn selected(&self, Selection { order_ids }: &Selection) -> Result<Vec<Order>> {
        let orders =
            store::load(&self.db, &order_ids.iter().copied().unique().collect_vec()).await?;
        match order_ids.iter().position(|id| !orders.iter().any(|order| order.id == *id)) {
            Some(place) => Err(Problem::invalid(
                &format!("/order_ids/{place}"),
                FieldCode::UnknownId,
                "is not an order",
            )),
            None => Ok(orders),
        }
    }

    pub async fn by_sale(&self, selection: &Selection) -> Result<Vec<(SaleId, Vec<OrderId>)>> {
        let orders = self.selected(selection).await?;
        Ok(orders
            .iter()
            .map(|order| (order.sale_id, order.id))
            .into_group_map()
            .into_iter()
            .collect())
    }

    /// Locks a sale, and reads these of its orders as they stand under that lock.
    pub async fn lock_many(&self, sale: SaleId, ids: &[OrderId]) -> Result<(SaleLock, Vec<Order>)> {
        let mut lock = self.ledger.lock(sale).await?.ok_or(Code::NotFound)?;
        let orders = store::load(lock.db(), ids).await?;
        Ok((lock, orders))
    }

    pub(super) async fn ship_selected(
        &self,
        selection: &Selection,
        carrier: Option<String>,
        actor: &str,
    ) -> Result<BatchOutcome> {
        let ids = self.selected(selection).await?.iter().map(|order| order.id).collect_vec();
        let (mut tx, mut outcome) = (Transaction::begin(&self.db).await?, BatchOutcome::default());
        let why_not = |order: &Order| match order.status {
            OrderStatus::Paid => order.why_not_packed(),
            _ => Some(order.status_reason()),
        };
        let orders = outcome.sort(store::lock(&mut tx, &ids).await?, why_not);
        let shipment =
            Shipment { carrier: carrier.filter(|name| !name.is_empty()), tracking_number: None };
        self.apply_shipments(
            &mut tx,
            &orders.iter().map(|order| (order, shipment.clone())).collect_vec(),
            actor,
        )
        .await?;
        tx.commit().await?;
        Ok(outcome)
    }

    pub(super) async fn cancel_selected(
        &self,
        selection: &Selection,
        cause: Cause<'_>,
    ) -> Result<BatchOutcome> {
        let mut outcome = BatchOutcome::default();
        for (sale, ids) in self.by_sale(selection).await? {
            let (mut lock, orders) = self.lock_many(sale, &ids).await?;
            outcome.sort(orders, |order| {
                (order.status != OrderStatus::Unpaid).then(|| order.status_reason())
            });
            lock.move_orders(&ids, OrderStatus::Cancelled, cause).await?;
            lock.commit().await?;
        }
        Ok(outcome)
    }
}
