//! What still stands between the shop, or one sale, and its buyers. These are advice and refuse
//! nothing, since a shop may have arrangements that the server cannot see.

use poem_openapi::payload::Json;
use poem_openapi::{Enum, Object, OpenApi};
use sqlx::PgPool;
use sqlx::types::Json as Stored;
use url::{Host, Url};

use super::api::Abilities;
use crate::access::{CatalogAdmin, SalesAdmin};
use crate::accounts::{LoginKind, Registration};
use crate::engine::ledger::Terms;
use crate::shop::Shop;
use crate::shop::legal::{LegalPageKind, LegalPages};
use crate::types::SaleId;
use crate::web::{Code, Path, Result, Tag};

#[derive(Object)]
struct Checklist {
    /// It is empty when the shop is ready. New values may be added.
    missing: Vec<SetupItem>,
}

/// `contact` is an e-mail address or a phone number. `payments` is a provider, or a sale with a
/// `checkout_url`. `public_url` must be https, and not this machine's own name or a private address.
#[derive(Clone, Copy, Enum)]
#[oai(rename_all = "snake_case")]
enum SetupItem {
    Name,
    Contact,
    Country,
    Currency,
    Payments,
    Mail,
    PublicUrl,
    Terms,
    Privacy,
}

#[derive(Object)]
struct SaleWarnings {
    /// New values may be added.
    warnings: Vec<SaleWarning>,
}

/// `no_way_to_pay`: it costs money, and has neither a provider nor a `checkout_url`.
/// `nobody_can_enter`: no buyer's account qualifies, and a visitor could not make one that does.
/// `no_messages`: neither mail nor SMS is set up, so a winner is not told.
/// `no_public_url`: links to it would lead to an address that buyers cannot reach.
#[derive(Clone, Copy, Enum)]
#[oai(rename_all = "snake_case")]
enum SaleWarning {
    NoWayToPay,
    NobodyCanEnter,
    NoMessages,
    NoPublicUrl,
}

pub struct Api {
    pub db: PgPool,
    pub shop: Shop,
    pub pages: LegalPages,
    pub abilities: Abilities,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// List what the shop has still to set up
    #[oai(path = "/admin/shop/checklist", method = "get", operation_id = "getChecklist")]
    async fn checklist(&self, _admin: CatalogAdmin) -> Result<Json<Checklist>> {
        let (shop, pages) = (self.shop.latest().await, self.pages.shown().await?);
        let own_checkout = sqlx::query_scalar!(
            r#"select exists (select from sales where checkout_url is not null) as "any!""#
        );
        let own_checkout = own_checkout.fetch_one(&self.db).await?;
        let missing = failing([
            (SetupItem::Name, shop.has_own_name()),
            (SetupItem::Contact, shop.contact_email.is_some() || shop.contact_phone.is_some()),
            (SetupItem::Country, shop.country.is_some()),
            (SetupItem::Currency, shop.currency.is_some()),
            (SetupItem::Payments, own_checkout || !self.abilities.payment_methods.is_empty()),
            (SetupItem::Mail, self.abilities.code_logins.contains(&LoginKind::Email)),
            (SetupItem::PublicUrl, shop.origin.starts_with("https:") && is_public(&shop.origin)),
            (SetupItem::Terms, pages.contains(&LegalPageKind::Terms)),
            (SetupItem::Privacy, pages.contains(&LegalPageKind::Privacy)),
        ]);
        Ok(Json(Checklist { missing }))
    }

    /// Check a sale before publishing it
    ///
    /// Says whether buyers could not pay for it, enter it or hear about it. A sale with warnings can
    /// still be published.
    #[oai(path = "/admin/sales/:id/warnings", method = "get", operation_id = "getSaleWarnings")]
    async fn warnings(&self, _admin: SalesAdmin, id: Path<SaleId>) -> Result<Json<SaleWarnings>> {
        let terms = sqlx::query_scalar!(
            r#"select to_jsonb(sales) as "terms!: Stored<Terms>" from sales where id = $1"#,
            id.0.0
        );
        let terms = terms.fetch_optional(&self.db).await?.ok_or(Code::NotFound)?.0;
        let Abilities { demo, code_logins, payment_methods, .. } = &self.abilities;
        let is_free = terms.price == 0 && terms.shipping_fees().all(|fee| fee == 0);
        let can_pay = is_free || terms.checkout_url.is_some() || !payment_methods.is_empty();
        let warnings = failing([
            (SaleWarning::NoWayToPay, can_pay),
            (SaleWarning::NobodyCanEnter, self.anybody_can_enter(&terms).await?),
            (SaleWarning::NoMessages, !code_logins.is_empty()),
            (SaleWarning::NoPublicUrl, *demo || is_public(&self.shop.latest().await.origin)),
        ]);
        Ok(Json(SaleWarnings { warnings }))
    }
}

impl Api {
    async fn anybody_can_enter(&self, terms: &Terms) -> sqlx::Result<bool> {
        let is_open = self.abilities.registration == Registration::Open;
        let needs_verified = terms.require_verified && self.abilities.code_logins.is_empty();
        if is_open && !needs_verified && terms.min_level <= 0 {
            return Ok(true);
        }
        sqlx::query_scalar!(
            r#"select exists (select from accounts as qualified
                   where level >= $1 and (verified or not $2) and not admin and not blocked and deleted_at is null
               ) as "any!""#,
            terms.min_level,
            needs_verified,
        )
        .fetch_one(&self.db)
        .await
    }
}

fn failing<T, const N: usize>(checks: [(T, bool); N]) -> Vec<T> {
    checks.into_iter().filter_map(|(name, passes)| (!passes).then_some(name)).collect()
}

/// Judged by the name alone: the server never calls an address that was typed into the console.
fn is_public(origin: &str) -> bool {
    Url::parse(origin).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => {
            name.contains('.') && ![".localhost", ".local"].iter().any(|end| name.ends_with(end))
        }
        Some(Host::Ipv4(ip)) => {
            !(ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified())
        }
        Some(Host::Ipv6(ip)) => !(ip.is_loopback() || ip.is_unique_local() || ip.is_unspecified()),
        None => false,
    })
}
