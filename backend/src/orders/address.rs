//! A delivery address, and the one form in which it is kept.

use itertools::Itertools;
use poem_openapi::Object;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::types::{Country, Dialled, Phone};
use crate::web::{FieldCode, Problem, Result};

#[derive(Clone, Debug, PartialEq, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Address {
    /// The recipient.
    #[oai(validator(min_length = 1, max_length = 100))]
    pub name: String,
    /// Read as a number in `country` unless it starts with `+`. It is sent back in E.164.
    #[oai(validator(min_length = 1, max_length = 40))]
    pub phone: String,
    /// The number to show, with spaces. It is ignored in a request.
    #[oai(read_only)]
    #[serde(skip)]
    pub phone_display: Option<String>,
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
    pub(super) fn for_display(self) -> Self {
        Self { phone_display: Some(Phone::spaced(&self.phone)), ..self }
    }

    pub(super) fn cleaned(self) -> Result<Self> {
        let narrow = |text: &str| text.nfkc().collect::<String>().to_uppercase();
        let one_line = |text: &str| text.split_whitespace().join(" ");
        let optional =
            |text: Option<String>| text.map(|text| one_line(&text)).filter(|text| !text.is_empty());

        let country: Country = self
            .country
            .parse()
            .map_err(|fault| Problem::invalid("/country", FieldCode::InvalidCountry, fault))?;
        let phone = e164(&self.phone, country).ok_or_else(|| {
            let why = format!("is not a phone number in {country}; start one from elsewhere with + and its country code");
            Problem::invalid("/phone", FieldCode::InvalidPhone, why)
        })?;
        Ok(Self {
            name: one_line(&self.name),
            phone,
            phone_display: None,
            country: country.to_string(),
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
fn e164(typed: &str, country: Country) -> Option<String> {
    let dialled = Dialled::new(typed)?;
    let phone = dialled.read(Some(country))?;
    (phone.is_valid() || dialled.international && phone.has_possible_length())
        .then(|| phone.to_string())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_of_an_unknown_range_needs_its_country_code_and_a_possible_length() {
        for (typed, country, expected) in [
            ("010-6552 9988", "CN", Some("+861065529988")),
            ("(+86) 138.0013.8000", "US", Some("+8613800138000")),
            ("+1 299 555 0123", "US", Some("+12995550123")),
            ("299 555 0123", "US", None),
            ("+1 415 555 012", "US", None),
            ("+1 555 0123", "US", None),
            ("+7122345678", "RU", None),
        ] {
            assert_eq!(
                super::e164(typed, country.parse().unwrap()).as_deref(),
                expected,
                "{typed}"
            );
        }
    }
}
