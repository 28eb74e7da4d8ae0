use poem_openapi::payload::Json;
use poem_openapi::types::Password;
use poem_openapi::{Object, OpenApi};

use super::Accounts;
use super::second_factor::{RecoveryCodes, SecondFactorSetup};
use crate::access::Buyer;
use crate::web::{Body, Created, NoContent, Result, Tag};

#[derive(Object)]
struct NewSecondFactor {
    #[oai(validator(max_length = 256))]
    password: Password,
}

#[derive(Object)]
struct SecondFactorCode {
    #[oai(validator(min_length = 1, max_length = 64))]
    code: String,
}

pub struct Api {
    pub accounts: Accounts,
}

#[OpenApi(tag = "Tag::Accounts")]
impl Api {
    /// Begin to add a second factor
    ///
    /// For staff. It takes effect once it is confirmed. 403 `wrong_password`; 409 `wrong_status` if
    /// the account has one.
    #[oai(path = "/me/second-factor", method = "post", operation_id = "beginSecondFactor")]
    async fn begin(
        &self,
        staff: Buyer,
        new: Body<NewSecondFactor>,
    ) -> Result<Created<SecondFactorSetup>> {
        Ok(Created::new(self.accounts.begin_second_factor(&staff, &new.0.password).await?))
    }

    /// Confirm the second factor with a code from the app
    ///
    /// The account's other sessions end. 403 `wrong_code`.
    #[oai(
        path = "/me/second-factor/confirmation",
        method = "post",
        operation_id = "confirmSecondFactor"
    )]
    async fn confirm(
        &self,
        staff: Buyer,
        body: Body<SecondFactorCode>,
    ) -> Result<Json<RecoveryCodes>> {
        Ok(Json(self.accounts.confirm_second_factor(&staff, &body.0.code).await?))
    }

    /// Remove the second factor
    ///
    /// It takes a code from the app, or a recovery code. 403 `wrong_code`.
    #[oai(path = "/me/second-factor/removal", method = "post", operation_id = "removeSecondFactor")]
    async fn remove(&self, staff: Buyer, body: Body<SecondFactorCode>) -> Result<NoContent> {
        self.accounts.remove_second_factor(staff.account_id, &body.0.code).await?;
        Ok(NoContent::Done)
    }
}
