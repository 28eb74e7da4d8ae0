//! Who may take part in a sale.

use crate::access::Session;
use crate::buying::invitations::Invitations;
use crate::catalog::sales::Sale;
use crate::types::Timestamp;
use crate::web::{Problem, Reason, Result};

#[derive(Clone)]
pub struct Eligibility {
    pub invitations: Invitations,
    /// The shop can send mail or SMS, and so can tell a waiter of their turn.
    pub can_send_messages: bool,
}

impl Eligibility {
    pub(super) async fn check(&self, sale: &Sale, buyer: &Session, now: Timestamp) -> Result<()> {
        let terms = &sale.terms;
        let early = terms.open_to_all_at.is_none_or(|at| now < at);
        if early && buyer.level < terms.min_level {
            let detail =
                format!("This sale is for accounts of level {} and above", terms.min_level);
            Err(Problem::from(Reason::LevelTooLow).detail(detail))
        } else if early
            && terms.invitation_only
            && !self.invitations.has(buyer.account_id, sale.id).await?
        {
            Err(Reason::InvitationRequired.into())
        } else if terms.require_verified && !buyer.verified {
            Err(Reason::NotVerified.into())
        } else {
            Ok(())
        }
    }

    /// Messages go only to verified logins, and a waiter who is not told of their unit loses it.
    pub(super) fn may_wait(&self, buyer: &Session) -> bool {
        buyer.verified || !self.can_send_messages
    }
}
