use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use itertools::Itertools;
use poem_openapi::OpenApi;
use poem_openapi::payload::Json;
use sqlx::PgPool;

use super::{Purchasing, Verdicts, store};
use crate::access::Buyer;
use crate::access::limits::{Limiter, Rule};
use crate::buying::live::Traffic;
use crate::catalog::sales::SaleCache;
use crate::engine::ledger::Purchase;
use crate::types::{AccountId, PurchaseId, SaleId, Timestamp};
use crate::web::{Accepted, Code, Limit, Page, Path, Query, Result, Tag};

/// How many current sales a list of all of a buyer's purchases looks through for queued ones.
const MAX_SALES_SEARCHED: usize = 100;

pub struct Api {
    pub db: PgPool,
    pub sale_cache: SaleCache,
    pub purchasing: Arc<Purchasing>,
    pub verdicts: Verdicts,
    pub limiter: Limiter,
    pub traffic: Traffic,
}

#[OpenApi(tag = "Tag::Buying")]
impl Api {
    /// Buy with a pass
    ///
    /// Accepts the purchase; poll it for the verdict. Sending the same pass again, at any time, gives
    /// the same purchase as it then stands, so after a 429, a 503 or a lost connection just repeat it.
    ///
    /// 409 `not_started`, `ended`, `paused`, `sold_out`, `insufficient_stock`,
    /// `buyer_limit_reached`; 403 `bad_pass`, `pass_expired`.
    #[oai(path = "/sales/:id/buy/:pass", method = "post", operation_id = "buy")]
    async fn buy(
        &self,
        buyer: Buyer,
        id: Path<SaleId>,
        pass: Path<String>,
    ) -> Result<Accepted<Purchase>> {
        let outcome = self.purchasing.buy(id.0, buyer.account_id, &pass).await;
        let outcome = self.traffic.count(id.0, outcome);
        if outcome.as_ref().is_err_and(|problem| problem.code == Code::SoldOut) {
            self.sale_cache.recount(id.0);
        }
        Ok(Accepted::new(outcome?))
    }

    /// Read a purchase, or wait for its verdict
    ///
    /// 404 `not_found` while its pass is unused. After a 202 a 404 is not a verdict: keep polling.
    #[oai(path = "/purchases/:id", method = "get", operation_id = "getPurchase")]
    async fn read(
        &self,
        buyer: Buyer,
        id: Path<PurchaseId>,
        /// While the purchase is `queued`, hold the answer back for up to this long.
        #[oai(default, validator(minimum(value = "0"), maximum(value = "25")))]
        wait_seconds: Query<i32>,
    ) -> Result<Json<Purchase>> {
        let max_wait = Duration::from_secs(wait_seconds.0 as u64);
        Ok(Json(self.verdicts.wait(buyer.account_id, id.0, max_wait).await?))
    }

    /// List the buyer's purchases
    ///
    /// The newest comes first, and queued ones are included. With `sale_id` this is as cheap as a
    /// poll, and is how a page finds its purchase again after a reload.
    #[oai(path = "/purchases", method = "get", operation_id = "listPurchases")]
    async fn list(
        &self,
        buyer: Buyer,
        sale_id: Query<Option<SaleId>>,
        cursor: Query<Option<PurchaseId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Purchase>>> {
        let purchases = match sale_id.0 {
            Some(sale) => self.verdicts.in_sale(sale, buyer.account_id, None).await?,
            None => self.in_all_sales(buyer.account_id, cursor.0, limit.0).await?,
        };
        let page = purchases
            .into_iter()
            .filter(|purchase| cursor.is_none_or(|cursor| purchase.id.key < cursor.key))
            .unique_by(|purchase| purchase.id)
            .sorted_by_key(|purchase| std::cmp::Reverse(purchase.id.key));
        Ok(Json(Page::new(page.collect(), limit.0, |purchase| purchase.id)))
    }
}

impl Api {
    /// The gates' purchases come first, since only they know what is queued and each place in line.
    async fn in_all_sales(
        &self,
        buyer: AccountId,
        cursor: Option<PurchaseId>,
        limit: Limit,
    ) -> Result<Vec<Purchase>> {
        self.limiter.check(Rule::BuyerQuery, buyer).await?;
        let (sales, _) = self.sale_cache.current(MAX_SALES_SEARCHED).await?;
        let open = sales.iter().filter(|sale| sale.terms.opens_at() <= Timestamp::now());
        let mut purchases =
            try_join_all(open.map(|sale| self.verdicts.in_sale(sale.id, buyer, None)))
                .await?
                .concat();
        purchases.extend(store::page(&self.db, buyer, cursor.map(|id| id.key), limit).await?);
        Ok(purchases)
    }
}
