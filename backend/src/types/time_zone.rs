use std::fmt;
use std::str::FromStr;

use chrono::{MappedLocalTime, NaiveDateTime};
use chrono_tz::Tz;

use super::Timestamp;
use super::wire::string_on_the_wire;

/// A zone of the IANA database. The older names, which browsers still report, are known too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeZone(Tz);

impl TimeZone {
    pub const BEIJING: Self = Self(Tz::Asia__Shanghai);

    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// What this zone's clocks show at an instant.
    pub fn clock(self, instant: Timestamp) -> NaiveDateTime {
        instant.0.with_timezone(&self.0).naive_local()
    }

    /// When this zone's clocks show a time: never or twice if they change then.
    pub fn instant(self, clock: NaiveDateTime) -> MappedLocalTime<Timestamp> {
        clock
            .and_local_timezone(self.0)
            .map(|instant| Timestamp::from_millis(instant.timestamp_millis()))
    }

    /// A form that reads the same in every language, such as `2030-01-31 20:00 (Asia/Shanghai)`.
    /// Seconds are dropped, so a deadline is never shown as later than it is.
    pub fn show(self, instant: Timestamp) -> String {
        format!("{} ({self})", instant.0.with_timezone(&self.0).format("%Y-%m-%d %H:%M"))
    }
}

impl fmt::Display for TimeZone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for TimeZone {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let zone = Tz::from_str_insensitive(&text.trim().replace(' ', "_"));
        zone.map(Self).map_err(|_| "must be the name of a time zone, such as Asia/Shanghai")
    }
}

string_on_the_wire!(TimeZone, "time-zone");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instant_is_shown_on_the_zones_own_clock() {
        for (typed, instant, shown) in [
            ("america/new york", "2027-03-14T06:59:59Z", "2027-03-14 01:59 (America/New_York)"),
            ("America/New_York", "2027-03-14T07:00:00Z", "2027-03-14 03:00 (America/New_York)"),
            ("Asia/Calcutta", "2027-12-31T20:00:00Z", "2028-01-01 01:30 (Asia/Calcutta)"),
        ] {
            assert_eq!(typed.parse::<TimeZone>().unwrap().show(instant.parse().unwrap()), shown);
        }
        assert!("UTC+8".parse::<TimeZone>().is_err());
    }
}
