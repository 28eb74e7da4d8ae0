//! The home page: the merchant's showcase and the current sales, kept as finished bytes.
//!
//! It shows no product that is neither featured nor in a published sale, so preparing a drop does
//! not announce it.

pub mod api;
mod showcase;
mod store;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use poem_openapi::Object;
use sqlx::PgPool;

pub use self::showcase::{Banner, Brand, Showcase, ShowcaseChanges};
use crate::catalog::products::Product;
use crate::catalog::sales::{Sale, SaleCache, TimeSlot};
use crate::infra::cache::{Cache, Cached, Caches, Only, Policy};
use crate::infra::tasks::Tasks;
use crate::infra::{Outage, Transaction};
use crate::types::Timestamp;
use crate::web::{Prepared, Reason, Result};

const SHOWCASE: Policy = Policy {
    name: "showcase",
    capacity: 16,
    fresh: Duration::from_secs(30),
    max_age: Duration::from_secs(120),
};
/// It holds stock, so it is kept no longer than a sale's own figures.
const PAGE: Policy = Policy {
    name: "home",
    capacity: 16,
    fresh: Duration::from_millis(500),
    max_age: Duration::from_secs(1),
};
const WARM_EVERY: Duration = Duration::from_secs(5);
const MAX_SALES: usize = 48;
const MAX_TIME_SLOTS: usize = 200;
const MAX_NEWEST: usize = 8;

#[derive(Object)]
struct HomePage {
    #[oai(flatten)]
    showcase: Showcase,
    /// The most recently added of the products in `sales`.
    newest: Vec<Product>,
    /// Up to 48 sales that have not ended, by their start.
    sales: Vec<Sale>,
    /// The first 200 instants at which sales that have not ended start, the earliest first.
    slots: Vec<TimeSlot>,
}

struct Rendered {
    json: Prepared,
    outdated_at: Option<Timestamp>,
}

impl Cached for Showcase {}

impl Cached for Rendered {
    fn outdated_at(&self) -> Option<Timestamp> {
        self.outdated_at
    }
}

#[derive(Clone)]
pub struct Home {
    db: PgPool,
    page: Cache<Only, Rendered>,
}

impl Home {
    pub fn new(db: &PgPool, caches: &Caches, sale_cache: &SaleCache) -> Self {
        let showcase = caches.stored(SHOWCASE, |db, _| async move {
            Ok(HashMap::from([(Only::Value, store::load(&db).await?)]))
        });
        let follows = [SaleCache::CACHES, &[SHOWCASE.name]].concat();
        let page = caches.derived(PAGE, &follows, (showcase, sale_cache.clone()), render);
        Self { db: db.clone(), page }
    }

    /// Loads the page now and keeps it loaded, so that there is a last good copy even if the
    /// services go down before anyone has asked for it.
    pub async fn keep_warm(&self, tasks: &Tasks) {
        let warm = |home: Self| async move { Ok(home.page.value().await.map(drop)?) };
        // A slow first load is no reason not to start: the job tries again, and logs a failure.
        let _ = warm(self.clone()).await;
        tasks.every("keep the home page warm", WARM_EVERY, self.clone(), warm);
    }

    /// The showcase as it is stored, past every cache.
    pub async fn showcase(&self) -> Result<Showcase> {
        Ok(store::load(&self.db).await?)
    }

    pub async fn edit(&self, mut changes: ShowcaseChanges) -> Result<()> {
        changes.tidy()?;
        if let Some(ids) = &changes.featured_ids {
            showcase::check_featured(ids, &store::existing_products(&self.db, ids).await?)?;
        }
        let mut tx = Transaction::begin(&self.db).await?;
        if !store::save(&mut tx, &changes).await? {
            return Err(Reason::PageChanged.into());
        }
        Self::invalidate(&mut tx);
        Ok(tx.commit().await?)
    }

    /// Has every node show a change to the showcase, or to a product in it, once `tx` commits.
    pub fn invalidate(tx: &mut Transaction) {
        SHOWCASE.invalidate(tx, [Only::Value]);
    }
}

async fn render(
    (showcase, sale_cache): (Cache<Only, Showcase>, SaleCache),
    _: Vec<Only>,
) -> Result<HashMap<Only, Rendered>, Outage> {
    let (showcase, (sales, outdated_at)) =
        tokio::try_join!(showcase.value(), sale_cache.current(MAX_SALES))?;
    let slots = sale_cache.time_slots(MAX_TIME_SLOTS).await?;
    let products = sales.iter().map(|sale| &sale.product).unique_by(|product| product.id);
    let newest = products.k_smallest_by_key(MAX_NEWEST, |product| Reverse(product.id)).cloned();
    let page =
        HomePage { showcase: Showcase::clone(&showcase), newest: newest.collect(), sales, slots };
    Ok(HashMap::from([(Only::Value, Rendered { json: Prepared::json(&page), outdated_at })]))
}
