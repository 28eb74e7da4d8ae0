//! What is wrong with one field of a request.

use std::fmt::Display;

use poem_openapi::{Enum, Object};

/// Why a field was refused, for a client that words the error in its own language. Codes are
/// stable, and new ones may be added: show `detail` for one that you do not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
#[oai(rename = "FieldErrorCode", rename_all = "snake_case")]
pub enum FieldCode {
    Required,
    UnknownField,
    WrongType,
    Malformed,
    TooShort,
    TooLong,
    TooFew,
    TooMany,
    OutOfRange,
    UnknownValue,
    UnknownId,
    Duplicate,
    NotAllowed,
    InvalidCharacters,
    InvalidTime,
    InvalidCurrency,
    InvalidUrl,
    InvalidPictureUrl,
    InvalidPicture,
    InvalidLogin,
    InvalidEmail,
    ThrowawayEmail,
    InvalidPhone,
    NotMobile,
    CountryRequired,
    InvalidCountry,
    CountryNotServed,
    UnknownPlace,
    InvalidPostalCode,
    PostalCodeElsewhere,
    InvalidCode,
    MustNotBeZero,
    MustFollowStart,
    MustBeDuringSale,
    MustMatchVariants,
    NotChargeable,
    InPast,
    PrivateAddress,
    WrongEncoding,
    NotASpreadsheet,
    MissingColumn,
    AmbiguousNumber,
    DamagedNumber,
    InvalidNumber,
    TooManyDecimals,
    AmbiguousDate,
    InvalidDate,
    NoTimeOfDay,
    ClocksChange,
    Conflicting,
    UnknownOrder,
    OrderNotPaid,
    OrderClosed,
}

#[derive(Clone, Debug, Object)]
#[oai(skip_serializing_if_is_none)]
pub struct FieldError {
    /// A JSON Pointer into the body, or a slash and the name of a parameter.
    pub pointer: String,
    pub code: FieldCode,
    /// In English. It completes a sentence that starts with the field's name.
    pub detail: String,
    /// With `too_short`, `too_few` and `out_of_range`: the least that is allowed.
    pub minimum: Option<i64>,
    /// With `too_long`, `too_many` and `out_of_range`: the most that is allowed.
    pub maximum: Option<i64>,
    /// In a workbook: the sheet's name.
    pub sheet: Option<String>,
    /// In a spreadsheet: the row, counted from 1 as a spreadsheet shows it.
    pub row: Option<u32>,
    /// In a spreadsheet: the column's heading, as the file has it.
    pub column: Option<String>,
}

impl FieldError {
    /// An error about the whole body, until [`FieldError::at`] names a field.
    pub fn new(code: FieldCode, detail: impl Display) -> Self {
        let detail = detail.to_string();
        Self {
            pointer: String::new(),
            code,
            detail,
            minimum: None,
            maximum: None,
            sheet: None,
            row: None,
            column: None,
        }
    }

    pub fn at(self, pointer: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), ..self }
    }

    pub fn with_minimum(self, minimum: i64) -> Self {
        Self { minimum: Some(minimum), ..self }
    }

    pub fn with_maximum(self, maximum: i64) -> Self {
        Self { maximum: Some(maximum), ..self }
    }
}
