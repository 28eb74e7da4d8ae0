//! The changes to orders that move no units and no money. They take the orders' own locks and not
//! their sales', so shipping a hundred thousand orders holds up no sale.

use sqlx::PgConnection;

use super::{EventType, Ledger, News, OrderRange, OrderStatus, record_history};
use crate::types::{OrderId, Timestamp};

impl Ledger {
    /// Ships those of up to a thousand orders that are paid.
    pub async fn ship(
        &self,
        tx: &mut PgConnection,
        ids: &[OrderId],
        actor: &str,
    ) -> sqlx::Result<()> {
        let to = OrderStatus::Shipped;
        let orders =
            self.switch(tx, ids, (OrderStatus::Paid, to), EventType::Shipped, actor).await?;
        self.announce(tx, vec![News::OrdersMoved { orders, to }]).await
    }

    /// False unless the order was `shipped`.
    pub async fn undo_shipment(
        &self,
        tx: &mut PgConnection,
        id: OrderId,
        actor: &str,
    ) -> sqlx::Result<bool> {
        let statuses = (OrderStatus::Shipped, OrderStatus::Paid);
        Ok(!self.switch(tx, &[id], statuses, EventType::ShipmentUndone, actor).await?.is_empty())
    }

    async fn switch(
        &self,
        tx: &mut PgConnection,
        ids: &[OrderId],
        (from, to): (OrderStatus, OrderStatus),
        event: EventType,
        actor: &str,
    ) -> sqlx::Result<Vec<OrderId>> {
        let at = Timestamp::now();
        // `is true` leaves the primary key as the only way to find the rows.
        let moved = sqlx::query_scalar!(
            "update orders set status = $3, status_at = $4 where id = any($1) and (status = $2) is true returning id",
            ids as &[OrderId],
            from,
            to,
            at,
        );
        let moved = moved.fetch_all(&mut *tx).await?;
        record_history(&mut *tx, &moved, actor, event.name().trim_start_matches("order."), None)
            .await?;
        self.publish(tx, event, at, &moved).await?;
        Ok(moved)
    }

    /// Moves `pay_by` later, if the order is unpaid and its time is not up. The news that it returns
    /// would tell the buyer.
    pub async fn extend(
        &self,
        tx: &mut PgConnection,
        id: OrderId,
        pay_by: Timestamp,
        actor: &str,
    ) -> sqlx::Result<Option<News>> {
        let extended = sqlx::query!(
            "update orders set pay_by = $2 where id = $1 and (status = 'unpaid' and pay_by > now() and pay_by < $2) is true
             returning sale_id, created_at",
            id.0,
            pay_by,
        );
        let Some(order) = extended.fetch_optional(&mut *tx).await? else { return Ok(None) };
        record_history(&mut *tx, &[id], actor, "pay_by_changed", Some(&pay_by.to_string())).await?;
        self.publish(tx, EventType::PayByChanged, Timestamp::now(), &[id]).await?;
        let (sales, created_at) = (vec![order.sale_id], order.created_at);
        Ok(Some(News::Won(OrderRange { first: id, last: id, sales, created_at, pay_by })))
    }
}
