//! API tokens. Nobody can make or revoke one that has a scope which they lack themselves.

pub mod api;

use std::collections::HashMap;

use itertools::Itertools;
use poem_openapi::Object;
use sqlx::{PgExecutor, PgPool};

use super::{Access, Caller, Grant, Scope, Secret, SecretHash, TOKENS};
use crate::infra::Transaction;
use crate::types::{Timestamp, TokenId};
use crate::web::{Code, Limit, Result};

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct ApiToken {
    pub id: TokenId,
    pub name: String,
    pub scopes: Vec<Scope>,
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
        r#"select token_hash as "hash: SecretHash", id, scopes from api_tokens
           where token_hash = any($1) and revoked_at is null"#,
        &hashes as &[SecretHash]
    )
    .fetch_all(&db)
    .await?;
    Ok(rows.into_iter().map(|row| (row.hash, Grant { id: row.id, scopes: row.scopes })).collect())
}

pub async fn create(
    db: impl PgExecutor<'_>,
    name: &str,
    scopes: &[Scope],
) -> sqlx::Result<IssuedToken> {
    let secret = Secret::generate(Secret::API_TOKEN);
    let scopes: Vec<_> = scopes.iter().copied().unique().collect();
    let about = sqlx::query_as!(
        ApiToken,
        "insert into api_tokens (id, token_hash, name, scopes) values ($1, $2, $3, $4)
         returning id, name, scopes, created_at, revoked_at",
        TokenId::generate().0,
        &secret.hash.0,
        name,
        &scopes as &[Scope],
    );
    Ok(IssuedToken { about: about.fetch_one(db).await?, token: secret.text })
}

async fn page(db: &PgPool, before: Option<TokenId>, limit: Limit) -> sqlx::Result<Vec<ApiToken>> {
    sqlx::query_as!(
        ApiToken,
        "select id, name, scopes, created_at, revoked_at from api_tokens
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
