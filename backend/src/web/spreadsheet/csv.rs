//! CSV that a spreadsheet opens as it was meant, or that a program reads as it is.

use std::io;

use futures_util::{Stream, StreamExt, stream};
use itertools::Itertools;
use poem_openapi::ApiResponse;
use poem_openapi::payload::Binary;
use unicode_normalization::UnicodeNormalization;

use super::table::{Cell, Column, attachment};

/// Without it Excel reads the file in the computer's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(ApiResponse)]
pub enum Csv {
    /// A header row, then one row for each item.
    #[oai(status = 200, content_type = "text/csv; charset=utf-8")]
    File(Binary<poem::Body>, #[oai(header = "Content-Disposition")] String),
}

/// A `plain` file has no byte order mark and no apostrophes.
pub fn csv<Row: 'static>(
    name: &str,
    columns: &'static [Column<Row>],
    pages: impl Stream<Item = io::Result<Vec<Row>>> + Send + 'static,
    plain: bool,
) -> Csv {
    let mark = if plain { "" } else { BYTE_ORDER_MARK };
    let head = format!("{mark}{}\r\n", columns.iter().map(|(name, _)| name).join(","));
    let rows = pages.map(move |page| {
        let mut writer =
            ::csv::WriterBuilder::new().terminator(::csv::Terminator::CRLF).from_writer(Vec::new());
        for row in &page? {
            writer.write_record(columns.iter().map(|(_, cell)| written(cell(row), plain)))?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    });
    let body = poem::Body::from_bytes_stream(stream::iter([Ok(head.into_bytes())]).chain(rows));
    Csv::File(Binary(body), attachment(&[name], "csv"))
}

fn written(cell: Cell, plain: bool) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Text(value) if !plain => text(&value),
        Cell::Text(value) | Cell::Code(value) => value,
        Cell::Count(count) => count.to_string(),
        Cell::Money(amount, currency) => currency.in_major_units(amount),
        Cell::Time(instant) => instant.to_string(),
    }
}

/// Puts an apostrophe before what a spreadsheet would run, or turn into a number or a date. Where
/// the list separator is a semicolon, each of those starts a cell too.
fn text(value: &str) -> String {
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
