use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::staff::{InvitedColleague, NewColleague, StaffPolicy};
use super::{Account, Accounts};
use crate::access::{Owner, StaffRole};
use crate::types::AccountId;
use crate::web::{Body, Created, NoContent, Page, Path, Result, Tag};

#[derive(Object)]
struct RoleChange {
    role: StaffRole,
}

pub struct Api {
    pub accounts: Accounts,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// List the staff
    ///
    /// One whose `has_password` is false has not yet used their invitation.
    #[oai(path = "/admin/staff", method = "get", operation_id = "listStaff")]
    async fn list(&self, _owner: Owner) -> Result<Json<Page<Account>>> {
        Ok(Json(Page::whole(self.accounts.staff().await?)))
    }

    /// Invite a colleague
    ///
    /// The link works once, within 7 days; a reset link replaces it. A buyer's account that has this
    /// login keeps its orders, and its sessions and password end. 409 `login_taken` for a member of staff.
    #[oai(path = "/admin/staff", method = "post", operation_id = "inviteColleague")]
    async fn invite(
        &self,
        _owner: Owner,
        new: Body<NewColleague>,
    ) -> Result<Created<InvitedColleague>> {
        Ok(Created::new(self.accounts.invite(new.0).await?))
    }

    /// Change a colleague's role
    ///
    /// Their tokens that can do more than the new role are revoked. 409 `account_in_use` for the last owner.
    #[oai(path = "/admin/staff/:id", method = "patch", operation_id = "changeRole")]
    async fn edit(
        &self,
        _owner: Owner,
        id: Path<AccountId>,
        change: Body<RoleChange>,
    ) -> Result<Json<Account>> {
        self.accounts.change_role(id.0, Some(change.0.role)).await?;
        Ok(Json(self.accounts.get(id.0).await?))
    }

    /// Remove a colleague from the staff
    ///
    /// Their tokens are revoked, and the account stays as a buyer's. 409 `account_in_use` for the last owner.
    #[oai(path = "/admin/staff/:id", method = "delete", operation_id = "removeColleague")]
    async fn remove(&self, _owner: Owner, id: Path<AccountId>) -> Result<NoContent> {
        self.accounts.change_role(id.0, None).await?;
        Ok(NoContent::Done)
    }

    /// Remove the second factor of a colleague who has lost it
    ///
    /// Their sessions end.
    #[oai(
        path = "/admin/staff/:id/second-factor",
        method = "delete",
        operation_id = "resetSecondFactor"
    )]
    async fn reset_second_factor(&self, _owner: Owner, id: Path<AccountId>) -> Result<NoContent> {
        self.accounts.reset_second_factor(id.0).await?;
        Ok(NoContent::Done)
    }

    /// Read what is required of the staff
    #[oai(path = "/admin/staff-policy", method = "get", operation_id = "getStaffPolicy")]
    async fn policy(&self, _owner: Owner) -> Result<Json<StaffPolicy>> {
        Ok(Json(self.accounts.staff_policy().await?))
    }

    /// Set what is required of the staff
    ///
    /// An owner must have a second factor before requiring one, or it is 409 `wrong_status`.
    #[oai(path = "/admin/staff-policy", method = "put", operation_id = "setStaffPolicy")]
    async fn set_policy(
        &self,
        owner: Owner,
        policy: Body<StaffPolicy>,
    ) -> Result<Json<StaffPolicy>> {
        self.accounts.set_staff_policy(&owner, &policy.0).await?;
        Ok(Json(policy.0))
    }
}
