//! The country that the shop is in. A new shop has none, and none is ever guessed.

use anyhow::anyhow;
use sqlx::PgPool;

use crate::types::Country;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "shop_country")]
pub struct Settings {
    /// The shop's country, such as CN, US or GB, by which a mobile number with no country code is read
    #[arg(long, env = "FLASHSALE_PHONE_REGION", value_name = "COUNTRY")]
    pub phone_region: Option<Country>,
}

#[derive(Clone, Debug)]
pub struct ShopCountry(Option<Country>);

impl ShopCountry {
    /// The setting wins over what the shop has stored.
    pub async fn load(db: &PgPool, settings: &Settings) -> anyhow::Result<Self> {
        if settings.phone_region.is_some() {
            return Ok(Self(settings.phone_region));
        }
        let stored = sqlx::query_scalar!("select country from shop").fetch_optional(db).await?;
        let country = stored.flatten().map(|code| code.parse()).transpose();
        Ok(Self(country.map_err(|fault| anyhow!("the shop's stored country {fault}"))?))
    }

    pub fn get(&self) -> Option<Country> {
        self.0
    }
}
