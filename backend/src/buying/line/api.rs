use poem::http::HeaderMap;
use poem_openapi::OpenApi;
use poem_openapi::payload::Json;

use super::Draws;
use super::draws::{Draw, DrawEntry, EntryCursor};
use crate::access::Buyer;
use crate::access::limits::{Limiter, Rule};
use crate::buying::purchases::Verdicts;
use crate::catalog::sales::SaleCache;
use crate::engine::ledger::{Ledger, LossReason, Purchase, PurchaseStatus};
use crate::types::{PurchaseId, SaleId};
use crate::web::{
    ClientAddress, Code, Limit, Page, Path, Prepared, Problem, Query, Ready, Reason, Result, Tag,
};

pub struct Api {
    pub sale_cache: SaleCache,
    pub draws: Draws,
    pub ledger: Ledger,
    pub verdicts: Verdicts,
    pub limiter: Limiter,
}

#[OpenApi]
impl Api {
    /// Read a draw's commitment and seed
    ///
    /// 404 `not_found` if the sale is neither a draw nor a fair start.
    #[oai(
        path = "/sales/:id/draw",
        method = "get",
        operation_id = "getDraw",
        tag = "Tag::Browsing"
    )]
    async fn draw(&self, id: Path<SaleId>, headers: &HeaderMap) -> Result<Ready<Draw>> {
        self.check_is_draw(id.0).await?;
        Ok(Prepared::json(&*self.draws.draw(id.0).await?).ready(headers))
    }

    /// List a draw's entries by rank
    ///
    /// Empty until the draw has been held. 404 `not_found` if the sale is neither a draw nor a fair start.
    #[oai(
        path = "/sales/:id/draw/entries",
        method = "get",
        operation_id = "listDrawEntries",
        tag = "Tag::Browsing"
    )]
    async fn entries(
        &self,
        id: Path<SaleId>,
        cursor: Query<Option<EntryCursor>>,
        limit: Query<Limit>,
        address: ClientAddress,
        headers: &HeaderMap,
    ) -> Result<Ready<Page<DrawEntry>>> {
        self.check_is_draw(id.0).await?;
        self.limiter.check(Rule::PublicQuery, address).await?;
        Ok(self.draws.entries(id.0, cursor.0, limit.0).await?.ready(headers))
    }

    /// Leave the line
    ///
    /// The purchase becomes `lost` with the reason `withdrawn`; a repeat gets the same answer.
    /// 409 `wrong_status` if it is not waiting.
    #[oai(
        path = "/purchases/:id",
        method = "delete",
        operation_id = "leaveLine",
        tag = "Tag::Buying"
    )]
    async fn leave(&self, buyer: Buyer, id: Path<PurchaseId>) -> Result<Json<Purchase>> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let mut purchase = self.verdicts.find(buyer.account_id, id.0).await?;
        if purchase.status == PurchaseStatus::Waiting {
            let mut lock = self.ledger.lock(id.sale).await?.ok_or(Code::NotFound)?;
            lock.withdraw(buyer.account_id, id.key).await?;
            lock.commit().await?;
            purchase =
                self.verdicts.in_ledger(buyer.account_id, id.0).await?.ok_or(Code::NotFound)?;
        }
        if purchase.reason != Some(LossReason::Withdrawn) {
            let detail = format!("The purchase is {}, not waiting", purchase.status);
            return Err(Problem::from(Reason::NotWaiting).detail(detail));
        }
        Ok(Json(purchase))
    }
}

impl Api {
    async fn check_is_draw(&self, sale: SaleId) -> Result<()> {
        let is_draw = self.sale_cache.listing(sale).await?.sale.terms.mode.is_drawn();
        if is_draw { Ok(()) } else { Err(Code::NotFound.into()) }
    }
}
