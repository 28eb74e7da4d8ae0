//! Logins. However an address or a number is typed, it has one stored form.

use std::fmt;

use super::email;
use crate::types::{Country, Dialled, Phone, typed};
use crate::web::{FieldCode, FieldError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, poem_openapi::Enum)]
#[oai(rename_all = "snake_case")]
pub enum LoginKind {
    Email,
    Phone,
}

/// An e-mail address in lower case with an ASCII domain, or a mobile number in E.164.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Login(String);

impl Login {
    /// A number without a `+` is read as one dialled in `country`.
    pub fn parse(text: &str, country: Option<Country>) -> Result<Self, FieldError> {
        let refusal = |code, detail: &str| FieldError::new(code, detail).at("/login");
        if typed::fold(text).contains('@') {
            return Self::email(text).map_err(|error| error.at("/login"));
        }
        let dialled = Dialled::new(text).ok_or_else(|| {
            refusal(FieldCode::InvalidLogin, "must be an e-mail address or a mobile number")
        })?;
        let phone = dialled.read(country).filter(Phone::is_valid);
        Err(match (phone, country) {
            (Some(phone), _) if phone.may_be_mobile() => return Ok(Self(phone.to_string())),
            (Some(_), _) => refusal(FieldCode::NotMobile, "is not a mobile number"),
            _ if dialled.international => {
                refusal(FieldCode::InvalidPhone, "is not a valid mobile number")
            }
            (None, Some(country)) => refusal(
                FieldCode::InvalidPhone,
                &format!(
                    "is not a mobile number in {country}; start any other with + and its country code"
                ),
            ),
            (None, None) => {
                refusal(FieldCode::CountryRequired, "must start with + and its country code")
            }
        })
    }

    pub fn email(text: &str) -> Result<Self, FieldError> {
        let invalid = || FieldError::new(FieldCode::InvalidEmail, "is not a valid e-mail address");
        email::parse(text).map(Self).ok_or_else(invalid)
    }

    /// How a stored login may start, given the start of one as it is typed.
    pub(super) fn prefixes(text: &str, country: Option<Country>) -> Vec<String> {
        let mut prefixes = vec![typed::fold(text)];
        if let Some(Dialled { international, digits }) = Dialled::new(text) {
            prefixes.push(format!("+{digits}"));
            if let Some(country) = country.filter(|_| !international) {
                let national = digits.trim_start_matches('0');
                prefixes.push(format!("+{}{national}", country.calling_code()));
            }
        }
        prefixes.extend(Self::parse(text, country).ok().map(|login| login.0));
        prefixes
    }

    pub fn from_stored(text: String) -> Self {
        Self(text)
    }

    /// A stored login as its owner would write it.
    pub fn display(stored: &str) -> String {
        if stored.contains('@') { email::display(stored) } else { Phone::spaced(stored) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn kind(&self) -> LoginKind {
        if self.0.contains('@') { LoginKind::Email } else { LoginKind::Phone }
    }
}

impl fmt::Display for Login {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(country: &str, typed: &str) -> Result<String, FieldCode> {
        Login::parse(typed, country.parse().ok()).map(|login| login.0).map_err(|error| error.code)
    }

    #[test]
    fn every_way_of_typing_an_address_gives_one_form() {
        for (typed, stored) in [
            (" Mei@Example.COM\u{3000}", "mei@example.com"),
            ("ｍｅｉ＠example。com", "mei@example.com"),
            ("mei @ example. com. ", "mei@example.com"),
            ("\u{200e}mei\u{ad}@example.com\u{61c}", "mei@example.com"),
            ("mailto:mei@example.com", "mei@example.com"),
            ("Mei Lin <mei@example.com>,", "mei@example.com"),
            ("ｍｅｉーｌｉｎ＠ｍｙーｓｈｏｐ。ｅｘａｍｐｌｅ", "mei-lin@my-shop.example"),
            ("mei–lin@example.com", "mei-lin@example.com"),
            ("O’Neil@example.com", "o'neil@example.com"),
            ("İpek@example.com", "ipek@example.com"),
            ("mei٢٠@example.com", "mei20@example.com"),
            ("mei@bücher.example", "mei@xn--bcher-kva.example"),
            ("mei@bu\u{308}cher.example", "mei@xn--bcher-kva.example"),
            ("ユーザー@example.com", "ユーザー@example.com"),
        ] {
            assert_eq!(parse("", typed).as_deref(), Ok(stored), "{typed}");
        }
    }

    #[test]
    fn a_login_is_shown_as_its_owner_writes_it() {
        for written in
            ["mei@bücher.example", "梅@例子.中国", "mei@セール.example", "+86 138 0013 8000"]
        {
            assert_eq!(Login::display(&parse("", written).unwrap()), written);
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (country, typed, cause) in [
            ("CN", "mei", FieldCode::InvalidLogin),
            ("CN", "13800138000 ext 5", FieldCode::InvalidLogin),
            ("", "0151 23456789", FieldCode::CountryRequired),
            ("CN", "1380013800", FieldCode::InvalidPhone),
            ("", "+86 138", FieldCode::InvalidPhone),
            ("CN", "010 6552 9988", FieldCode::NotMobile),
            ("", "+7 812 234-56-78", FieldCode::NotMobile),
            ("", "mei@example", FieldCode::InvalidEmail),
            ("", "mei@example,com", FieldCode::InvalidEmail),
            ("", "mei lin@example.com", FieldCode::InvalidEmail),
            ("", "lin@example.com <mei@example.com>", FieldCode::InvalidEmail),
            ("", "\"mei\"@example.com", FieldCode::InvalidEmail),
            ("", "mei\r\nbcc:x@example.com", FieldCode::InvalidEmail),
            ("", "mei@[192.0.2.1]", FieldCode::InvalidEmail),
        ] {
            assert_eq!(parse(country, typed), Err(cause), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_login_as_stored_or_as_shown_is_itself_in_any_country(
            typed in r"\+?[0-9 ()-]{0,20}|1[3-9][0-9]{9}|\PC{1,6}@[a-zA-Zü]{1,6}\.com"
        ) {
            if let Ok(stored) = parse("CN", &typed) {
                prop_assert_eq!(parse("", &Login::display(&stored)), Ok(stored.clone()));
                prop_assert_eq!(parse("US", &stored), Ok(stored));
            }
        }
    }
}
