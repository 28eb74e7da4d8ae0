//! Opening and ending sessions. A change to one commits together with its invalidation, so no
//! failure can leave an ended session alive in a cache.

use std::collections::HashMap;
use std::time::Duration;

use sqlx::{PgExecutor, PgPool};

use super::{Access, SESSIONS, Secret, SecretHash, Session};
use crate::infra::Transaction;
use crate::types::{AccountId, Channel, Timestamp};
use crate::web::{Reason, Result};

pub const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

/// How long after signing in a buyer may change how they sign in.
const FRESH_FOR: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SessionOrigin {
    /// The buyer gave a password, a code or a link for setting a password.
    Proof,
    /// Another session, or the merchant's token, stood in for them.
    Delegation,
}

pub async fn load(
    db: PgPool,
    hashes: Vec<SecretHash>,
) -> sqlx::Result<HashMap<SecretHash, Session>> {
    // Each limit makes its join a look-up by key, whatever the planner believes of the table's size.
    let rows = sqlx::query!(
        r#"select token_hash as "hash: SecretHash", account_id, channel, expires_at, level, verified, role,
               case when admin then (select require_second_factor from staff_policy)
                   and not exists (select from second_factors where account_id = account.id and confirmed)
               else false end as "lacks_second_factor!"
           from unnest($1::bytea[]) as wanted (hash),
                lateral (select * from sessions where token_hash = wanted.hash limit 1) as session,
                lateral (select * from accounts where id = account_id limit 1) as account
           where not blocked and deleted_at is null"#,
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
            role: row.role,
            lacks_second_factor: row.lacks_second_factor,
            expires_at: row.expires_at,
        };
        (row.hash, session)
    });
    Ok(sessions.collect())
}

impl Access {
    /// Opens a session for each account. Returns their tokens in order, and when they expire.
    pub async fn open_sessions(
        db: impl PgExecutor<'_>,
        accounts: &[AccountId],
        channel: Channel,
        origin: SessionOrigin,
    ) -> sqlx::Result<(Vec<String>, Timestamp)> {
        let secrets = accounts.iter().map(|_| Secret::generate(Secret::SESSION));
        let (tokens, hashes): (Vec<_>, Vec<_>) =
            secrets.map(|secret| (secret.text, secret.hash)).unzip();
        let expires_at = Timestamp::now() + SESSION_LIFETIME;
        sqlx::query!(
            "insert into sessions (token_hash, account_id, channel, expires_at, proved_at)
             select unnest($1::bytea[]), unnest($2::uuid[]), $3, $4, case when $5 then now() end",
            &hashes as &[SecretHash],
            accounts as &[AccountId],
            channel,
            expires_at,
            origin == SessionOrigin::Proof,
        )
        .execute(db)
        .await?;
        Ok((tokens, expires_at))
    }

    /// A session that was left open on a shared device, or stolen, must not be able to take the account.
    pub async fn check_fresh(db: impl PgExecutor<'_>, session: SecretHash) -> Result<()> {
        let fresh = sqlx::query_scalar!(
            "select true from sessions where token_hash = $1 and proved_at > now() - make_interval(secs => $2)",
            &session.0,
            FRESH_FOR.as_secs_f64(),
        );
        fresh.fetch_optional(db).await?.map(drop).ok_or(Reason::SignInAgain.into())
    }

    /// Call it with any change to what a [`Session`] holds of these accounts.
    pub async fn invalidate_sessions(
        tx: &mut Transaction,
        accounts: &[AccountId],
    ) -> sqlx::Result<()> {
        let hashes = sqlx::query_scalar!(
            r#"select token_hash as "hash: SecretHash" from sessions where account_id = any($1)"#,
            accounts as &[AccountId]
        );
        let hashes = hashes.fetch_all(&mut **tx).await?;
        SESSIONS.invalidate(tx, hashes);
        Ok(())
    }

    pub async fn end_sessions(
        tx: &mut Transaction,
        account: AccountId,
        except: Option<SecretHash>,
    ) -> sqlx::Result<()> {
        let hashes = sqlx::query_scalar!(
            r#"delete from sessions where account_id = $1 and token_hash is distinct from $2
               returning token_hash as "hash: SecretHash""#,
            account.0,
            except as _,
        );
        let hashes = hashes.fetch_all(&mut **tx).await?;
        SESSIONS.invalidate(tx, hashes);
        Ok(())
    }

    pub async fn end_session(&self, hash: SecretHash) -> sqlx::Result<()> {
        let mut tx = Transaction::begin(&self.db).await?;
        sqlx::query!("delete from sessions where token_hash = $1", &hash.0)
            .execute(&mut *tx)
            .await?;
        SESSIONS.invalidate(&mut tx, [hash]);
        tx.commit().await
    }
}
