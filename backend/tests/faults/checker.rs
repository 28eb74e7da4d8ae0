//! Judges a sale by what its clients saw and by its final orders, knowing nothing of the server.

use std::collections::BTreeMap;

use itertools::Itertools;

#[derive(Clone, Default)]
pub struct History {
    pub stock: usize,
    pub per_buyer_limit: usize,
    /// Buyers kept coming until they had bought it all, or had waited too long.
    pub demand_exceeded_stock: bool,
    /// By purchase id, every pass that was sent to be used.
    pub attempts: BTreeMap<String, Attempt>,
    /// Answers that no state of the shop excuses.
    pub surprises: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Attempt {
    pub buyer: String,
    pub accepted: bool,
    /// Each time a verdict was heard: the order if it was won.
    pub verdicts: Vec<Option<String>>,
}

/// Every order is for one unit.
#[derive(Clone, sqlx::FromRow)]
pub struct Order {
    pub id: String,
    pub purchase: String,
    pub buyer: String,
}

/// One line for each broken promise, starting with its kind.
pub fn check(history: &History, orders: &[Order]) -> Vec<String> {
    let mut broken: Vec<_> =
        history.surprises.iter().map(|what| format!("surprise: {what}")).collect();
    let (sold, stock) = (orders.len(), history.stock);
    if sold > stock {
        broken.push(format!("oversold: {sold} of {stock}"));
    }
    if sold < stock && history.demand_exceeded_stock {
        broken.push(format!("undersold: {sold} of {stock}"));
    }
    for (buyer, units) in orders.iter().counts_by(|order| &order.buyer) {
        if units > history.per_buyer_limit {
            broken.push(format!("over the limit: {buyer} has {units}"));
        }
    }
    for order in orders {
        if history.attempts.get(&order.purchase).is_none_or(|attempt| attempt.buyer != order.buyer)
        {
            broken.push(format!("unasked: nobody bought order {}", order.id));
        }
    }
    for (id, attempt) in &history.attempts {
        let own = orders.iter().filter(|order| order.purchase == *id).map(|order| &order.id);
        let own = own.collect_vec();
        let fault = match &attempt.verdicts.iter().unique().collect_vec()[..] {
            _ if own.len() > 1 => "twice ordered",
            [] if attempt.accepted => "unanswered",
            [Some(order)] if own != [order] => "order lost",
            [None] if !own.is_empty() => "lost but ordered",
            [_, _, ..] => "verdict changed",
            _ => continue,
        };
        broken.push(format!("{fault}: {id} heard {:?} and has {own:?}", attempt.verdicts));
    }
    broken
}
