//! All that a page needs at its start and that no cache may share, in one request. Every part comes
//! from a cache or from the gate, so a crowd's visits are looked up in batches.

use std::time::Duration;

use futures_util::future::OptionFuture;
use poem::Request;
use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use crate::access::{Buyer, Credentials};
use crate::accounts::{Account, Accounts};
use crate::buying::invitations::Invitations;
use crate::buying::purchases::Verdicts;
use crate::catalog::sales::SaleCache;
use crate::engine::ledger::Purchase;
use crate::notifications::messages::Reminders;
use crate::types::{SaleId, Timestamp};
use crate::web::{Code, Query, Result, Tag};

/// The storefront offers a reminder until this long before a sale opens. The crowd that comes later
/// is spared the look-up.
const REMINDER_OFFERED_UNTIL: Duration = Duration::from_secs(300);

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct Visit {
    /// The server's clock, as `GET /time` gives it.
    now: Timestamp,
    /// Absent if nobody is signed in.
    account: Option<Account>,
    #[oai(flatten)]
    standing: Standing,
}

#[derive(Default, Object)]
#[oai(skip_serializing_if_is_none)]
struct Standing {
    /// The buyer's purchases in the sale, the newest first.
    purchases: Option<Vec<Purchase>>,
    /// Only for a sale that is `invitation_only`.
    invited: Option<bool>,
    /// Only for a verified buyer, until five minutes before the sale opens.
    reminder_requested: Option<bool>,
}

pub struct Api {
    pub accounts: Accounts,
    pub sale_cache: SaleCache,
    pub verdicts: Verdicts,
    pub invitations: Invitations,
    pub reminders: Reminders,
}

#[OpenApi(tag = "Tag::Buying")]
impl Api {
    /// Read the clock, the account and its standing in a sale
    ///
    /// One request in place of `GET /time`, `/me`, `/purchases?sale_id=`, `/sales/{id}/invitation` and
    /// `/sales/{id}/reminder`. Send the session if there is one: without it, or with one that has
    /// ended, the answer has only `now`. A part about the sale is left out if it cannot be read just
    /// now, and its own route then says why.
    #[oai(path = "/visit", method = "get", operation_id = "getVisit")]
    async fn read(&self, sale_id: Query<Option<SaleId>>, request: &Request) -> Result<Json<Visit>> {
        let (account, standing) = match self.personal(request, sale_id.0).await {
            Ok((account, standing)) => (Some(account), standing),
            Err(problem) if problem.code == Code::Unauthenticated => (None, Standing::default()),
            Err(problem) => return Err(problem),
        };
        Ok(Json(Visit { now: Timestamp::now(), account, standing }))
    }
}

impl Api {
    async fn personal(
        &self,
        request: &Request,
        sale: Option<SaleId>,
    ) -> Result<(Account, Standing)> {
        let buyer = Credentials::of(request).buyer().await?;
        let standing = OptionFuture::from(sale.map(|sale| self.standing(&buyer, sale)));
        let (account, standing) = tokio::join!(self.accounts.cached(buyer.account_id), standing);
        Ok((account?, standing.unwrap_or_default()))
    }

    async fn standing(&self, buyer: &Buyer, sale: SaleId) -> Standing {
        let Ok(listing) = self.sale_cache.listing(sale).await else { return Standing::default() };
        let (terms, account) = (&listing.sale.terms, buyer.account_id);
        let may_be_reminded =
            buyer.verified && Timestamp::now() + REMINDER_OFFERED_UNTIL < terms.opens_at();
        let (purchases, invited, reminder) = tokio::join!(
            self.verdicts.in_sale(sale, account, None),
            OptionFuture::from(terms.invitation_only.then(|| self.invitations.has(account, sale))),
            OptionFuture::from(may_be_reminded.then(|| self.reminders.is_wanted(account, sale))),
        );
        let mut purchases = purchases.ok();
        if let Some(purchases) = &mut purchases {
            purchases.sort_by_key(|purchase| std::cmp::Reverse(purchase.id.key));
        }
        Standing {
            purchases,
            invited: invited.and_then(|read| read.ok()),
            reminder_requested: reminder.and_then(|read| read.ok()),
        }
    }
}
