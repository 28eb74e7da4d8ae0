use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use super::store::Totals;
use super::traffic::Counts;
use super::{Traffic, store};
use crate::access::SalesAdmin;
use crate::catalog::sales::SaleCache;
use crate::engine::gate::Gate;
use crate::engine::ledger::SaleStatus;
use crate::types::{SaleId, Timestamp};
use crate::web::{Code, Path, Query, Result, Tag};

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct LiveView {
    status: SaleStatus,
    #[oai(flatten)]
    totals: Totals,
    /// Purchases accepted and not yet decided. Absent while Redis is down, when `series` shows
    /// orders alone.
    queued: Option<i64>,
    /// One for each whole second, the oldest first. The last may still grow.
    series: Vec<LiveSecond>,
}

#[derive(Object)]
struct LiveSecond {
    at: Timestamp,
    /// For challenges, for passes and to buy, at all nodes, refused or not.
    requests: i64,
    refusals: Vec<RefusalCount>,
    orders: i32,
}

#[derive(Object)]
struct RefusalCount {
    code: Code,
    count: i64,
}

pub struct Api {
    pub db: PgPool,
    pub sale_cache: SaleCache,
    pub gate: Gate,
    pub traffic: Traffic,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Watch a sale
    ///
    /// Its stock, revenue and recent traffic, over all nodes. It is cheap enough to poll every
    /// second during a rush.
    #[oai(path = "/admin/sales/:id/live", method = "get", operation_id = "getLiveView")]
    async fn read(
        &self,
        _admin: SalesAdmin,
        id: Path<SaleId>,
        /// How far back `series` goes. Default 120.
        #[oai(validator(minimum(value = "1"), maximum(value = "900")))]
        seconds: Query<Option<i64>>,
    ) -> Result<Json<LiveView>> {
        let (sale, now) = (id.0, Timestamp::now().0.timestamp());
        let span = now - seconds.unwrap_or(120)..now;
        let at = |second: i64| Timestamp::from_millis(second * 1000);
        let (totals, orders, listing, gate, traffic) = tokio::join!(
            store::totals(&self.db, sale),
            store::orders_by_second(&self.db, sale, at(span.start)),
            self.sale_cache.listing(sale),
            self.gate.status(sale),
            self.traffic.read(sale, span.clone()),
        );
        let (totals, orders) = (totals?.ok_or(Code::NotFound)?, orders?);
        let status = match listing {
            Err(problem) if problem.code == Code::NotFound => SaleStatus::Draft,
            listing => listing?.sale.status,
        };
        let mut traffic = traffic.unwrap_or_default().into_iter();
        let series = span.map(|second| {
            let counts = traffic.next().unwrap_or_default();
            LiveSecond {
                at: at(second),
                requests: counts.values().sum(),
                refusals: refusals(counts),
                orders: orders.get(&second).copied().unwrap_or_default(),
            }
        });
        let queued = gate.ok().map(|gate| gate.pending);
        Ok(Json(LiveView { status, totals, queued, series: series.collect() }))
    }
}

fn refusals(counts: Counts) -> Vec<RefusalCount> {
    let refusal =
        |(name, count): (String, _)| Some(RefusalCount { code: name.parse().ok()?, count });
    counts.into_iter().filter_map(refusal).collect()
}
