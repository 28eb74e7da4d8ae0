//! Runs the real binary on real services, and calls it over HTTP as its users do.

mod caller;
mod mailbox;
mod node;
mod port;
mod receiver;
mod shop;

use std::time::{Duration, Instant};

use flashsale::types::Timestamp;
use serde_json::Value;

pub use self::caller::{Answer, Caller};
pub use self::mailbox::{Mail, Mailbox};
pub use self::node::{Node, flashsale};
pub use self::port::Port;
pub use self::receiver::Receiver;
pub use self::shop::{Sale, Shop, ShopBuilder};

/// Only a test that is going to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A program from the tests' Python packages.
pub fn python_tool(program: &str) -> tokio::process::Command {
    let mut command = tokio::process::Command::new(format!("{ROOT}/scripts/python-tool"));
    command.arg(program);
    command
}

/// Tries `attempt` until it gives something.
pub async fn eventually<T>(what: &str, mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = attempt().await {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

pub async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    eventually(what, async || condition().await.then_some(())).await;
}

/// An instant this many seconds from now, as the API takes it.
pub fn in_seconds(seconds: f64) -> String {
    Timestamp::from_millis(Timestamp::now().millis() + (seconds * 1000.0) as i64).to_string()
}

/// The string that `value` must be.
#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).to_owned()
}
