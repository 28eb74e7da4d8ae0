//! From a pass to a verdict: [`passes`] are issued, [`buy`] takes one through the gate into the
//! [`queue`], the [`worker`] has the ledger decide it, and a [`poll`] hears the result.
//!
//! An accepted purchase is held by both the queue and the gate, and either one alone brings it to
//! the ledger.

pub mod api;
mod buy;
mod checks;
mod drain;
mod eligibility;
mod message;
pub mod pass;
pub mod passes;
mod poll;
mod queue;
mod settler;
mod store;
mod worker;

pub use self::buy::Purchasing;
pub use self::drain::Drain;
pub use self::eligibility::Eligibility;
pub use self::poll::Verdicts;
pub use self::queue::{Queue, QueueSettings};
pub use self::settler::Settler;
pub use self::worker::Worker;
