//! API tokens. Nobody can make or revoke one that has a scope which they lack themselves,
//! and none outlasts the powers of the person who made it.

pub mod api;

use std::collections::HashMap;

use itertools::Itertools;
use poem_openapi::Object;
use sqlx::{PgExecutor, PgPool};

use super::{Access, Caller, Grant, Scope, Secret, SecretHash, StaffRole, TOKENS};
use crate::infra::Transaction;
use crate::types::{AccountId, Timestamp, TokenId};
use crate::web::{Code, Limit, Result};

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct ApiToken {
    pub id: TokenId,
    pub name: String,
    pub scopes: Vec<Scope>,
    /// `account:<id>` or `token:<id>`. Absent for a token from the command line or from release 0.1.0.
    pub made_by: Option<String>,
    pub made_by_name: Option<String>,
    pub created_at: Timestamp,
    pub revoked_at: Option<Timestamp>,
}

#[derive(Object)]
pub struct IssuedToken {
    #[oai(flatten)]
    pub about: ApiToken,
    /// Send it as `Authorization: Bearer`. It is shown this once.
    pub token: String,
}

pub(super) async fn load(
    db: PgPool,
    hashes: Vec<SecretHash>,
) -> sqlx::Result<HashMap<SecretHash, Grant>> {
    let rows = sqlx::query!(
        r#"select token_hash as "hash: SecretHash", id, scopes, maker_id from api_tokens
           where token_hash = any($1) and revoked_at is null"#,
        &hashes as &[SecretHash]
    )
    .fetch_all(&db)
    .await?;
    Ok(rows
        .into_iter()
        .map(|row| (row.hash, Grant { id: row.id, scopes: row.scopes, maker_id: row.maker_id }))
        .collect())
}

pub async fn create(
    db: impl PgExecutor<'_>,
    name: &str,
    scopes: &[Scope],
    maker: Option<&Caller>,
) -> sqlx::Result<IssuedToken> {
    let secret = Secret::generate(Secret::API_TOKEN);
    let scopes: Vec<_> = scopes.iter().copied().unique().collect();
    let about = sqlx::query_as!(
        ApiToken,
        "insert into api_tokens (id, token_hash, name, scopes, made_by, maker_id) values ($1, $2, $3, $4, $5, $6)
         returning id, name, scopes, made_by, actor_name(made_by) as made_by_name, created_at, revoked_at",
TokenId::generate().0,
        &secret.hash.0,
        name,
        &scopes as &[Scope], maker.map(|maker| &maker.actor), maker.and_then(|maker| maker.person) as _);
    Ok(IssuedToken { about: about.fetch_one(db).await?, token: secret.text })
}

/// The maker's role is read again under their account's lock, since a cached session may be a moment behind.
async fn issue(access: &Access, by: &Caller, name: &str, scopes: &[Scope]) -> Result<IssuedToken> {
    by.require(scopes)?;
    let mut tx = Transaction::begin(&access.db).await?;
    if let Some(person) = by.person {
        let role = sqlx::query_scalar!(
            "select role from accounts where id = $1 and not blocked for share",
            person.0
        );
        let held = StaffRole::scopes(role.fetch_optional(&mut *tx).await?.flatten());
        if !scopes.iter().all(|scope| scope.is_within(&held)) {
            return Err(Code::Forbidden.into());
        }
    }
    let token = create(&mut *tx, name, scopes, Some(by)).await?;
    tx.commit().await?;
    Ok(token)
}

/// Revokes those of a person's tokens that can do more than they can in this role.
pub async fn revoke_beyond(
    tx: &mut Transaction,
    maker: AccountId,
    role: Option<StaffRole>,
) -> sqlx::Result<()> {
    let hashes = sqlx::query_scalar!(
        r#"update api_tokens set revoked_at = now() where maker_id = $1 and revoked_at is null and not scopes <@ $2
           returning token_hash as "hash: SecretHash""#,
        maker.0,
        &StaffRole::scopes(role) as &[Scope],
    );
    let hashes = hashes.fetch_all(&mut **tx).await?;
    TOKENS.invalidate(tx, hashes);
    Ok(())
}

async fn page(db: &PgPool, before: Option<TokenId>, limit: Limit) -> sqlx::Result<Vec<ApiToken>> {
    sqlx::query_as!(
        ApiToken,
        "select id, name, scopes, made_by, actor_name(made_by) as made_by_name, created_at, revoked_at from api_tokens
         where id < $1 order by id desc limit $2",
        before.map_or(uuid::Uuid::max(), |id| id.0),
        limit.fetch(),
    )
    .fetch_all(db)
    .await
}

/// The row stays, since histories name the token.
async fn revoke(access: &Access, by: &Caller, id: TokenId) -> Result<()> {
    let mut tx = Transaction::begin(&access.db).await?;
    let token = sqlx::query!(
        r#"update api_tokens set revoked_at = coalesce(revoked_at, now()) where id = $1
           returning token_hash as "hash: SecretHash", scopes"#,
        id.0
    );
    let token = token.fetch_optional(&mut *tx).await?.ok_or(Code::NotFound)?;
    by.require(&token.scopes)?;
    TOKENS.invalidate(&mut tx, [token.hash]);
    tx.commit().await?;
    Ok(())
}
