//! One sale, and a page of them, as they are cached for the crowd.

use std::sync::{Arc, OnceLock};

use super::Sale;
use crate::engine::ledger::SaleStatus;
use crate::infra::cache::Cached;
use crate::types::Timestamp;
use crate::web::{Limit, Prepared};

pub struct Listing {
    pub sale: Sale,
    pub json: Prepared,
    /// The stock is the gate's, and so fresh enough to refuse a buyer by.
    pub stock_is_fresh: bool,
}

/// A page shares its listings with every other page, and is put together only when it is sent. A
/// caller who asks for many different pages at once therefore cannot fill the node's memory.
pub struct List {
    listings: Vec<Arc<Listing>>,
    next_cursor: Option<String>,
    json: OnceLock<Prepared>,
    outdated_at: Option<Timestamp>,
}

impl List {
    /// `listings` was fetched with [`Limit::fetch`].
    pub fn new(
        mut listings: Vec<Arc<Listing>>,
        limit: Limit,
        outdated_at: Option<Timestamp>,
    ) -> Self {
        let next_cursor = limit.cut(&mut listings, |listing| listing.sale.id);
        Self { listings, next_cursor, json: OnceLock::new(), outdated_at }
    }

    pub fn json(&self) -> &Prepared {
        let items = self.listings.iter().map(|listing| &listing.json);
        self.json.get_or_init(|| Prepared::page(items, self.next_cursor.as_deref()))
    }
}

impl Cached for Listing {
    fn outdated_at(&self) -> Option<Timestamp> {
        match self.sale.status {
            SaleStatus::Upcoming => Some(self.sale.terms.starts_at),
            SaleStatus::Live | SaleStatus::Paused => Some(self.sale.terms.ends_at),
            SaleStatus::Draft | SaleStatus::Ended => None,
        }
    }
}

impl Cached for List {
    fn outdated_at(&self) -> Option<Timestamp> {
        self.outdated_at
    }
}
