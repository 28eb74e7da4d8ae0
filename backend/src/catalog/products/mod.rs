//! What the shop sells, apart from when and at what price.

pub mod admin_api;
mod store;

use futures_util::future::BoxFuture;
use poem_openapi::Object;
use poem_openapi::types::MaybeUndefined;
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, PgExecutor};

use crate::infra::Transaction;
use crate::types::{Currency, ProductId, Timestamp};
use crate::web::{Code, Reason, Result, check_picture_link};

/// Invalidates, in the transaction that changes a product, every cache that shows it.
pub type InvalidateProduct =
    for<'a> fn(&'a mut Transaction, ProductId) -> BoxFuture<'a, sqlx::Result<()>>;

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
    #[oai(flatten)]
    pub details: ProductDetails,
}

/// Only the fields that are given change. Null or an empty string removes an optional one.
#[derive(Object)]
struct ProductChanges {
    /// Orders keep the name that they were made with.
    #[oai(validator(min_length = 1, max_length = 200))]
    name: Option<String>,
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000000000")))]
    list_price: Option<i64>,
    /// Fixed once the product has a sale.
    currency: Option<Currency>,
    #[oai(flatten)]
    details: ProductDetails,
}

#[derive(Object)]
pub struct ProductDetails {
    /// One line under the name.
    #[oai(validator(max_length = 300))]
    pub title: MaybeUndefined<String>,
    /// Plain text.
    #[oai(validator(max_length = 5000))]
    pub description: MaybeUndefined<String>,
    #[oai(validator(max_length = 100))]
    pub brand: MaybeUndefined<String>,
    /// The URL of an uploaded picture, or an http(s) URL.
    #[oai(validator(max_length = 2000))]
    pub image_url: MaybeUndefined<String>,
}

impl ProductDetails {
    fn apply(self, product: &mut Product) -> Result<()> {
        for (change, field) in [
            (self.title, &mut product.title),
            (self.description, &mut product.description),
            (self.brand, &mut product.brand),
            (self.image_url, &mut product.image_url),
        ] {
            change.update_to(field);
            field.take_if(|text| text.is_empty());
        }
        if let Some(url) = &mut product.image_url {
            *url = check_picture_link("/image_url", url)?;
        }
        Ok(())
    }
}

pub async fn create_product(db: impl PgExecutor<'_>, new: NewProduct) -> Result<Product> {
    let mut product = Product {
        id: ProductId::generate(),
        name: new.name,
        title: None,
        description: None,
        brand: None,
        image_url: None,
        list_price: new.list_price,
        currency: new.currency,
        created_at: Timestamp::now(),
    };
    new.details.apply(&mut product)?;
    store::save(db, &product).await?;
    Ok(product)
}

async fn edit_product(
    tx: &mut PgConnection,
    id: ProductId,
    changes: ProductChanges,
) -> Result<Product> {
    let mut product = store::lock(&mut *tx, id).await?.ok_or(Code::NotFound)?;
    if let Some(currency) = changes.currency.filter(|currency| *currency != product.currency) {
        // A sale's price is shown against the list price, so the two must be in one currency.
        if store::has_sales(&mut *tx, id).await? {
            return Err(Reason::CurrencyFixed.into());
        }
        product.currency = currency;
    }
    product.name = changes.name.unwrap_or(product.name);
    product.list_price = changes.list_price.unwrap_or(product.list_price);
    changes.details.apply(&mut product)?;
    store::save(&mut *tx, &product).await?;

    Ok(product)
}
