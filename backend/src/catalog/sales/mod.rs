//! Sales as merchants edit them and the crowd sees them. The [`SaleCache`] answers readers from
//! memory, and the [`SaleEditor`] makes every change under the sale's lock.

pub mod admin_api;
pub mod api;
mod cache;
mod copies;
mod deletion;
mod editor;
pub mod history;
mod index;
mod input;
mod list;
mod store;
mod variants;

use poem_openapi::{Enum, Object};
use serde::{Deserialize, Serialize};

pub use self::cache::SaleCache;
pub use self::editor::{PriceCheck, SaleEditor};
pub use self::index::TimeSlot;
pub use self::input::NewSale;
pub use self::list::Listing;
pub use self::store::load;
use crate::catalog::products::Product;
use crate::engine::gate::Stock;
use crate::engine::ledger::{SaleStatus, Terms};
use crate::types::{Currency, SaleId, Timestamp, VariantId};
use crate::web::{FieldCode, Problem, Result};

/// `held` means that none is free, but unpaid orders may yet lapse.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Enum, Serialize, Deserialize,
)]
#[oai(rename_all = "snake_case")]
pub enum Availability {
    InStock,
    Held,
    #[default]
    SoldOut,
}

/// A product at a price between two instants.
#[derive(Clone, Debug, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Sale {
    pub id: SaleId,
    pub product: Product,
    pub currency: Currency,
    #[oai(flatten)]
    pub terms: Terms,
    pub total_stock: i32,
    /// Units that can be bought now, over all variants.
    pub available: i32,
    pub availability: Availability,
    /// A plain sale has one, with an empty name.
    pub variants: Vec<Variant>,
    pub status: SaleStatus,
    /// When the draw was held.
    pub drawn_at: Option<Timestamp>,
}

/// A size or colour, with its own stock.
#[derive(Clone, Debug, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Variant {
    pub id: VariantId,
    pub name: String,
    pub sku: Option<String>,
    pub total_stock: i32,
    pub available: i32,
    pub availability: Availability,
    /// Purchases in this variant's line.
    pub waiters: i32,
}

impl Sale {
    pub fn awaits_draw(&self) -> bool {
        self.terms.mode.is_drawn() && self.drawn_at.is_none()
    }

    /// The variant that a request names in `variant_id`, which a plain sale does not need.
    pub fn variant(&self, id: Option<VariantId>) -> Result<&Variant> {
        match (id, &self.variants[..]) {
            (None, [only]) => Ok(only),
            (None, _) => Err(Problem::invalid(
                "/variant_id",
                FieldCode::Required,
                "is required, since this sale has several variants",
            )),
            (Some(id), variants) => {
                variants.iter().find(|variant| variant.id == id).ok_or_else(|| {
                    Problem::invalid(
                        "/variant_id",
                        FieldCode::UnknownId,
                        "is not a variant of this sale",
                    )
                })
            }
        }
    }

    /// Sets every figure of stock from the variants' own, given in their order.
    fn count(&mut self, stock: impl IntoIterator<Item = Stock>) {
        for (variant, stock) in self.variants.iter_mut().zip(stock) {
            (variant.available, variant.waiters) = (stock.available, stock.waiters);
            variant.availability = match stock {
                Stock { available: 1.., .. } => Availability::InStock,
                Stock { held: 1.., .. } => Availability::Held,
                _ => Availability::SoldOut,
            };
        }
        self.total_stock = self.variants.iter().map(|variant| variant.total_stock).sum();
        self.available = self.variants.iter().map(|variant| variant.available).sum();
        self.availability =
            self.variants.iter().map(|variant| variant.availability).min().unwrap_or_default();
    }
}
