//! The queries that several of the accounts' flows share.

use sqlx::{PgConnection, PgExecutor};

use super::{Account, Login};
use crate::access::{Access, Caller, Scope, SecretHash, StaffRole};
use crate::catalog::pictures;
use crate::infra::Transaction;
use crate::types::AccountId;
use crate::web::{Code, Reason, Result};

/// The newest comes first. Deleted accounts are left out.
pub async fn load(db: impl PgExecutor<'_>, ids: &[AccountId]) -> sqlx::Result<Vec<Account>> {
    let mut accounts = sqlx::query_as!(
        Account,
        r#"select id, login, null as login_display, external_id, email, nickname, language, time_zone, level,
               verified, admin, role, '{}'::scope[] as "scopes!", blocked,
               admin and exists (select from second_factors where account_id = accounts.id and confirmed)
                   as "has_second_factor!",
               (select $2 || name from pictures where avatar_of = accounts.id) as avatar_url,
               password_hash is not null as "has_password!", created_at, last_sign_in_at, sign_in_count
           from accounts where id = any($1) and deleted_at is null order by id desc"#,
        ids as &[AccountId],
        pictures::URL_PREFIX,
    )
    .fetch_all(db)
    .await?;
    for account in &mut accounts {
        account.scopes = StaffRole::scopes(account.role);
        account.login_display = account.login.as_deref().map(Login::display);
    }
    Ok(accounts)
}

pub struct Locked {
    pub login: Option<String>,
    pub verified: bool,
    pub password_hash: Option<String>,
    pub role: Option<StaffRole>,
}

/// An account's row is locked before any of its sessions or links is touched.
pub async fn lock(db: impl PgExecutor<'_>, id: AccountId) -> Result<Locked> {
    let account = sqlx::query_as!(
        Locked,
        "select login, verified, password_hash, role from accounts where id = $1 and deleted_at is null for update",
        id.0
    );
    Ok(account.fetch_optional(db).await?.ok_or(Code::NotFound)?)
}

/// Whoever could manage a colleague's account could take its powers, so only an owner may.
pub async fn lock_to_manage(tx: &mut PgConnection, caller: &Caller, id: AccountId) -> Result<()> {
    if lock(tx, id).await?.role.is_some() {
        caller.require(&[Scope::Owner]).map_err(|_| Reason::AdministratorAccount)?;
    }
    Ok(())
}

pub async fn delete_links(tx: &mut PgConnection, id: AccountId) -> sqlx::Result<()> {
    sqlx::query!("delete from links where account_id = $1", id.0).execute(tx).await.map(drop)
}

/// Ends the account's links and sessions, except for the session to `keep`.
pub async fn revoke_access(
    tx: &mut Transaction,
    id: AccountId,
    keep: Option<SecretHash>,
) -> sqlx::Result<()> {
    delete_links(tx, id).await?;
    Access::end_sessions(tx, id, keep).await
}

pub async fn set_password(
    tx: &mut Transaction,
    id: AccountId,
    hash: &str,
    keep: Option<SecretHash>,
) -> sqlx::Result<()> {
    sqlx::query!("update accounts set password_hash = $2 where id = $1", id.0, hash)
        .execute(&mut **tx)
        .await?;
    revoke_access(tx, id, keep).await
}
