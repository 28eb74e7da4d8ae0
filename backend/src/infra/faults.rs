//! Trouble that leaves every service answering. Whoever sees a fault reports it, and it counts as
//! present until nobody has seen it for a few seconds. Meanwhile `/readyz` and the metric `fault`
//! name it, and the log has one line for its start and one for its end.

use std::fmt::Display;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use strum::VariantArray;

use super::Outage;
use super::telemetry::{Labelled, register};

/// Longer than the gap between two probes of any service.
const PRESENT_FOR: Duration = Duration::from_secs(3);
/// Clocks that differ by less than this are no fault.
const MAX_SKEW_MILLIS: i64 = 2000;
const EXPIRE_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    PostgresReadOnly,
    RedisReadOnly,
    RedisFull,
    QueueRefusing,
    ClockSkew,
    Panic,
}

struct State {
    present: Gauge,
    /// When it was last seen, and what was seen.
    latest: Mutex<Option<(Instant, String)>>,
}

static STATES: LazyLock<Vec<State>> = LazyLock::new(|| {
    let gauges: Labelled<1, Gauge> =
        register("fault", "1 while this node sees the fault", Labelled::default());
    let state = |fault: &Fault| State {
        present: gauges.get_or_create_owned(&[("kind", fault.into())]),
        latest: Mutex::default(),
    };
    Fault::VARIANTS.iter().map(state).collect()
});

impl Fault {
    /// `what` is a sentence for the operator.
    pub fn report(self, what: impl Display) {
        let state = &STATES[self as usize];
        let mut latest = state.latest.lock();
        if latest.replace((Instant::now(), what.to_string())).is_none() {
            state.present.set(1);
            tracing::warn!(fault = <&str>::from(self), "{what}");
        }
    }

    pub fn is_present(self) -> bool {
        STATES[self as usize].present.get() == 1
    }

    fn expire(self) {
        let state = &STATES[self as usize];
        let mut latest = state.latest.lock();
        if latest.take_if(|(seen, _)| seen.elapsed() > PRESENT_FOR).is_some() {
            state.present.set(0);
            tracing::info!(fault = <&str>::from(self), "the fault has ended");
        }
    }
}

/// Reports a clock that is this far ahead of Redis's, or behind it, if that is too far.
pub(super) fn check_skew(whose: &str, lead_millis: i64) {
    if lead_millis.abs() > MAX_SKEW_MILLIS {
        let (seconds, side) = (
            lead_millis.abs() as f64 / 1000.0,
            if lead_millis > 0 { "ahead of" } else { "behind" },
        );
        Fault::ClockSkew.report(format_args!(
            "{whose} clock is {seconds:.0} s {side} Redis's, by which sales and passes are timed"
        ));
    }
}

/// Ends the faults that are no longer seen, for as long as the process runs.
pub(super) async fn monitor() {
    loop {
        Fault::VARIANTS.iter().for_each(|fault| fault.expire());
        tokio::time::sleep(EXPIRE_EVERY).await;
    }
}

/// Describes the first fault that is present.
pub(super) fn check() -> Result<(), Outage> {
    Fault::VARIANTS.iter().try_for_each(|fault| match &*STATES[*fault as usize].latest.lock() {
        Some((_, what)) => Err(Outage::new(fault.into(), what)),
        None => Ok(()),
    })
}
