//! A delivery address, and the one form in which it is kept.

mod format;
mod lines;
mod postal_code;
mod region;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use poem_openapi::Object;
use serde::{Deserialize, Serialize};

use self::format::AddressFieldName;
pub use self::format::AddressFormat;
use self::region::{Region, is_latin};
use crate::types::{Country, Dialled, Phone};
use crate::web::{FieldCode, FieldError, Problem, Reason, Result};

/// Which parts are needed depends on the country: see `GET /countries/{code}/address-format`.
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
    /// The province or state, by any of its names. It is sent back as its country writes it.
    #[oai(validator(max_length = 100))]
    pub region: Option<String>,
    /// It may be empty or left out only in a country that needs none, such as Singapore.
    #[oai(default, validator(max_length = 100))]
    pub city: String,
    /// The part of the city, as in mainland China or Brazil. It is never required.
    #[oai(validator(max_length = 100))]
    pub district: Option<String>,
    #[oai(validator(min_length = 1, max_length = 200))]
    pub line1: String,
    #[oai(validator(max_length = 200))]
    pub line2: Option<String>,
    #[oai(validator(max_length = 20))]
    pub postal_code: Option<String>,
    /// In a request, the buyer stands by the address even if its country's rules doubt it. In an
    /// answer it is there only if they did doubt it.
    pub confirmed: Option<bool>,
}

impl Address {
    pub(super) fn for_display(self) -> Self {
        Self { phone_display: Some(Phone::spaced(&self.phone)), ..self }
    }

    pub(super) fn country(&self) -> Result<Country> {
        let country = self.country.parse();
        country.map_err(|fault| Problem::invalid("/country", FieldCode::InvalidCountry, fault))
    }

    /// Refuses an address that cannot be right, and one that its country's rules doubt unless the
    /// buyer has confirmed it.
    pub(super) fn cleaned(self) -> Result<Self> {
        let one_line = |text: &str| text.split_whitespace().join(" ");
        let optional =
            |text: Option<String>| text.map(|text| one_line(&text)).filter(|text| !text.is_empty());

        let country = self.country()?;
        let phone = e164(&self.phone, country).ok_or_else(|| {
            let why = format!("is not a phone number in {country}; start one from elsewhere with + and its country code");
            Problem::invalid("/phone", FieldCode::InvalidPhone, why)
        })?;
        let mut address = Self {
            name: one_line(&self.name),
            phone,
            phone_display: None,
            country: country.to_string(),
            region: optional(self.region),
            city: one_line(&self.city),
            district: optional(self.district),
            line1: one_line(&self.line1),
            line2: optional(self.line2),
            postal_code: optional(self.postal_code.as_deref().map(postal_code::tidy)),
            confirmed: None,
        };
        if address.city.is_empty() && AddressFormat::of(country).requires(AddressFieldName::City) {
            return Err(Problem::invalid("/city", FieldCode::Required, "is required"));
        }
        let doubts = address.follow(country);
        if doubts.is_empty() {
            Ok(address)
        } else if self.confirmed == Some(true) {
            Ok(Self { confirmed: Some(true), ..address })
        } else {
            Err(Problem::invalid_fields(doubts).because(Reason::AddressDoubted))
        }
    }

    /// Writes the region and the postal code as the country does, and returns what its rules doubt.
    fn follow(&mut self, country: Country) -> Vec<FieldError> {
        let format = AddressFormat::of(country);
        let region = match &self.region {
            Some(typed) => region::find(&format.regions, typed, &self.country),
            None => region::of_city(&format.regions, &self.city),
        };
        let place = match region {
            Some(region) => self.follow_region(region),
            None => self.doubt_unlisted_region(format),
        };
        place.into_iter().chain(self.follow_postal_codes(country, region)).collect()
    }

    fn follow_region(&mut self, region: &Region) -> Option<FieldError> {
        // A courier abroad may be unable to print the country's own script.
        let in_latin = self.region.as_deref().is_some_and(is_latin) && is_latin(&self.line1);
        let latin_name =
            region.latin_name.as_ref().filter(|_| in_latin && !is_latin(&region.value));
        self.region = Some(latin_name.unwrap_or(&region.value).clone());

        let unknown = |pointer, within: &str| {
            let why = format!("is not a known place in {within}");
            Some(FieldError::new(FieldCode::UnknownPlace, why).at(pointer))
        };
        match (region.city(&self.city), &self.district) {
            (None, _) if region.lacks_city(&self.city) => unknown("/city", &region.name),
            (Some(city), Some(typed)) if city.lacks_district(typed) => {
                unknown("/district", &city.name)
            }
            _ => None,
        }
    }

    fn doubt_unlisted_region(&self, format: &AddressFormat) -> Option<FieldError> {
        let country = &self.country;
        let (code, why) = match self.region {
            _ if !format.requires(AddressFieldName::Region) => return None,
            None => (FieldCode::Required, format!("is required in {country}")),
            Some(_) if format.regions.is_empty() => return None,
            Some(_) => (FieldCode::UnknownPlace, format!("is not a known region of {country}")),
        };
        Some(FieldError::new(code, why).at("/region"))
    }

    fn follow_postal_codes(
        &mut self,
        country: Country,
        region: Option<&Region>,
    ) -> Option<FieldError> {
        let format = AddressFormat::of(country);
        let codes = format.postal_codes.as_ref()?;
        let doubt = |code, why: String| Some(FieldError::new(code, why).at("/postal_code"));
        let Some(typed) = &mut self.postal_code else {
            let required = format.requires(AddressFieldName::PostalCode);
            return doubt(FieldCode::Required, format!("is required in {country}"))
                .filter(|_| required);
        };
        let Some(written) = codes.read(typed, country) else {
            let why = format!("is not a postal code of {country}, such as {}", codes.examples[0]);
            return doubt(FieldCode::InvalidPostalCode, why);
        };
        *typed = written;
        let elsewhere = region.filter(|region| !region.postal_start.fits(typed))?;
        doubt(FieldCode::PostalCodeElsewhere, format!("is not in {}", elsewhere.name))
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
