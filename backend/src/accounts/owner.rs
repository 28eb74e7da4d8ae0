//! The link that makes a new shop's owner. Only whoever runs the server can get one, and every such
//! link is dead once the shop has had an administrator.

use std::time::Duration;

use poem_openapi::Object;
use poem_openapi::types::Password;
use sqlx::PgPool;

use super::registration::provision_in;
use super::sign_in::{SignedIn, open_session};
use super::{Accounts, Language};
use crate::access::{Secret, SecretHash, SessionOrigin, StaffRole};
use crate::infra::Transaction;
use crate::types::{Channel, Country, Timestamp};
use crate::web::{Code, Result};

const LIFETIME: Duration = Duration::from_secs(3600);

#[derive(Object)]
pub struct NewOwner {
    /// From the link's fragment.
    #[oai(validator(max_length = 100))]
    token: String,
    /// An e-mail address or a mobile number.
    #[oai(validator(min_length = 1, max_length = 254))]
    login: String,
    /// The country in which a number without `+` is read. Default: the shop's.
    phone_country: Option<Country>,
    #[oai(validator(min_length = 8, max_length = 256))]
    password: Password,
    #[oai(validator(min_length = 1, max_length = 100))]
    nickname: String,
    /// Default `en`.
    language: Option<Language>,
}

pub async fn needs_owner(db: &PgPool) -> sqlx::Result<bool> {
    Ok(!sqlx::query_scalar!("select is_over from first_run").fetch_one(db).await?)
}

/// A new link, unless the shop has had an administrator.
pub async fn owner_link(db: &PgPool, origin: &str) -> sqlx::Result<Option<String>> {
    let secret = Secret::generate(Secret::LINK);
    let insert = sqlx::query!(
        "insert into owner_links (token_hash, expires_at) select $1, $2 from first_run where not is_over",
        &secret.hash.0,
        Timestamp::now() + LIFETIME,
    );
    let made = insert.execute(db).await?.rows_affected() > 0;
    Ok(made.then(|| format!("{origin}/admin/welcome#token={}", secret.text)))
}

impl Accounts {
    pub(super) async fn make_owner(&self, new: NewOwner) -> Result<SignedIn> {
        check_link(&self.db, &new.token).await?;
        let login = self.login(&new.login, new.phone_country)?;
        let hash = self.passwords.reserve()?.hash(&new.password).await?;
        let mut tx = Transaction::begin(&self.db).await?;
        // Of several who come at once, this lets one through.
        let claim = sqlx::query!("update first_run set is_over = true where not is_over");
        if claim.execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(Code::LinkExpired.into());
        }
        let id =
            provision_in(&mut tx, &login, &hash, &new.nickname, Some(StaffRole::Owner)).await?;
        let language = new.language.unwrap_or_default();
        sqlx::query!(
            "update accounts set nickname = $2, language = $3 where id = $1",
            id.0,
            new.nickname,
            language
        )
        .execute(&mut *tx)
        .await?;
        let session = open_session(&mut tx, id, Channel::Web, SessionOrigin::Proof).await?;
        tx.commit().await?;
        Ok(session)
    }
}

async fn check_link(db: &PgPool, token: &str) -> Result<()> {
    let good = sqlx::query_scalar!(
        "select only_row from first_run
         where not is_over and exists (select from owner_links where token_hash = $1 and expires_at > now())",
        &SecretHash::of(token).0,
    );
    Ok(good.fetch_optional(db).await?.map(drop).ok_or(Code::LinkExpired)?)
}
