//! Giving an order its address, and with it the shipping fee of that country.

use super::deliveries::{self, Giver, NewAddress};
use super::{Address, Order, Orders, store};
use crate::engine::ledger::{Cause, OrderStatus};
use crate::types::Country;
use crate::web::{Code, FieldCode, Problem, Reason, Result};

impl Order {
    /// Whether its total is still unknown, because it has no address and its rates differ.
    pub fn awaits_shipping_fee(&self) -> bool {
        let mut rates = self.shipping_rates.iter().flatten();
        self.address.is_none()
            && !self.address_hidden
            && rates.any(|rate| rate.fee != self.shipping_fee)
    }

    /// What shipping it to `country` costs by its rates, if it may go there.
    fn fee_to(&self, country: Country, giver: &Giver) -> Result<i64> {
        use OrderStatus::{Completed, Paid, Received, Shipped, Unpaid};
        match self.status {
            Unpaid | Paid => {}
            Shipped | Received | Completed if self.address.is_none() && !giver.is_buyer => {}
            _ => return Err(self.wrong_status()),
        }
        let Some(rates) = &self.shipping_rates else { return Ok(self.shipping_fee) };
        let Some(rate) = rates.iter().find(|rate| rate.countries.contains(&country)) else {
            let why = "is not one that this order can be shipped to";
            return Err(Problem::invalid("/country", FieldCode::CountryNotServed, why));
        };
        if self.status != Unpaid && rate.fee > self.shipping_fee {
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
        giver: Giver,
    ) -> Result<Order> {
        let fee = order.fee_to(typed.country()?, &giver)?;
        let new = NewAddress { order: order.id, address: typed.cleaned()?, fee, giver };
        let keeps_total =
            order.status != OrderStatus::Unpaid || fee == order.shipping_fee && order.total > 0;
        if keeps_total && self.addresses.call(new.clone()).await? {
            return self.order(order.id).await;
        }

        // Either the total changes, or something else is changing the order.
        let (mut lock, _) = self.lock(order).await?;
        let order = store::lock(lock.db(), &[order.id]).await?.pop().ok_or(Code::NotFound)?;
        order.fee_to(new.address.country()?, &new.giver)?;
        lock.set_shipping_fee(order.id, fee).await?;
        if deliveries::set_addresses(lock.db(), &self.ledger, &[&new]).await?.is_empty() {
            // Under the locks, the only cause left is that the buyer's account has been deleted.
            return Err(order.wrong_status());
        }
        if order.unit_price == 0 && fee == 0 {
            lock.move_orders(&[order.id], OrderStatus::Paid, Cause::by(&new.giver.actor)).await?;
        }
        lock.commit_without_waiting().await?;
        self.order(order.id).await
    }
}
