//! The settings that pages and apps need to know.

use std::sync::LazyLock;

use poem::http::HeaderMap;
use poem_openapi::types::ToJSON;
use poem_openapi::{Object, OpenApi};

use super::config::Config;
use crate::infra::shop_country::ShopCountry;
use crate::notifications::messages::Messenger;
use crate::payments::Payments;
use crate::types::Country;
use crate::web::{Prepared, Ready, Result, Tag};

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Shop {
    pub name: String,
    /// The products are samples, and the `demo` way of paying takes no money.
    pub demo: bool,
    pub registration: crate::accounts::Registration,
    /// The country of mobile numbers typed without a country code, such as `CN`. It is absent if
    /// the shop has no country.
    pub phone_region: Option<Country>,
    /// The kinds of login that can be sent codes and other messages.
    pub code_logins: Vec<crate::accounts::LoginKind>,
    /// The default comes first. A sale with a `checkout_url` is paid there instead.
    pub payment_methods: Vec<crate::orders::PaymentMethod>,
}

#[derive(Object)]
#[oai(rename = "Country")]
struct CountryEntry {
    /// ISO 3166-1 alpha-2, such as `DE`.
    code: Country,
    /// What follows the `+` in its phone numbers, such as 49.
    calling_code: i32,
}

#[derive(Object)]
struct Countries {
    items: Vec<CountryEntry>,
}

/// The list changes only with a release.
static COUNTRIES: LazyLock<Prepared> = LazyLock::new(|| {
    let entry = |code: Country| CountryEntry { code, calling_code: code.calling_code() };
    let list = Countries { items: Country::all().into_iter().map(entry).collect() };
    Prepared::new(
        list.to_json_string().into(),
        "application/json; charset=utf-8",
        "public, max-age=86400",
    )
});

pub struct Api(Prepared);

impl Api {
    pub fn new(
        config: &Config,
        country: &ShopCountry,
        messenger: &Messenger,
        payments: &Payments,
    ) -> Self {
        Self(Prepared::json(&Shop {
            name: config.shop.shop_name.clone(),
            demo: payments.demo,
            registration: config.accounts.registration,
            phone_region: country.get(),
            code_logins: messenger.reaches(),
            payment_methods: payments.methods(),
        }))
    }
}

#[OpenApi(tag = "Tag::Browsing")]
impl Api {
    /// Read the shop's settings
    ///
    /// They change only when the server is restarted.
    #[oai(path = "/shop", method = "get", operation_id = "getShop")]
    async fn read(&self, headers: &HeaderMap) -> Result<Ready<Shop>> {
        Ok(self.0.ready(headers))
    }

    /// List the countries
    ///
    /// These are the values of `phone_country` and of an address's `country`, in the order of their
    /// codes. The answer may be kept for a day.
    #[oai(path = "/countries", method = "get", operation_id = "listCountries")]
    async fn countries(&self, headers: &HeaderMap) -> Result<Ready<Countries>> {
        Ok(COUNTRIES.ready(headers))
    }
}
