//! States and provinces, and mainland China's cities and districts, by whatever name they are typed.

use std::sync::OnceLock;

use itertools::Itertools;
use poem_openapi::Object;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::postal_code::Pattern;

#[derive(Object, Deserialize)]
#[oai(rename = "AddressRegion", skip_serializing_if_is_none)]
pub(super) struct Region {
    /// What an address has as its `region`, such as `CA`.
    pub value: String,
    /// In the country's own language, such as `California`.
    pub name: String,
    /// Where `name` is in another script. It can be sent as the `region` too.
    pub latin_name: Option<String>,
    /// In mainland China only.
    pub cities: Option<Vec<City>>,
    #[oai(skip)]
    #[serde(default)]
    pub postal_start: Pattern,
    #[oai(skip)]
    #[serde(default)]
    spellings: Vec<String>,
    #[oai(skip)]
    #[serde(skip)]
    folded_names: OnceLock<Vec<String>>,
}

#[derive(Object, Deserialize)]
#[oai(rename = "AddressCity")]
pub(super) struct City {
    pub name: String,
    pub districts: Vec<String>,
}

/// Letters and digits alone, without case, width or accents.
fn fold(name: &str) -> String {
    name.nfkd().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_latin(text: &str) -> bool {
    // Greek is the first block after those of Latin.
    fold(text).chars().all(|sign| sign < '\u{370}')
}

/// The region that `typed` names. A code may have its country's before it, as in `US-CA`.
pub(super) fn find<'a>(regions: &'a [Region], typed: &str, country: &str) -> Option<&'a Region> {
    let named = |name: &str| regions.iter().find(|one| one.names().iter().any(|own| own == name));
    let folded = fold(typed);
    named(&folded).or_else(|| {
        let (start, code) = typed.split_once('-')?;
        start.eq_ignore_ascii_case(country).then(|| named(&fold(code)))?
    })
}

/// The only region that has a city of this name.
pub(super) fn of_city<'a>(regions: &'a [Region], city: &str) -> Option<&'a Region> {
    regions.iter().filter(|region| region.city(city).is_some()).exactly_one().ok()
}

/// People shorten a Chinese place's name, as 杭州 for 杭州市 or 延边州 for 延边朝鲜族自治州, or
/// run it together with the next part of the address.
fn is_same_place(name: &str, typed: &str) -> bool {
    let typed = fold(typed);
    let stem =
        typed.strip_suffix(['市', '县', '区', '州', '盟']).filter(|stem| stem.chars().count() > 1);
    typed.contains(name) || typed.chars().count() > 1 && name.starts_with(stem.unwrap_or(&typed))
}

impl Region {
    fn names(&self) -> &[String] {
        self.folded_names.get_or_init(|| {
            let own = [&self.value, &self.name].into_iter().chain(&self.latin_name);
            own.chain(&self.spellings).map(|name| fold(name)).collect()
        })
    }

    pub fn city(&self, typed: &str) -> Option<&City> {
        self.cities.iter().flatten().find(|city| is_same_place(&city.name, typed))
    }

    /// The lists are in Chinese, so they say nothing against a name in Latin letters. People give
    /// a county as their city, and some apps call a municipality's one city 市辖区.
    pub fn lacks_city(&self, typed: &str) -> bool {
        let Some(cities) = self.cities.as_ref().filter(|_| !is_latin(typed)) else { return false };
        let known = self.city(typed).is_some() || cities.iter().any(|city| city.has(typed));
        !known && typed != "市辖区"
    }
}

impl City {
    fn has(&self, typed: &str) -> bool {
        self.districts.iter().any(|name| is_same_place(name, typed))
    }

    pub fn lacks_district(&self, typed: &str) -> bool {
        !(self.districts.is_empty() || is_latin(typed) || self.has(typed))
    }
}
