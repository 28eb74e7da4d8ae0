//! An invitation code, and the one form in which it is kept.

use std::ops::RangeInclusive;

use crate::types::typed;

pub const LENGTH: RangeInclusive<usize> = 6..=64;
/// Letters and digits that are not taken for one another. Twelve of them hold 59 bits.
const ALPHABET: &[u8] = b"ABCDEFGHJKMNPQRSTVWXYZ23456789";
const GENERATED_LENGTH: usize = 12;

/// Letter case, width, spaces and punctuation make no difference.
pub fn clean(typed: &str) -> String {
    typed::fold(typed).to_uppercase().chars().filter(|sign| sign.is_alphanumeric()).collect()
}

pub fn generate() -> String {
    let letter = || char::from(ALPHABET[rand::random_range(0..ALPHABET.len())]);
    std::iter::repeat_with(letter).take(GENERATED_LENGTH).collect()
}
