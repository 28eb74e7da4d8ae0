//! Every published sale in brief, which is enough to list them and to know an unknown id.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::SaleStatus;
use super::store::Summary;
use crate::types::{SaleId, Timestamp};

/// Sorted by id.
#[derive(Serialize, Deserialize)]
pub struct Index(pub Vec<Summary>);

impl Index {
    pub fn find(&self, id: SaleId) -> Option<&Summary> {
        Some(&self.0[self.0.binary_search_by_key(&id, |sale| sale.id).ok()?])
    }

    /// Sales that have not ended come first, by their start; then ended ones, the latest first.
    pub fn page(
        &self,
        status: Option<SaleStatus>,
        after: Option<SaleId>,
        most: usize,
        now: Timestamp,
    ) -> Vec<SaleId> {
        let rank = |sale: &Summary| {
            let ended = sale.ends_at <= now;
            (ended, if ended { -sale.ends_at.millis() } else { sale.starts_at.millis() }, sale.id)
        };
        let status_of = |sale: &Summary| {
            SaleStatus::of_published(sale.starts_at, sale.ends_at, sale.paused, now)
        };
        let after = after.and_then(|id| self.find(id)).map(rank);
        let wanted =
            self.0.iter().filter(|sale| status.is_none_or(|status| status == status_of(sale)));
        wanted
            .map(rank)
            .filter(|rank| Some(*rank) > after)
            .k_smallest(most)
            .map(|(.., id)| id)
            .collect()
    }

    /// When a sale next starts or ends.
    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        self.0
            .iter()
            .flat_map(|sale| [sale.starts_at, sale.ends_at])
            .filter(|instant| *instant > now)
            .min()
    }
}
