//! Draws and waiting lists, as far as they are driven by the clock or seen by buyers. The line
//! itself is the ledger's: see `ledger/line.rs`.

pub mod api;
mod draws;
mod scheduler;
mod store;

pub use self::draws::Draws;
pub use self::scheduler::LineScheduler;
