//! The part of the home page that the merchant arranges.

use itertools::Itertools;
use poem_openapi::Object;
use serde::{Deserialize, Serialize};

use crate::catalog::products::Product;
use crate::types::ProductId;
use crate::web::{FieldCode, Problem, Result, check_link, check_picture_link};

/// Each list is in the order to show it in.
#[derive(Clone, Object, Serialize, Deserialize)]
pub struct Showcase {
    pub banners: Vec<Banner>,
    pub brands: Vec<Brand>,
    /// One of these may have no current sale.
    pub featured: Vec<Product>,
    /// It goes up with each change to these lists.
    pub version: i32,
}

/// Its URLs are http(s), or start with `/` for this site.
#[derive(Clone, Debug, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Banner {
    #[oai(validator(min_length = 1, max_length = 100))]
    pub title: String,
    #[oai(validator(max_length = 200))]
    pub subtitle: Option<String>,
    #[oai(validator(min_length = 1, max_length = 2000))]
    pub image_url: String,
    #[oai(validator(max_length = 2000))]
    pub link_url: Option<String>,
}

/// Its URLs are http(s), or start with `/` for this site.
#[derive(Clone, Debug, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Brand {
    #[oai(validator(min_length = 1, max_length = 100))]
    pub name: String,
    #[oai(validator(max_length = 2000))]
    pub logo_url: Option<String>,
    #[oai(validator(max_length = 2000))]
    pub link_url: Option<String>,
}

/// Each list that is given replaces the stored one.
#[derive(Object)]
pub struct ShowcaseChanges {
    #[oai(validator(max_items = 10))]
    pub banners: Option<Vec<Banner>>,
    #[oai(validator(max_items = 24))]
    pub brands: Option<Vec<Brand>>,
    #[oai(validator(max_items = 24))]
    pub featured_ids: Option<Vec<ProductId>>,
    /// The `version` that the lists were edited from. If it is no longer that, nothing changes: 409 `wrong_status`.
    pub based_on_version: Option<i32>,
}

impl ShowcaseChanges {
    /// Checks every URL, and takes a field that was left blank as absent.
    pub(super) fn tidy(&mut self) -> Result<()> {
        let optional_link =
            |check: fn(&str, &str) -> _, pointer: String, url: &mut Option<String>| {
                let given = url.take().filter(|url| !url.is_empty());
                given.map(|url| check(&pointer, &url)).transpose().map(|checked| *url = checked)
            };
        for (n, banner) in self.banners.iter_mut().flatten().enumerate() {
            banner.subtitle.take_if(|text| text.is_empty());
            banner.image_url =
                check_picture_link(&format!("/banners/{n}/image_url"), &banner.image_url)?;
            optional_link(check_link, format!("/banners/{n}/link_url"), &mut banner.link_url)?;
        }
        for (n, brand) in self.brands.iter_mut().flatten().enumerate() {
            optional_link(
                check_picture_link,
                format!("/brands/{n}/logo_url"),
                &mut brand.logo_url,
            )?;
            optional_link(check_link, format!("/brands/{n}/link_url"), &mut brand.link_url)?;
        }
        if let Some(ids) = &mut self.featured_ids {
            *ids = ids.iter().copied().unique().collect();
        }
        Ok(())
    }
}

pub fn check_featured(ids: &[ProductId], existing: &[ProductId]) -> Result<()> {
    match ids.iter().position(|id| !existing.contains(id)) {
        Some(n) => Err(Problem::invalid(
            &format!("/featured_ids/{n}"),
            FieldCode::UnknownId,
            "is not a product",
        )),
        None => Ok(()),
    }
}
