//! What happens to orders, told to the outbox in the transaction that causes it.

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use super::{Ledger, OrderStatus};
use crate::infra::outbox::Topic;
use crate::types::{OrderId, Timestamp};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OrderEvent {
    pub order_id: OrderId,
    #[serde(rename = "status")]
    pub change: OrderChange,
    pub at: Timestamp,
}

/// In a stored job it is `"address_changed"`, null for a creation, or the name of a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderChange {
    /// The order had an address, and now has another.
    AddressChanged,
    #[serde(untagged)]
    Created,
    #[serde(untagged)]
    Became(OrderStatus),
}

/// An outbox topic whose jobs are the order events that it wants.
pub struct Subscriber {
    pub topic: Topic,
    pub wants: fn(&OrderEvent) -> bool,
}

impl Ledger {
    pub async fn publish(&self, tx: &mut PgConnection, events: &[OrderEvent]) -> sqlx::Result<()> {
        for Subscriber { topic, wants } in self.subscribers.iter() {
            let wanted: Vec<_> = events.iter().filter(|event| wants(event)).collect();
            if !wanted.is_empty() {
                topic.enqueue(&mut *tx, &wanted).await?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_form_of_a_change_is_fixed() {
        for (change, stored) in [
            (OrderChange::Created, "null"),
            (OrderChange::Became(OrderStatus::Paid), r#""paid""#),
            (OrderChange::AddressChanged, r#""address_changed""#),
        ] {
            assert_eq!(serde_json::to_string(&change).unwrap(), stored);
            assert_eq!(serde_json::from_str::<OrderChange>(stored).unwrap(), change);
        }
    }
}
