//! What a caller may administer. A token is given scopes, and a member of staff has those of their role.

use strum::VariantArray;

use crate::types::wire::stored_enum;

stored_enum! {
    "scope",
    /// What an API token or a member of staff may administer. `shipping` reads, exports and ships
    /// orders, and `orders` includes it. `owner` covers staff, their log and webhook endpoints.
    pub enum Scope { Catalog, Sales, Orders, Accounts, BuyerSessions, Tokens, Metrics, Shipping, Owner }
}

stored_enum! {
    "staff_role",
    /// An `owner` has every scope, and a `manager` all but `owner`. `support` has `orders` and
    /// `accounts`, and `warehouse` has `shipping`.
    pub enum StaffRole { Owner, Manager, Support, Warehouse }
}

impl Scope {
    pub fn is_within(self, held: &[Self]) -> bool {
        held.contains(&self) || self == Self::Shipping && held.contains(&Self::Orders)
    }
}

impl StaffRole {
    /// A buyer has no role, and so no scope.
    pub fn scopes(role: Option<Self>) -> Vec<Scope> {
        use Scope::{Accounts, Orders, Owner, Shipping};
        let has = |scope: &Scope| match role {
            None => false,
            Some(Self::Owner) => true,
            Some(Self::Manager) => *scope != Owner,
            Some(Self::Support) => matches!(scope, Orders | Shipping | Accounts),
            Some(Self::Warehouse) => *scope == Shipping,
        };
        Scope::VARIANTS.iter().copied().filter(has).collect()
    }
}
