//! Shipping rates, and the fee that follows an order's address.
//!
//! An order is bound to the rates that its sale had at the win. It starts with the lowest of their
//! fees, and its fee can change only while it is unpaid, so a paid order's total is what was paid.

use super::SaleLock;
use crate::types::OrderId;

impl SaleLock {
    /// Gives an order the fee of its address, unless it is no longer unpaid.
    pub async fn set_shipping_fee(&mut self, id: OrderId, fee: i64) -> sqlx::Result<()> {
        let update = sqlx::query!(
            "update orders set shipping_fee = $3 where id = $2 and (sale_id = $1 and status = 'unpaid') is true",
            self.state.id.0,
            id.0,
            fee,
        );
        update.execute(&mut *self.tx).await.map(drop)
    }

    /// Keeps the sale's present rates, if it has any, for the orders that are won from now on.
    pub(super) async fn keep_shipping_rates(&mut self) -> sqlx::Result<()> {
        let keep = sqlx::query!(
            "insert into past_shipping_rates (sale_id, version, rates)
             select id, version, shipping_rates from sales where id = $1 and shipping_rates is not null
             on conflict (sale_id, version) do update set rates = excluded.rates",
            self.state.id.0
        );
        keep.execute(&mut *self.tx).await.map(drop)
    }
}
