use poem::http::HeaderMap;
use poem_openapi::OpenApi;

use super::cache::ListQuery;
use super::{Sale, SaleCache, SaleStatus};
use crate::types::SaleId;
use crate::web::{Limit, Page, Path, Query, Ready, Result, Tag};

pub struct Api {
    pub sale_cache: SaleCache,
}

#[OpenApi(tag = "Tag::Browsing")]
impl Api {
    /// List sales
    ///
    /// Those that have not ended come first, by their start; then ended ones, the latest first.
    /// Drafts are never listed.
    #[oai(path = "/sales", method = "get", operation_id = "listSales")]
    async fn list(
        &self,
        status: Query<Option<SaleStatus>>,
        cursor: Query<Option<SaleId>>,
        limit: Query<Limit>,
        headers: &HeaderMap,
    ) -> Result<Ready<Page<Sale>>> {
        let query = ListQuery { status: status.0, after: cursor.0, limit: limit.0 };
        self.sale_cache.list(query, |json| json.ready(headers)).await
    }

    /// Read a sale
    ///
    /// Its stock is at most a second old. A draft is 404 `not_found`.
    #[oai(path = "/sales/:id", method = "get", operation_id = "getSale")]
    async fn read(&self, id: Path<SaleId>, headers: &HeaderMap) -> Result<Ready<Sale>> {
        Ok(self.sale_cache.listing(id.0).await?.json.ready(headers))
    }
}
