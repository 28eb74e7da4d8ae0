use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use super::groups::{self, Group};
use super::store::{self, Filter};
use super::{Entrant, exclusion, export};
use crate::access::OrdersAdmin;
use crate::engine::ledger::PurchaseStatus;
use crate::payments::Payments;
use crate::types::{PurchaseId, SaleId, VariantId};
use crate::web::spreadsheet::Csv;
use crate::web::{Body, FieldCode, Limit, Page, Path, Problem, Query, Result, Tag};

#[derive(Object)]
struct NewExclusions {
    #[oai(validator(min_items = 1, max_items = 200))]
    purchase_ids: Vec<PurchaseId>,
}

#[derive(Object)]
struct Excluded {
    /// The purchases as they now stand.
    items: Vec<Entrant>,
}

pub struct Api {
    pub db: PgPool,
    pub payments: Payments,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// List a sale's entrants
    ///
    /// Everyone who waits, has won or has lost, in the order that they came. The sale's variants
    /// count their `waiters`. `q` is part of a login, an external id or a nickname, or the id of a
    /// buyer or a purchase.
    #[oai(path = "/admin/sales/:id/entrants", method = "get", operation_id = "listEntrants")]
    #[allow(clippy::too_many_arguments)]
    async fn list(
        &self,
        _admin: OrdersAdmin,
        id: Path<SaleId>,
        variant_id: Query<Option<VariantId>>,
        status: Query<Option<PurchaseStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,
        cursor: Query<Option<PurchaseId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Entrant>>> {
        let filter = Filter { sale: id.0, variant: variant_id.0, status: status.0, text: q.0 };
        let keys = filter.find(&self.db, cursor.map(|id| id.key), Some(limit.fetch())).await?;
        let entrants = store::load(&self.db, id.0, &keys).await?;
        Ok(Json(Page::new(entrants, limit.0, |entrant| entrant.purchase_id)))
    }

    /// Export a sale's entrants as CSV
    ///
    /// Takes the filters of the list.
    #[oai(path = "/admin/sales/:id/entrants.csv", method = "get", operation_id = "exportEntrants")]
    async fn export(
        &self,
        _admin: OrdersAdmin,
        id: Path<SaleId>,
        variant_id: Query<Option<VariantId>>,
        status: Query<Option<PurchaseStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,
    ) -> Result<Csv> {
        let filter = Filter { sale: id.0, variant: variant_id.0, status: status.0, text: q.0 };
        export::csv(self.db.clone(), filter).await
    }

    /// List the groups of entrants who may be one person
    ///
    /// Waiters and winners are grouped if they share an inbox, a phone or a delivery address,
    /// ignoring case, spacing and punctuation. This only flags: flatmates share an address, and
    /// anyone can type a rival's. It reads the whole sale, so do not ask on a timer.
    #[oai(
        path = "/admin/sales/:id/entrant-groups",
        method = "get",
        operation_id = "listEntrantGroups"
    )]
    async fn groups(
        &self,
        _admin: OrdersAdmin,
        id: Path<SaleId>,
        cursor: Query<Option<u32>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Group>>> {
        let groups = groups::find(&self.db, id.0, cursor.unwrap_or(0).into(), limit.0).await?;
        Ok(Json(Page::new(groups, limit.0, |group| group.number)))
    }

    /// Exclude purchases from a sale
    ///
    /// One that waits becomes `lost` with the reason `excluded`. One that was won stays `won`, and
    /// its order is cancelled or, if paid, refunded. The units go down the line, and the buyer gets
    /// nothing more in this sale. An entry to a draw keeps its public rank, marked as excluded.
    ///
    /// This cannot be undone. A purchase that neither waits nor holds units is left as it is. 409
    /// `wrong_status`, and nothing changes, if one's order has shipped or was refunded without restock.
    #[oai(path = "/admin/sales/:id/exclusions", method = "post", operation_id = "excludePurchases")]
    async fn exclude(
        &self,
        admin: OrdersAdmin,
        id: Path<SaleId>,
        new: Body<NewExclusions>,
    ) -> Result<Json<Excluded>> {
        let ids = new.0.purchase_ids;
        if let Some(stranger) = ids.iter().position(|purchase| purchase.sale != id.0) {
            let pointer = format!("/purchase_ids/{stranger}");
            return Err(Problem::invalid(
                &pointer,
                FieldCode::UnknownId,
                "is not a purchase in this sale",
            ));
        }
        let keys: Vec<_> = ids.iter().map(|purchase| purchase.key).collect();
        exclusion::exclude(&self.payments, id.0, &keys, &admin.actor).await?;
        Ok(Json(Excluded { items: store::load(&self.db, id.0, &keys).await? }))
    }
}
