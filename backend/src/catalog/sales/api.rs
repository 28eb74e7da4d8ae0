use poem::http::HeaderMap;
use poem_openapi::OpenApi;

use super::index::Filter;
use super::{Sale, SaleCache};
use crate::engine::ledger::SaleStatus;
use crate::types::{SaleId, Timestamp};
use crate::web::{Limit, Page, Path, Query, Ready, Result, Tag};

pub struct Api {
    pub sale_cache: SaleCache,
}

#[OpenApi(tag = "Tag::Browsing")]
impl Api {
    /// List sales
    ///
    /// Those that have not ended come first, by their start; then ended ones, the latest first.
    /// Drafts and archived sales are never listed.
    #[oai(path = "/sales", method = "get", operation_id = "listSales")]
    async fn list(
        &self,
        status: Query<Option<SaleStatus>>,
        /// Only the sales that start at this instant and have not ended: one of the home page's `slots`.
        starts_at: Query<Option<Timestamp>>,
        cursor: Query<Option<SaleId>>,
        limit: Query<Limit>,
        headers: &HeaderMap,
    ) -> Result<Ready<Page<Sale>>> {
        let filter = Filter { status: status.0, starts_at: starts_at.0, after: cursor.0 };
        Ok(self.sale_cache.list(filter, limit.0).await?.json().ready(headers))
    }

    /// Read a sale
    ///
    /// Its stock is at most a second old. A draft is 404 `not_found`.
    #[oai(path = "/sales/:id", method = "get", operation_id = "getSale")]
    async fn read(&self, id: Path<SaleId>, headers: &HeaderMap) -> Result<Ready<Sale>> {
        Ok(self.sale_cache.listing(id.0).await?.json.ready(headers))
    }
}
