//! Postal codes, read as people type them and written as their country does.

use itertools::Itertools;
use poem_openapi::Object;
use regex_lite::Regex;
use serde::{Deserialize, Deserializer};

use crate::types::{Country, typed};

const SEPARATORS: [char; 2] = [' ', '-'];

#[derive(Default)]
pub(super) struct Pattern(Option<Regex>);

impl Pattern {
    /// Where the data gives no pattern, anything fits.
    pub fn fits(&self, code: &str) -> bool {
        self.0.as_ref().is_none_or(|regex| regex.is_match(code))
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let regex = Regex::new(&String::deserialize(from)?).map_err(serde::de::Error::custom)?;
        Ok(Self(Some(regex)))
    }
}

/// A country that has no postal codes has none of this.
#[derive(Object, Deserialize)]
pub(super) struct PostalCodes {
    /// There is at least one.
    pub examples: Vec<String>,
    #[oai(skip)]
    pattern: Pattern,
    /// What people write before a code though it is no part of it, such as `L` in Luxembourg.
    #[oai(skip)]
    prefix: String,
}

/// Upper case, with ASCII digits and hyphens.
pub(super) fn tidy(typed: &str) -> String {
    let plain = |sign| if typed::is_dash(sign) { '-' } else { typed::digit(sign).unwrap_or(sign) };
    let folded: String = typed::fold(typed).chars().map(plain).collect();
    folded.trim_start_matches('〒').to_uppercase().split_whitespace().join(" ")
}

fn compact(code: &str) -> String {
    code.chars().filter(|sign| !SEPARATORS.contains(sign) && *sign != '.').collect()
}

impl PostalCodes {
    /// The code as the country writes it, if the [`tidy`] text is one of its codes.
    pub fn read(&self, tidy: &str, country: Country) -> Option<String> {
        let whole = Some(compact(tidy)).filter(|code| code.is_ascii())?;
        let without = |prefix: &str| whole.strip_prefix(prefix).map(str::to_owned);
        // Old habit puts a country's letter first, as in D-10115.
        let after_letter = tidy.split_once('-').filter(|(start, _)| {
            start.len() == 1 && start.chars().all(|sign| sign.is_ascii_alphabetic())
        });
        // Every Latvian code starts with LV, so people leave that out.
        let letters = self.examples[0].split(|sign: char| !sign.is_ascii_alphabetic()).next();
        let shared = letters.filter(|letters| {
            letters.len() == 2 && self.examples.iter().all(|one| one.starts_with(letters))
        });
        let readings = [
            Some(whole.clone()),
            without(&country.to_string()),
            without(&self.prefix),
            after_letter.map(|(_, rest)| compact(rest)),
            shared.map(|letters| format!("{letters}{whole}")),
        ];
        let mut readings = readings.iter().flatten();
        readings.find_map(|code| self.spacings(code).find(|spaced| self.pattern.fits(spaced)))
    }

    /// Ways to write `code`, the likeliest first: spaced like an example of its length, like any
    /// other example, not at all, and with one separator anywhere.
    fn spacings(&self, code: &str) -> impl Iterator<Item = String> {
        let split =
            move |at: usize, separator| format!("{}{separator}{}", &code[..at], &code[at..]);
        let (alike, others): (Vec<_>, Vec<_>) =
            self.examples.iter().partition(|example| compact(example).len() == code.len());
        let like = move |example: &String| {
            let from_end = example.chars().rev().find_position(|sign| SEPARATORS.contains(sign));
            match from_end {
                Some((tail, separator)) if tail < code.len() => split(code.len() - tail, separator),
                _ => code.to_owned(),
            }
        };
        let anywhere = (1..code.len()).cartesian_product(['-', ' ']);
        let by_example = alike.into_iter().chain(others).map(like);
        by_example.chain([code.to_owned()]).chain(anywhere.map(move |(at, sign)| split(at, sign)))
    }
}
