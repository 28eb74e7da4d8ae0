//! Logins. However an address or a number is typed, it has one stored form.

use std::fmt;

use email_address::{EmailAddress, Options};
use phonenumber::metadata::DATABASE;
use phonenumber::{Mode, Type, country};
use unicode_normalization::UnicodeNormalization;

const MAX_EMAIL_BYTES: usize = 254;

#[derive(Clone, Copy, Debug, PartialEq, Eq, poem_openapi::Enum)]
#[oai(rename_all = "snake_case")]
pub enum LoginKind {
    Email,
    Phone,
}

/// An e-mail address in lower case, or a mobile number in E.164.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Login(String);

impl Login {
    pub fn from_stored(text: String) -> Self {
        Self(text)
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

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct PhoneRegion {
    /// The country of mobile numbers typed without a country code, such as CN, US or GB
    #[arg(long, env = "FLASHSALE_PHONE_REGION", default_value = "CN", value_parser = parse_region)]
    pub phone_region: country::Id,
}

fn parse_region(text: &str) -> Result<country::Id, &'static str> {
    text.trim().to_uppercase().parse().map_err(|_| "must be a two-letter ISO 3166 country code")
}

impl PhoneRegion {
    /// The error completes the sentence "the login …".
    pub fn parse(self, typed: &str) -> Result<Login, String> {
        let text = fold(typed);
        if text.contains('@') {
            return email(&text)
                .map(Login)
                .ok_or_else(|| "is not a valid e-mail address".to_owned());
        }
        let digits = dialled(&text).ok_or("must be an e-mail address or a mobile number")?;
        // Given a region, the parser strips its national prefix from foreign numbers too.
        let region = (!digits.starts_with('+')).then_some(self.phone_region);
        let is_mobile = |kind| matches!(kind, Type::Mobile | Type::FixedLineOrMobile);
        match (phonenumber::parse(region, &digits), region) {
            (Ok(number), _) if number.is_valid() && is_mobile(number.number_type(&DATABASE)) => {
                Ok(Login(number.format().mode(Mode::E164).to_string()))
            }
            (_, None) => Err("is not a valid mobile number".to_owned()),
            (_, Some(region)) => Err(format!(
                "is not a mobile number in {}; start any other with + and its country code",
                region.as_ref()
            )),
        }
    }

    /// How a stored login starts, given the start of one as it is typed.
    pub(super) fn prefixes(self, typed: &str) -> Vec<String> {
        let text = fold(typed);
        let code = DATABASE.by_id(self.phone_region.as_ref()).map(|region| region.country_code());
        let number = dialled(&text).zip(code).map(|(digits, code)| match digits.starts_with('+') {
            true => digits,
            false => format!("+{code}{}", digits.trim_start_matches('0')),
        });
        let whole = self.parse(typed).ok().map(|login| login.0);
        [Some(text), number, whole].into_iter().flatten().collect()
    }
}

/// Undoes full-width forms, letter case, outer spaces and the invisible marks that come along when
/// a contact is copied.
pub(super) fn fold(typed: &str) -> String {
    let invisible = |letter: &char| matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    let text: String = typed.nfkc().filter(|letter| !invisible(letter)).collect();
    text.replace('。', ".").trim().to_lowercase()
}

/// The digits of what looks like a phone number, after its `+` if it has one.
pub(super) fn dialled(folded: &str) -> Option<String> {
    let separator =
        |letter: char| " -.()/\u{2010}\u{2012}\u{2013}\u{2014}\u{2212}".contains(letter);
    let number = folded.replace(separator, "");
    let digits = number.strip_prefix('+').unwrap_or(&number);
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(number)
}

/// Quoted local parts are refused, since they would give one mailbox many spellings.
fn email(folded: &str) -> Option<String> {
    let (local, domain) = folded.rsplit_once('@')?;
    let url::Host::Domain(domain) = url::Host::parse(domain).ok()? else { return None };
    let address = format!("{local}@{domain}");
    let options = Options::default().with_required_tld().without_display_text();
    let plain = !local
        .contains(|letter: char| letter == '"' || letter.is_whitespace() || letter.is_control());
    let valid = address.len() <= MAX_EMAIL_BYTES
        && EmailAddress::parse_with_options(&address, options).is_ok();
    (plain && valid).then_some(address)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(region: &str, typed: &str) -> Result<String, String> {
        PhoneRegion { phone_region: parse_region(region).unwrap() }
            .parse(typed)
            .map(|login| login.0)
    }

    #[test]
    fn every_way_of_typing_a_login_gives_one_form() {
        for (region, typed, stored) in [
            ("cn", "13800138000", "+8613800138000"),
            ("CN", "+86 138 0013 8000", "+8613800138000"),
            ("CN", "(+86) 138-0013-8000", "+8613800138000"),
            ("CN", "0086 13800138000", "+8613800138000"),
            ("CN", "8613800138000", "+8613800138000"),
            ("CN", "１３８－００１３－８０００", "+8613800138000"),
            ("CN", "\u{202d}138 0013 8000\u{202c}", "+8613800138000"),
            ("US", "+8613800138000", "+8613800138000"),
            ("US", "(202) 555-0142", "+12025550142"),
            ("GB", "07400 123456", "+447400123456"),
            ("CN", "+44 (0)7400 123456", "+447400123456"),
            ("CN", " Mei@Example.COM\u{3000}", "mei@example.com"),
            ("CN", "ｍｅｉ＠example。com", "mei@example.com"),
            ("CN", "mei@bücher.example", "mei@xn--bcher-kva.example"),
        ] {
            assert_eq!(parse(region, typed).as_deref(), Ok(stored), "{typed}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (typed, cause) in [
            ("mei", "e-mail address or a mobile number"),
            ("13800138000 ext 5", "e-mail address or a mobile number"),
            ("1380013800", "country code"),
            ("010 6552 9988", "not a mobile number in CN"),
            ("+86 138", "not a valid mobile number"),
            ("mei@example", "not a valid e-mail"),
            ("Mei <mei@example.com>", "not a valid e-mail"),
            ("\"mei\"@example.com", "not a valid e-mail"),
            ("mei\r\nbcc:x@example.com", "not a valid e-mail"),
            ("mei@[192.0.2.1]", "not a valid e-mail"),
        ] {
            assert!(parse("CN", typed).is_err_and(|fault| fault.contains(cause)), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_stored_login_is_itself_in_any_region(
            typed in r"\+?[0-9 ()-]{0,20}|1[3-9][0-9]{9}|\PC{1,6}@[a-zA-Zü]{1,6}\.com"
        ) {
            if let Ok(stored) = parse("CN", &typed) {
                prop_assert_eq!(parse("US", &stored), Ok(stored));
            }
        }
    }
}
