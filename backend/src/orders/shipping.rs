//! Giving an order its address, and with it the shipping fee of that country.

use sqlx::PgConnection;

use super::deliveries::{self, Giver, Saved};
use super::{Address, Order, Orders};
use crate::engine::ledger::{Cause, News, OrderChange, OrderEvent, OrderStatus};
use crate::infra::Transaction;
use crate::types::Country;
use crate::web::{FieldCode, Problem, Reason, Result};

impl Order {
    /// Whether its total is still unknown, because it has no address and its rates differ.
    pub fn awaits_shipping_fee(&self) -> bool {
        let mut rates = self.shipping_rates.iter().flatten();
        self.address.is_none()
            && !self.address_hidden
            && rates.any(|rate| rate.fee != self.shipping_fee)
    }

    /// What shipping it to `country` costs by its rates, if it may go there.
    fn fee_to(&self, country: Country) -> Result<i64> {
        if !matches!(self.status, OrderStatus::Unpaid | OrderStatus::Paid) {
            return Err(self.wrong_status());
        }
        let Some(rates) = &self.shipping_rates else { return Ok(self.shipping_fee) };
        let Some(rate) = rates.iter().find(|rate| rate.countries.contains(&country)) else {
            let why = "is not one that this order can be shipped to";
            return Err(Problem::invalid("/country", FieldCode::CountryNotServed, why));
        };
        if self.status == OrderStatus::Paid && rate.fee > self.shipping_fee {
            return Err(Reason::ShippingFeeWouldRise.into());
        }
        Ok(rate.fee)
    }
}

impl Orders {
    /// Every winner does this right after a rush, so it takes the sale's lock only if the order's
    /// total or status has to change.
    pub(super) async fn set_address(
        &self,
        order: &Order,
        typed: Address,
        giver: Giver<'_>,
    ) -> Result<Order> {
        let fee = order.fee_to(typed.country()?)?;
        let address = typed.cleaned()?;
        let keeps_total =
            order.status == OrderStatus::Paid || fee == order.shipping_fee && order.total > 0;
        if keeps_total {
            let mut tx = Transaction::begin(&self.db).await?;
            let saved = self.save_address(&mut tx, order, &address, fee, giver).await?;
            tx.commit().await?;
            if saved {
                return self.order(order.id).await;
            }
        }

        // Either the total changes, or the order has changed since it was read.
        let (mut lock, order) = self.lock(order).await?;
        order.fee_to(address.country()?)?;
        lock.set_shipping_fee(order.id, fee).await?;
        if !self.save_address(lock.db(), &order, &address, fee, giver).await? {
            // Under the lock, the only cause left is that the buyer's account has been deleted.
            return Err(order.wrong_status());
        }
        if order.unit_price == 0 && fee == 0 {
            lock.move_orders(&[order.id], OrderStatus::Paid, Cause::by(giver.actor)).await?;
        }
        lock.commit_without_waiting().await?;
        self.order(order.id).await
    }

    /// False if the order, as it stands now, cannot have an address with that fee.
    async fn save_address(
        &self,
        tx: &mut PgConnection,
        order: &Order,
        address: &Address,
        fee: i64,
        giver: Giver<'_>,
    ) -> sqlx::Result<bool> {
        let saved = deliveries::set_address(tx, order.id, address, fee, giver).await?;
        if let Saved::Replaced(at) = saved {
            let event = OrderEvent { order_id: order.id, change: OrderChange::AddressChanged, at };
            self.ledger.publish(tx, &[event]).await?;
            self.ledger.announce(tx, vec![News::AddressChanged(order.id)]).await?;
        }
        Ok(saved != Saved::No)
    }
}
