//! E-mail addresses as they are typed, stored and shown.

use email_address::{EmailAddress, Options};
use itertools::Itertools;

use crate::types::typed;

const MAX_BYTES: usize = 254;

/// The stored form of what was typed or pasted.
pub fn parse(text: &str) -> Option<String> {
    // A Turkish keyboard capitalises a first i with its dot, which lower case would keep.
    let folded = typed::fold(text).replace("i\u{307}", "i").replace(['\u{ad}', '\u{61c}'], "");
    let (local, domain) = unwrapped(&folded).rsplit_once('@')?;
    // Phones put a space after a full stop.
    let repaired = |part: &str| part.split('.').map(|word| in_ascii(word.trim())).join(".");
    checked(&repaired(local), &repaired(domain))
}

/// Quoted local parts are refused, since they would give one mailbox many spellings.
pub fn checked(local: &str, domain: &str) -> Option<String> {
    let url::Host::Domain(domain) = url::Host::parse(domain).ok()? else { return None };
    let address = format!("{local}@{domain}");
    let options = Options::default().with_required_tld().without_display_text();
    let plain =
        !local.contains(|sign: char| sign == '"' || sign.is_whitespace() || sign.is_control());
    let valid =
        address.len() <= MAX_BYTES && EmailAddress::parse_with_options(&address, options).is_ok();
    (plain && valid).then_some(address)
}

/// A stored address with its domain in its own script.
pub fn display(stored: &str) -> String {
    let Some((local, domain)) = stored.rsplit_once('@') else { return stored.to_owned() };
    match idna::domain_to_unicode(domain) {
        (domain, Ok(())) => format!("{local}@{domain}"),
        (_, Err(_)) => stored.to_owned(),
    }
}

/// Drops what surrounds an address that was copied from a link, a header or a sentence.
fn unwrapped(text: &str) -> &str {
    let text = text.trim_end_matches(['.', ',', ';', '、', ' ']);
    let named = text.strip_suffix('>').and_then(|text| text.split_once('<'));
    let text = named.filter(|(name, _)| !name.contains('@')).map_or(text, |(_, address)| address);
    text.strip_prefix("mailto:").unwrap_or(text)
}

/// Gives a word the ASCII hyphens, apostrophes and digits that a keyboard replaced with its own.
/// A word in another script keeps them, since there they may be meant.
fn in_ascii(word: &str) -> String {
    let plain = word.chars().map(|sign| match sign {
        '‘' | '’' | 'ʼ' => Some('\''),
        _ if sign.is_ascii() => Some(sign),
        _ if typed::is_dash(sign) => Some('-'),
        _ => typed::digit(sign),
    });
    plain.collect::<Option<_>>().unwrap_or_else(|| word.to_owned())
}
