//! Cells that hold a code, which a spreadsheet damages if it takes one for a number or a date.

use unicode_normalization::UnicodeNormalization;

use super::table::Value;
use crate::web::{FieldCode, FieldError};

const MAX_CHARS: usize = 100;

pub fn damaged(text: &str) -> FieldError {
    let detail = format!(
        "was changed by a spreadsheet that took it for a number or a date: {text}; format the column as text and enter it again"
    );
    FieldError::new(FieldCode::DamagedNumber, detail)
}

pub fn code(cell: &Value) -> Result<String, FieldError> {
    let text: String = cell.text().unwrap_or_default().nfkc().collect();
    let is_scientific = text.to_lowercase().split_once("e+").is_some_and(|(figures, power)| {
        figures.replace(',', ".").parse::<f64>().is_ok() && power.parse::<u8>().is_ok()
    });
    match cell {
        Value::Number(number) if number.abs() >= 1e15 || number.fract() != 0.0 => {
            Err(damaged(&format!("{number:E}")))
        }
        Value::Time(_) => Err(damaged(&text)),
        _ if is_scientific => Err(damaged(&text)),
        // These are what a formula shows when it fails.
        _ if text.starts_with('#') && text.ends_with(['!', '?']) || text == "#N/A" => {
            Err(FieldError::new(FieldCode::Malformed, format!("is the error {text}")))
        }
        _ if text.contains(char::is_control) => {
            Err(FieldError::new(FieldCode::InvalidCharacters, "must be on one line"))
        }
        _ if text.chars().count() > MAX_CHARS => {
            Err(FieldError::new(FieldCode::TooLong, "is too long").with_maximum(MAX_CHARS as i64))
        }
        // Data tools write a whole number so.
        _ => Ok(text
            .strip_suffix(".0")
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
            .unwrap_or(&text)
            .to_owned()),
    }
}
