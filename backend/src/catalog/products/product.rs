//! A product as it is stored, and as it is shown.

use poem_openapi::{Enum, Object};
use serde::{Deserialize, Serialize};

use crate::types::{Currency, ProductId, Timestamp, markup};

/// Descriptions written before release 0.2.0 are `plain` until they are given another format.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Enum, Serialize, Deserialize, strum::Display,
)]
#[oai(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DescriptionFormat {
    #[default]
    Plain,
    Markdown,
}

#[derive(Clone, Debug, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
#[serde(from = "Row", into = "Row")]
pub struct Product {
    pub id: ProductId,
    pub name: String,
    /// One line under the name.
    pub title: Option<String>,
    /// As the merchant wrote it.
    pub description: Option<String>,
    pub description_format: DescriptionFormat,
    /// Sanitised, so it can be put in a page as it is.
    pub description_html: Option<String>,
    pub brand: Option<String>,
    /// The first of `image_urls`.
    pub image_url: Option<String>,
    /// The photos, in order.
    pub image_urls: Vec<String>,
    /// The usual price, which a sale's is shown against.
    pub list_price: i64,
    pub currency: Currency,
    /// It is left out of the merchant's list of products.
    pub archived: bool,
    pub created_at: Timestamp,
}

/// The JSON of a row of `products`, which the shared cache holds too. HTML is never stored, so a fix
/// to the sanitiser reaches every description.
#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    pub id: ProductId,
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    #[serde(default)]
    pub description_format: DescriptionFormat,
    pub brand: Option<String>,
    pub image_url: Option<String>,
    #[serde(default)]
    pub more_image_urls: Vec<String>,
    pub list_price: i64,
    pub currency: Currency,
    pub archived: bool,
    pub created_at: Timestamp,
}

impl Product {
    /// The description's words, on one line.
    pub fn description_text(&self) -> Option<String> {
        self.description.as_deref().map(|text| match self.description_format {
            DescriptionFormat::Plain => text.split_whitespace().collect::<Vec<_>>().join(" "),
            DescriptionFormat::Markdown => markup::markdown_to_text(text),
        })
    }
}

impl From<Row> for Product {
    fn from(row: Row) -> Self {
        let to_html = match row.description_format {
            DescriptionFormat::Plain => markup::plain_text_to_html,
            DescriptionFormat::Markdown => markup::markdown_to_html,
        };
        Self {
            id: row.id,
            name: row.name,
            title: row.title,
            description_html: row.description.as_deref().map(to_html),
            description: row.description,
            description_format: row.description_format,
            brand: row.brand,
            image_urls: row.image_url.iter().cloned().chain(row.more_image_urls).collect(),
            image_url: row.image_url,
            list_price: row.list_price,
            currency: row.currency,
            archived: row.archived,
            created_at: row.created_at,
        }
    }
}

impl From<Product> for Row {
    fn from(product: Product) -> Self {
        Self {
            id: product.id,
            name: product.name,
            title: product.title,
            description: product.description,
            description_format: product.description_format,
            brand: product.brand,
            image_url: product.image_url,
            more_image_urls: product.image_urls.into_iter().skip(1).collect(),
            list_price: product.list_price,
            currency: product.currency,
            archived: product.archived,
            created_at: product.created_at,
        }
    }
}
