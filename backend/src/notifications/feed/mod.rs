//! Events as the merchant's systems get them, from the feed or by webhook. Only ids are stored, and
//! `data` is read when an event is sent, so what has been erased stays erased.

pub mod api;

use std::collections::HashMap;

use itertools::Itertools;
use poem_openapi::{Object, Union};
use sqlx::PgPool;

use crate::catalog::sales::{self, Sale};
use crate::engine::ledger::{EventType, OrderStatus, feed};
use crate::orders::{self, Order};
use crate::types::{EventId, OrderId, SaleId, Timestamp};

/// Something that happened. A webhook's body is the same, with `id` in its `webhook-id` header instead.
#[derive(Object)]
pub struct Event {
    pub id: EventId,
    #[oai(rename = "type")]
    pub kind: EventType,
    pub timestamp: Timestamp,
    pub data: EventData,
}

/// The order or the sale as it is now. For `order.created` and `order.<status>`, the order's `status`
/// and `status_at` are the event's.
#[derive(Union)]
pub enum EventData {
    Order(Box<Order>),
    Sale(Box<Sale>),
    Deleted(DeletedSale),
}

/// All that is left of a sale that has been deleted.
#[derive(Object)]
pub struct DeletedSale {
    id: SaleId,
}

pub async fn render(db: &PgPool, events: &[feed::Event]) -> sqlx::Result<Vec<Event>> {
    let subjects = |of_sale| {
        events
            .iter()
            .filter(move |event| event.kind.is_of_sale() == of_sale)
            .map(|event| event.subject)
            .unique()
    };
    let (order_ids, sale_ids) =
        (subjects(false).map(OrderId).collect_vec(), subjects(true).map(SaleId).collect_vec());
    let orders: HashMap<_, _> =
        orders::load(db, &order_ids).await?.into_iter().map(|order| (order.id.0, order)).collect();
    let sales = if sale_ids.is_empty() { Vec::new() } else { sales::load(db, &sale_ids).await? };
    let rendered = events.iter().map(|&feed::Event { id, kind, at, subject }| {
        let status = <OrderStatus as strum::VariantArray>::VARIANTS
            .iter()
            .find(|status| EventType::of_status(**status) == kind);
        let data = match (
            orders.get(&subject).cloned(),
            status,
            sales.iter().find(|sale| sale.id.0 == subject),
        ) {
            (Some(order), Some(&status), _) => {
                EventData::Order(Order { status, status_at: at, ..order }.into())
            }
            (Some(order), None, _) => EventData::Order(order.into()),
            (None, _, Some(sale)) => EventData::Sale(sale.clone().into()),
            (None, _, None) => EventData::Deleted(DeletedSale { id: SaleId(subject) }),
        };
        Event { id, kind, timestamp: at, data }
    });
    Ok(rendered.collect())
}
