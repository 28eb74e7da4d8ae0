//! Changing an order's status. Units, the buyer's allowance, the history and the outbox all
//! change in the same transaction as the status.

use super::buyers::Buyers;
use super::rules::Holdings;
use super::{EventType, MAX_STAMPED, News, OrderStatus, SaleLock};
use crate::types::OrderId;

/// Half of what a transaction may stamp; the line may need the rest for the units that come free.
pub const MAX_ORDERS_MOVED: usize = MAX_STAMPED / 2;

/// Who moved an order and why, for its history.
#[derive(Clone, Copy)]
pub struct Cause<'a> {
    pub actor: &'a str,
    pub note: Option<&'a str>,
    /// For a refund: whether the units go back on sale.
    pub restock: bool,
    /// For a cancellation: the shop made it, so it does not count against the buyer.
    pub by_shop: bool,
}

impl<'a> Cause<'a> {
    pub fn by(actor: &'a str) -> Self {
        Self { actor, note: None, restock: false, by_shop: false }
    }
}

impl OrderStatus {
    /// The statuses from which an order may come to this one. Reviving an order and undoing a
    /// shipment are the other ways.
    pub fn follows(self) -> &'static [Self] {
        match self {
            Self::Unpaid => &[],
            Self::Paid | Self::Expired | Self::Cancelled => &[Self::Unpaid],
            Self::Shipped => &[Self::Paid],
            Self::Received => &[Self::Shipped],
            Self::Completed => &[Self::Received],
            Self::Refunded => &[Self::Paid, Self::Shipped, Self::Received, Self::Completed],
        }
    }
}

impl SaleLock {
    /// Moves to `to` those of up to [`MAX_ORDERS_MOVED`] orders whose status allows it, and returns them.
    pub async fn move_orders(
        &mut self,
        ids: &[OrderId],
        to: OrderStatus,
        cause: Cause<'_>,
    ) -> sqlx::Result<Vec<OrderId>> {
        self.change_status(ids, &vec![cause.note; ids.len()], to.follows(), to, cause).await
    }

    /// Makes up to [`MAX_ORDERS_MOVED`] unpaid orders paid, each by the payment with this reference.
    pub async fn pay_orders(
        &mut self,
        payments: &[(OrderId, &str)],
        actor: &str,
    ) -> sqlx::Result<()> {
        let (ids, notes): (Vec<_>, Vec<_>) =
            payments.iter().map(|(id, reference)| (*id, Some(*reference))).unzip();
        let to = OrderStatus::Paid;
        self.change_status(&ids, &notes, to.follows(), to, Cause::by(actor)).await.map(drop)
    }

    /// Makes an expired order paid, if its units are free, nobody waits for them, and the buyer's
    /// limit allows.
    pub async fn revive_order(&mut self, id: OrderId, cause: Cause<'_>) -> sqlx::Result<bool> {
        let order =
            sqlx::query!("select buyer_id, variant_id, quantity from orders where id = $1", id.0)
                .fetch_one(&mut *self.tx)
                .await?;
        let mut buyers = Buyers::read(&mut self.tx, vec![(order.buyer_id, self.state.id)]).await?;
        let holdings = buyers.holdings(order.buyer_id, self.state.id).copied();
        // Paying for a lapsed order is not asking for another one, so lapses do not count here.
        let within_limit = holdings.is_some_and(|holdings| {
            self.state.rules.allows(Holdings { lapses: 0, ..holdings }, order.quantity)
        });
        let in_stock = self
            .state
            .stock_of(order.variant_id)
            .is_some_and(|stock| stock.free >= order.quantity && stock.waiters == 0);
        if !(within_limit && in_stock) {
            return Ok(false);
        }
        Ok(!self
            .change_status(&[id], &[cause.note], &[OrderStatus::Expired], OrderStatus::Paid, cause)
            .await?
            .is_empty())
    }

    async fn change_status(
        &mut self,
        ids: &[OrderId],
        notes: &[Option<&str>],
        from: &[OrderStatus],
        to: OrderStatus,
        cause: Cause<'_>,
    ) -> sqlx::Result<Vec<OrderId>> {
        let lapsed = matches!(to, OrderStatus::Expired | OrderStatus::Cancelled);
        let holds = !(lapsed || to == OrderStatus::Refunded && cause.restock);
        // `is true` leaves the primary key as the only way to find the rows.
        let moved = sqlx::query!(
            r#"with moved as (
                   update orders set status = $4, status_at = $5, holds = $6
                   from (select id, status, holds from orders where id = any($2)) as old
                   where orders.id = old.id and orders.id = any($2)
                     and (orders.sale_id = $1 and orders.status = any($3)) is true
                   returning orders.id, purchase_id, variant_id, quantity,
                       old.status = 'unpaid' as was_unpaid, old.holds as held
               ), history as (
                   insert into order_history (order_id, at, actor, action, note)
                   select id, $5, $7, $4::text, ($8::text[])[array_position($2, id)] from moved
               ), kept_off_sale as (
                   update sales set refunded_units = refunded_units + (select coalesce(sum(quantity), 0) from moved)
                   where id = $1 and $4::order_status = 'refunded' and $6
               )
               select id, purchase_id, variant_id, quantity, was_unpaid as "was_unpaid!", held from moved"#,
            self.state.id.0,
            ids as &[OrderId],
            from as &[OrderStatus],
            to,
            self.state.now,
            holds,
            cause.actor, notes as _,
        )
        .fetch_all(&mut *self.tx)
        .await?;

        let mut changed_purchases = Vec::new();
        for order in &moved {
            let Some(stock) = self.state.stock_of(order.variant_id) else { continue };
            stock.unpaid -= if order.was_unpaid { order.quantity } else { 0 };
            if order.held != holds {
                stock.free += if holds { -order.quantity } else { order.quantity };
                changed_purchases.push(order.purchase_id.0);
            }
        }
        if !changed_purchases.is_empty() {
            self.stamped += changed_purchases.len();
            sqlx::query!(
                "update purchases set holds = $2, lapsed = $3, version = $4 where id = any($1)",
                &changed_purchases,
                holds,
                lapsed && !cause.by_shop,
                self.state.head.version,
            )
            .execute(&mut *self.tx)
            .await?;
        }
        let orders: Vec<_> = moved.iter().map(|order| order.id).collect();
        self.ledger
            .publish(&mut self.tx, EventType::of_status(to), self.state.now, &orders)
            .await?;
        self.announce(vec![News::OrdersMoved { orders: orders.clone(), to }]).await?;
        Ok(orders)
    }
}
