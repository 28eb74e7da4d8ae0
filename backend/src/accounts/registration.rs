//! Making accounts, and proving their logins. An unverified account only claims its login: whoever
//! proves it gets a new account, and the claimant keeps its sessions and orders but not the login.

use anyhow::ensure;
use poem_openapi::Object;
use poem_openapi::types::Password;
use sqlx::PgPool;

use super::cache::PROFILES;
use super::codes::Proof;
use super::passwords::{self, Passwords};
use super::{Account, Accounts, Language, Login, Registration, profile, store};
use crate::access::Access;
use crate::access::limits::Rule;
use crate::infra::Transaction;
use crate::types::{AccountId, CodeId, Country};
use crate::web::{ClientAddress, Code, Problem, Reason, Result};

#[derive(Object)]
pub struct NewAccount {
    /// An e-mail address or a mobile number, however it is typed.
    #[oai(validator(min_length = 1, max_length = 254))]
    login: String,
    /// The country in which a number without `+` is read, such as `DE`. Default: the shop's.
    phone_country: Option<Country>,
    #[oai(validator(min_length = 8, max_length = 256))]
    password: Password,
    #[oai(validator(min_length = 1, max_length = 100))]
    nickname: String,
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

fn for_another_login() -> Problem {
    Reason::CodeForAnotherLogin.into()
}

impl Accounts {
    pub(super) async fn register(&self, new: NewAccount, from: ClientAddress) -> Result<Account> {
        if self.settings.registration == Registration::Closed {
            return Err(Code::RegistrationClosed.into());
        }
        let (login, proof) = (
            self.login(&new.login, new.phone_country)?,
            Proof::given(new.code_id, new.code.as_deref())?,
        );
        let hasher = self.passwords.reserve()?;
        self.limiter.check(Rule::Register, format!("{} {from}", self.alias(&login))).await?;
        self.limiter.check(Rule::RegisterAddress, from).await?;
        let hash = hasher.hash(&new.password).await?;

        let (mut tx, claimants) = match &proof {
            None => (Transaction::begin(&self.db).await?, Vec::new()),
            Some(proof) => {
                let (mut tx, proved) = proof.redeem(&self.db).await?;
                if proved != login {
                    return Err(for_another_login());
                }
                let claimants = sqlx::query_scalar!(
                    "update accounts set login = null where login = $1 and not verified and not admin
                     returning id",
                    login.as_str()
                )
                .fetch_all(&mut *tx)
                .await?;
                (tx, claimants)
            }
        };
        let id = sqlx::query_scalar!(
            "insert into accounts (id, login, password_hash, nickname, language, verified)
             values ($1, $2, $3, $4, $5, $6) on conflict (login) do nothing returning id",
            AccountId::generate().0,
            login.as_str(),
            hash,
            new.nickname,
            new.language.unwrap_or_default(),
            proof.is_some(),
        );
        let id = id.fetch_optional(&mut *tx).await?.ok_or(Code::LoginTaken)?;
        profile::note_time_zone(&mut tx, id, new.time_zone.as_deref()).await?;
        PROFILES.invalidate(&mut tx, claimants);
        tx.commit().await?;
        self.get(id).await
    }

    pub(super) async fn verify(&self, id: AccountId, proof: Proof<'_>) -> Result<Account> {
        let (mut tx, proved) = proof.redeem(&self.db).await?;
        let update = sqlx::query!(
            "update accounts set verified = true where id = $1 and login = $2",
            id.0,
            proved.as_str()
        );
        if update.execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(for_another_login());
        }
        Access::invalidate_sessions(&mut tx, &[id]).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        self.get(id).await
    }
}

/// For whoever runs the server: makes a verified account, or gives this password to the one that has
/// the login. That one's sessions end, so a stranger who had claimed the login gains nothing.
pub async fn provision(
    db: &PgPool,
    login: &Login,
    password: &str,
    nickname: &str,
    admin: bool,
) -> anyhow::Result<AccountId> {
    let (least, most) = passwords::LENGTH.into_inner();
    ensure!(
        passwords::LENGTH.contains(&password.chars().count()),
        "the password must have {least} to {most} characters"
    );
    let hash = Passwords::default().reserve()?.hash(password).await?;
    let mut tx = Transaction::begin(db).await?;
    let id = provision_in(&mut tx, login, &hash, nickname, admin).await?;
    tx.commit().await?;
    Ok(id)
}

pub(super) async fn provision_in(
    tx: &mut Transaction,
    login: &Login,
    password_hash: &str,
    nickname: &str,
    admin: bool,
) -> sqlx::Result<AccountId> {
    let id = sqlx::query_scalar!(
        "insert into accounts (id, login, nickname, verified, admin) values ($1, $2, $3, true, $4)
         on conflict (login) do update set verified = true, blocked = false, admin = $4 returning id",
        AccountId::generate().0,
        login.as_str(),
        nickname,
        admin,
    );
    let id = id.fetch_one(&mut **tx).await?;
    PROFILES.invalidate(tx, [id]);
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
