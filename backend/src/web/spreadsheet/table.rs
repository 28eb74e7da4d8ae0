use std::fmt::Display;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::types::{Currency, Timestamp};

const MAX_NAME_CHARS: usize = 80;

/// A heading, and how a row gives its cell.
pub type Column<Row> = (&'static str, fn(&Row) -> Cell);

pub enum Cell {
    Empty,
    /// What somebody typed.
    Text(String),
    /// An id or a name of the shop's own, which no spreadsheet mistakes for anything else.
    Code(String),
    Count(i32),
    Money(i64, Currency),
    Time(Timestamp),
}

impl Cell {
    pub fn text(value: &str) -> Self {
        Self::Text(value.to_owned())
    }

    pub fn optional(value: &Option<String>) -> Self {
        value.clone().map_or(Self::Empty, Self::Text)
    }

    pub fn code(value: impl Display) -> Self {
        Self::Code(value.to_string())
    }

    pub fn optional_code(value: Option<impl Display>) -> Self {
        value.map_or(Self::Empty, Self::code)
    }
}

/// A `Content-Disposition`. Clients that know RFC 8187 get the name in any script.
pub fn attachment(words: &[&str], extension: &str) -> String {
    let name = |keeps: fn(&char) -> bool| {
        let parts = words.iter().flat_map(|word| word.split(move |sign| !keeps(&sign)));
        let short = parts
            .filter(|part| !part.is_empty())
            .map(|part| part.chars().take(MAX_NAME_CHARS).collect::<String>());
        itertools::join(short, "-")
    };
    let (ascii, full) = (name(char::is_ascii_alphanumeric), name(|sign| sign.is_alphanumeric()));
    let header = format!(r#"attachment; filename="{ascii}.{extension}""#);
    if full == ascii {
        return header;
    }
    format!(
        "{header}; filename*=UTF-8''{}.{extension}",
        utf8_percent_encode(&full, NON_ALPHANUMERIC)
    )
}
