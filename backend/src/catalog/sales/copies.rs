//! Copying a sale, or all the sales of its time slot, to another time and on further days.

use std::time::Duration;

use chrono::Days;
use poem_openapi::Object;
use serde_json::json;

use super::editor::leave_open;
use super::{Sale, SaleEditor, store};
use crate::engine::ledger::{Mode, NewVariant, Terms};
use crate::infra::Transaction;
use crate::types::{SaleId, TimeZone, Timestamp};
use crate::web::{Code, FieldCode, FieldError, Problem, Result};

const MAX_COPIES: usize = 1000;
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Object)]
pub struct NewCopies {
    /// When the first copy starts. Its other times keep their distance from that.
    starts_at: Timestamp,
    /// Also copy every sale that starts at the same instant as this one, archived ones aside.
    #[oai(default)]
    whole_slot: bool,
    /// On how many days in a row, at the same time on the shop's clock. Default 1.
    #[oai(validator(minimum(value = "1"), maximum(value = "90")))]
    days: Option<u8>,
    /// By default the copies are drafts.
    #[oai(default)]
    published: bool,
}

#[derive(Object)]
pub struct Copies {
    /// By day. The copy of the sale that was named comes first in each.
    sale_ids: Vec<SaleId>,
}

/// The same time of day, some days on. An hour that the clocks skip becomes the hour after.
fn days_later(first: Timestamp, days: u8, zone: TimeZone) -> Timestamp {
    let clock = zone.clock(first) + Days::new(days.into());
    let later = zone.instant(clock).earliest().or_else(|| zone.instant(clock + HOUR).earliest());
    later.filter(|_| days > 0).unwrap_or(first)
}

impl SaleEditor {
    pub(super) async fn copy(
        &self,
        actor: &str,
        id: SaleId,
        new: &NewCopies,
        zone: TimeZone,
    ) -> Result<Copies> {
        if new.starts_at <= Timestamp::now() {
            return Err(Problem::invalid("/starts_at", FieldCode::InPast, "must be in the future"));
        }
        let ids = sqlx::query_scalar!(
            "select id from sales
             where id = $1 or $2 and not archived and starts_at = (select starts_at from sales where id = $1)",
            id.0,
            new.whole_slot,
        );
        let (ids, days) = (ids.fetch_all(&self.db).await?, new.days.unwrap_or(1));
        if ids.is_empty() {
            return Err(Code::NotFound.into());
        }
        if ids.len() * usize::from(days) > MAX_COPIES {
            let error = FieldError::new(
                FieldCode::OutOfRange,
                format!("would make more than {MAX_COPIES} sales"),
            );
            return Err(error.at("/days").with_maximum((MAX_COPIES / ids.len()) as i64).into());
        }
        let mut originals = store::load(&self.db, &ids).await?;
        originals.sort_by_key(|sale| (sale.id != id, sale.id));
        for sale in &mut originals {
            self.undo_early_ending(sale).await?;
        }

        let (mut tx, mut sale_ids) = (Transaction::begin(&self.db).await?, Vec::new());
        for starts_at in (0..days).map(|day| days_later(new.starts_at, day, zone)) {
            for Sale { id, product, terms, variants, .. } in &originals {
                let moved =
                    |instant: Timestamp| Timestamp(starts_at.0 + (instant.0 - terms.starts_at.0));
                let terms = Terms {
                    starts_at,
                    ends_at: moved(terms.ends_at),
                    draw_at: if terms.mode == Mode::FairStart {
                        Some(starts_at)
                    } else {
                        terms.draw_at.map(moved)
                    },
                    open_to_all_at: terms.open_to_all_at.map(moved),
                    published: new.published,
                    paused: false,
                    archived: false,
                    ..terms.clone()
                };
                let variants: Vec<_> = variants
                    .iter()
                    .map(|one| NewVariant {
                        name: one.name.clone(),
                        sku: one.sku.clone(),
                        total_stock: one.total_stock,
                    })
                    .collect();
                let lock = self.begin(tx, product.id, &terms, &variants).await?;
                sale_ids.push(lock.sale());
                let changes =
                    json!({ "copy_of": id, "starts_at": starts_at, "ends_at": terms.ends_at });
                tx = leave_open(lock, actor, changes).await?;
            }
        }
        tx.commit().await?;
        Ok(Copies { sale_ids })
    }

    /// Gives a sale that was ended early the times that it was planned with, which its history has.
    async fn undo_early_ending(&self, Sale { id, terms, .. }: &mut Sale) -> sqlx::Result<()> {
        let planned = sqlx::query!(
            "select (array_agg(changes->>'starts_at' order by id desc) filter (where changes ? 'starts_at'))[1]::timestamptz as starts_at,
                 (array_agg(changes->>'ends_at' order by id desc) filter (where changes ? 'ends_at'))[1]::timestamptz as ends_at
             from sale_history where sale_id = $1 having bool_or(action = 'ended')",
            id.0
        );
        if let Some(planned) = planned.fetch_optional(&self.db).await? {
            terms.starts_at = planned.starts_at.unwrap_or(terms.starts_at);
            terms.ends_at = planned.ends_at.unwrap_or(terms.ends_at);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_daily_copy_keeps_its_time_on_the_clock_when_the_clocks_change() {
        let zone = "Europe/Berlin".parse().unwrap();
        for (first, next) in [
            ("2027-03-27T19:00:00Z", "2027-03-28T18:00:00Z"),
            ("2027-03-27T01:30:00Z", "2027-03-28T01:30:00Z"),
        ] {
            assert_eq!(days_later(first.parse().unwrap(), 1, zone), next.parse().unwrap());
        }
    }
}
