//! How each country writes its addresses. The server's checks and the address form both follow
//! `formats.json`, which `scripts/make-address-data` writes from the sources in `CREDITS.md`.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use poem_openapi::types::ToJSON;
use poem_openapi::{Enum, Object};
use serde::Deserialize;

use super::postal_code::PostalCodes;
use super::region::Region;
use crate::types::Country;
use crate::web::Prepared;

static FORMATS: LazyLock<HashMap<String, AddressFormat>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("formats.json")).expect("a test reads the embedded formats")
});

/// The parts of an address in one country, apart from the recipient and the phone number.
#[derive(Object, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct AddressFormat {
    /// In the order that the country writes them. `line2` may always follow `line1`.
    fields: Vec<AddressField>,
    pub(super) postal_codes: Option<PostalCodes>,
    /// Empty if the country has no list of them.
    #[serde(default)]
    pub(super) regions: Vec<Region>,
    #[oai(skip)]
    #[serde(skip)]
    prepared: OnceLock<Prepared>,
}

#[derive(Object, Deserialize)]
struct AddressField {
    name: AddressFieldName,
    label: AddressLabel,
    required: bool,
}

#[derive(Clone, Copy, PartialEq, Enum, Deserialize)]
#[oai(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(super) enum AddressFieldName {
    #[oai(rename = "line1")]
    Line1,
    District,
    City,
    Region,
    PostalCode,
}

/// What the country calls a field.
#[derive(Enum, Deserialize)]
#[oai(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
enum AddressLabel {
    Street,
    Neighborhood,
    Suburb,
    District,
    City,
    Area,
    County,
    Department,
    Emirate,
    Island,
    Parish,
    Prefecture,
    Province,
    State,
    PostalCode,
    ZipCode,
    PinCode,
    Eircode,
}

impl AddressFormat {
    pub(super) fn order(&self) -> impl Iterator<Item = AddressFieldName> {
        self.fields.iter().map(|field| field.name)
    }

    pub fn of(country: Country) -> &'static Self {
        // ZZ stands for any country that the data does not know.
        FORMATS.get(&country.to_string()).unwrap_or_else(|| &FORMATS["ZZ"])
    }

    pub(super) fn requires(&self, name: AddressFieldName) -> bool {
        self.fields.iter().any(|field| field.name == name && field.required)
    }

    /// It changes only with a release.
    pub fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| {
            let json = self.to_json_string().into();
            Prepared::new(json, "application/json; charset=utf-8", "public, max-age=86400")
        })
    }
}
