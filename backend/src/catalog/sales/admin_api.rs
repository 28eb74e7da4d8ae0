use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use super::copies::{Copies, NewCopies};
use super::history::{self, SaleEvent};
use super::input::{SaleChanges, VariantInput};
use super::variants::VariantChanges;
use super::{NewSale, Sale, SaleEditor, store};
use crate::access::SalesAdmin;
use crate::engine::ledger::SaleStatus;
use crate::shop::Shop;
use crate::types::{SaleId, VariantId};
use crate::web::{
    Body, Code, Created, FieldCode, Limit, NoContent, Page, Path, Problem, Query, Result, Tag,
};

#[derive(Object)]
struct StockAdjustment {
    /// Units to add or, if negative, to take away.
    #[oai(validator(minimum(value = "-10000000"), maximum(value = "10000000")))]
    delta: i32,
    /// Needed where the sale has several variants.
    variant_id: Option<VariantId>,
}

pub struct Api {
    pub db: PgPool,
    pub editor: SaleEditor,
    pub shop: Shop,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Create a sale
    ///
    /// It is a draft, which buyers cannot see, unless `published` is true. The default
    /// `challenge_policy` is `always`, and the default `mode` is `first_come`.
    #[oai(path = "/admin/sales", method = "post", operation_id = "createSale")]
    async fn create(&self, admin: SalesAdmin, new: Body<NewSale>) -> Result<Created<Sale>> {
        Ok(Created::new(self.editor.create(&admin.actor, &new.0).await?))
    }

    /// List sales, drafts included
    ///
    /// The newest comes first.
    #[oai(path = "/admin/sales", method = "get", operation_id = "listAllSales")]
    async fn list(
        &self,
        _admin: SalesAdmin,
        status: Query<Option<SaleStatus>>,
        /// The archived sales, instead of the others.
        #[oai(default)]
        archived: Query<bool>,
        cursor: Query<Option<SaleId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Sale>>> {
        let ids = store::page_of_ids(&self.db, status.0, archived.0, cursor.0, limit.0).await?;
        Ok(Json(Page::new(store::load(&self.db, &ids).await?, limit.0, |sale| sale.id)))
    }

    /// Read a sale, even a draft
    #[oai(path = "/admin/sales/:id", method = "get", operation_id = "getAnySale")]
    async fn read(&self, _admin: SalesAdmin, id: Path<SaleId>) -> Result<Json<Sale>> {
        Ok(Json(store::load(&self.db, &[id.0]).await?.pop().ok_or(Code::NotFound)?))
    }

    /// Edit or publish a sale
    ///
    /// 409 `wrong_status` for a change that comes too late: `mode`, `starts_at` and the variants are
    /// fixed once the sale has started, and `ends_at` and `draw_at` once they have passed.
    #[oai(path = "/admin/sales/:id", method = "patch", operation_id = "editSale")]
    async fn edit(
        &self,
        admin: SalesAdmin,
        id: Path<SaleId>,
        changes: Body<SaleChanges>,
    ) -> Result<Json<Sale>> {
        Ok(Json(self.editor.edit(&admin.actor, id.0, &changes.0).await?))
    }

    /// Delete a sale
    ///
    /// 409 `in_use` once anybody has taken part in it. Archive such a sale instead.
    #[oai(path = "/admin/sales/:id", method = "delete", operation_id = "deleteSale")]
    async fn delete(&self, _admin: SalesAdmin, id: Path<SaleId>) -> Result<NoContent> {
        self.editor.delete(id.0).await?;
        Ok(NoContent::Done)
    }

    /// Copy a sale, or its time slot, to other times
    ///
    /// A copy has the original's terms and stock, and the length that it was planned with. It makes up
    /// to 1,000 sales, all or none.
    #[oai(path = "/admin/sales/:id/copies", method = "post", operation_id = "copySale")]
    async fn copy(
        &self,
        admin: SalesAdmin,
        id: Path<SaleId>,
        new: Body<NewCopies>,
    ) -> Result<Created<Copies>> {
        Ok(Created::new(
            self.editor.copy(&admin.actor, id.0, &new.0, self.shop.identity().zone()).await?,
        ))
    }

    /// Add a variant, even after the start
    ///
    /// 409 `wrong_status` while a lobby is open, after the end, and in a plain sale until its variant has a name.
    #[oai(path = "/admin/sales/:id/variants", method = "post", operation_id = "addVariant")]
    async fn add_variant(
        &self,
        admin: SalesAdmin,
        id: Path<SaleId>,
        new: Body<VariantInput>,
    ) -> Result<Json<Sale>> {
        Ok(Json(self.editor.add_variant(&admin.actor, id.0, &new.0).await?))
    }

    /// Correct a variant's name or SKU, even after the start
    ///
    /// Orders keep those that they were made with. 409 `wrong_status` while a lobby is open.
    #[oai(
        path = "/admin/sales/:id/variants/:variant_id",
        method = "patch",
        operation_id = "editVariant"
    )]
    async fn edit_variant(
        &self,
        admin: SalesAdmin,
        id: Path<SaleId>,
        variant_id: Path<VariantId>,
        changes: Body<VariantChanges>,
    ) -> Result<Json<Sale>> {
        Ok(Json(self.editor.edit_variant(&admin.actor, id.0, variant_id.0, changes.0).await?))
    }

    /// Add or take away stock
    ///
    /// Added units go to the line first. Only free units can be taken away, else 409
    /// `insufficient_stock`. Without an `Idempotency-Key`, the same adjustment again within 2 s is
    /// 409 `duplicate_request`.
    #[oai(
        path = "/admin/sales/:id/stock-adjustments",
        method = "post",
        operation_id = "adjustStock"
    )]
    async fn adjust_stock(
        &self,
        admin: SalesAdmin,
        id: Path<SaleId>,
        adjustment: Body<StockAdjustment>,
    ) -> Result<Json<Sale>> {
        let StockAdjustment { delta, variant_id } = adjustment.0;
        if delta == 0 {
            return Err(Problem::invalid("/delta", FieldCode::MustNotBeZero, "must not be 0"));
        }
        Ok(Json(self.editor.adjust_stock(&admin.actor, id.0, variant_id, delta).await?))
    }

    /// Pause a sale
    ///
    /// Purchases already accepted still get their verdicts, and the line waits. 409 `wrong_status`
    /// for a draft or an ended sale.
    #[oai(path = "/admin/sales/:id/pause", method = "post", operation_id = "pauseSale")]
    async fn pause(&self, admin: SalesAdmin, id: Path<SaleId>) -> Result<Json<Sale>> {
        Ok(Json(self.editor.set_paused(&admin.actor, id.0, true).await?))
    }

    /// Resume a paused sale
    ///
    /// 409 `wrong_status` for a draft or an ended sale.
    #[oai(path = "/admin/sales/:id/resume", method = "post", operation_id = "resumeSale")]
    async fn resume(&self, admin: SalesAdmin, id: Path<SaleId>) -> Result<Json<Sale>> {
        Ok(Json(self.editor.set_paused(&admin.actor, id.0, false).await?))
    }

    /// End a sale now
    ///
    /// This cannot be undone. Orders stand, and everyone still in line loses. 409 `wrong_status` for
    /// a draft.
    #[oai(path = "/admin/sales/:id/end", method = "post", operation_id = "endSale")]
    async fn end(&self, admin: SalesAdmin, id: Path<SaleId>) -> Result<Json<Sale>> {
        Ok(Json(self.editor.end(&admin.actor, id.0).await?))
    }

    /// List the changes made to a sale
    ///
    /// The latest comes first.
    #[oai(path = "/admin/sales/:id/history", method = "get", operation_id = "listSaleHistory")]
    async fn history(
        &self,
        _admin: SalesAdmin,
        id: Path<SaleId>,
        cursor: Query<Option<i64>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<SaleEvent>>> {
        let events = history::page(&self.db, id.0, cursor.0, limit.0).await?;
        // Every sale's history starts with its creation.
        if events.is_empty() && cursor.is_none() {
            return Err(Code::NotFound.into());
        }
        Ok(Json(Page::new(events, limit.0, |event| event.id.clone())))
    }
}
