//! Excluding entries, and taking back what they have won.

use serde_json::json;

use crate::buying::line::Draws;
use crate::catalog::sales::history;
use crate::engine::ledger::{Cause, OrderStatus};
use crate::orders;
use crate::payments::{self, Payments};
use crate::types::{PurchaseKey, SaleId};
use crate::web::{Code, Result};

/// All of it happens in one transaction, whose commit gives the freed units to the line.
pub async fn exclude(
    payments: &Payments,
    sale: SaleId,
    keys: &[PurchaseKey],
    actor: &str,
) -> Result<()> {
    let mut lock = payments.orders.ledger.lock(sale).await?.ok_or(Code::NotFound)?;
    let won = lock.exclude(keys).await?;
    let cause = Cause { actor, note: Some("excluded"), restock: true };
    for order in orders::load(lock.db(), &won).await? {
        match order.status {
            OrderStatus::Unpaid => {
                drop(lock.move_orders(&[order.id], OrderStatus::Cancelled, cause).await?)
            }
            OrderStatus::Paid => drop(payments::refund_order(&mut lock, &order, cause).await?),
            _ => return Err(order.wrong_status()),
        }
    }
    history::record(lock.db(), sale, actor, "excluded", json!({ "purchases": keys.len() })).await?;
    Draws::invalidate(lock.transaction(), sale);
    Ok(lock.commit().await?)
}
