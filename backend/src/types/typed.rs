//! Undoes what keyboards and clipboards do to short texts such as logins, numbers and codes.

use rlibphonenumber::PHONE_NUMBER_UTIL;
use unicode_normalization::UnicodeNormalization;

/// Undoes full-width forms, letter case, outer spaces and the invisible marks that come along when
/// a contact is copied. Stored logins have been through this, so it must not change.
pub fn fold(typed: &str) -> String {
    let invisible = |sign: &char| matches!(sign, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    let text: String = typed.nfkc().filter(|sign| !invisible(sign)).collect();
    text.replace('。', ".").trim().to_lowercase()
}

/// The ASCII digit that a digit of any script stands for.
pub fn digit(sign: char) -> Option<char> {
    if sign.is_ascii() || !sign.is_numeric() {
        return sign.is_ascii_digit().then_some(sign);
    }
    PHONE_NUMBER_UTIL.normalize_digits_only(sign.encode_utf8(&mut [0; 4])).chars().next()
}

/// Whether a hyphen key may have made this. A Japanese keyboard makes the long vowel mark.
pub fn is_dash(sign: char) -> bool {
    matches!(sign, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{5be}' | '\u{640}' | 'ー')
}

/// The digits of a number, if all else in it only groups them.
pub fn digits(typed: &str) -> Option<String> {
    // These begin an extension or a second number, or show that this is no number.
    let has_meaning = |sign: char| sign.is_alphanumeric() || "+#*;@".contains(sign);
    let folded = fold(typed);
    let signs = folded.chars().filter(|sign| has_meaning(*sign) && !is_dash(*sign));
    let digits: String = signs.map(digit).collect::<Option<_>>()?;
    Some(digits).filter(|digits| !digits.is_empty())
}
