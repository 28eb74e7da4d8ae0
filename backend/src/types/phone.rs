//! Phone numbers, for logins and addresses alike. The rules are those of Google's libphonenumber.

use std::fmt;

use rlibphonenumber::{NumberLengthType, PhoneNumber, PhoneNumberFormat, PhoneNumberType};

use super::{Country, typed};

/// What someone typed as a number, before any country's rules are applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialled {
    /// It has a `+`, so the digits begin with a calling code.
    pub international: bool,
    pub digits: String,
}

impl Dialled {
    pub fn new(text: &str) -> Option<Self> {
        let folded = typed::fold(text);
        let text = folded.strip_prefix("tel:").unwrap_or(&folded);
        let Some((before, after)) = text.split_once('+') else {
            return Some(Self { international: false, digits: typed::digits(text)? });
        };
        // In a right-to-left field the plus looks right when it is typed last.
        let at_an_end = [before, after].iter().any(|side| !side.contains(char::is_numeric));
        let digits = typed::digits(&[before, after].concat())?;
        at_an_end.then_some(Self { international: true, digits })
    }

    /// The number that this reaches when it is dialled in `country`. It need not be one in use.
    pub fn read(&self, country: Option<Country>) -> Option<Phone> {
        let number = match self.international {
            true => PhoneNumber::parse(format!("+{}", self.digits), None),
            false => PhoneNumber::parse(&self.digits, Some(country?.region)),
        };
        number.ok().map(Phone)
    }
}

/// It prints in E.164, such as `+14155550123`, which is the stored form.
#[derive(Clone, Debug, PartialEq)]
pub struct Phone(PhoneNumber);

impl Phone {
    /// Nothing if reading the text again would change it.
    pub fn from_stored(e164: &str) -> Option<Self> {
        PhoneNumber::parse(e164, None).ok().map(Self).filter(|phone| phone.to_string() == e164)
    }

    /// A stored number as people write it, such as `+1 415 555 0123`.
    pub fn spaced(e164: &str) -> String {
        let Some(Self(number)) = Self::from_stored(e164) else { return e164.to_owned() };
        number.format_as(PhoneNumberFormat::International).replace(['-', '/', '.'], " ")
    }

    /// Whether it lies in a range that is known to be in use.
    pub fn is_valid(&self) -> bool {
        self.0.is_valid()
    }

    pub fn has_possible_length(&self) -> bool {
        self.0.is_possible_with_reason() == Ok(NumberLengthType::IsPossible)
    }

    /// In some countries, such as the United States, any valid number may be a mobile's.
    pub fn may_be_mobile(&self) -> bool {
        matches!(self.0.get_type(), PhoneNumberType::Mobile | PhoneNumberType::FixedLineOrMobile)
    }

    pub fn country(&self) -> Option<Country> {
        self.0.get_region_code().and_then(Country::of)
    }

    pub fn calling_code(&self) -> i32 {
        self.0.country_code
    }

    /// The digits after the calling code.
    pub fn national(&self) -> String {
        self.0.get_national_significant_number()
    }
}

impl fmt::Display for Phone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(country: &str, typed: &str) -> Option<String> {
        let phone = Dialled::new(typed)?.read(country.parse().ok())?;
        phone.is_valid().then(|| phone.to_string())
    }

    #[test]
    fn a_number_is_read_as_it_was_meant() {
        for (country, typed, meant) in [
            ("DE", "0151 23456789", "+4915123456789"),
            ("DE", "0151/234\u{a0}567\u{202f}89", "+4915123456789"),
            ("US", "(415) 555-0123", "+14155550123"),
            ("US", "1‑415‑555‑0123", "+14155550123"),
            ("US", "011 49 151 23456789", "+4915123456789"),
            ("IT", "392 345 6789", "+393923456789"),
            ("IT", "02 1234 5678", "+390212345678"),
            ("", "+7 812 234-56-78", "+78122345678"),
            ("RU", "8 (812) 234–56–78", "+78122345678"),
            ("JP", "０９０ー１２３４ー５６７８", "+819012345678"),
            ("JP", "090ｰ1234ｰ5678", "+819012345678"),
            ("JP", "０９０・１２３４・５６７８", "+819012345678"),
            ("CN", "（＋８６）１３８——００１３。８０００", "+8613800138000"),
            ("CN", "0086-138-0013-8000", "+8613800138000"),
            ("CN", "8613800138000", "+8613800138000"),
            ("CN", "\u{202d}138 0013 8000\u{202c}", "+8613800138000"),
            ("CN", "+44 (0)20 7946 0958", "+442079460958"),
            ("uk", "07400 123456", "+447400123456"),
            ("EG", "\u{61c}٠١٠ ٠١٢٣ ٤٥٦٧", "+201001234567"),
            ("IR", "۰۹۱۲ ۳۴۵ ۶۷۸۹", "+989123456789"),
            ("IN", "९८७६५ ४३२१०", "+919876543210"),
            ("BD", "০১৮১২-৩৪৫৬৭৮", "+8801812345678"),
            ("TH", "๐๘๑ ๒๓๔ ๕๖๗๘", "+66812345678"),
            ("MM", "၀၉ ၂၁၂ ၃၄၅၆", "+9592123456"),
            ("", "972502345678+", "+972502345678"),
            ("", "Tel:+1-415-555-0123", "+14155550123"),
            ("AR", "011 15-2345-6789", "+5491123456789"),
        ] {
            assert_eq!(read(country, typed).as_deref(), Some(meant), "{typed}");
        }
    }

    #[test]
    fn what_is_not_one_whole_number_is_refused() {
        for (country, typed) in [
            ("", "0151 23456789"),
            ("US", "415 555 0123 or 0124"),
            ("US", "1-800-FLOWERS"),
            ("DE", "030 123456 #12"),
            ("DE", "030 123456;12"),
            ("US", "1+4155550123"),
            ("US", "+"),
            ("CN", "138 0013 800"),
        ] {
            assert_eq!(read(country, typed), None, "{typed}");
        }
    }

    #[test]
    fn a_stored_number_is_shown_with_the_same_digits() {
        for (stored, shown) in [
            ("+972502345678", "+972 50 234 5678"),
            ("+14155550123", "+1 415 555 0123"),
            ("+4402079460958", "+4402079460958"),
        ] {
            assert_eq!(Phone::spaced(stored), shown);
        }
    }
}
