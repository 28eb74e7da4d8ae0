//! The words that an order is found by. What is stored and what is typed are folded alike, so case,
//! width, accents and separators make no difference.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Address;
use crate::types::{Dialled, Phone};

/// A shorter word must match whole: as a prefix it would match much of the shop.
const MIN_PREFIX_CHARS: usize = 3;
/// Couriers and buyers quote a number by its last digits.
const PHONE_TAIL_DIGITS: usize = 4;

/// Chinese has no spaces, so each ideograph is a word.
fn split(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for sign in text.nfkd().filter(|sign| !is_combining_mark(*sign)).flat_map(char::to_lowercase) {
        match sign {
            '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => spaced.extend([' ', sign, ' ']),
            _ => spaced.push(if sign.is_alphanumeric() { sign } else { ' ' }),
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn of_address(address: &Address) -> Vec<String> {
    let full = split(&address.phone).concat();
    let national =
        Phone::from_stored(&address.phone).map_or(full.clone(), |phone| phone.national());
    let tail = &full[full.len().saturating_sub(PHONE_TAIL_DIGITS)..];
    let phones = [&full, national.trim_start_matches('0'), tail].map(str::to_owned);
    split(&address.name).into_iter().chain(phones).filter(|word| !word.is_empty()).collect()
}

pub fn of_tracking(number: Option<&str>) -> Vec<String> {
    number
        .map(|number| split(number).concat())
        .into_iter()
        .filter(|word| !word.is_empty())
        .collect()
}

/// A `tsquery` for all the words typed, or for the one that they make together, as the groups of a
/// number do. Words are only letters and digits, so they need no escaping.
pub fn query(typed: &str) -> Option<String> {
    let term = |word: &str| {
        let whole = word.chars().count() < MIN_PREFIX_CHARS;
        format!("'{word}'{}", if whole { "" } else { ":*" })
    };
    let words = Dialled::new(typed).map_or_else(|| split(typed), |number| vec![number.digits]);
    let joined = words.concat();
    if joined.chars().all(|sign| sign.is_ascii_digit()) {
        // The zeros may be a dialling prefix, or belong to the number.
        let forms = [&joined, joined.trim_start_matches('0')];
        let query = forms.into_iter().filter(|form| !form.is_empty()).dedup().map(term).join(" | ");
        return Some(query).filter(|query| !query.is_empty());
    }
    Some(format!("{} | {}", words.iter().map(|word| term(word)).join(" & "), term(&joined)))
}
