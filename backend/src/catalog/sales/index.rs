//! Every published sale in brief, which is enough to list them and to know an unknown id.

use itertools::Itertools;
use poem_openapi::Object;
use serde::{Deserialize, Serialize};

use super::store::Summary;
use crate::engine::ledger::SaleStatus;
use crate::types::{SaleId, Timestamp};

/// Sorted by id, the newest first.
#[derive(Serialize, Deserialize)]
pub struct Index(pub Vec<Summary>);

/// Which sales to list.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    pub status: Option<SaleStatus>,
    /// Only the sales of this time slot.
    pub starts_at: Option<Timestamp>,
    pub after: Option<SaleId>,
}

/// The sales that start at one instant, and have not ended.
#[derive(Object)]
pub struct TimeSlot {
    /// Pass it to `GET /sales` for these sales.
    starts_at: Timestamp,
    /// How many there are.
    sales: u32,
}

impl Index {
    pub fn find(&self, id: SaleId) -> Option<&Summary> {
        Some(&self.0[self.0.binary_search_by(|sale| id.cmp(&sale.id)).ok()?])
    }

    /// Sales that have not ended come first, by their start; then ended ones, the latest first.
    pub fn page(&self, filter: Filter, most: usize, now: Timestamp) -> Vec<SaleId> {
        let rank = |&Summary { id, schedule, .. }: &Summary| {
            let ended = schedule.ends_at <= now;
            (
                ended,
                if ended { -schedule.ends_at.millis() } else { schedule.starts_at.millis() },
                id,
            )
        };
        let wanted = |Summary { schedule, archived, .. }: &&Summary| {
            !archived
                && filter.status.is_none_or(|status| status == schedule.status_at(now))
                && filter
                    .starts_at
                    .is_none_or(|at| at == schedule.starts_at && now < schedule.ends_at)
        };
        let after = filter.after.and_then(|id| self.find(id)).map(rank);
        let ranks = self.0.iter().filter(wanted).map(rank).filter(|rank| Some(*rank) > after);
        ranks.k_smallest(most).map(|(.., id)| id).collect()
    }

    /// The earliest comes first.
    pub fn time_slots(&self, most: usize, now: Timestamp) -> Vec<TimeSlot> {
        let current = self.0.iter().filter(|sale| now < sale.schedule.ends_at);
        let counts = current.counts_by(|sale| sale.schedule.starts_at).into_iter().k_smallest(most);
        counts.map(|(starts_at, sales)| TimeSlot { starts_at, sales: sales as u32 }).collect()
    }

    /// When a sale next starts or ends.
    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        let instants =
            self.0.iter().flat_map(|sale| [sale.schedule.starts_at, sale.schedule.ends_at]);
        instants.filter(|instant| *instant > now).min()
    }
}
