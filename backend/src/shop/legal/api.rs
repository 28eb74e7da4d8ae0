use poem::http::HeaderMap;
use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use strum::VariantArray;

use super::{LegalPage, LegalPageKind, LegalPages, store};
use crate::access::limits::{Limiter, Rule};
use crate::access::{Buyer, CatalogAdmin, ShippingAdmin};
use crate::types::markup::markdown_to_html;
use crate::types::{AccountId, OrderId};
use crate::web::{Body, Code, NoContent, Path, Query, Ready, Result, Tag};

#[derive(Object)]
struct LegalPageList {
    items: Vec<LegalPage>,
}

#[derive(Object)]
struct LegalPageText {
    #[oai(validator(min_length = 1, max_length = 100000))]
    markdown: String,
    /// The version that this text was edited from, or 0 if there was no page. If the page has changed
    /// since, the answer is 409 `wrong_status`.
    replaces_version: Option<i32>,
}

#[derive(Object)]
struct MarkdownText {
    #[oai(validator(max_length = 100000))]
    markdown: String,
}

#[derive(Object)]
struct MarkdownPreview {
    html: String,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct OrderTerms {
    /// Read it at `/pages/terms?version=`. It is absent if the shop had no terms at the time.
    version: Option<i32>,
}

pub struct Api {
    pub pages: LegalPages,
    pub limiter: Limiter,
}

#[OpenApi]
impl Api {
    /// Read a legal page
    ///
    /// `GET /shop` lists those that the shop has. Show the terms to a buyer before they buy.
    #[oai(
        path = "/pages/:kind",
        method = "get",
        operation_id = "getLegalPage",
        tag = "Tag::Browsing"
    )]
    async fn read(
        &self,
        kind: Path<LegalPageKind>,
        /// An earlier version, in place of the present one.
        version: Query<Option<i32>>,
        headers: &HeaderMap,
    ) -> Result<Ready<LegalPage>> {
        Ok(self.pages.read(kind.0, version.0).await?.0.ready(headers))
    }

    /// Find which terms an order was made under
    ///
    /// They are those that stood when the buyer bought, entered the draw or joined the line.
    #[oai(
        path = "/orders/:id/terms",
        method = "get",
        operation_id = "getOrderTerms",
        tag = "Tag::Orders"
    )]
    async fn own_order(&self, buyer: Buyer, id: Path<OrderId>) -> Result<Json<OrderTerms>> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        self.order_terms(id.0, Some(buyer.account_id)).await
    }

    /// Find which terms any order was made under
    #[oai(
        path = "/admin/orders/:id/terms",
        method = "get",
        operation_id = "getAnyOrderTerms",
        tag = "Tag::Administering"
    )]
    async fn any_order(
        &self,
        _admin: ShippingAdmin,
        id: Path<OrderId>,
    ) -> Result<Json<OrderTerms>> {
        self.order_terms(id.0, None).await
    }

    /// List the legal pages
    #[oai(
        path = "/admin/pages",
        method = "get",
        operation_id = "listLegalPages",
        tag = "Tag::Administering"
    )]
    async fn list(&self, _admin: CatalogAdmin) -> Result<Json<LegalPageList>> {
        let mut items = Vec::new();
        for kind in LegalPageKind::VARIANTS {
            items.extend(store::find(&self.pages.db, *kind, None).await?);
        }
        Ok(Json(LegalPageList { items }))
    }

    /// Publish a legal page
    ///
    /// A changed text becomes a new version, which every node shows within a second.
    #[oai(
        path = "/admin/pages/:kind",
        method = "put",
        operation_id = "publishLegalPage",
        tag = "Tag::Administering"
    )]
    async fn publish(
        &self,
        _admin: CatalogAdmin,
        kind: Path<LegalPageKind>,
        text: Body<LegalPageText>,
    ) -> Result<Json<LegalPage>> {
        let LegalPageText { markdown, replaces_version } = text.0;
        let page = self.pages.publish(kind.0, Some(&markdown), replaces_version).await?;
        Ok(Json(page.ok_or(Code::NotFound)?))
    }

    /// Take a legal page down
    ///
    /// Its versions can still be read by their numbers.
    #[oai(
        path = "/admin/pages/:kind",
        method = "delete",
        operation_id = "removeLegalPage",
        tag = "Tag::Administering"
    )]
    async fn remove(&self, _admin: CatalogAdmin, kind: Path<LegalPageKind>) -> Result<NoContent> {
        self.pages.publish(kind.0, None, None).await?;
        Ok(NoContent::Done)
    }

    /// Preview Markdown
    ///
    /// The HTML is what a legal page or a product's description would have. Nothing is stored.
    #[oai(
        path = "/admin/markdown-previews",
        method = "post",
        operation_id = "previewMarkdown",
        tag = "Tag::Administering"
    )]
    async fn preview(
        &self,
        _admin: CatalogAdmin,
        text: Body<MarkdownText>,
    ) -> Result<Json<MarkdownPreview>> {
        Ok(Json(MarkdownPreview { html: markdown_to_html(&text.0.markdown) }))
    }
}

impl Api {
    async fn order_terms(
        &self,
        order: OrderId,
        buyer: Option<AccountId>,
    ) -> Result<Json<OrderTerms>> {
        let version = store::terms_version(&self.pages.db, order, buyer).await?;
        Ok(Json(OrderTerms { version: version.ok_or(Code::NotFound)? }))
    }
}
