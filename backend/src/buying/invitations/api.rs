use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::Invitations;
use crate::access::Buyer;
use crate::access::limits::{Limiter, Rule};
use crate::catalog::sales::SaleCache;
use crate::types::SaleId;
use crate::web::{Body, ClientAddress, Path, Result, Tag};

#[derive(Object)]
struct InvitationCode {
    /// As the buyer typed it.
    #[oai(validator(min_length = 1, max_length = 200))]
    code: String,
}

#[derive(Object)]
struct InvitationStatus {
    invited: bool,
}

pub struct Api {
    pub invitations: Invitations,
    pub sale_cache: SaleCache,
    pub limiter: Limiter,
}

#[OpenApi(tag = "Tag::Buying")]
impl Api {
    /// Read whether the buyer is invited to a sale
    #[oai(path = "/sales/:id/invitation", method = "get", operation_id = "getInvitation")]
    async fn read(&self, buyer: Buyer, id: Path<SaleId>) -> Result<Json<InvitationStatus>> {
        self.sale_cache.listing(id.0).await?;
        Ok(Json(InvitationStatus { invited: self.invitations.has(buyer.account_id, id.0).await? }))
    }

    /// Give a sale an invitation code
    ///
    /// Do this before asking for a pass to a sale that is `invitation_only`. It works from the sale's
    /// publication, and lasts. A buyer who is invited already uses up no other code. An account has
    /// 10 tries in 10 minutes.
    ///
    /// 403 `wrong_code`, and `code_expired` for a single-use code that somebody else has used.
    #[oai(path = "/sales/:id/invitation", method = "put", operation_id = "redeemInvitation")]
    async fn redeem(
        &self,
        buyer: Buyer,
        id: Path<SaleId>,
        from: ClientAddress,
        given: Body<InvitationCode>,
    ) -> Result<Json<InvitationStatus>> {
        self.sale_cache.listing(id.0).await?;
        if !self.invitations.has(buyer.account_id, id.0).await? {
            self.limiter.check(Rule::Invitation, buyer.account_id).await?;
            self.limiter.check(Rule::InvitationAddress, from).await?;
            self.invitations.redeem(buyer.account_id, id.0, &given.0.code).await?;
        }
        Ok(Json(InvitationStatus { invited: true }))
    }
}
