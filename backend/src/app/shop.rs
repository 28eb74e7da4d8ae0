//! The settings that pages and apps need to know.

use poem::http::HeaderMap;
use poem_openapi::{Object, OpenApi};

use crate::web::{Prepared, Ready, Result, Tag};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "shop")]
pub struct Settings {
    /// What buyers see the shop called
    #[arg(long, env = "FLASHSALE_SHOP_NAME", value_name = "NAME", default_value = "flashsale")]
    #[arg(value_parser = parse_name)]
    pub shop_name: String,
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let valid = (1..=60).contains(&name.chars().count()) && !name.contains(char::is_control);
    valid.then(|| name.to_owned()).ok_or("must be one line of 1 to 60 characters")
}

#[derive(Object)]
pub struct Shop {
    pub name: String,
    /// The products are samples, and the `demo` way of paying takes no money.
    pub demo: bool,
    pub registration: crate::accounts::Registration,
    /// The country of mobile numbers typed without a country code, such as `CN`.
    pub phone_region: String,
    /// The kinds of login that can be sent codes and other messages.
    pub code_logins: Vec<crate::accounts::LoginKind>,
    /// The default comes first. A sale with a `checkout_url` is paid there instead.
    pub payment_methods: Vec<crate::orders::PaymentMethod>,
}

pub struct Api(Prepared);

impl Api {
    pub fn new(shop: &Shop) -> Self {
        Self(Prepared::json(shop))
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
}
