//! Signing in. Guessing is slowed without ever closing a login to its owner.

use poem_openapi::Object;
use poem_openapi::types::Password;
use sqlx::PgConnection;

use super::cache::PROFILES;
use super::links::{self, Purpose};
use super::{Account, Accounts, Login, legacy_login, profile, store};
use crate::access::Access;
use crate::access::limits::Rule;
use crate::infra::Transaction;
use crate::types::{AccountId, Channel, Country, Timestamp};
use crate::web::{ClientAddress, Code, Result};

#[derive(Object)]
pub struct SignIn {
    #[oai(validator(min_length = 1, max_length = 254))]
    login: String,
    /// The country in which a number without `+` is read, such as `DE`. Default: the shop's.
    phone_country: Option<Country>,
    #[oai(validator(min_length = 1, max_length = 256))]
    password: Password,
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
    /// `device` is the cookie that an earlier sign-in left.
    pub(super) async fn sign_in(
        &self,
        request: SignIn,
        from: ClientAddress,
        device: Option<&str>,
    ) -> Result<SignedIn> {
        let parsed = self.login(&request.login, request.phone_country);
        let legacy = legacy_login::spellings(&request.login, self.shop.identity().country);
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
        let right = hasher.verify(&request.password, hash.as_deref()).await?;
        let Some(id) = id.filter(|_| right) else {
            return Err(parsed.err().unwrap_or(Code::BadCredentials.into()));
        };

        let mut tx = Transaction::begin(&self.db).await?;
        // The password may have changed while it was being checked.
        if store::lock(&mut *tx, id).await?.password_hash != hash {
            return Err(Code::BadCredentials.into());
        }
        profile::note_time_zone(&mut tx, id, request.time_zone.as_deref()).await?;
        let session = open_session(&mut tx, id, request.channel.unwrap_or(Channel::Web)).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        Ok(session)
    }

    /// Every refusal here counts the caller's own device or address, so guesses from elsewhere cannot cause one.
    async fn limit_guesses(
        &self,
        login: &Login,
        from: ClientAddress,
        device: Option<&str>,
    ) -> Result<()> {
        if device.is_some_and(|device| self.knows_device(login, device)) {
            return self.limiter.check(Rule::SignIn, self.alias(login)).await;
        }
        let login = self.alias(login);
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
        let session = open_session(&mut tx, id, Channel::Web).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        Ok(session)
    }
}

pub(super) async fn open_session(
    tx: &mut PgConnection,
    id: AccountId,
    channel: Channel,
) -> Result<SignedIn> {
    sqlx::query!("update accounts set last_sign_in_at = now(), sign_in_count = sign_in_count + 1 where id = $1", id.0)
        .execute(&mut *tx)
        .await?;
    let account = store::load(&mut *tx, &[id]).await?.pop().ok_or(Code::BadCredentials)?;
    if account.blocked {
        return Err(Code::AccountBlocked.into());
    }
    let (mut tokens, expires_at) = Access::open_sessions(tx, &[id], channel).await?;
    Ok(SignedIn { token: tokens.remove(0), expires_at, account })
}
