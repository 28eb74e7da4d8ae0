//! What happens to orders and sales, recorded for the feed in the transaction that causes it.

use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;

use super::{Ledger, OrderStatus};
use crate::infra::Transaction;
use crate::infra::outbox::Topic;
use crate::types::{OrderId, SaleId, Timestamp};

macro_rules! event_types {
    ($($name:ident $text:tt,)*) => {
        /// New types may be added: ignore those that you do not know.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(poem_openapi::Enum, strum::EnumString, strum::IntoStaticStr)]
        pub enum EventType {
            $(#[oai(rename = $text)] #[serde(rename = $text)] #[strum(serialize = $text)] $name,)*
        }
    };
}

event_types! {
    Created "order.created",
    Paid "order.paid",
    Shipped "order.shipped",
    Received "order.received",
    Completed "order.completed",
    Expired "order.expired",
    Cancelled "order.cancelled",
    Refunded "order.refunded",
    PartlyRefunded "order.partly_refunded",
    AddressChanged "order.address_changed",
    TrackingChanged "order.tracking_changed",
    ShipmentUndone "order.shipment_undone",
    PayByChanged "order.pay_by_changed",
    DisputeChanged "order.dispute_changed",
    SaleStarted "sale.started",
    SaleDrawn "sale.drawn",
    SaleEnded "sale.ended",
}

impl EventType {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_of_sale(self) -> bool {
        self.name().starts_with("sale.")
    }

    pub fn of_status(status: OrderStatus) -> Self {
        match status {
            OrderStatus::Unpaid => Self::Created,
            OrderStatus::Paid => Self::Paid,
            OrderStatus::Shipped => Self::Shipped,
            OrderStatus::Received => Self::Received,
            OrderStatus::Completed => Self::Completed,
            OrderStatus::Expired => Self::Expired,
            OrderStatus::Cancelled => Self::Cancelled,
            OrderStatus::Refunded => Self::Refunded,
        }
    }
}

/// An outbox topic that gets the job `{"order_id": …}` for each event of these types.
pub struct Subscriber {
    pub topic: Topic,
    pub types: &'static [EventType],
}

impl Ledger {
    pub async fn publish(
        &self,
        tx: &mut PgConnection,
        kind: EventType,
        at: Timestamp,
        orders: &[OrderId],
    ) -> sqlx::Result<()> {
        if orders.is_empty() {
            return Ok(());
        }
        for Subscriber { topic, .. } in
            self.subscribers.iter().filter(|one| one.types.contains(&kind))
        {
            topic.enqueue(&mut *tx, column_of!(orders, |id| json!({ "order_id": id }))).await?;
        }
        record(tx, kind, at, column_of!(orders, |id| id.0)).await
    }
}

pub(super) async fn record(
    tx: &mut PgConnection,
    kind: EventType,
    at: Timestamp,
    subjects: &[Uuid],
) -> sqlx::Result<()> {
    let insert = sqlx::query!(
        "insert into events (id, type, at, subjects) values ($1, $2, $3, $4)",
        Uuid::now_v7(),
        kind.name(),
        at,
        subjects,
    );
    insert.execute(tx).await.map(drop)
}

/// Records the starts and ends that time has brought. A sale that is locked waits for the next round.
pub async fn publish_starts_and_ends(db: &PgPool) -> sqlx::Result<()> {
    let mut tx = Transaction::begin(db).await?;
    let due = sqlx::query!(
        r#"update sales set start_in_feed = true, end_in_feed = ends_at <= now()
           from (select id, start_in_feed from sales
                 where published and not end_in_feed and starts_at <= now() and (not start_in_feed or ends_at <= now())
                 limit 500 for no key update skip locked) as due
           where sales.id = due.id
           returning sales.id as "id: SaleId", starts_at, ends_at, end_in_feed as ended,
               not due.start_in_feed and starts_at < ends_at as "started!""#
    );
    for sale in due.fetch_all(&mut *tx).await? {
        if sale.started {
            record(&mut tx, EventType::SaleStarted, sale.starts_at, &[sale.id.0]).await?;
        }
        if sale.ended {
            record(&mut tx, EventType::SaleEnded, sale.ends_at, &[sale.id.0]).await?;
        }
    }
    tx.commit().await
}
