//! The published sales as the crowd sees them, served from memory as finished bytes.
//!
//! Terms come from PostgreSQL and change by invalidation. Stock comes from the gate and is at most
//! a second old. An index of all published ids turns an unknown one away without a query.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use super::index::{Filter, Index, TimeSlot};
use super::list::{List, Listing};
use super::{Sale, store};
use crate::engine::gate::{self, Gate};
use crate::engine::ledger::SaleStatus;
use crate::infra::cache::{Cache, Cached, Caches, Only, Policy};
use crate::infra::{Outage, Services, Transaction};
use crate::types::{ProductId, SaleId, Timestamp};
use crate::web::{Code, FieldCode, Limit, Prepared, Problem, Result};

const TERMS: Policy = Policy {
    name: "sale",
    capacity: 5000,
    fresh: Duration::from_secs(30),
    max_age: Duration::from_secs(120),
};
const INDEX: Policy = Policy { name: "sale_index", capacity: 16, ..TERMS };
const LISTINGS: Policy = Policy {
    name: "listing",
    capacity: 5000,
    fresh: Duration::from_millis(500),
    max_age: Duration::from_secs(1),
};
const LISTS: Policy = Policy { name: "sale_list", capacity: 64, ..LISTINGS };
const WARM_EVERY: Duration = Duration::from_secs(1);
const WARM_SALES: usize = 500;
/// A slow gate is skipped, so that browsing goes on with the ledger's figures.
const STOCK_TIMEOUT: Duration = Duration::from_millis(400);

type ListQuery = (Filter, Limit);

impl Cached for Index {}
impl Cached for Sale {}

#[derive(Clone)]
pub struct SaleCache {
    sources: Sources,
    terms: Cache<SaleId, Sale>,
    lists: Cache<ListQuery, List>,
}

#[derive(Clone)]
struct Sources {
    index: Cache<Only, Index>,
    listings: Cache<SaleId, Listing>,
}

impl SaleCache {
    /// The caches to follow for whoever makes something out of sales.
    pub const CACHES: &[&str] = &[TERMS.name, INDEX.name];

    pub fn new(caches: &Caches, gate: &Gate) -> Self {
        let terms = caches.stored(TERMS, |db, ids: Vec<SaleId>| async move {
            let sales = store::load(&db, &ids).await?.into_iter();
            Ok(sales.filter(|sale| sale.terms.published).map(|sale| (sale.id, sale)).collect())
        });
        let index = caches.stored(INDEX, |db, _| async move {
            Ok(HashMap::from([(
                Only::Value,
                Index(store::summaries(&db, false, None, None).await?),
            )]))
        });
        let listings =
            caches.derived(LISTINGS, Self::CACHES, (terms.clone(), gate.clone()), load_listings);
        gate.on_change({
            let listings = listings.clone();
            move |sale, _| listings.outdate(sale)
        });
        let sources = Sources { index, listings };
        let lists = caches.derived(LISTS, Self::CACHES, sources.clone(), load_lists);
        Self { sources, terms, lists }
    }

    /// Loads the current sales now and keeps them loaded, so that there is a last good copy of each
    /// if the services go down.
    pub async fn keep_warm(&self, services: &Services) {
        let warm = |sale_cache: Self| async move {
            let ids = sale_cache.sources.index.value().await?.page(
                Filter::default(),
                WARM_SALES,
                Timestamp::now(),
            );
            sale_cache.terms.get_many(&ids).await?;
            anyhow::Ok(())
        };
        // A slow first load is no reason not to start: the job tries again, and logs a failure.
        let _ = warm(self.clone()).await;
        services.tasks.every("keep sales warm", WARM_EVERY, self.clone(), warm);
    }

    /// 404 for a draft too.
    pub async fn listing(&self, id: SaleId) -> Result<Arc<Listing>> {
        if let Some(Some(listing)) = self.sources.listings.in_memory(&id) {
            return Ok(listing);
        }
        // A change to any sale drops the index. An outage just then must not hide all the others.
        if let Ok(index) = self.sources.index.value().await {
            index.find(id).ok_or(Code::NotFound)?;
        }
        Ok(self.sources.listings.get(&id).await?.ok_or(Code::NotFound)?)
    }

    pub(super) async fn list(&self, filter: Filter, limit: Limit) -> Result<Arc<List>> {
        let list = self.lists.get(&(filter, limit)).await?;
        list.ok_or_else(|| {
            Problem::invalid("/cursor", FieldCode::Malformed, "is not from this list")
        })
    }

    pub async fn time_slots(&self, most: usize) -> Result<Vec<TimeSlot>, Outage> {
        Ok(self.sources.index.value().await?.time_slots(most, Timestamp::now()))
    }

    /// Up to `most` sales that have not ended, in the list's order, and when that may next change.
    pub async fn current(&self, most: usize) -> Result<(Vec<Sale>, Option<Timestamp>), Outage> {
        let (index, now) = (self.sources.index.value().await?, Timestamp::now());
        let mut sales = self.sources.sales(&index.page(Filter::default(), most, now)).await?;
        sales.retain(|sale| sale.status != SaleStatus::Ended);
        Ok((sales, index.next_change(now)))
    }

    /// Has this node read a sale's stock again, when it has found its copy to be behind.
    pub fn recount(&self, id: SaleId) {
        self.sources.listings.outdate(id);
    }

    /// Has every node show a change to the sale once `tx` commits.
    pub fn invalidate(tx: &mut Transaction, sale: SaleId) {
        TERMS.invalidate(tx, [sale]);
        INDEX.invalidate(tx, [Only::Value]);
    }

    /// Does the same for a change to a product, which each of its sales shows.
    pub async fn invalidate_product(tx: &mut Transaction, product: ProductId) -> sqlx::Result<()> {
        let sales = store::of_product(&mut **tx, product).await?;
        TERMS.invalidate(tx, sales);
        Ok(())
    }
}

impl Sources {
    async fn sales(&self, ids: &[SaleId]) -> Result<Vec<Sale>, Outage> {
        Ok(self.listings.get_many(ids).await?.iter().map(|listing| listing.sale.clone()).collect())
    }
}

async fn load_listings(
    (terms, gate): (Cache<SaleId, Sale>, Gate),
    ids: Vec<SaleId>,
) -> Result<HashMap<SaleId, Listing>, Outage> {
    let list = async |sale: Arc<Sale>| {
        let mut sale = Sale::clone(&sale);
        let mut stock = None;
        if Timestamp::now() < sale.terms.ends_at + gate::RETENTION {
            let variants: Vec<_> = sale.variants.iter().map(|variant| variant.id).collect();
            let reading = tokio::time::timeout(STOCK_TIMEOUT, gate.stock(sale.id, &variants));
            stock = reading.await.ok().and_then(Result::ok).flatten();
        }
        let stock_is_fresh = stock.is_some() && gate.is_current();
        sale.count(stock.unwrap_or_default());
        sale.status = sale.terms.status_at(Timestamp::now());
        (sale.id, Listing { json: Prepared::json(&sale), sale, stock_is_fresh })
    };
    Ok(join_all(terms.get_many(&ids).await?.into_iter().map(list)).await.into_iter().collect())
}

async fn load_lists(
    sources: Sources,
    queries: Vec<ListQuery>,
) -> Result<HashMap<ListQuery, List>, Outage> {
    let (index, now) = (sources.index.value().await?, Timestamp::now());
    let mut lists = HashMap::new();
    for query @ (filter, limit) in queries {
        if filter.after.is_none_or(|after| index.find(after).is_some()) {
            let ids = index.page(filter, limit.fetch() as usize, now);
            let listings = sources.listings.get_many(&ids).await?;
            lists.insert(query, List::new(listings, limit, index.next_change(now)));
        }
    }
    Ok(lists)
}
