use poem::http::HeaderMap;
use poem_openapi::OpenApi;
use poem_openapi::payload::Json;

use super::{Home, HomePage, Showcase, ShowcaseChanges};
use crate::access::CatalogAdmin;
use crate::web::{Body, Ready, Result, Tag};

pub struct Api {
    pub home: Home,
}

#[OpenApi]
impl Api {
    /// Read the home page
    ///
    /// All that a storefront's first screen shows. To find a product's sale, look in `sales`.
    #[oai(path = "/home", method = "get", operation_id = "getHome", tag = "Tag::Browsing")]
    async fn read(&self, headers: &HeaderMap) -> Result<Ready<HomePage>> {
        Ok(self.home.page.value().await?.json.ready(headers))
    }

    /// Read the banners, brands and featured products
    #[oai(
        path = "/admin/home",
        method = "get",
        operation_id = "getShowcase",
        tag = "Tag::Administering"
    )]
    async fn showcase(&self, _admin: CatalogAdmin) -> Result<Json<Showcase>> {
        Ok(Json(self.home.showcase().await?))
    }

    /// Arrange the banners, brands or featured products
    ///
    /// Featuring a product shows it to everyone, even if it has no published sale.
    #[oai(
        path = "/admin/home",
        method = "patch",
        operation_id = "editShowcase",
        tag = "Tag::Administering"
    )]
    async fn edit(
        &self,
        _admin: CatalogAdmin,
        changes: Body<ShowcaseChanges>,
    ) -> Result<Json<Showcase>> {
        self.home.edit(changes.0).await?;
        Ok(Json(self.home.showcase().await?))
    }
}
