//! Dates with their times of day, as people and spreadsheets write them.

use std::sync::LazyLock;

use chrono::{
    FixedOffset, MappedLocalTime, Month, NaiveDate, NaiveDateTime, SubsecRound, TimeDelta,
};
use itertools::Itertools;
use regex_lite::Regex;

use super::table::Value;
use crate::types::{TimeZone, Timestamp, typed};
use crate::web::{FieldCode, FieldError};

/// An hour, a minute and a second, then any half of the day, and any offset.
static TIME_OF_DAY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let time = r"(\d{1,2})(?:[:时点](\d{1,2})?分?(?::?(\d{2})(?:[.,]\d+)?秒?)?)?";
    Regex::new(&format!(
        r"^{time}\s*(?:([ap])\.?m\.?|uhr)?\s*(z|utc|gmt)?\s*(?:([+-])(\d{{1,2}}):?(\d{{2}})?)?$"
    ))
    .ok()
});
static DATE_PARTS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\d+|[a-z]+").ok());

/// A time with no offset is in `zone`.
pub fn instant(cell: &Value, zone: TimeZone) -> Result<Timestamp, FieldError> {
    let shown = cell.text().unwrap_or_default();
    let fault = |code| {
        let why = match code {
            FieldCode::AmbiguousDate => "could have its day or its month first",
            FieldCode::NoTimeOfDay => "has no time of day",
            FieldCode::ClocksChange => {
                "is skipped or repeated when the clocks change; add its offset"
            }
            _ => "is not a date and a time that can be read",
        };
        FieldError::new(code, format!("{why}: {shown}; write it like 2030-01-31 20:00"))
    };
    let (clock, offset) = match cell {
        Value::Time(clock) => (clock.round_subsecs(0), None),
        _ => parse(&shown).map_err(fault)?,
    };
    match offset.map_or_else(
        || zone.instant(clock),
        |offset| clock.and_local_timezone(offset).map(|at| Timestamp(at.to_utc())),
    ) {
        MappedLocalTime::Single(instant) if instant.millis() > 0 => Ok(instant),
        MappedLocalTime::Single(_) => Err(fault(FieldCode::InvalidDate)),
        _ => Err(fault(FieldCode::ClocksChange)),
    }
}

fn parse(typed: &str) -> Result<(NaiveDateTime, Option<FixedOffset>), FieldCode> {
    let text: String =
        typed::fold(typed).chars().map(|sign| typed::digit(sign).unwrap_or(sign)).collect();
    if !text.contains([':', '时', '点']) && date(&text) != Err(FieldCode::InvalidDate) {
        return Err(FieldCode::NoTimeOfDay);
    }
    // The time of day starts at the first number that has a colon, or at the last number.
    let start = text.find([':', '时', '点']).unwrap_or(text.rfind(char::is_numeric).unwrap_or(0));
    let (day, time) =
        text.split_at(text[..start].trim_end_matches(|sign: char| sign.is_ascii_digit()).len());

    let parts = TIME_OF_DAY
        .as_ref()
        .and_then(|shape| shape.captures(time))
        .ok_or(FieldCode::InvalidDate)?;
    let number = |group| {
        parts.get(group).and_then(|digits| digits.as_str().parse::<i32>().ok()).unwrap_or(0)
    };
    let says = |words: &[&str], letter| {
        words.iter().any(|word| day.contains(word))
            || parts.get(4).is_some_and(|half| half.as_str() == letter)
    };
    let hour = match number(1) {
        12 if day.contains('晚') => 24,
        hour @ 1..12 if says(&["下午", "晚"], "p") => hour + 12,
        12 if says(&["上午", "凌晨"], "a") => 0,
        hour => hour,
    };
    let (minute, second) = (number(2), number(3));
    let is_bare_hour = !time.contains([':', '时', '点']) && parts.get(4).is_none();
    if is_bare_hour || minute > 59 || second > 59 || (hour, minute, second) > (24, 0, 0) {
        return Err(FieldCode::InvalidDate);
    }
    let east = parts.get(6).map(|sign| {
        (number(7) * 3600 + number(8) * 60) * if sign.as_str() == "-" { -1 } else { 1 }
    });
    let offset = east
        .or(parts.get(5).map(|_| 0))
        .map(|east| FixedOffset::east_opt(east).ok_or(FieldCode::InvalidDate));
    let since_midnight = TimeDelta::seconds((hour * 3600 + minute * 60 + second).into());
    Ok((NaiveDateTime::from(date(day)?) + since_midnight, offset.transpose()?))
}

/// Words other than a month's name, such as a weekday's, are passed over.
fn date(text: &str) -> Result<NaiveDate, FieldCode> {
    let parts = DATE_PARTS
        .iter()
        .flat_map(|parts| parts.find_iter(text))
        .map(|part| part.as_str())
        .collect_vec();
    let month = parts
        .iter()
        .find_map(|word| word.get(..3)?.parse::<Month>().ok())
        .map(|month| month.number_from_month().to_string());
    let numbers = parts.into_iter().filter(|part| part.starts_with(char::is_numeric)).collect_vec();
    let readings = match (month.as_deref(), &numbers[..]) {
        (Some(month), &[year, day]) if year.len() == 4 => vec![[year, month, day]],
        (Some(month), &[day, year]) => vec![[year, month, day]],
        (None, &[all]) if all.len() == 8 => vec![[&all[..4], &all[4..6], &all[6..]]],
        (None, &[year, month, day]) if year.len() == 4 || text.contains('年') => {
            vec![[year, month, day]]
        }
        // Wherever dates have points, the day comes first.
        (None, &[day, month, year]) if text.contains('.') => vec![[year, month, day]],
        (None, &[first, second, year]) => vec![[year, second, first], [year, first, second]],
        _ => Vec::new(),
    };
    let real = |[year, month, day]: [&str; 3]| {
        let year = year.parse::<i32>().ok()? + if year.len() == 2 { 2000 } else { 0 };
        NaiveDate::from_ymd_opt(year, month.parse().ok()?, day.parse().ok()?)
            .filter(|_| (2000..=9000).contains(&year))
    };
    match readings.into_iter().filter_map(real).dedup().collect_vec()[..] {
        [date] => Ok(date),
        [] => Err(FieldCode::InvalidDate),
        _ => Err(FieldCode::AmbiguousDate),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, FieldCode> {
        instant(&Value::of_text(text), "Europe/Berlin".parse().unwrap())
            .map(|at| at.to_string())
            .map_err(|error| error.code)
    }

    #[test]
    fn a_time_is_the_same_in_every_way_of_writing_it() {
        for text in [
            "2030-01-31 20:00",
            "2030-01-31T20:00:00.000",
            "2030/1/31 20:00:00",
            "2030.01.31 20:00",
            "31.01.2030 20:00 Uhr",
            "31.1.30 20:00",
            "31/01/2030 20:00",
            "1/31/2030 8:00 PM",
            "1/31/30 8 p.m.",
            "31-Jan-30 20:00",
            "Thursday, January 31st, 2030 at 8:00pm",
            "20300131 20:00",
            "2030年1月31日 20:00",
            "2030年1月31日 晚上8点",
            "２０３０／１／３１　下午８：００",
            "2030年1月31日20时00分",
            "2030-01-31T19:00:00Z",
            "2030-02-01T03:00:00+08:00",
            "2030-02-01 03:00 GMT+8",
            "2030-01-31 14:00 -0500",
            "2030-01-31 19:00 UTC",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2030-01-31T19:00:00.000Z"), "{text}");
        }
        assert_eq!(read("2030-01-31 24:00"), read("2030-02-01 12:00 AM"));
    }

    #[test]
    fn a_time_in_doubt_is_refused_with_its_cause() {
        assert_eq!(read("03/04/2030 20:00"), Err(FieldCode::AmbiguousDate));
        assert_eq!(read("2030-01-31"), Err(FieldCode::NoTimeOfDay));
        assert_eq!(
            [read("2030-03-31 02:30"), read("2030-10-27 02:30")],
            [Err(FieldCode::ClocksChange), Err(FieldCode::ClocksChange)]
        );
        for text in [
            "03/04",
            "03/04 20:00",
            "20:00",
            "2030-02-30 10:00",
            "2030-01-31 25:00",
            "2030-01-31 20:00 EST",
            "47514.83",
            "soon",
        ] {
            assert_eq!(read(text), Err(FieldCode::InvalidDate), "{text}");
        }
    }
}
