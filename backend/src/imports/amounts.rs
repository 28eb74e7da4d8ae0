//! Prices and counts as people write them. The console's fields read prices by the same rules.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::table::Value;
use crate::types::{Currency, typed};
use crate::web::{FieldCode, FieldError};

/// A whole part, and maybe a fraction: with no groups, with commas between them, or with points.
static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let forms = [
        r"^(\d*)(?:[.,](\d*))?$",
        r"^([1-9]\d{0,2}(?:,\d{2,4})*,\d{3})(?:\.(\d*))?$",
        r"^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d*))?$",
    ];
    forms.into_iter().flat_map(Regex::new).collect()
});

/// In minor units. The currency's own code or sign may stand before or after it.
pub fn money(cell: &Value, currency: &Currency) -> Result<i64, FieldError> {
    let (code, sign) = (currency.code().to_lowercase(), typed::fold(&currency.sign()));
    let words: &[&str] = match currency.code() {
        "CNY" => &["rmb", "元", "¥"],
        "JPY" => &["円"],
        _ => &[],
    };
    decimal(cell, currency.decimals().into(), |name| {
        name == code || words.contains(&name) || sign.ends_with(name) || name.ends_with(&sign)
    })
}

pub fn count(cell: &Value) -> Result<i64, FieldError> {
    decimal(cell, 0, |_| false)
}

/// Times ten to the power of `decimals`.
fn decimal(
    cell: &Value,
    decimals: usize,
    is_unit: impl Fn(&str) -> bool,
) -> Result<i64, FieldError> {
    let typed = match cell {
        // Six places drop the noise of a spreadsheet's arithmetic.
        Value::Number(number) => format!("{number:.6}"),
        other => other.text().unwrap_or_default(),
    };
    let unreadable = || {
        FieldError::new(
            FieldCode::InvalidNumber,
            format!("is not a number that can be read: {}", cell.text().unwrap_or_default()),
        )
    };
    let clean = typed::fold(&typed)
        .replace(|sign: char| sign.is_whitespace() || "'’٬".contains(sign), "")
        .replace('٫', ".");
    let clean: String = clean.chars().map(|sign| typed::digit(sign).unwrap_or(sign)).collect();
    let is_figure = |sign: char| sign.is_ascii_digit() || ".,".contains(sign);
    let figures = clean.trim_matches(|sign| !is_figure(sign));
    let (before, after) = clean
        .split_once(figures)
        .filter(|_| figures.contains(char::is_numeric))
        .ok_or_else(unreadable)?;
    if ![before, after]
        .iter()
        .all(|name| name.is_empty() || !name.contains(['-', '(']) && is_unit(name))
    {
        return Err(unreadable());
    }

    // One mark before three digits may be either kind. A comma groups, unless there can be three decimals.
    let lone = figures.split_once(['.', ',']).filter(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && !rest.contains(['.', ','])
    });
    if lone.is_some() && figures.contains(if decimals < 3 { '.' } else { ',' }) {
        let detail = format!(
            "is ambiguous: the mark in {figures} could be a decimal point or group thousands; write it with no groups"
        );
        return Err(FieldError::new(FieldCode::AmbiguousNumber, detail));
    }
    let mut forms = FORMS.iter().skip(usize::from(lone.is_some() && figures.contains(',')));
    let parts = forms.find_map(|form| form.captures(figures)).ok_or_else(unreadable)?;
    let fraction = parts.get(2).map_or("", |fraction| fraction.as_str()).trim_end_matches('0');
    if fraction.len() > decimals {
        return Err(FieldError::new(
            FieldCode::TooManyDecimals,
            format!("has more than {decimals} decimals"),
        )
        .with_maximum(decimals as i64));
    }
    format!("0{}{fraction:0<decimals$}", parts[1].replace(['.', ','], ""))
        .parse()
        .map_err(|_| unreadable())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, currency: &str) -> Result<i64, FieldCode> {
        money(&Value::of_text(text), &currency.parse().unwrap()).map_err(|error| error.code)
    }

    #[test]
    fn a_price_is_the_same_in_every_way_of_writing_it() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let (thousands, rest, cents) =
                (random.i64(1..1000), random.i64(0..1000), random.i64(0..100));
            let minor = thousands * 100_000 + rest * 100 + cents;
            for (group, point) in [
                ("", "."),
                ("", ","),
                (",", "."),
                (".", ","),
                (" ", ","),
                ("\u{202f}", ","),
                ("'", "."),
            ] {
                let text = format!("{thousands}{group}{rest:03}{point}{cents:02}");
                assert_eq!(
                    (read(&text, "EUR"), read(&format!("{text} €"), "EUR")),
                    (Ok(minor), Ok(minor)),
                    "{text}"
                );
            }
            assert_eq!(
                money(&Value::Number(minor as f64 / 100.0), &Currency::yuan()).unwrap(),
                minor
            );
        }
        assert_eq!(
            [read("￥１２９９", "CNY"), read("1,299元", "CNY"), read("US$1299", "USD")],
            [Ok(129_900); 3]
        );
    }

    #[test]
    fn a_price_in_doubt_is_refused_with_its_cause() {
        assert_eq!(read("1.299", "EUR"), Err(FieldCode::AmbiguousNumber));
        assert_eq!(read("1,299", "KWD"), Err(FieldCode::AmbiguousNumber));
        assert_eq!(read("9.5", "JPY"), Err(FieldCode::TooManyDecimals));
        for text in ["-5", "-€5", "$5", "free", "1.2.3", "5E+3", "."] {
            assert_eq!(read(text, "EUR"), Err(FieldCode::InvalidNumber), "{text}");
        }
    }
}
