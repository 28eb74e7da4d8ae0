//! The flags that win over what the merchant has stored.

use crate::types::Country;
use crate::web::parse_origin;

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "shop")]
pub struct Settings {
    /// What buyers see the shop called [default: as set in the console]
    #[arg(long, env = "FLASHSALE_SHOP_NAME", value_name = "NAME", value_parser = parse_name)]
    pub shop_name: Option<String>,
    /// The origin at which buyers reach the shop, for links [default: as set in the console, or else the listen address]
    #[arg(long, env = "FLASHSALE_PUBLIC_URL", value_name = "URL", value_parser = parse_origin)]
    pub public_url: Option<String>,
    /// The shop's time zone, such as Asia/Shanghai [default: as set in the console, or else UTC]
    #[arg(long, env = "FLASHSALE_TIME_ZONE", value_name = "ZONE", value_parser = parse_zone)]
    pub time_zone: Option<String>,
    #[command(flatten)]
    pub country: CountrySetting,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "shop_country")]
pub struct CountrySetting {
    /// The shop's country, such as CN, US or GB, by which a mobile number with no country code is read [default: as set in the console]
    #[arg(long, env = "FLASHSALE_PHONE_REGION", value_name = "COUNTRY")]
    pub phone_region: Option<Country>,
}

pub(super) fn parse_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let valid = (1..=60).contains(&name.chars().count()) && !name.contains(char::is_control);
    valid.then(|| name.to_owned()).ok_or("must be one line of 1 to 60 characters")
}

/// PostgreSQL would read an offset such as UTC+8 the POSIX way, as eight hours west.
pub(super) fn parse_zone(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let valid = !name.contains(|letter: char| letter.is_ascii_digit());
    valid.then(|| name.to_owned()).ok_or("must be a name such as Asia/Shanghai, not an offset")
}
