use poem_openapi::OpenApi;
use poem_openapi::payload::Json;
use sqlx::PgPool;

use super::Audit;
use crate::access::SalesAdmin;
use crate::types::SaleId;
use crate::web::{Code, Path, Result, Tag};

pub struct Api {
    pub db: PgPool,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Audit a sale
    ///
    /// Recounts its stock, limits, orders, line and money from the stored rows. It reads the whole
    /// sale, so ask when you want to know rather than on a timer.
    #[oai(path = "/admin/sales/:id/audit", method = "get", operation_id = "auditSale")]
    async fn audit(&self, _admin: SalesAdmin, id: Path<SaleId>) -> Result<Json<Audit>> {
        let sale = sqlx::query_scalar!("select id from sales where id = $1", id.0.0)
            .fetch_optional(&self.db)
            .await?;
        Ok(Json(super::run(&self.db, Some(sale.ok_or(Code::NotFound)?)).await?))
    }
}
