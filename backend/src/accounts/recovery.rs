//! Changing a password: with the old one, with an administrator's link, or with a code.

use std::time::Duration;

use poem_openapi::Object;
use poem_openapi::types::Password;

use super::cache::PROFILES;
use super::codes::Proof;
use super::links::{self, Link, Purpose};
use super::proving::{Evidence, Proved};
use super::sign_in::{SignedIn, open_session};
use super::{Accounts, store};
use crate::access::limits::Rule;
use crate::access::{Access, Buyer, Caller, SessionOrigin};
use crate::infra::Transaction;
use crate::types::{AccountId, Channel, CodeId};
use crate::web::{ClientAddress, Code, FieldCode, Problem, Reason, Result};

const RESET_LIFETIME: Duration = Duration::from_secs(24 * 3600);

#[derive(Object)]
pub struct PasswordChange {
    /// Required if the account has one.
    #[oai(validator(max_length = 256))]
    current_password: Option<Password>,
    #[oai(validator(min_length = 8, max_length = 256))]
    new_password: Password,
}

/// Give either `token`, or `code_id` and `code`.
#[derive(Object)]
pub struct PasswordReset {
    /// From a reset link.
    #[oai(validator(max_length = 100))]
    token: Option<String>,
    /// From `POST /codes`.
    code_id: Option<CodeId>,
    #[oai(validator(max_length = 32))]
    code: Option<String>,
    #[oai(validator(min_length = 8, max_length = 256))]
    new_password: Password,
    /// For staff who have a second factor: the code that their app shows, or a recovery code.
    #[oai(validator(max_length = 64))]
    second_factor: Option<String>,
    /// Default `web`.
    channel: Option<Channel>,
}

impl Accounts {
    pub(super) async fn change_password(
        &self,
        buyer: &Buyer,
        change: PasswordChange,
    ) -> Result<()> {
        self.limiter.check(Rule::SignIn, buyer.account_id).await?;
        let hash = self.passwords.reserve()?.hash(&change.new_password).await?;
        let mut tx = match &change.current_password {
            Some(current) => self.confirm(buyer.account_id, current).await?,
            None => {
                let mut tx = Transaction::begin(&self.db).await?;
                if store::lock(&mut *tx, buyer.account_id).await?.password_hash.is_some() {
                    return Err(Problem::invalid(
                        "/current_password",
                        FieldCode::Required,
                        "is required",
                    ));
                }
                Access::check_fresh(&mut *tx, buyer.hash).await?;
                tx
            }
        };
        store::set_password(&mut tx, buyer.account_id, &hash, Some(buyer.hash)).await?;
        Ok(tx.commit().await?)
    }

    /// Begins a transaction in which the account is locked and `password` is its password.
    pub(super) async fn confirm(&self, id: AccountId, password: &str) -> Result<Transaction> {
        let hasher = self.passwords.reserve()?;
        let hash = store::lock(&self.db, id).await?.password_hash;
        if hasher.verify(password, hash.as_deref()).await? {
            let mut tx = Transaction::begin(&self.db).await?;
            if store::lock(&mut *tx, id).await?.password_hash == hash {
                return Ok(tx);
            }
        }
        Err(Code::WrongPassword.into())
    }

    /// Begins a transaction in which the account is locked, if `caller` may manage it.
    pub(super) async fn manage(&self, caller: &Caller, id: AccountId) -> Result<Transaction> {
        let mut tx = Transaction::begin(&self.db).await?;
        store::lock_to_manage(&mut tx, caller, id).await?;
        Ok(tx)
    }

    pub(super) async fn reset_link(&self, caller: &Caller, id: AccountId) -> Result<Link> {
        if self.get(id).await?.login.is_none() {
            return Err(Reason::NoLogin.into());
        }
        let mut tx = self.manage(caller, id).await?;
        store::delete_links(&mut tx, id).await?;
        let link = self.link(&mut tx, id, Purpose::Reset, RESET_LIFETIME).await?;
        tx.commit().await?;
        Ok(link)
    }

    pub(super) async fn reset_password(
        &self,
        reset: PasswordReset,
        from: ClientAddress,
        session_of: Option<AccountId>,
    ) -> Result<SignedIn> {
        let proof = Proof::given(reset.code_id, reset.code.as_deref())?;
        if proof.is_some() == reset.token.is_some() {
            return Err(Problem::invalid(
                "",
                FieldCode::Required,
                "must have either token, or code_id and code",
            ));
        }
        let hasher = self.passwords.reserve()?;
        self.limiter.check(Rule::SignInAddress, from).await?;
        let hash = hasher.hash(&reset.new_password).await?;
        let (id, mut tx) = match proof {
            Some(proof) => {
                let (mut tx, login) = proof.redeem(&self.db).await?;
                let evidence = Evidence { session_of, password: None };
                match self.account_of_proved(&mut tx, &login, evidence).await? {
                    Proved::Own(id) | Proved::Respelt(id) | Proved::TakenOver(id) => (id, tx),
                    Proved::Free => return Err(Code::LoginUnverified.into()),
                }
            }
            None => {
                let (mut tx, token) =
                    (Transaction::begin(&self.db).await?, reset.token.unwrap_or_default());
                (links::redeem(&mut tx, &token, Purpose::Reset).await?, tx)
            }
        };
        self.check_second_factor(&mut tx, id, reset.second_factor.as_deref()).await?;
        store::set_password(&mut tx, id, &hash, None).await?;
        let session =
            open_session(&mut tx, id, reset.channel.unwrap_or(Channel::Web), SessionOrigin::Proof)
                .await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        Ok(session)
    }
}
