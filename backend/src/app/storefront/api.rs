//! The settings that pages and apps need to know.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use poem::http::HeaderMap;
use poem_openapi::types::ToJSON;
use poem_openapi::{Object, OpenApi};
use serde_json::Value;

use crate::accounts::{LoginKind, Registration};
use crate::infra::Outage;
use crate::infra::cache::{Cache, Cached, Caches, Only, Policy};
use crate::infra::tasks::Tasks;
use crate::orders::PaymentMethod;
use crate::shop::legal::{LegalPageKind, LegalPages};
use crate::shop::{Color, Colors, Shop};
use crate::types::{Country, Currency};
use crate::web::{Prepared, Ready, Result, Tag};

const SETTINGS: Policy = Policy {
    name: "shop_settings",
    capacity: 16,
    fresh: Duration::from_secs(5),
    max_age: Duration::from_secs(60),
};

#[derive(Object)]
#[oai(rename = "Shop", skip_serializing_if_is_none)]
struct PublicShop {
    name: String,
    logo_url: Option<String>,
    /// As the merchant chose it, if they did. To draw with it, use `colors`.
    accent_color: Option<Color>,
    colors: Colors,
    contact_email: Option<String>,
    contact_phone: Option<String>,
    /// A postal address, which may have several lines.
    contact_address: Option<String>,
    country: Option<Country>,
    /// An IANA name, such as `Asia/Shanghai`.
    time_zone: String,
    /// The usual currency. Each product has its own.
    currency: Option<Currency>,
    /// The country of mobile numbers typed without a country code, which is `country`.
    phone_region: Option<Country>,
    /// The legal pages that the shop has. Read each at `/pages/{kind}`.
    pages: Vec<LegalPageKind>,
    #[oai(flatten)]
    abilities: Abilities,
}

/// What this node was started with.
#[derive(Clone, Object)]
pub struct Abilities {
    /// The products are samples, and the `demo` way of paying takes no money.
    pub demo: bool,
    pub registration: Registration,
    /// The kinds of login that can be sent codes and other messages.
    pub code_logins: Vec<LoginKind>,
    /// The default comes first. A sale with a `checkout_url` is paid there instead.
    pub payment_methods: Vec<PaymentMethod>,
}

struct Rendered {
    json: Prepared,
    value: Option<Value>,
}

impl Cached for Rendered {}

#[derive(Clone)]
pub struct Api(Cache<Only, Rendered>);

impl Api {
    pub fn new(caches: &Caches, shop: &Shop, pages: &LegalPages, abilities: &Abilities) -> Self {
        let follows = [Shop::CACHES, LegalPages::CACHES].concat();
        let sources = (shop.clone(), pages.clone(), abilities.clone());
        Self(caches.derived(SETTINGS, &follows, sources, render))
    }

    /// What `GET /shop` answers.
    pub(super) async fn settings(&self) -> Result<Option<Value>, Outage> {
        Ok(self.0.value().await?.value.clone())
    }

    /// Every page needs this answer, so there must be a last good copy if the services go down.
    pub async fn keep_warm(&self, tasks: &Tasks) {
        let warm = |api: Self| async move { Ok(api.0.value().await.map(drop)?) };
        // The job tries again after a failure, and logs it.
        let _ = warm(self.clone()).await;
        tasks.every("keep the shop's settings warm", SETTINGS.fresh, self.clone(), warm);
    }
}

async fn render(
    (shop, pages, abilities): (Shop, LegalPages, Abilities),
    _: Vec<Only>,
) -> Result<HashMap<Only, Rendered>, Outage> {
    let identity = Arc::unwrap_or_clone(shop.latest().await);
    let public = PublicShop {
        name: identity.name,
        logo_url: identity.logo_url,
        accent_color: identity.accent_color,
        colors: identity.colors,
        contact_email: identity.contact_email,
        contact_phone: identity.contact_phone,
        contact_address: identity.contact_address,
        country: identity.country,
        time_zone: identity.time_zone,
        currency: identity.currency,
        phone_region: identity.country,
        pages: pages.shown().await?,
        abilities,
    };
    let rendered = Rendered { json: Prepared::json(&public), value: public.to_json() };
    Ok(HashMap::from([(Only::Value, rendered)]))
}

#[OpenApi(tag = "Tag::Browsing")]
impl Api {
    /// Read the shop's settings
    ///
    /// Its name, look and contact details, and what it can do.
    #[oai(path = "/shop", method = "get", operation_id = "getShop")]
    async fn read(&self, headers: &HeaderMap) -> Result<Ready<PublicShop>> {
        Ok(self.0.value().await?.json.ready(headers))
    }
}
