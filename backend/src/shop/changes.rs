//! Checks an edit of the shop's identity.

use email_address::{EmailAddress, Options};
use poem_openapi::Object;
use poem_openapi::types::MaybeUndefined;
use sqlx::PgPool;
use unicode_normalization::UnicodeNormalization;

use super::identity::Profile;
use super::settings::{parse_name, parse_zone};
use super::store;
use crate::types::{Country, Currency, typed};
use crate::web::{FieldCode, Problem, Result, check_picture_link, parse_origin};

/// Only the fields that are given change. Null removes one, as does an empty string for a text.
#[derive(Object)]
#[oai(rename = "ShopChanges")]
pub struct Changes {
    #[oai(validator(max_length = 60))]
    name: MaybeUndefined<String>,
    /// The URL of an uploaded picture, or an https URL.
    #[oai(validator(max_length = 2000))]
    logo_url: MaybeUndefined<String>,
    /// Such as `#1f57b8`. Any colour will do, since readable shades are made from it.
    #[oai(validator(max_length = 20))]
    accent_color: MaybeUndefined<String>,
    #[oai(validator(max_length = 254))]
    contact_email: MaybeUndefined<String>,
    #[oai(validator(max_length = 40))]
    contact_phone: MaybeUndefined<String>,
    #[oai(validator(max_length = 500))]
    contact_address: MaybeUndefined<String>,
    country: MaybeUndefined<Country>,
    /// An IANA name, such as `Europe/Berlin`.
    #[oai(validator(max_length = 100))]
    time_zone: MaybeUndefined<String>,
    currency: MaybeUndefined<Currency>,
    /// Such as `https://shop.example`. A bare host name is taken to be https.
    #[oai(validator(max_length = 300))]
    pub public_url: MaybeUndefined<String>,
}

impl Changes {
    /// Replaces the typed time zone with PostgreSQL's own spelling of it.
    pub async fn resolve_time_zone(&mut self, db: &PgPool) -> Result<()> {
        let MaybeUndefined::Value(zone) = &mut self.time_zone else { return Ok(()) };
        if !zone.is_empty() {
            let refuse = |detail| Problem::invalid("/time_zone", FieldCode::UnknownValue, detail);
            let found = store::find_time_zone(db, &parse_zone(zone).map_err(refuse)?).await?;
            *zone = found.ok_or_else(|| refuse("must be a name such as Asia/Shanghai"))?;
        }
        Ok(())
    }

    pub fn apply(self, to: &mut Profile) -> Result<()> {
        set(&mut to.name, self.name, |name| {
            parse_name(name).map_err(invalid("/name", FieldCode::InvalidCharacters))
        })?;
        set(&mut to.logo_url, self.logo_url, |url| check_picture_link("/logo_url", url))?;
        set(&mut to.accent_color, self.accent_color, |color| {
            color.parse().map_err(invalid("/accent_color", FieldCode::Malformed))
        })?;
        set(&mut to.contact_email, self.contact_email, |address| {
            parse_email(address).map_err(invalid("/contact_email", FieldCode::InvalidEmail))
        })?;
        set(&mut to.contact_phone, self.contact_phone, |number| {
            parse_phone(number).map_err(invalid("/contact_phone", FieldCode::InvalidPhone))
        })?;
        set(&mut to.contact_address, self.contact_address, |text| Ok(text.to_owned()))?;
        set(&mut to.time_zone, self.time_zone, |zone| Ok(zone.to_owned()))?;
        set(&mut to.public_url, self.public_url, |url| {
            parse_public_url(url).map_err(invalid("/public_url", FieldCode::InvalidUrl))
        })?;
        self.country.update_to(&mut to.country);
        self.currency.update_to(&mut to.currency);
        Ok(())
    }
}

fn set<T>(
    field: &mut Option<T>,
    change: MaybeUndefined<String>,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<()> {
    if !change.is_undefined() {
        *field = change.take().as_deref().filter(|text| !text.is_empty()).map(parse).transpose()?;
    }
    Ok(())
}

fn invalid(pointer: &str, code: FieldCode) -> impl FnOnce(&'static str) -> Problem {
    move |detail| Problem::invalid(pointer, code, detail)
}

fn parse_email(text: &str) -> Result<String, &'static str> {
    let address = typed::fold(text);
    let plain =
        Options::default().with_required_tld().without_display_text().without_domain_literal();
    let valid = EmailAddress::parse_with_options(&address, plain).is_ok();
    valid.then_some(address).ok_or("must be an e-mail address")
}

/// The number is only shown, and may be a landline or a service number, so its grouping is kept.
fn parse_phone(text: &str) -> Result<String, &'static str> {
    let number: String = text.nfkc().collect();
    let valid =
        number.chars().filter_map(typed::digit).count() >= 3 && !number.contains(char::is_control);
    valid.then_some(number).ok_or("must be a phone number")
}

fn parse_public_url(text: &str) -> Result<String, &'static str> {
    let url = typed::fold(text);
    parse_origin(&if url.contains("://") { url } else { format!("https://{url}") })
}
