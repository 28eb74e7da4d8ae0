use std::collections::HashMap;
use std::time::Duration;

use sqlx::{PgExecutor, PgPool};

use super::{Access, Channel, Grant, Scope, Secret, SecretHash, Session};
use crate::ids::{AccountId, TokenId};
use crate::time::Timestamp;
use crate::web::Result;

const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

pub async fn load_sessions(
    db: PgPool,
    hashes: Vec<SecretHash>,
) -> sqlx::Result<HashMap<SecretHash, Session>> {
    let rows = sqlx::query!(
        r#"select token_hash as "hash: SecretHash", account_id, channel, expires_at, level, verified, admin
           from sessions join accounts on accounts.id = account_id
           where token_hash = any($1) and not blocked and deleted_at is null"#,
        &hashes as &[SecretHash]
    )
    .fetch_all(&db)
    .await?;
    let sessions = rows.into_iter().map(|row| {
        let session = Session {
            account_id: row.account_id,
            channel: row.channel,
            level: row.level,
            verified: row.verified,
            admin: row.admin,
            expires_at: row.expires_at,
        };
        (row.hash, session)
    });
    Ok(sessions.collect())
}

pub async fn load_grants(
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

impl Access {
    /// Opens a session for each account. Returns their tokens in order, and when they expire.
    pub async fn open_sessions(
        db: impl PgExecutor<'_>,
        accounts: &[AccountId],
        channel: Channel,
    ) -> sqlx::Result<(Vec<String>, Timestamp)> {
        let secrets = accounts.iter().map(|_| Secret::generate(Secret::SESSION));
        let (tokens, hashes): (Vec<_>, Vec<_>) =
            secrets.map(|secret| (secret.text, secret.hash)).unzip();
        let expires_at = Timestamp::now() + SESSION_LIFETIME;
        sqlx::query!(
            "insert into sessions (token_hash, account_id, channel, expires_at)
             select unnest($1::bytea[]), unnest($2::uuid[]), $3, $4",
            &hashes as &[SecretHash],
            accounts as &[AccountId],
            channel,
            expires_at,
        )
        .execute(db)
        .await?;
        Ok((tokens, expires_at))
    }

    /// Call after committing a change to anything that a [`Session`] holds of these accounts.
    pub async fn accounts_changed(&self, accounts: &[AccountId]) -> Result<()> {
        let hashes = sqlx::query_scalar!(
            r#"select token_hash as "hash: SecretHash" from sessions where account_id = any($1)"#,
            accounts as &[AccountId]
        )
        .fetch_all(&self.db)
        .await?;
        Ok(self.sessions.invalidate(&hashes).await?)
    }

    pub async fn create_token(
        db: impl PgExecutor<'_>,
        name: &str,
        scopes: &[Scope],
    ) -> sqlx::Result<(TokenId, String)> {
        let (id, secret) = (TokenId::generate(), Secret::generate(Secret::API_TOKEN));
        sqlx::query!(
            "insert into api_tokens (id, token_hash, name, scopes) values ($1, $2, $3, $4)",
            id.0,
            &secret.hash.0,
            name,
            scopes as &[Scope],
        )
        .execute(db)
        .await?;
        Ok((id, secret.text))
    }
}
