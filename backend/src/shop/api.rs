use std::sync::LazyLock;

use poem::http::HeaderMap;
use poem_openapi::payload::Json;
use poem_openapi::types::ToJSON;
use poem_openapi::{Object, OpenApi};

use super::changes::Changes;
use super::{Identity, PROFILE, Shop, store};
use crate::access::{CatalogAdmin, Scope};
use crate::infra::Transaction;
use crate::infra::cache::Only;
use crate::types::Country;
use crate::web::{Body, Prepared, Ready, Result, Tag};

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

pub struct Api {
    pub shop: Shop,
}

#[OpenApi]
impl Api {
    /// List the countries
    ///
    /// These are the values of `phone_country` and of an address's `country`, in the order of their
    /// codes. The answer may be kept for a day.
    #[oai(
        path = "/countries",
        method = "get",
        operation_id = "listCountries",
        tag = "Tag::Browsing"
    )]
    async fn countries(&self, headers: &HeaderMap) -> Result<Ready<Countries>> {
        Ok(COUNTRIES.ready(headers))
    }

    /// Read the shop's identity
    #[oai(
        path = "/admin/shop",
        method = "get",
        operation_id = "getShopIdentity",
        tag = "Tag::Administering"
    )]
    async fn read(&self, _admin: CatalogAdmin) -> Result<Json<Identity>> {
        let Shop(shop) = &self.shop;
        Ok(Json(Identity::new(&store::load(&shop.db).await?, &shop.settings, shop.listen)))
    }

    /// Edit the shop's identity
    ///
    /// Every node follows within a second. A field in `set_by_flags` is stored, and takes effect once
    /// the flag is dropped. Changing `public_url` needs the scope `owner`, because links that open
    /// accounts start with it.
    #[oai(
        path = "/admin/shop",
        method = "patch",
        operation_id = "editShopIdentity",
        tag = "Tag::Administering"
    )]
    async fn edit(&self, admin: CatalogAdmin, changes: Body<Changes>) -> Result<Json<Identity>> {
        let (Shop(shop), mut changes) = (&self.shop, changes.0);
        if !changes.public_url.is_undefined() {
            admin.require(&[Scope::Owner])?;
        }
        changes.resolve_time_zone(&shop.db).await?;
        let mut tx = Transaction::begin(&shop.db).await?;
        store::lock(&mut tx).await?;
        let mut profile = store::load(&mut *tx).await?;
        changes.apply(&mut profile)?;
        store::save(&mut tx, &profile).await?;
        PROFILE.invalidate(&mut tx, [Only::Value]);
        tx.commit().await?;
        // This node's next request already sees the edit.
        self.shop.latest().await;
        Ok(Json(Identity::new(&profile, &shop.settings, shop.listen)))
    }
}
