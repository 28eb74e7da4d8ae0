//! Shipping orders: one, a selection or a whole file, all by the same steps.

use itertools::Itertools;
use sqlx::PgConnection;

use super::deliveries::{self, Shipment};
use super::{Order, Orders, store};
use crate::engine::ledger::{EventType, OrderStatus, record_history};
use crate::infra::Transaction;
use crate::types::{OrderId, Timestamp};
use crate::web::{Code, Reason, Result};

/// In one step of a transaction, whose buyers are told as one crowd.
pub const MAX_SHIPPED_AT_ONCE: usize = 1000;

/// The orders as they stand. Unless this is a preview, they stay so until the transaction ends.
pub async fn read_to_ship(
    tx: &mut PgConnection,
    ids: &[OrderId],
    is_preview: bool,
) -> sqlx::Result<Vec<Order>> {
    if is_preview { store::load_for_export(tx, ids).await } else { store::lock(tx, ids).await }
}

impl Order {
    pub fn shipment(&self) -> Shipment {
        Shipment { carrier: self.carrier.clone(), tracking_number: self.tracking_number.clone() }
    }

    /// Why a warehouse should not pack it.
    pub(super) fn why_not_packed(&self) -> Option<Reason> {
        let lacks_address = self.requires_shipping && self.address.is_none();
        match self.status {
            OrderStatus::Paid | OrderStatus::Shipped => {
                self.caution().or(lacks_address.then_some(Reason::OrderHasNoAddress))
            }
            _ => Some(self.status_reason()),
        }
    }
}

impl Orders {
    /// Ships those of these locked orders that are paid, and corrects the shipments of the rest.
    pub async fn apply_shipments(
        &self,
        tx: &mut PgConnection,
        all: &[(&Order, Shipment)],
        actor: &str,
    ) -> sqlx::Result<()> {
        let ids = |paid| {
            let orders =
                all.iter().filter(|(order, _)| (order.status == OrderStatus::Paid) == paid);
            orders.map(|(order, _)| order.id).collect_vec()
        };
        self.ledger.ship(tx, &ids(true), actor).await?;
        record_history(&mut *tx, &ids(false), actor, "tracking_changed", None).await?;
        self.ledger.publish(tx, EventType::TrackingChanged, Timestamp::now(), &ids(false)).await?;
        deliveries::set_shipments(
            tx,
            &all.iter().map(|(order, shipment)| (order.id, shipment)).collect_vec(),
        )
        .await
    }

    /// Ships a paid order, or corrects a shipped one. A field that is `None` stays, and an empty one goes.
    pub(super) async fn ship(
        &self,
        id: OrderId,
        given: Shipment,
        confirmed: bool,
        actor: &str,
    ) -> Result<Order> {
        let mut tx = Transaction::begin(&self.db).await?;
        let order = store::lock(&mut tx, &[id]).await?.pop().ok_or(Code::NotFound)?;
        let (old, filled) = (order.shipment(), |text: &String| !text.is_empty());
        let new = Shipment {
            carrier: given.carrier.or(old.carrier).filter(filled),
            tracking_number: given.tracking_number.or(old.tracking_number).filter(filled),
        };
        match (order.status, order.caution()) {
            (OrderStatus::Paid, Some(caution)) if !confirmed => return Err(caution.into()),
            (OrderStatus::Shipped, _) if new == order.shipment() => {}
            (OrderStatus::Paid | OrderStatus::Shipped, _) => {
                self.apply_shipments(&mut tx, &[(&order, new)], actor).await?
            }
            _ => return Err(order.wrong_status()),
        }
        tx.commit().await?;
        self.order(id).await
    }

    pub(super) async fn undo_shipment(&self, id: OrderId, actor: &str) -> Result<Order> {
        let mut tx = Transaction::begin(&self.db).await?;
        if self.ledger.undo_shipment(&mut tx, id, actor).await? {
            deliveries::set_shipments(
                &mut tx,
                &[(id, &Shipment { carrier: None, tracking_number: None })],
            )
            .await?;
        }
        tx.commit().await?;
        let order = self.order(id).await?;
        if order.status == OrderStatus::Paid { Ok(order) } else { Err(order.wrong_status()) }
    }
}
