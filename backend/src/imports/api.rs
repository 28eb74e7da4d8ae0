use poem_openapi::payload::Json;
use poem_openapi::{Enum, OpenApi};

use super::file::File;
use super::progress::{self, ImportProgress, Reporter};
use super::sales::{Importer, SaleImport};
use super::shipments::ShipmentImport;
use super::{sale_rows, shipments};
use crate::access::{Credentials, SalesAdmin, Scope, ShippingAdmin};
use crate::accounts::Language;
use crate::catalog::sales::SaleEditor;
use crate::infra::redis::Redis;
use crate::orders::Orders;
use crate::shop::Shop;
use crate::types::ImportId;
use crate::web::spreadsheet::{self, Workbook};
use crate::web::{Code, Path, Query, Result, Tag};

#[derive(Enum)]
#[oai(rename_all = "snake_case")]
enum ImportKind {
    Shipments,
    Sales,
}

pub struct Api {
    pub orders: Orders,
    pub editor: SaleEditor,
    pub shop: Shop,
    pub redis: Redis,
    pub can_send_codes: bool,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Import shipments
    ///
    /// The columns are `order_number` or `order_id`, `tracking_number` and maybe `carrier`, so an
    /// export can be sent back. The file has been applied when the answer comes. 400 lists its errors
    /// by row and column, and applies nothing. Sending it again changes nothing.
    #[oai(path = "/admin/imports/shipments", method = "post", operation_id = "importShipments")]
    async fn shipments(
        &self,
        admin: ShippingAdmin,
        /// Only say what would happen.
        #[oai(default)]
        dry_run: Query<bool>,
        /// A UUID of your own, by which to ask how far the import has come.
        progress_id: Query<Option<ImportId>>,
        file: File,
    ) -> Result<Json<ShipmentImport>> {
        let (table, progress) =
            (file.read(&shipments::LAYOUT).await?, Reporter(&self.redis, progress_id.0));
        Ok(Json(shipments::import(&self.orders, &table, dry_run.0, &admin.actor, progress).await?))
    }

    /// Import products and their sales
    ///
    /// It needs the scope `catalog` too. The columns are `product`, `price`, `starts_at`, `ends_at`
    /// and `stock`, and any others of the template. Prices are in major units, and a time with no offset
    /// is in the shop's zone. It is applied as shipments are, and makes up to 2,000 sales.
    #[oai(path = "/admin/imports/sales", method = "post", operation_id = "importSales")]
    async fn sales(
        &self,
        admin: SalesAdmin,
        /// Only say what would happen.
        #[oai(default)]
        dry_run: Query<bool>,
        /// A UUID of your own, by which to ask how far the import has come.
        progress_id: Query<Option<ImportId>>,
        file: File,
    ) -> Result<Json<SaleImport>> {
        admin.require(&[Scope::Catalog])?;
        let (table, shop) = (file.read(&sale_rows::LAYOUT).await?, self.shop.identity());
        let importer = Importer {
            editor: &self.editor,
            shop: &shop,
            can_send_codes: self.can_send_codes,
            actor: &admin.actor,
        };
        Ok(Json(importer.import(&table, dry_run.0, Reporter(&self.redis, progress_id.0)).await?))
    }

    /// Read how far an import has come
    ///
    ///  404 `not_found` until the file has been read.
    #[oai(path = "/import-progress/:id", method = "get", operation_id = "getImportProgress")]
    async fn progress(
        &self,
        caller: Credentials<'_>,
        id: Path<ImportId>,
    ) -> Result<Json<ImportProgress>> {
        caller.caller().await?;
        Ok(Json(progress::read(&self.redis, id.0).await?.ok_or(Code::NotFound)?))
    }

    /// Download an empty workbook for an import
    #[oai(path = "/import-templates/:kind", method = "get", operation_id = "getImportTemplate")]
    async fn template(
        &self,
        caller: Credentials<'_>,
        kind: Path<ImportKind>,
        language: Query<Option<Language>>,
    ) -> Result<Workbook> {
        caller.caller().await?;
        let (name, columns) = match kind.0 {
            ImportKind::Shipments => ("shipments", &shipments::LAYOUT.columns[..3]),
            ImportKind::Sales => ("sales", sale_rows::LAYOUT.columns),
        };
        let (mut headings, mut as_text) = (Vec::new(), Vec::new());
        for column in columns {
            let chinese =
                column.aliases.split(' ').next().filter(|_| language.0 == Some(Language::Chinese));
            let heading = chinese.unwrap_or(column.name);
            headings.push(heading);
            as_text.extend(
                ["order_number", "tracking_number", "variant", "sku"]
                    .contains(&column.name)
                    .then_some(heading),
            );
        }
        spreadsheet::template(name, &headings, &as_text)
    }
}
