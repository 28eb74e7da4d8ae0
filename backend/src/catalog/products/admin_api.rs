use poem_openapi::OpenApi;
use poem_openapi::payload::Json;
use sqlx::PgPool;

use super::{InvalidateProduct, NewProduct, Product, ProductChanges, store};
use crate::access::CatalogAdmin;
use crate::infra::Transaction;
use crate::infra::postgres::violates;
use crate::types::ProductId;
use crate::web::{Body, Code, Created, Limit, NoContent, Page, Path, Query, Reason, Result, Tag};

pub struct Api {
    pub db: PgPool,
    pub invalidate: InvalidateProduct,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Create a product
    ///
    /// Buyers see it only once it is featured or has a published sale.
    #[oai(path = "/admin/products", method = "post", operation_id = "createProduct")]
    async fn create(
        &self,
        _admin: CatalogAdmin,
        new: Body<NewProduct>,
    ) -> Result<Created<Product>> {
        let mut tx = Transaction::begin(&self.db).await?;
        let product = super::create_product(&mut *tx, new.0).await?;
        tx.commit().await?;
        Ok(Created::new(product))
    }

    /// List or search products
    ///
    /// The newest comes first.
    #[oai(path = "/admin/products", method = "get", operation_id = "listProducts")]
    async fn list(
        &self,
        _admin: CatalogAdmin,
        /// Words that must all be in the name, title or brand.
        #[oai(validator(max_length = 200))]
        q: Query<Option<String>>,
        /// The archived products, instead of the others.
        #[oai(default)]
        archived: Query<bool>,
        cursor: Query<Option<ProductId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Product>>> {
        let search = q.as_deref().unwrap_or_default();
        let products = store::page(&self.db, search, archived.0, cursor.0, limit.0).await?;
        Ok(Json(Page::new(products, limit.0, |product| product.id)))
    }

    /// Read a product
    #[oai(path = "/admin/products/:id", method = "get", operation_id = "getProduct")]
    async fn read(&self, _admin: CatalogAdmin, id: Path<ProductId>) -> Result<Json<Product>> {
        Ok(Json(store::find(&self.db, id.0).await?.ok_or(Code::NotFound)?))
    }

    /// Edit a product
    ///
    /// Its sales and the home page show the change within a second. 409 `in_use` for another
    /// `currency` once it has a sale.
    #[oai(path = "/admin/products/:id", method = "patch", operation_id = "editProduct")]
    async fn edit(
        &self,
        _admin: CatalogAdmin,
        id: Path<ProductId>,
        changes: Body<ProductChanges>,
    ) -> Result<Json<Product>> {
        let mut tx = Transaction::begin(&self.db).await?;
        let product = super::edit_product(&mut tx, id.0, changes.0).await?;
        (self.invalidate)(&mut tx, id.0).await?;
        tx.commit().await?;
        Ok(Json(product))
    }

    /// Delete a product
    ///
    /// 409 `in_use` if it has a sale, even a draft or an ended one. Delete those first, or archive it.
    #[oai(path = "/admin/products/:id", method = "delete", operation_id = "deleteProduct")]
    async fn delete(&self, _admin: CatalogAdmin, id: Path<ProductId>) -> Result<NoContent> {
        let mut tx = Transaction::begin(&self.db).await?;
        match store::delete(&mut *tx, id.0).await {
            Ok(true) => {
                (self.invalidate)(&mut tx, id.0).await?;
                tx.commit().await?;
                Ok(NoContent::Done)
            }
            Ok(false) => Err(Code::NotFound.into()),
            Err(error) if violates(&error, "sales_product_id_fkey") => {
                Err(Reason::ProductHasSales.into())
            }
            Err(error) => Err(error.into()),
        }
    }
}
