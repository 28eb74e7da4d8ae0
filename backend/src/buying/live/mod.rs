//! The console's live view of a sale. Reading it costs the same after a million orders as before
//! the first: traffic comes from each node's [`Traffic`], and the rest from the ledger's counters.

pub mod api;
mod store;
mod traffic;

pub use self::traffic::Traffic;
