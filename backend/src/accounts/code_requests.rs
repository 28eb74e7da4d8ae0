//! Who may ask for a code. No limit counts an inbox alone, so nobody can use up somebody else's codes.
//! Instead an inbox that has been sent many gets longer ones, which no number of tries will guess.

use sqlx::PgPool;

use super::codes::Length;
use super::inboxes::Inbox;
use super::{Accounts, Login, Registration};
use crate::access::limits::Rule;
use crate::infra::batcher::Batcher;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

pub(super) struct KnownLogin {
    inbox: String,
    /// Of the account with this very spelling, if there is one.
    verified: Option<bool>,
    /// A verified account has the inbox.
    held: bool,
}

pub(super) fn look_ups(db: &PgPool) -> Batcher<String, KnownLogin> {
    Batcher::new("login_look_up", db.clone(), |db, logins: Vec<String>| async move {
        let known = sqlx::query_as!(
            KnownLogin,
            r#"select inbox as "inbox!", (select verified from accounts where login = asked.login),
                   (select true from accounts
                    where inbox_of(login) = asked.inbox and verified and login is not null limit 1) is not null as "held!"
               from (select login, inbox_of(login) as inbox, place
                     from unnest($1::text[]) with ordinality as given (login, place) offset 0) as asked
               order by place"#,
            &logins
        );
        Ok(known.fetch_all(&db).await?)
    })
}

impl Accounts {
    pub async fn allow_code(
        &self,
        login: &Login,
        asker: Asker,
        from: ClientAddress,
    ) -> Result<Allowed> {
        self.limiter.check(Rule::CodeAddress, from).await?;
        let known = self.known_logins.call(login.as_str().to_owned()).await?;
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
