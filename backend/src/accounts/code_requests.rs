//! Who may ask for a code. No limit counts an inbox alone, so nobody can use up somebody else's codes.
//! Instead an inbox that has been sent many gets longer ones, which no number of tries will guess.

use super::codes::Length;
use super::inboxes::Inbox;
use super::{Accounts, Login, Registration};
use crate::access::limits::Rule;
use crate::types::AccountId;
use crate::web::{ClientAddress, Result};

pub enum Asker {
    Anyone,
    /// The account that has the login.
    Owner(AccountId),
    /// A signed-in account that has a login, and so may be changing it to this one.
    SignedIn,
}

/// What the shop knows of a login for which a code is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It belongs to an account that not just anyone could have made.
    Member,
    /// It has no account, or one that only claims it.
    Stranger,
    /// It has no account and cannot get one, so a code would be of no use.
    Barred,
}

pub struct Allowed {
    pub standing: Standing,
    pub length: Length,
}

impl Accounts {
    pub async fn allow_code(
        &self,
        login: &Login,
        asker: Asker,
        from: ClientAddress,
    ) -> Result<Allowed> {
        self.limiter.check(Rule::CodeAddress, from).await?;
        let known = sqlx::query!(
            r#"select inbox_of($1) as "inbox!", (select verified from accounts where login = $1),
                   exists (select from accounts where inbox_of(login) = inbox_of($1) and verified and login is not null)
                       as "held!""#,
            login.as_str()
        );
        let known = known.fetch_one(&self.db).await?;
        let verified =
            (known.held && Inbox::is_one_person(&known.inbox)).then_some(true).or(known.verified);
        if verified.is_none() {
            self.check_new_login(login)?;
        }
        let inbox = self.alias(&known.inbox);
        let may_take_it =
            self.settings.registration == Registration::Open || matches!(asker, Asker::SignedIn);
        let asker = match asker {
            Asker::Anyone | Asker::SignedIn => format!("{inbox} {from}"),
            Asker::Owner(account) => format!("{inbox} {account}"),
        };
        self.limiter.check(Rule::Code, &asker).await?;
        self.limiter.check(Rule::CodeDaily, &asker).await?;
        let has_had_many = self.limiter.count(Rule::ShortCodes, inbox).await?.is_some();
        Ok(Allowed {
            length: if has_had_many { Length::Long } else { Length::Short },
            standing: match (verified, self.settings.registration) {
                (Some(true), _) | (Some(false), Registration::Closed) => Standing::Member,
                _ if may_take_it => Standing::Stranger,
                _ => Standing::Barred,
            },
        })
    }
}
