//! The ledger: the only record of sales' terms, stock, verdicts and order statuses.
//!
//! Every change to stock or money is made under the sale's row lock: by a [`Settlement`], which decides admissions,
//! or a [`SaleLock`], which offers the units that it frees to the line before it commits. Either
//! raises the sale's version, and stamps the purchases that it touches with it.

/// One value from each of `rows`, as an array for a statement to unnest.
macro_rules! column_of {
    ($rows:expr, $value:expr) => {
        &$rows.iter().map($value).collect::<Vec<_>>()
    };
}

mod buyers;
pub mod changes;
mod events;
mod exclusions;
pub mod feed;
mod history;
mod line;
mod lock;
mod new_orders;
mod news;
mod orders;
mod rounds;
mod row_locks;
mod rules;
mod settle;
mod shipping;
mod state;
mod terms;
mod types;
mod unlocked;
mod variants;

use std::sync::Arc;

use sqlx::PgPool;
use tokio::task::JoinHandle;

pub use self::events::{EventType, Subscriber, publish_starts_and_ends};
pub use self::history::{erase_notes, record_each, record_history};
pub use self::lock::SaleLock;
pub use self::news::{News, OrderRange};
pub use self::orders::{Cause, MAX_ORDERS_MOVED};
pub use self::rounds::work_through;
use self::row_locks::RowLocks;
pub use self::row_locks::pause_awards;
pub use self::rules::{MAX_LAPSES, Ticket};
pub use self::settle::{Repeats, Settlement, Unsettled};
pub use self::state::{Head, SaleState};
pub use self::terms::{ChallengePolicy, Mode, SaleStatus, Schedule, ShippingRate, Terms};
pub use self::types::{
    Admission, Exclusion, LossReason, OrderStatus, Purchase, PurchaseRequest, PurchaseStatus,
    StoredPurchase,
};
pub use self::variants::NewVariant;
use crate::infra::outbox::Topic;
use crate::types::SaleId;

/// Purchases that one transaction may stamp, so that the gate can take a version in one step.
pub const MAX_STAMPED: usize = 1000;

/// Told of each commit, with its changes where they are at hand. Its task ends when the gate has
/// caught up, or cannot.
pub type Follower = Arc<dyn Fn(SaleId, Option<changes::ChangeSet>) -> JoinHandle<()> + Send + Sync>;

#[derive(Clone)]
pub struct Ledger {
    row_locks: Arc<RowLocks>,
    follower: Follower,
    subscribers: Arc<[Subscriber]>,
    news_topic: Option<Topic>,
}

impl Ledger {
    pub fn new(db: &PgPool, follower: Follower, subscribers: Vec<Subscriber>) -> Self {
        Self {
            row_locks: Arc::new(RowLocks::new(db)),
            follower,
            subscribers: subscribers.into(),
            news_topic: None,
        }
    }
}
