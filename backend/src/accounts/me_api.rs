//! The signed-in buyer's own account.

use poem::http::header::CONTENT_DISPOSITION;
use poem_openapi::payload::{Json, Response};
use poem_openapi::types::Password;
use poem_openapi::{Object, OpenApi};
use serde_json::Value;

use super::codes::Proof;
use super::profile::ProfileChanges;
use super::recovery::PasswordChange;
use super::{Account, Accounts, own_data};
use crate::access::Buyer;
use crate::access::limits::Rule;
use crate::catalog::pictures::{Pictures, Upload};
use crate::types::{CodeId, Timestamp};
use crate::web::{Body, NoContent, Result, Tag};

#[derive(Object)]
struct Verification {
    /// From `POST /codes` or `POST /me/codes`.
    code_id: CodeId,
    #[oai(validator(max_length = 32))]
    code: String,
}

#[derive(Object)]
struct Deletion {
    /// Required if the account has one.
    #[oai(validator(max_length = 256))]
    password: Option<Password>,
}

#[derive(Object)]
struct OwnData {
    created_at: Timestamp,
    /// Each table's name, with the account's rows in it. The layout is the database's, and may change.
    tables: Value,
}

pub struct Api {
    pub accounts: Accounts,
    pub pictures: Pictures,
}

#[OpenApi(tag = "Tag::Accounts")]
impl Api {
    /// Read the signed-in account
    #[oai(path = "/me", method = "get", operation_id = "getMe")]
    async fn read(&self, buyer: Buyer) -> Result<Json<Account>> {
        Ok(Json(self.accounts.cached(buyer.account_id).await?))
    }

    /// Change the nickname or the language
    #[oai(path = "/me", method = "patch", operation_id = "editMe")]
    async fn edit(&self, buyer: Buyer, changes: Body<ProfileChanges>) -> Result<Json<Account>> {
        self.accounts.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        Ok(Json(self.accounts.edit_profile(buyer.account_id, changes.0).await?))
    }

    /// Upload an avatar
    ///
    /// It is cropped to a small square, and replaces the earlier one.
    #[oai(path = "/me/avatar", method = "put", operation_id = "setAvatar")]
    async fn set_avatar(&self, buyer: Buyer, upload: Upload) -> Result<Json<Account>> {
        self.accounts.limiter.check(Rule::Avatar, buyer.account_id).await?;
        let avatar = self.pictures.make_avatar(buyer.account_id, upload).await?;
        Ok(Json(self.accounts.set_avatar(buyer.account_id, Some(avatar)).await?))
    }

    /// Remove the avatar
    #[oai(path = "/me/avatar", method = "delete", operation_id = "removeAvatar")]
    async fn remove_avatar(&self, buyer: Buyer) -> Result<Json<Account>> {
        self.accounts.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        Ok(Json(self.accounts.set_avatar(buyer.account_id, None).await?))
    }

    /// Change the password
    ///
    /// The account's other sessions end. 403 `wrong_password`. An account's first password needs a
    /// sign-in within the last 15 minutes, or it is 403 `forbidden` with the reason `sign_in_again`.
    #[oai(path = "/me/password", method = "put", operation_id = "changePassword")]
    async fn change_password(
        &self,
        buyer: Buyer,
        change: Body<PasswordChange>,
    ) -> Result<NoContent> {
        self.accounts.change_password(&buyer, change.0).await?;
        Ok(NoContent::Done)
    }

    /// Verify the login with a code
    ///
    /// 403 `wrong_code`, `code_expired`; 409 `login_taken` if another spelling of the address has an account.
    #[oai(path = "/me/verification", method = "post", operation_id = "verifyLogin")]
    async fn verify(&self, buyer: Buyer, body: Body<Verification>) -> Result<Json<Account>> {
        self.accounts.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let proof = Proof { id: body.0.code_id, typed: &body.0.code };
        Ok(Json(self.accounts.verify(buyer.account_id, proof).await?))
    }

    /// Change the login to the one that a code was sent to
    ///
    /// The account's other sessions end. The old login gets no new account until the sales in which
    /// this one took part have ended.
    ///
    /// 403 `forbidden` with the reason `sign_in_again` unless this session was opened with a password or
    /// a code in the last 15 minutes; 403 `wrong_code`, `code_expired`; 409 `login_taken`.
    #[oai(path = "/me/login", method = "put", operation_id = "changeLogin")]
    async fn change_login(&self, buyer: Buyer, body: Body<Verification>) -> Result<Json<Account>> {
        self.accounts.limiter.check(Rule::SignIn, buyer.account_id).await?;
        let proof = Proof { id: body.0.code_id, typed: &body.0.code };
        Ok(Json(self.accounts.change_login(&buyer, proof).await?))
    }

    /// Download all that the shop stores about the account
    ///
    /// Secrets, such as the password's hash, are left out, as are the staff's notes.
    #[oai(path = "/me/data", method = "get", operation_id = "downloadMyData")]
    async fn download(&self, buyer: Buyer) -> Result<Response<Json<OwnData>>> {
        self.accounts.limiter.check(Rule::OwnData, buyer.account_id).await?;
        let tables = own_data::collect(&self.accounts.db, buyer.account_id).await?.into();
        let data = Json(OwnData { created_at: Timestamp::now(), tables });
        Ok(Response::new(data)
            .header(CONTENT_DISPOSITION, r#"attachment; filename="my-data.json""#))
    }

    /// Delete the account
    ///
    /// This cannot be undone. Its orders stay, without personal data.
    ///
    /// 403 `wrong_password`; 409 `account_in_use` while it takes part in a sale that has not ended,
    /// or has an order still to be paid or delivered.
    #[oai(path = "/me/deletion", method = "post", operation_id = "deleteMe")]
    async fn delete(&self, buyer: Buyer, body: Body<Deletion>) -> Result<Response<NoContent>> {
        let password = body.0.password.as_ref().map(AsRef::as_ref);
        self.accounts.delete_own(buyer.account_id, password).await?;
        Ok(self.accounts.signed_out())
    }
}
