//! Instants, kept to the millisecond so that the API, the gate and the ledger compare them alike.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use chrono::{DateTime, Datelike, SecondsFormat, SubsecRound, TimeDelta, Utc};

use crate::types::wire::string_on_the_wire;

static CORRECTION_MILLIS: AtomicI64 = AtomicI64::new(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct Timestamp(pub DateTime<Utc>);

impl Timestamp {
    /// The shop's time. On a node that is the gate's, even if the machine's own clock is wrong.
    pub fn now() -> Self {
        Self(Utc::now().trunc_subsecs(3) + TimeDelta::milliseconds(CORRECTION_MILLIS.load(Relaxed)))
    }

    /// How many milliseconds another clock is ahead of ours, given that it read `self` between
    /// `asked` and now. It is zero unless the two certainly disagree.
    pub fn lead_since(self, asked: Self) -> i64 {
        self.millis() - self.min(Self::now()).max(asked).millis()
    }

    /// Moves [`Timestamp::now`] forward or back, and returns how far it then is from the machine's time.
    pub fn correct_clock(millis: i64) -> i64 {
        CORRECTION_MILLIS.fetch_add(millis, Relaxed) + millis
    }

    pub fn from_millis(millis: i64) -> Self {
        Self(DateTime::from_timestamp_millis(millis).unwrap_or_default())
    }

    pub fn millis(self) -> i64 {
        self.0.timestamp_millis()
    }

    /// Zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        (self.0 - earlier.0).to_std().unwrap_or_default()
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0 + span)
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0 - span)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl FromStr for Timestamp {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let instant = DateTime::parse_from_rfc3339(text)
            .map_err(
                |_| "must be an RFC 3339 time with an offset, such as 2030-01-31T20:00:00+08:00",
            )?
            .to_utc();
        if !(1970..=9000).contains(&instant.year()) {
            return Err("must be between the years 1970 and 9000");
        }
        Ok(Self::from_millis(instant.timestamp_millis()))
    }
}

string_on_the_wire!(Timestamp, "date-time");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_offset_is_sent_back_as_utc_to_the_millisecond() {
        let parsed: Timestamp = "2030-01-31 20:00:00.123456+08:00".parse().unwrap();
        assert_eq!(parsed.to_string(), "2030-01-31T12:00:00.123Z");
    }

    #[test]
    fn a_time_without_an_offset_is_refused() {
        assert!("2030-01-31T20:00:00".parse::<Timestamp>().unwrap_err().contains("offset"));
    }
}
