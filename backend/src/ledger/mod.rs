//! The ledger: the only record of stock, verdicts and order statuses.
//!
//! Every change is made under a [`SaleLock`], which raises the sale's version, stamps the purchases
//! it touches with it, and offers freed units to the line before it commits.

pub mod changes;
mod line;
mod lock;
mod orders;
mod rules;
mod settle;
mod types;

use std::sync::Arc;

use sqlx::PgPool;
use tokio::task::JoinHandle;

pub use self::lock::{NewVariant, SaleLock};
pub use self::orders::{Cause, MAX_ORDERS_MOVED, OrderEvent, Subscriber};
pub use self::rules::{MAX_LAPSES, Ticket};
pub use self::settle::Repeats;
pub use self::types::{
    Admission, Decided, LossReason, Mode, OrderStatus, Purchase, PurchaseStatus,
};
use crate::ids::SaleId;

/// Purchases that one transaction may stamp, so that the gate can take a version in one step.
pub const MAX_STAMPED: usize = 1000;

/// Told of each commit. Its task ends when the gate has caught up, or cannot.
pub type Follower = Arc<dyn Fn(SaleId) -> JoinHandle<()> + Send + Sync>;

#[derive(Clone)]
pub struct Ledger {
    db: PgPool,
    follower: Follower,
    subscribers: Arc<[Subscriber]>,
}

impl Ledger {
    pub fn new(db: &PgPool, follower: Follower, subscribers: Vec<Subscriber>) -> Self {
        Self { db: db.clone(), follower, subscribers: subscribers.into() }
    }
}
