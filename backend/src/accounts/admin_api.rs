use poem_openapi::OpenApi;
use poem_openapi::payload::Json;

use super::buyer_sessions::{BuyerSessions, ExternalBuyers};
use super::links::Link;
use super::profile::AccountChanges;
use super::{Account, Accounts};
use crate::access::{AccountsAdmin, BuyerSessionsAdmin};
use crate::types::AccountId;
use crate::web::{Body, Created, Limit, NoContent, Page, Path, Query, Result, Tag};

pub struct Api {
    pub accounts: Accounts,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Search accounts
    ///
    /// The newest comes first.
    #[oai(path = "/admin/accounts", method = "get", operation_id = "listAccounts")]
    async fn search(
        &self,
        _admin: AccountsAdmin,
        /// An id, the start of an external id, or any parts of a login or a nickname, with or without
        /// accents. It finds up to 1,000 accounts by the start of a login or an external id.
        #[oai(default, validator(max_length = 254))]
        q: Query<String>,
        cursor: Query<Option<AccountId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Account>>> {
        let accounts = self.accounts.search(&q, cursor.0, limit.0).await?;
        Ok(Json(Page::new(accounts, limit.0, |account| account.id)))
    }

    /// Read an account
    #[oai(path = "/admin/accounts/:id", method = "get", operation_id = "getAccount")]
    async fn read(&self, _admin: AccountsAdmin, id: Path<AccountId>) -> Result<Json<Account>> {
        Ok(Json(self.accounts.get(id.0).await?))
    }

    /// Set an account's level, block it or verify it
    ///
    /// It takes effect on every node within 2 s. A member of staff's account needs the scope `owner`.
    #[oai(path = "/admin/accounts/:id", method = "patch", operation_id = "editAccount")]
    async fn edit(
        &self,
        admin: AccountsAdmin,
        id: Path<AccountId>,
        changes: Body<AccountChanges>,
    ) -> Result<Json<Account>> {
        Ok(Json(self.accounts.edit(&admin, id.0, changes.0).await?))
    }

    /// Delete an account
    ///
    /// As `POST /me/deletion` does, with the same 409 `account_in_use`. A member of staff's account needs the scope `owner`.
    #[oai(path = "/admin/accounts/:id", method = "delete", operation_id = "deleteAccount")]
    async fn delete(&self, admin: AccountsAdmin, id: Path<AccountId>) -> Result<NoContent> {
        self.accounts.delete(self.accounts.manage(&admin, id.0).await?, id.0).await?;
        Ok(NoContent::Done)
    }

    /// Make a link that sets an account's password
    ///
    /// It works once, within 24 hours, and replaces any earlier one. A member of staff's account needs the scope `owner`. 409 `wrong_status` for an account with no login.
    #[oai(
        path = "/admin/accounts/:id/reset-links",
        method = "post",
        operation_id = "createResetLink"
    )]
    async fn reset_link(&self, admin: AccountsAdmin, id: Path<AccountId>) -> Result<Created<Link>> {
        Ok(Created::new(self.accounts.reset_link(&admin, id.0).await?))
    }

    /// Sign in the users of your own site
    ///
    /// The same `external_id` is always the same account, and it counts as verified. Each token is a
    /// session of 30 days; a blocked account's is refused when it is used.
    #[oai(path = "/admin/buyer-sessions", method = "post", operation_id = "createBuyerSessions")]
    async fn buyer_sessions(
        &self,
        _admin: BuyerSessionsAdmin,
        request: Body<ExternalBuyers>,
    ) -> Result<Created<BuyerSessions>> {
        Ok(Created::new(self.accounts.open_buyer_sessions(request.0).await?))
    }
}
