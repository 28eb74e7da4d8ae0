//! What release 0.1.0 may have stored for a login, so that its accounts still sign in. It read every
//! bare number by the shop's country, took some numbers that are not valid, could cut digits off
//! the front of one, and kept a keyboard's punctuation in an e-mail address.

use itertools::Itertools;

use super::email;
use crate::types::{Country, Dialled, typed};

/// It could take an international prefix, a calling code and two national prefixes off a number.
const MAX_DIGITS_CUT: usize = 12;

/// The likeliest comes first. These only say whose password to check, and prove nothing.
pub fn spellings(text: &str, shop: Option<Country>) -> Vec<String> {
    if let Some((local, domain)) = typed::fold(text).rsplit_once('@') {
        return email::checked(local, domain).into_iter().collect();
    }
    let Some(dialled) = Dialled::new(text) else { return Vec::new() };
    let (phone, digits) = (dialled.read(shop), &dialled.digits);
    let mut spellings: Vec<_> = phone.iter().map(ToString::to_string).collect();
    let home = shop.filter(|_| !dialled.international).map(Country::calling_code);
    for code in phone.map(|phone| phone.calling_code()).into_iter().chain(home) {
        let tails = (0..digits.len().min(MAX_DIGITS_CUT + 1)).map(|cut| &digits[cut..]);
        spellings.extend(tails.map(|tail| format!("+{code}{tail}")));
    }
    spellings.into_iter().unique().collect()
}

#[cfg(test)]
mod tests {
    use phonenumber::metadata::DATABASE;
    use phonenumber::{Mode, Type};

    use super::*;
    use crate::accounts::Login;

    /// By the library that 0.1.0 used, called as it was there.
    fn stored_by_0_1(typed: &str, shop: Country) -> Option<String> {
        let region = shop.to_string().parse().ok().filter(|_| !typed.starts_with('+'));
        let number = phonenumber::parse(region, typed).ok().filter(|number| number.is_valid())?;
        matches!(number.number_type(&DATABASE), Type::Mobile | Type::FixedLineOrMobile)
            .then(|| number.format().mode(Mode::E164).to_string())
    }

    #[test]
    fn whatever_0_1_stored_is_found_by_what_was_typed_and_by_what_is_shown() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut stored_count, mut read_otherwise) = (0, 0);
        for shop in Country::all() {
            let Some(rules) = DATABASE.by_id(&shop.to_string()) else { continue };
            let example = rules.descriptors().mobile().and_then(|mobile| mobile.example());
            let (example, code) = (example.unwrap_or_default(), shop.calling_code());
            let trunk = rules.national_prefix().unwrap_or_default();
            let starts = ["".into(), format!("+{code}"), format!("00{code}"), format!("{code}")];
            for (start, trunks) in starts.iter().cartesian_product([0, 0, 0, 1, 1, 2]) {
                let kept = &example[..random.usize(..=example.len())];
                let length = (example.len() + random.usize(..3)).saturating_sub(1);
                let national = kept.chars().chain(std::iter::repeat_with(|| random.digit(10)));
                let typed =
                    format!("{start}{}{}", trunk.repeat(trunks), national.take(length).join(""));
                let Some(stored) = stored_by_0_1(&typed, shop) else { continue };
                stored_count += 1;
                for typed in [typed, Login::display(&stored)] {
                    if Login::parse(&typed, Some(shop)).is_ok_and(|now| now.as_str() == stored) {
                        continue;
                    }
                    read_otherwise += 1;
                    assert!(
                        spellings(&typed, Some(shop)).contains(&stored),
                        "{shop} {typed} {stored}"
                    );
                }
            }
        }
        assert!(stored_count > 1000 && read_otherwise > 100, "{stored_count} {read_otherwise}");
    }
}
