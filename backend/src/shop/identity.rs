use std::net::SocketAddr;

use poem_openapi::{Enum, Object};
use serde::{Deserialize, Serialize};

use super::accent::{Color, Colors};
use super::settings::Settings;
use crate::types::{Country, Currency, TimeZone};

const DEFAULT_NAME: &str = "flashsale";
const DEFAULT_TIME_ZONE: &str = "UTC";

/// What the merchant has stored. A new shop has none of it, and none is ever guessed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Profile {
    pub name: Option<String>,
    pub logo_url: Option<String>,
    pub accent_color: Option<Color>,
    pub contact_email: Option<String>,
    pub contact_phone: Option<String>,
    pub contact_address: Option<String>,
    pub country: Option<Country>,
    pub time_zone: Option<String>,
    pub currency: Option<Currency>,
    pub public_url: Option<String>,
}

/// The shop's settings as they are in effect on this node.
#[derive(Clone, Object)]
#[oai(rename = "ShopIdentity", skip_serializing_if_is_none)]
pub struct Identity {
    /// `flashsale` until the shop is given a name.
    pub name: String,
    pub logo_url: Option<String>,
    /// As the merchant chose it. To draw with it, use `colors`.
    pub accent_color: Option<Color>,
    pub colors: Colors,
    pub contact_email: Option<String>,
    pub contact_phone: Option<String>,
    /// A postal address, which may have several lines.
    pub contact_address: Option<String>,
    /// Mobile numbers typed without a country code are read as this country's.
    pub country: Option<Country>,
    /// An IANA name, such as `Asia/Shanghai`. It is `UTC` until one is chosen.
    pub time_zone: String,
    /// The usual currency, which the console offers for a new product.
    pub currency: Option<Currency>,
    /// The origin at which buyers reach the shop.
    pub public_url: Option<String>,
    /// The start of every link, with no slash at the end: `public_url`, or else the listen address.
    pub origin: String,
    /// The fields that a flag of the server decides. Editing one has no effect while it is given.
    pub set_by_flags: Vec<FlaggedField>,
}

#[derive(Clone, Copy, Enum)]
#[oai(rename_all = "snake_case")]
pub enum FlaggedField {
    Name,
    Country,
    TimeZone,
    PublicUrl,
}

impl Identity {
    pub(super) fn new(stored: &Profile, flags: &Settings, listen: SocketAddr) -> Self {
        let (stored, flags) = (stored.clone(), flags.clone());
        let flagged = [
            flags.shop_name.is_some().then_some(FlaggedField::Name),
            flags.country.phone_region.is_some().then_some(FlaggedField::Country),
            flags.time_zone.is_some().then_some(FlaggedField::TimeZone),
            flags.public_url.is_some().then_some(FlaggedField::PublicUrl),
        ];
        let public_url = flags.public_url.or(stored.public_url);
        Self {
            name: flags.shop_name.or(stored.name).unwrap_or_else(|| DEFAULT_NAME.to_owned()),
            logo_url: stored.logo_url,
            accent_color: stored.accent_color,
            colors: Colors::from_accent(stored.accent_color.unwrap_or(Color::DEFAULT_ACCENT)),
            contact_email: stored.contact_email,
            contact_phone: stored.contact_phone,
            contact_address: stored.contact_address,
            country: flags.country.phone_region.or(stored.country),
            time_zone: flags.time_zone.or(stored.time_zone).unwrap_or(DEFAULT_TIME_ZONE.into()),
            currency: stored.currency,
            origin: public_url.clone().unwrap_or_else(|| format!("http://{listen}")),
            public_url,
            set_by_flags: flagged.into_iter().flatten().collect(),
        }
    }

    pub fn zone(&self) -> TimeZone {
        self.time_zone.parse().unwrap_or_default()
    }

    pub fn has_own_name(&self) -> bool {
        self.name != DEFAULT_NAME
    }

    /// A path on this site, such as a picture's, as a URL that works anywhere. A URL is kept as it is.
    pub fn absolute_url(&self, link: &str) -> String {
        if link.starts_with('/') { format!("{}{link}", self.origin) } else { link.to_owned() }
    }
}
