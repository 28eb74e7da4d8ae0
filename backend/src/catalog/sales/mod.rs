//! Sales: their terms, and how the crowd sees them. The [`SaleCache`] answers readers from memory; the
//! [`SaleEditor`] makes every change under the sale's lock and then tells the shelf on every node.

pub mod admin_api;
pub mod api;
mod cache;
mod editor;
mod index;
mod store;
mod terms;

use poem_openapi::{Enum, Object};
use serde::{Deserialize, Serialize};

pub use self::cache::{Listing, SaleCache};
pub use self::editor::{PriceCheck, SaleEditor};
pub use self::terms::NewSale;
use crate::catalog::products::Product;
use crate::engine::gate::Stock;
use crate::engine::ledger::Mode;
use crate::types::wire::stored_enum;
use crate::types::{Currency, SaleId, Timestamp, VariantId};
use crate::web::{Code, FieldCode, Problem, Result};

stored_enum! {
    "challenge_policy",
    /// When a pass needs the answer to a challenge. `when_suspicious` asks only an address that
    /// sends unusually many buyers or requests.
    pub enum ChallengePolicy { Always, WhenSuspicious, Never }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Enum, Serialize, Deserialize)]
#[oai(rename_all = "snake_case")]
pub enum SaleStatus {
    #[default]
    Draft,
    Upcoming,
    Live,
    Paused,
    Ended,
}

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
    pub price: i64,
    pub currency: Currency,
    pub shipping_fee: i64,
    pub requires_shipping: bool,
    pub total_stock: i32,
    /// Units that can be bought now, over all variants.
    pub available: i32,
    pub availability: Availability,
    /// A plain sale has one, with an empty name.
    pub variants: Vec<Variant>,
    /// Units, over all of a buyer's orders in the sale.
    pub per_buyer_limit: i32,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub status: SaleStatus,
    pub published: bool,
    pub paused: bool,
    pub payment_window_seconds: i32,
    /// Time to pay for an order won from the line.
    pub offer_window_seconds: i32,
    pub challenge_policy: ChallengePolicy,
    pub min_level: i32,
    pub require_verified: bool,
    /// The merchant's own checkout, where this sale's orders are paid.
    pub checkout_url: Option<String>,
    pub mode: Mode,
    /// When entries to a draw close.
    pub draw_at: Option<Timestamp>,
    /// When the draw was held.
    pub drawn_at: Option<Timestamp>,
    pub waiting_list: bool,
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

impl SaleStatus {
    fn of_published(
        starts_at: Timestamp,
        ends_at: Timestamp,
        paused: bool,
        now: Timestamp,
    ) -> Self {
        if now >= ends_at {
            Self::Ended
        } else if paused {
            Self::Paused
        } else if now < starts_at {
            Self::Upcoming
        } else {
            Self::Live
        }
    }

    /// What a buyer is told at a sale in this status.
    pub fn refusal(self) -> Option<Code> {
        match self {
            Self::Draft => Some(Code::NotFound),
            Self::Upcoming => Some(Code::NotStarted),
            Self::Live => None,
            Self::Paused => Some(Code::Paused),
            Self::Ended => Some(Code::Ended),
        }
    }
}

impl Sale {
    pub fn status_at(&self, now: Timestamp) -> SaleStatus {
        if !self.published {
            return SaleStatus::Draft;
        }
        SaleStatus::of_published(self.starts_at, self.ends_at, self.paused, now)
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
