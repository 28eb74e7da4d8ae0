//! The public record of a draw, from which anyone can recompute it.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use poem_openapi::Object;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::PgPool;

use super::store;
use crate::engine::ledger::{Exclusion, Ticket};
use crate::infra::cache::{Cache, Cached, Caches, Policy};
use crate::infra::{Outage, Transaction};
use crate::types::wire::string_on_the_wire;
use crate::types::{PurchaseId, SaleId};
use crate::web::{Code, Limit, Page, Prepared, Result};

const DRAWS: Policy = Policy {
    name: "draw",
    capacity: 1000,
    fresh: Duration::from_secs(30),
    max_age: Duration::from_secs(120),
};
/// Ranks never change, but an entry is marked as excluded when its blocked buyer's turn comes.
const PAGES: Policy = Policy {
    name: "draw_entries",
    capacity: 512,
    fresh: Duration::from_secs(5),
    max_age: Duration::from_secs(10),
};

#[derive(Clone, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Draw {
    /// The hex SHA-256 of `seed`, public from the sale's publication.
    pub commitment: String,
    /// Public once the draw has been held.
    pub seed: Option<String>,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct DrawEntry {
    purchase_id: PurchaseId,
    /// From 1. Ranks ascend by the hex SHA-256 of `seed + ":" + purchase_id`.
    rank: u32,
    /// The shop shut this entry out, or had blocked its buyer when its turn came.
    excluded: Option<Exclusion>,
}

/// The rank and ticket of a page's last entry, so that the next page counts nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EntryCursor(u32, Ticket);

impl fmt::Display for EntryCursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.0, hex::encode(self.1.0))
    }
}

impl FromStr for EntryCursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (rank, ticket) = text.split_once('-')?;
            let mut bytes = [0; Ticket::BYTES];
            hex::decode_to_slice(ticket, &mut bytes).ok()?;
            Some(Self(rank.parse().ok().filter(|rank| *rank < u32::MAX / 2)?, Ticket(bytes)))
        };
        parse().ok_or("is not a cursor of this list")
    }
}

string_on_the_wire!(EntryCursor, "cursor");

impl Cached for Draw {}
impl Cached for Prepared {}

type PageKey = (SaleId, Option<EntryCursor>, Limit);

#[derive(Clone)]
pub struct Draws {
    draws: Cache<SaleId, Draw>,
    pages: Cache<PageKey, Prepared>,
}

impl Draws {
    pub fn new(db: &PgPool, caches: &Caches) -> Self {
        let draws = caches.stored(DRAWS, |db, sales: Vec<SaleId>| async move {
            let draws = store::seeds(&db, &sales).await?.into_iter().map(|sale| {
                let commitment = hex::encode(Sha256::digest(&sale.draw_seed));
                (sale.id, Draw { commitment, seed: sale.drawn_at.map(|_| sale.draw_seed) })
            });
            Ok(draws.collect())
        });
        Self { draws, pages: caches.derived(PAGES, &[DRAWS.name], db.clone(), load_pages) }
    }

    pub async fn draw(&self, sale: SaleId) -> Result<Arc<Draw>> {
        Ok(self.draws.get(&sale).await?.ok_or(Code::NotFound)?)
    }

    /// Empty until the draw: the order of the entries would give it away.
    pub async fn entries(
        &self,
        sale: SaleId,
        after: Option<EntryCursor>,
        limit: Limit,
    ) -> Result<Arc<Prepared>> {
        if self.draw(sale).await?.seed.is_none() {
            return Ok(Arc::new(Prepared::json(&Page::<DrawEntry> {
                items: vec![],
                next_cursor: None,
            })));
        }
        Ok(self.pages.get(&(sale, after, limit)).await?.ok_or(Code::NotFound)?)
    }

    pub fn invalidate(tx: &mut Transaction, sale: SaleId) {
        DRAWS.invalidate(tx, [sale]);
    }
}

async fn load_pages(db: PgPool, keys: Vec<PageKey>) -> Result<HashMap<PageKey, Prepared>, Outage> {
    let mut pages = HashMap::new();
    for key @ (sale, after, limit) in keys {
        let ticket = after.as_ref().map_or(&[][..], |cursor| &cursor.1.0);
        let rows = store::entries(&db, sale, ticket, limit.fetch()).await?;
        let first = after.map_or(1, |cursor| cursor.0 + 1);
        let entries = rows.iter().zip(first..).map(|(entry, rank)| DrawEntry {
            purchase_id: PurchaseId { sale, key: entry.id },
            rank,
            excluded: entry.excluded,
        });
        let cursor =
            |last: &DrawEntry| EntryCursor(last.rank, rows[(last.rank - first) as usize].ticket);
        pages.insert(key, Prepared::json(&Page::new(entries.collect(), limit, cursor)));
    }
    Ok(pages)
}
