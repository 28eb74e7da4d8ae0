//! Keeps a panic from ending a task that the node cannot do without.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;

use super::Outage;
use super::faults::Fault;

/// Turns a panic in `work` into an error, and reports it as a fault.
pub async fn catch<T>(name: &str, work: impl Future<Output = T>) -> Result<T, Outage> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|_| {
        Fault::Panic.report(format_args!("\"{name}\" panicked, and will be run again"));
        Outage::new(name, "panicked")
    })
}
