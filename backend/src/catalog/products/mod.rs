//! What the shop sells, apart from when and at what price.

pub mod admin_api;
mod product;
mod store;

use futures_util::future::BoxFuture;
use itertools::Itertools;
use poem_openapi::Object;
use poem_openapi::types::MaybeUndefined;
use sqlx::{PgConnection, PgExecutor};

use self::product::Row;
pub use self::product::{DescriptionFormat, Product};
use crate::infra::Transaction;
use crate::types::{Currency, ProductId, Timestamp};
use crate::web::{Code, FieldCode, Problem, Reason, Result, check_picture_link};

/// Invalidates, in the transaction that changes a product, every cache that shows it.
pub type InvalidateProduct =
    for<'a> fn(&'a mut Transaction, ProductId) -> BoxFuture<'a, sqlx::Result<()>>;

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
    archived: Option<bool>,
    #[oai(flatten)]
    details: ProductDetails,
}

#[derive(Object)]
pub struct ProductDetails {
    /// One line under the name.
    #[oai(validator(max_length = 300))]
    pub title: MaybeUndefined<String>,
    #[oai(validator(max_length = 5000))]
    pub description: MaybeUndefined<String>,
    /// `markdown` for a new product. It stays as it is when only the description changes.
    pub description_format: Option<DescriptionFormat>,
    #[oai(validator(max_length = 100))]
    pub brand: MaybeUndefined<String>,
    /// Replaces the first photo. Removing it makes the next one the first.
    #[oai(validator(max_length = 2000))]
    pub image_url: MaybeUndefined<String>,
    /// Replaces all the photos. Each is the URL of an uploaded picture, or an https URL.
    #[oai(validator(max_items = 12, max_length = 2000))]
    pub image_urls: Option<Vec<String>>,
}

impl ProductDetails {
    fn apply(self, mut row: Row) -> Result<Product> {
        for (change, field) in [
            (self.title, &mut row.title),
            (self.description, &mut row.description),
            (self.brand, &mut row.brand),
        ] {
            change.update_to(field);
            field.take_if(|text| text.is_empty());
        }
        row.description_format = self.description_format.unwrap_or(row.description_format);
        let stored = row.image_url.into_iter().chain(row.more_image_urls).collect();
        let mut photos = edit_photos(stored, self.image_url, self.image_urls)?.into_iter().unique();
        Ok(Row { image_url: photos.next(), more_image_urls: photos.collect(), ..row }.into())
    }
}

fn edit_photos(
    stored: Vec<String>,
    first: MaybeUndefined<String>,
    all: Option<Vec<String>>,
) -> Result<Vec<String>> {
    let changes_first = !first.is_undefined();
    let first = first.take().filter(|url| !url.is_empty());
    let first = first.map(|url| check_picture_link("/image_url", &url)).transpose()?;
    let Some(all) = all else {
        return Ok(first
            .into_iter()
            .chain(stored.into_iter().skip(changes_first.into()))
            .collect());
    };
    let check = |(n, url): (usize, &String)| check_picture_link(&format!("/image_urls/{n}"), url);
    let all: Vec<_> = all.iter().enumerate().map(check).try_collect()?;
    if changes_first && first.as_ref() != all.first() {
        let detail = "must be left out, or be the first of image_urls";
        return Err(Problem::invalid("/image_url", FieldCode::NotAllowed, detail));
    }
    Ok(all)
}

pub async fn create_product(db: impl PgExecutor<'_>, new: NewProduct) -> Result<Product> {
    let product = new.details.apply(Row {
        id: ProductId::generate(),
        name: new.name,
        title: None,
        description: None,
        description_format: DescriptionFormat::Markdown,
        brand: None,
        image_url: None,
        more_image_urls: Vec::new(),
        list_price: new.list_price,
        currency: new.currency,
        archived: false,
        created_at: Timestamp::now(),
    })?;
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
    product.archived = changes.archived.unwrap_or(product.archived);
    product.name = changes.name.unwrap_or(product.name);
    product.list_price = changes.list_price.unwrap_or(product.list_price);
    let product = changes.details.apply(product.into())?;
    store::save(&mut *tx, &product).await?;

    Ok(product)
}
