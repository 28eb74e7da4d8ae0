//! What proving a login with a code gives: the account that has it, whether or not that was verified.

use poem_openapi::types::Password;

use super::cache::PROFILES;
use super::codes::Proof;
use super::inboxes::{self, Inbox};
use super::{Account, Accounts, Language, Login, Registration, Settings, store, throwaway};
use crate::access::{Access, Buyer};
use crate::infra::Transaction;
use crate::types::AccountId;
use crate::web::{Code, FieldCode, Problem, Reason, Result};

/// What else shows that the caller is the one who made an unverified account.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence<'a> {
    pub session_of: Option<AccountId>,
    pub password: Option<&'a Password>,
}

pub(super) enum Proved {
    /// A verified account with this very spelling.
    Own(AccountId),
    /// A verified account with another spelling of the same person's inbox.
    Respelt(AccountId),
    /// An account that was unverified until now.
    TakenOver(AccountId),
    /// No account has the login, and a new one may.
    Free,
}

impl Settings {
    /// Whether a new account may have this login.
    pub(super) fn takes(&self, login: &Login) -> bool {
        self.allow_throwaway_mail || !throwaway::is_throwaway(login)
    }
}

impl Accounts {
    /// The account that a proved login opens, locked.
    pub(super) async fn account_of_proved(
        &self,
        tx: &mut Transaction,
        login: &Login,
        evidence: Evidence<'_>,
    ) -> Result<Proved> {
        let inbox = Inbox::lock(tx, login).await?;
        let account = sqlx::query!(
            "select id, verified, admin, password_hash from accounts where login = $1 for update",
            login.as_str()
        );
        let account = account.fetch_optional(&mut **tx).await?;
        match &account {
            Some(account) if account.admin => return Err(Reason::CodeForAdministrator.into()),
            Some(account) if account.verified => return Ok(Proved::Own(account.id)),
            _ => {}
        }
        match inbox.sole_owner(tx).await? {
            Some(owner) if owner.admin => return Err(Reason::CodeForAdministrator.into()),
            Some(owner) => return Ok(Proved::Respelt(owner.id)),
            None => inbox.check_free(tx, account.as_ref().map(|account| account.id)).await?,
        }
        let Some(account) = account else { return Ok(Proved::Free) };

        let id = account.id;
        let made_it = match (evidence.password, account.password_hash) {
            _ if evidence.session_of == Some(id) => true,
            (Some(given), Some(hash)) => {
                self.passwords.reserve()?.verify(given, Some(&hash)).await?
            }
            _ => false,
        };
        // Whoever made the account may have mistyped their login, and this caller be a stranger.
        if !made_it {
            (self.hooks.hide_addresses)(tx, id).await?;
        }
        sqlx::query!(
            "update accounts set verified = true, password_hash = null where id = $1",
            id.0
        )
        .execute(&mut **tx)
        .await?;
        store::revoke_access(tx, id, None).await?;
        PROFILES.invalidate(tx, [id]);
        Ok(Proved::TakenOver(id))
    }

    /// Refuses a login that no new account may have.
    pub fn check_new_login(&self, login: &Login) -> Result<()> {
        if !self.settings.takes(login) {
            let why = "is at a throwaway mail service; use an address that you will keep";
            return Err(Problem::invalid("/login", FieldCode::ThrowawayEmail, why));
        }
        Ok(())
    }

    /// None if the login is taken. The account is named after its login unless it has a nickname.
    pub(super) async fn create(
        &self,
        tx: &mut Transaction,
        login: &Login,
        (nickname, language): (Option<&str>, Option<Language>),
        verified: bool,
    ) -> Result<Option<AccountId>> {
        if self.settings.registration == Registration::Closed {
            return Err(Code::RegistrationClosed.into());
        }
        self.check_new_login(login)?;
        let id = sqlx::query_scalar!(
            "insert into accounts (id, login, nickname, language, verified)
             values ($1, $2, coalesce($3, split_part($2, '@', 1)), $4, $5)
             on conflict (login) do nothing returning id",
            AccountId::generate().0,
            login.as_str(),
            nickname,
            language.unwrap_or_default(),
            verified,
        );
        Ok(id.fetch_optional(&mut **tx).await?)
    }

    /// The caller has the account's session as well as its login, so nothing of it ends.
    pub(super) async fn verify(&self, id: AccountId, proof: Proof<'_>) -> Result<Account> {
        let (mut tx, proved) = proof.redeem(&self.db).await?;
        let inbox = Inbox::lock(&mut tx, &proved).await?;
        let account = store::lock(&mut *tx, id).await?;
        if account.login.as_deref() != Some(proved.as_str()) {
            return Err(Reason::CodeForAnotherLogin.into());
        }
        if !account.verified {
            inbox.check_free(&mut tx, Some(id)).await?;
        }
        sqlx::query!("update accounts set verified = true where id = $1", id.0)
            .execute(&mut *tx)
            .await?;
        Access::invalidate_sessions(&mut tx, &[id]).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        self.get(id).await
    }

    pub(super) async fn change_login(&self, buyer: &Buyer, proof: Proof<'_>) -> Result<Account> {
        let id = buyer.account_id;
        Access::check_fresh(&self.db, buyer.hash).await?;
        let (mut tx, login) = proof.redeem(&self.db).await?;
        self.check_new_login(&login)?;
        let inbox = Inbox::lock(&mut tx, &login).await?;
        store::lock(&mut *tx, id).await?;
        // A takeover may have ended the session before the lock was had.
        Access::check_fresh(&mut *tx, buyer.hash).await?;
        inbox.check_free(&mut tx, Some(id)).await?;
        // An account that only claims the login gives way, unless that would cut off its purchases.
        let claimant = sqlx::query_scalar!(
            "update accounts set login = case when admin or exists (select from purchases where buyer_id = accounts.id)
                 then login end
             where login = $1 and id <> $2 returning case when login is null then id end as \"id: AccountId\"",
            login.as_str(),
            id.0,
        );
        let claimant = claimant.fetch_optional(&mut *tx).await?;
        let claimant = claimant.map(|freed| freed.ok_or(Code::LoginTaken)).transpose()?;
        inboxes::leave(&mut tx, id).await?;
        sqlx::query!(
            "update accounts set login = $2, verified = true, legacy_login = false where id = $1",
            id.0,
            login.as_str()
        )
        .execute(&mut *tx)
        .await?;
        store::revoke_access(&mut tx, id, Some(buyer.hash)).await?;
        Access::invalidate_sessions(&mut tx, &[id]).await?;
        PROFILES.invalidate(&mut tx, claimant.into_iter().chain([id]));
        tx.commit().await?;
        self.get(id).await
    }
}
