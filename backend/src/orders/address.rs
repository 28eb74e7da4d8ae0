//! A delivery address, and the one form in which it is kept.

use itertools::Itertools;
use phonenumber::{Mode, country};
use poem_openapi::Object;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::web::{FieldCode, Problem, Result};

/// Digits in an international number, its country code included.
const PHONE_DIGITS: std::ops::RangeInclusive<usize> = 8..=15;

#[derive(Clone, Debug, PartialEq, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Address {
    /// The recipient.
    #[oai(validator(min_length = 1, max_length = 100))]
    pub name: String,
    /// Read as a number in `country` unless it starts with `+`. It is sent back in E.164.
    #[oai(validator(min_length = 1, max_length = 40))]
    pub phone: String,
    /// An ISO 3166-1 alpha-2 code, such as CN or US.
    #[oai(validator(min_length = 1, max_length = 100))]
    pub country: String,
    /// The province or state.
    #[oai(validator(max_length = 100))]
    pub region: Option<String>,
    #[oai(validator(min_length = 1, max_length = 100))]
    pub city: String,
    #[oai(validator(min_length = 1, max_length = 200))]
    pub line1: String,
    #[oai(validator(max_length = 200))]
    pub line2: Option<String>,
    #[oai(validator(max_length = 20))]
    pub postal_code: Option<String>,
}

impl Address {
    pub(super) fn cleaned(self) -> Result<Self> {
        let narrow = |text: &str| text.nfkc().collect::<String>().to_uppercase();
        let one_line = |text: &str| text.split_whitespace().join(" ");
        let optional =
            |text: Option<String>| text.map(|text| one_line(&text)).filter(|text| !text.is_empty());

        let country = narrow(&self.country);
        let region = country.parse().map_err(|_| {
            Problem::invalid(
                "/country",
                FieldCode::InvalidCountry,
                "must be a two-letter country code, such as CN or US",
            )
        })?;
        let phone = e164(&narrow(&self.phone), region).ok_or_else(|| {
            let why = format!("is not a phone number in {country}; start one from elsewhere with + and its country code");
            Problem::invalid("/phone", FieldCode::InvalidPhone, why)
        })?;
        Ok(Self {
            name: one_line(&self.name),
            phone,
            country,
            region: optional(self.region),
            city: one_line(&self.city),
            line1: one_line(&self.line1),
            line2: optional(self.line2),
            postal_code: optional(self.postal_code.as_deref().map(narrow)),
        })
    }
}

/// A number given in full is taken even from a range newer than the library's list, since refusing
/// it would cost the buyer the order.
fn e164(typed: &str, region: country::Id) -> Option<String> {
    if typed.chars().any(char::is_alphabetic) {
        return None;
    }
    let dialled: String =
        typed.chars().filter(|sign| sign.is_ascii_digit() || *sign == '+').collect();
    let in_full = dialled.starts_with('+');
    let number = phonenumber::parse((!in_full).then_some(region), &dialled).ok()?;
    let e164 = number.format().mode(Mode::E164).to_string();
    (number.is_valid() || in_full && PHONE_DIGITS.contains(&(e164.len() - 1))).then_some(e164)
}

#[cfg(test)]
mod tests {
    use super::country::Id::{CN, GB, IT, US};
    use super::*;

    #[test]
    fn a_phone_number_is_read_as_people_write_it() {
        for (typed, region, expected) in [
            ("138 0013 8000", CN, Some("+8613800138000")),
            ("0086-138-0013-8000", CN, Some("+8613800138000")),
            ("(+86) 138.0013.8000", US, Some("+8613800138000")),
            ("010-6552 9988", CN, Some("+861065529988")),
            ("020 7946 0958", GB, Some("+442079460958")),
            ("+44 (0)20 7946 0958", CN, Some("+442079460958")),
            ("02 1234 5678", IT, Some("+390212345678")),
            ("(415) 555-0123", US, Some("+14155550123")),
            ("138 0013 800", CN, None),
            ("+1 415", US, None),
            ("415 555 0123 or 0124", US, None),
        ] {
            assert_eq!(e164(typed, region).as_deref(), expected, "{typed}");
        }
    }
}
