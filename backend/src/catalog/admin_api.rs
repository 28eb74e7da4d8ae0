use poem_openapi::OpenApi;
use sqlx::PgPool;

use super::{NewProduct, Product, ProductWatcher, store};
use crate::access::CatalogAdmin;
use crate::web::{Body, Created, Result, Tag};

pub struct Api {
    pub db: PgPool,
    pub watcher: ProductWatcher,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Create a product
    #[oai(path = "/admin/products", method = "post", operation_id = "createProduct")]
    async fn create(
        &self,
        _admin: CatalogAdmin,
        new: Body<NewProduct>,
    ) -> Result<Created<Product>> {
        Ok(Created::new(store::create_product(&self.db, &new.0).await?))
    }
}
