//! What the shop sells, apart from when and at what price.

pub mod admin_api;
mod store;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use poem_openapi::Object;
use serde::{Deserialize, Serialize};

pub use self::store::create_product;
use crate::ids::ProductId;
use crate::money::Currency;
use crate::time::Timestamp;
use crate::web::Result;

/// Told of each committed edit, so that whoever caches a product can drop it.
pub type ProductWatcher = Arc<dyn Fn(ProductId) -> BoxFuture<'static, Result<()>> + Send + Sync>;

#[derive(Clone, Debug, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Product {
    pub id: ProductId,
    pub name: String,
    /// One line under the name.
    pub title: Option<String>,
    pub description: Option<String>,
    pub brand: Option<String>,
    pub image_url: Option<String>,
    /// The usual price, which a sale's is shown against.
    pub list_price: i64,
    pub currency: Currency,
    pub created_at: Timestamp,
}

#[derive(Object)]
pub struct NewProduct {
    #[oai(validator(min_length = 1, max_length = 200))]
    pub name: String,
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000000000")))]
    pub list_price: i64,
    pub currency: Currency,
}
