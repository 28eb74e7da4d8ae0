//! What happened to the visitors of one process.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Something that a visitor does and then waits for, in one request or several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    #[strum(to_string = "Open the sale's page")]
    Page,
    #[strum(to_string = "Get a challenge")]
    Challenge,
    #[strum(to_string = "Refresh the sale")]
    Refresh,
    #[strum(to_string = "Buy, or enter the lobby")]
    Buy,
    #[strum(to_string = "Be refused")]
    Refusal,
    #[strum(to_string = "Read one's place")]
    Place,
    #[strum(to_string = "Open the order")]
    Order,
    #[strum(to_string = "Refresh the order")]
    OrderRefresh,
    #[strum(to_string = "Save the address")]
    Address,
    #[strum(to_string = "Pay, and come back")]
    Payment,
}

/// A step, the second of the rehearsal in which it was due, and the microseconds from then to its end.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing(pub Step, pub u32, pub u64);

pub type Counts = BTreeMap<Cow<'static, str>, u64>;

#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub timings: Vec<Timing>,
    /// By method and path, with `{}` for what varies.
    pub requests: Counts,
    /// Requests that had to be sent again, by the status that they got, or `no answer`.
    pub retries: Counts,
    /// Visitors, by how they left.
    pub outcomes: Counts,
    pub connections: u64,
    pub cpu_seconds: Option<f64>,
}

pub fn count(counts: &mut Counts, name: impl Into<Cow<'static, str>>) {
    *counts.entry(name.into()).or_default() += 1;
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.timings.extend(other.timings);
        self.connections += other.connections;
        self.cpu_seconds = other.cpu_seconds.map(|more| self.cpu_seconds.unwrap_or(0.0) + more);
        for (own, more) in [
            (&mut self.requests, other.requests),
            (&mut self.retries, other.retries),
            (&mut self.outcomes, other.outcomes),
        ] {
            for (name, count) in more {
                *own.entry(name).or_default() += count;
            }
        }
    }
}
