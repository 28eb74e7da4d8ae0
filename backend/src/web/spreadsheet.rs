//! CSV that a spreadsheet opens as it was meant.

use std::io;

use itertools::Itertools;
use poem_openapi::ApiResponse;
use poem_openapi::payload::Binary;
use unicode_normalization::UnicodeNormalization;

use super::{Problem, Result};

/// Without it Excel reads the file in the computer's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(ApiResponse)]
pub enum Spreadsheet {
    /// A header row, then one row for each item.
    #[oai(status = 200, content_type = "text/csv; charset=utf-8")]
    Csv(Binary<poem::Body>, #[oai(header = "Content-Disposition")] String),
}

impl Spreadsheet {
    pub fn new(name: &'static str, body: poem::Body) -> Self {
        Self::Csv(Binary(body), format!(r#"attachment; filename="{name}.csv""#))
    }
}

/// The start of a file with these columns.
pub fn head(names: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Vec<u8>> {
    Ok([BYTE_ORDER_MARK.as_bytes(), &rows([names]).map_err(Problem::internal)?].concat())
}

pub fn rows(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<[u8]>>>) -> io::Result<Vec<u8>> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    writer.into_inner().map_err(|error| error.into_error())
}

pub fn optional(value: &Option<String>) -> String {
    value.as_deref().map(text).unwrap_or_default()
}

/// Puts an apostrophe before what a spreadsheet would run, or turn into a number or a date. Where
/// the list separator is a semicolon, each of those starts a cell too.
pub fn text(value: &str) -> String {
    let value = value.replace(char::is_control, " ");
    let mut parts = value.split(';').map(|part| {
        let mut signs = part.nfkc().filter(|sign| !sign.is_whitespace() && *sign != '"').peekable();
        let formula = signs.peek().is_some_and(|first| "=+-@".contains(*first));
        let number = signs.all(|sign| !sign.is_alphabetic() || "eE".contains(sign))
            && part.contains(char::is_numeric);
        format!("{}{part}", if formula || number { "'" } else { "" })
    });
    parts.join(";")
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn text_stays_text() {
        for plain in ["张伟", "12 Main St", "SF1234567890123", "ada@example.com", "O'Neil", "e", ""]
        {
            assert_eq!(text(plain), plain);
        }
        for risky in [
            "=1+1",
            "+8613800138000",
            "-x",
            "@SUM(A1)",
            " =A1",
            "＝A1",
            "01234",
            "1E5",
            "3/4",
            "１２",
        ] {
            assert_eq!(text(risky), format!("'{risky}"));
        }
        assert_eq!(text("\t=A1"), "' =A1");
        assert_eq!(text("a;=A1\r\n=A2"), "a;'=A1  =A2");
    }
}
