//! Signing in. Guessing is slowed without ever closing a login to its owner.

use poem_openapi::Object;
use poem_openapi::types::Password;
use sqlx::PgConnection;

use super::cache::PROFILES;
use super::codes::Proof;
use super::links::{self, Purpose};
use super::proving::{Evidence, Proved};
use super::{Account, Accounts, Language, Login, legacy_login, profile, store};
use crate::access::limits::Rule;
use crate::access::{Access, SessionOrigin};
use crate::infra::Transaction;
use crate::types::{AccountId, Channel, CodeId, Country, Timestamp};
use crate::web::{ClientAddress, Code, FieldCode, Problem, Result};

/// Give either `login` and `password`, or `code_id` and `code`.
#[derive(Object)]
pub struct SignIn {
    #[oai(validator(min_length = 1, max_length = 254))]
    login: Option<String>,
    /// The country in which a number without `+` is read, such as `DE`. Default: the shop's.
    phone_country: Option<Country>,
    /// Beside a code, it keeps an unverified account's addresses visible if it is that account's.
    #[oai(validator(min_length = 1, max_length = 256))]
    password: Option<Password>,
    /// From `POST /codes`.
    code_id: Option<CodeId>,
    #[oai(validator(max_length = 32))]
    code: Option<String>,
    /// For an account that the code makes. Default `en`.
    language: Option<Language>,
    /// For staff who have a second factor: the code that their app shows, or a recovery code.
    #[oai(validator(max_length = 64))]
    second_factor: Option<String>,
    /// Default `web`.
    channel: Option<Channel>,
    /// The device's zone, such as `Europe/Lisbon`, for the times in messages. An unknown one is ignored.
    #[oai(validator(max_length = 100))]
    time_zone: Option<String>,
}

#[derive(Object)]
#[oai(rename = "Session")]
pub struct SignedIn {
    /// Send it as `Authorization: Bearer`. A browser on the shop's own pages uses the cookie instead.
    pub token: String,
    pub expires_at: Timestamp,
    pub account: Account,
}

impl Accounts {
    /// `device` is the cookie that an earlier sign-in left, and `session_of` the account of any
    /// session that came with the request.
    pub(super) async fn sign_in(
        &self,
        request: SignIn,
        from: ClientAddress,
        device: Option<&str>,
        session_of: Option<AccountId>,
    ) -> Result<SignedIn> {
        let channel = request.channel.unwrap_or(Channel::Web);
        let (mut tx, id) = match Proof::given(request.code_id, request.code.as_deref())? {
            Some(proof) => {
                self.limiter.check(Rule::PublicQuery, from).await?;
                let profile = (request.language, request.time_zone.as_deref());
                if let Some(session) = self.newcomers.sign_in(&proof, profile, channel).await? {
                    let (token, expires_at, account) = session;
                    return Ok(SignedIn { token, expires_at, account });
                }
                let evidence = Evidence { session_of, password: request.password.as_ref() };
                self.open_by_code(proof, evidence, request.language).await?
            }
            None => self.open_by_password(&request, from, device).await?,
        };
        profile::note_time_zone(&mut tx, id, request.time_zone.as_deref()).await?;
        let session = open_session(&mut tx, id, channel, SessionOrigin::Proof).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        Ok(session)
    }

    async fn open_by_code(
        &self,
        proof: Proof<'_>,
        evidence: Evidence<'_>,
        language: Option<Language>,
    ) -> Result<(Transaction, AccountId)> {
        let (mut tx, login) = proof.redeem(&self.db).await?;
        // A second turn finds the account of someone who registered the login in between.
        for _ in 0..2 {
            let id = match self.account_of_proved(&mut tx, &login, evidence).await? {
                Proved::Own(id) | Proved::Respelt(id) | Proved::TakenOver(id) => Some(id),
                Proved::Free => self.create(&mut tx, &login, (None, language), true).await?,
            };
            if let Some(id) = id {
                return Ok((tx, id));
            }
        }
        Err(Code::LoginTaken.into())
    }

    async fn open_by_password(
        &self,
        request: &SignIn,
        from: ClientAddress,
        device: Option<&str>,
    ) -> Result<(Transaction, AccountId)> {
        let missing =
            |field| Problem::invalid(field, FieldCode::Required, "is required without a code");
        let typed = request.login.as_deref().ok_or_else(|| missing("/login"))?;
        let password = request.password.as_ref().ok_or_else(|| missing("/password"))?;
        let parsed = self.login(typed, request.phone_country);
        let legacy = legacy_login::spellings(typed, self.shop.identity().country);
        let login = match (&parsed, legacy.first()) {
            (Ok(login), _) => login.clone(),
            (Err(_), Some(spelling)) => Login::from_stored(spelling.clone()),
            (Err(problem), None) => return Err(problem.clone()),
        };
        let hasher = self.passwords.reserve()?;
        self.limit_guesses(&login, from, device).await?;
        let account = sqlx::query!(
            r#"select id, login as "login!", password_hash from accounts
               where login = $1 or login = any($2) and legacy_login
               order by login = $1 desc, array_position($2, login) limit 1"#,
            login.as_str(),
            &legacy,
        );
        let account = account.fetch_optional(&self.db).await?;
        // Otherwise each spelling that leads to an account would bring more guesses at it.
        if let Some(other) = account.as_ref().filter(|account| account.login != login.as_str()) {
            self.limit_guesses(&Login::from_stored(other.login.clone()), from, device).await?;
        }
        let (id, hash) = account.map(|account| (account.id, account.password_hash)).unzip();
        let hash = hash.flatten();
        let right = hasher.verify(password, hash.as_deref()).await?;
        let Some(id) = id.filter(|_| right) else {
            return Err(parsed.err().unwrap_or(Code::BadCredentials.into()));
        };

        let mut tx = Transaction::begin(&self.db).await?;
        // The password may have changed while it was being checked.
        if store::lock(&mut *tx, id).await?.password_hash != hash {
            return Err(Code::BadCredentials.into());
        }
        self.check_second_factor(&mut tx, id, request.second_factor.as_deref()).await?;
        Ok((tx, id))
    }

    /// Every refusal here counts the caller's own device or address, so guesses from elsewhere cannot cause one.
    async fn limit_guesses(
        &self,
        login: &Login,
        from: ClientAddress,
        device: Option<&str>,
    ) -> Result<()> {
        if device.is_some_and(|device| self.knows_device(login, device)) {
            return self.limiter.check(Rule::SignIn, self.alias(login.as_str())).await;
        }
        let login = self.alias(login.as_str());
        let here = format!("{login} {from}");
        self.limiter.check(Rule::SignIn, &here).await?;
        self.limiter.check(Rule::SignInAddress, from).await?;
        if self.limiter.count(Rule::SignInLogin, login).await?.is_some() {
            self.limiter.check(Rule::SignInContested, &here).await?;
        }
        Ok(())
    }

    pub(super) async fn accept_handoff(
        &self,
        token: &str,
        time_zone: Option<&str>,
    ) -> Result<SignedIn> {
        let mut tx = Transaction::begin(&self.db).await?;
        let id = links::redeem(&mut tx, token, Purpose::Handoff).await?;
        profile::note_time_zone(&mut tx, id, time_zone).await?;
        let session = open_session(&mut tx, id, Channel::Web, SessionOrigin::Delegation).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        Ok(session)
    }
}

pub(super) async fn open_session(
    tx: &mut PgConnection,
    id: AccountId,
    channel: Channel,
    origin: SessionOrigin,
) -> Result<SignedIn> {
    sqlx::query!("update accounts set last_sign_in_at = now(), sign_in_count = sign_in_count + 1 where id = $1", id.0)
        .execute(&mut *tx)
        .await?;
    let account = store::load(&mut *tx, &[id]).await?.pop().ok_or(Code::BadCredentials)?;
    if account.blocked {
        return Err(Code::AccountBlocked.into());
    }
    let (mut tokens, expires_at) = Access::open_sessions(tx, &[id], channel, origin).await?;
    Ok(SignedIn { token: tokens.remove(0), expires_at, account })
}
