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
    let cause = Cause { actor, note: Some("excluded"), restock: true, by_shop: true };
    let (unpaid, paid): (Vec<_>, Vec<_>) = orders::load(lock.db(), &won)
        .await?
        .into_iter()
        .partition(|order| order.status == OrderStatus::Unpaid);
    for order in &paid {
        if order.status != OrderStatus::Paid {
            return Err(order.wrong_status());
        }
        payments::check_refundable(order)?;
    }
    let unpaid: Vec<_> = unpaid.iter().map(|order| order.id).collect();
    lock.move_orders(&unpaid, OrderStatus::Cancelled, cause).await?;
    payments::refund_orders(&mut lock, &paid, cause).await?;
    history::record(lock.db(), sale, actor, "excluded", json!({ "purchases": keys.len() })).await?;
    Draws::invalidate(lock.transaction(), sale);
    Ok(lock.commit().await?)
}
