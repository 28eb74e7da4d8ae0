//! Countries, by their ISO 3166-1 alpha-2 codes.

use std::fmt;
use std::str::FromStr;

use rlibphonenumber::{PHONE_NUMBER_UTIL, Region};

use super::typed;
use super::wire::string_on_the_wire;

/// A country or territory that has phone numbers of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Country {
    pub(super) region: Region,
    calling_code: i32,
}

impl Country {
    pub(super) fn of(region: Region) -> Option<Self> {
        // Satellite phones and the like belong to a region called 001.
        let is_country = region.as_region_str().bytes().all(|byte| byte.is_ascii_alphabetic());
        let calling_code = PHONE_NUMBER_UTIL.get_country_code_for_region(region)?;
        is_country.then_some(Self { region, calling_code })
    }

    /// In the order of their codes.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<_> =
            PHONE_NUMBER_UTIL.get_supported_regions().filter_map(Self::of).collect();
        all.sort_by_cached_key(Self::to_string);
        all
    }

    /// What follows the `+` in its numbers. Several countries may share one.
    pub fn calling_code(self) -> i32 {
        self.calling_code
    }
}

impl FromStr for Country {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let code = typed::fold(text).to_ascii_uppercase();
        let code = if code == "UK" { "GB" } else { &code };
        let country = code.parse().ok().and_then(Self::of);
        country.ok_or("must be a two-letter country code, such as CN or US")
    }
}

impl fmt::Display for Country {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.region.as_region_str())
    }
}

string_on_the_wire!(Country, "country");
