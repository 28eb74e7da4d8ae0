//! Making accounts that have passwords.

use anyhow::ensure;
use poem_openapi::Object;
use poem_openapi::types::Password;
use sqlx::PgPool;

use super::codes::Proof;
use super::passwords::{self, Passwords};
use super::proving::{Evidence, Proved};
use super::sign_in::open_session;
use super::{
    Account, Accounts, Language, Login, Registration, profile, second_factor, staff, store,
};
use crate::access::limits::Rule;
use crate::access::{SessionOrigin, StaffRole};
use crate::infra::Transaction;
use crate::types::{AccountId, Channel, CodeId, Country};
use crate::web::{ClientAddress, Code, Reason, Result};

#[derive(Object)]
pub struct NewAccount {
    /// An e-mail address or a mobile number, however it is typed.
    #[oai(validator(min_length = 1, max_length = 254))]
    login: String,
    /// The country in which a number without `+` is read, such as `DE`. Default: the shop's.
    phone_country: Option<Country>,
    #[oai(validator(min_length = 8, max_length = 256))]
    password: Password,
    /// Default: the number, or the part of the address before the `@`.
    #[oai(validator(min_length = 1, max_length = 100))]
    nickname: Option<String>,
    /// Also signs in, which saves checking the password again.
    #[oai(default)]
    sign_in: bool,
    /// The channel of that session. Default `web`.
    channel: Option<Channel>,
    /// Default `en`.
    language: Option<Language>,
    /// The device's zone, such as `Europe/Lisbon`, for the times in messages. An unknown one is ignored.
    #[oai(validator(max_length = 100))]
    time_zone: Option<String>,
    /// From `POST /codes`.
    code_id: Option<CodeId>,
    #[oai(validator(max_length = 32))]
    code: Option<String>,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Registered {
    #[oai(flatten)]
    pub account: Account,
    /// The session's token, if `sign_in` was asked for.
    pub token: Option<String>,
}

impl Accounts {
    pub(super) async fn register(
        &self,
        new: NewAccount,
        from: ClientAddress,
        session_of: Option<AccountId>,
    ) -> Result<Registered> {
        if self.settings.registration == Registration::Closed {
            return Err(Code::RegistrationClosed.into());
        }
        let (login, proof) = (
            self.login(&new.login, new.phone_country)?,
            Proof::given(new.code_id, new.code.as_deref())?,
        );
        let hasher = self.passwords.reserve()?;
        self.limiter
            .check(Rule::Register, format!("{} {from}", self.alias(login.as_str())))
            .await?;
        self.limiter.check(Rule::RegisterAddress, from).await?;
        let hash = hasher.hash(&new.password).await?;

        let (mut tx, proved) = match &proof {
            None => (Transaction::begin(&self.db).await?, Proved::Free),
            Some(proof) => {
                let (mut tx, sent_to) = proof.redeem(&self.db).await?;
                if sent_to != login {
                    return Err(Reason::CodeForAnotherLogin.into());
                }
                let evidence = Evidence { session_of, password: Some(&new.password) };
                let proved = self.account_of_proved(&mut tx, &login, evidence).await?;
                (tx, proved)
            }
        };
        let profile = (new.nickname.as_deref(), new.language);
        let id = match proved {
            Proved::Own(_) => return Err(Code::LoginTaken.into()),
            Proved::Respelt(_) => return Err(Reason::InboxTaken.into()),
            Proved::TakenOver(id) => id,
            Proved::Free => self
                .create(&mut tx, &login, profile, proof.is_some())
                .await?
                .ok_or(Code::LoginTaken)?,
        };
        sqlx::query!(
            "update accounts set password_hash = $2, nickname = coalesce($3, nickname), language = coalesce($4, language)
             where id = $1",
            id.0,
            hash,
            new.nickname,
            new.language as _,
        )
        .execute(&mut *tx)
        .await?;
        profile::note_time_zone(&mut tx, id, new.time_zone.as_deref()).await?;
        let mut token = None;
        if new.sign_in {
            let channel = new.channel.unwrap_or(Channel::Web);
            token = Some(open_session(&mut tx, id, channel, SessionOrigin::Proof).await?.token);
        }
        tx.commit().await?;
        Ok(Registered { account: self.get(id).await?, token })
    }
}

/// For whoever runs the server: makes a verified account, or gives this password to the one that has
/// the login. That one's sessions and second factor end, so a stranger who had claimed the login gains
/// nothing, and an owner who has lost their phone gets back in.
pub async fn provision(
    db: &PgPool,
    login: &Login,
    password: &str,
    nickname: &str,
    role: Option<StaffRole>,
) -> anyhow::Result<AccountId> {
    let (least, most) = passwords::LENGTH.into_inner();
    ensure!(
        passwords::LENGTH.contains(&password.chars().count()),
        "the password must have {least} to {most} characters"
    );
    let hash = Passwords::default().reserve()?.hash(password).await?;
    let mut tx = Transaction::begin(db).await?;
    let id = provision_in(&mut tx, login, &hash, nickname, role).await?;
    tx.commit().await?;
    Ok(id)
}

pub(super) async fn provision_in(
    tx: &mut Transaction,
    login: &Login,
    password_hash: &str,
    nickname: &str,
    role: Option<StaffRole>,
) -> Result<AccountId> {
    let id = sqlx::query_scalar!(
        "insert into accounts (id, login, nickname, verified) values ($1, $2, $3, true)
         on conflict (login) do update set verified = true, blocked = false returning id",
        AccountId::generate().0,
        login.as_str(),
        nickname
    );
    let id = id.fetch_one(&mut **tx).await?;
    staff::set_role(tx, id, role).await?;
    second_factor::erase(tx, id).await?;
    store::set_password(tx, id, password_hash, None).await?;
    Ok(id)
}

/// Whether this is the password of the account with this login, if there is one. It signs nobody in.
pub async fn password_fits(db: &PgPool, login: &Login, password: &str) -> Result<Option<bool>> {
    let hash =
        sqlx::query_scalar!("select password_hash from accounts where login = $1", login.as_str());
    let Some(hash) = hash.fetch_optional(db).await? else { return Ok(None) };
    Ok(Some(Passwords::default().reserve()?.verify(password, hash.as_deref()).await?))
}
