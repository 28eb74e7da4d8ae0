//! Records in PostgreSQL. A claim's bytes are sealed with a random nonce, so they name one attempt.

use std::time::Duration;

use sqlx::{PgConnection, PgPool};

use super::LEASE;
use super::record::Digest;
use crate::access::account_actor;
use crate::types::AccountId;
use crate::web::Result;

tokio::task_local! {
    /// The id of the record that this task's request has claimed.
    pub static OWN: Digest;
}

/// Where one key's record is kept.
pub struct Slot {
    pub id: Digest,
    pub actor: String,
    pub lifetime: Duration,
    pub in_redis: bool,
}

pub struct Held {
    pub record: Vec<u8>,
    /// Means nothing once the record holds an answer.
    pub progress: Progress,
}

pub enum Progress {
    Running,
    Abandoned,
    AbandonedAfterActing,
}

pub async fn put_if_free(db: &PgPool, slot: &Slot, claim: &[u8]) -> sqlx::Result<Held> {
    sqlx::query!(
        "insert into idempotency_records as old (id, actor, record, expires_at, running_until)
         values ($1, $2, $3, now() + make_interval(secs => $4), now() + make_interval(secs => $5))
         on conflict (id) do update set
             record = excluded.record, expires_at = excluded.expires_at,
             running_until = excluded.running_until, acted = false
         where old.expires_at <= now()",
        &slot.id,
        slot.actor,
        claim,
        slot.lifetime.as_secs_f64(),
        LEASE.as_secs_f64(),
    )
    .execute(db)
    .await?;
    let held = sqlx::query!(
        "select record, acted, running_until <= now() as abandoned from idempotency_records where id = $1",
        &slot.id
    );
    // It is gone if its request has just failed, and the caller may then try again.
    let gone = Held { record: Vec::new(), progress: Progress::Running };
    Ok(held.fetch_optional(db).await?.map_or(gone, |row| {
        let progress = match (row.abandoned, row.acted) {
            (Some(true), true) => Progress::AbandonedAfterActing,
            (Some(true), false) => Progress::Abandoned,
            _ => Progress::Running,
        };
        Held { record: row.record, progress }
    }))
}

/// False if the old claim has acted, or been answered or taken over, since it was read.
pub async fn take_over(db: &PgPool, id: &Digest, old: &[u8], new: &[u8]) -> sqlx::Result<bool> {
    let taken = sqlx::query!(
        "update idempotency_records set record = $3, running_until = now() + make_interval(secs => $4)
         where id = $1 and record = $2 and not acted",
        id,
        old,
        new,
        LEASE.as_secs_f64(),
    );
    Ok(taken.execute(db).await?.rows_affected() > 0)
}

pub async fn renew(db: &PgPool, id: &Digest, claim: &[u8]) -> sqlx::Result<()> {
    let renewed = sqlx::query!(
        "update idempotency_records set running_until = now() + make_interval(secs => $3)
         where id = $1 and record = $2",
        id,
        claim,
        LEASE.as_secs_f64(),
    );
    renewed.execute(db).await.map(drop)
}

/// The last step of each of the request's transactions. The row stays locked until the commit, so
/// whoever would take the claim over or free it waits to see how that ends.
pub async fn mark_acted(tx: &mut PgConnection, id: &Digest, claim: &[u8]) -> sqlx::Result<()> {
    let wrote =
        sqlx::query_scalar!(r#"select pg_current_xact_id_if_assigned() is not null as "wrote!""#);
    let mark = sqlx::query!(
        "update idempotency_records set acted = true where id = $1 and record = $2",
        id,
        claim
    );
    if wrote.fetch_one(&mut *tx).await? && mark.execute(tx).await?.rows_affected() == 0 {
        return Err(std::io::Error::other("a repeat has taken this Idempotency-Key over").into());
    }
    Ok(())
}

/// For a request that failed with no telling how far it got. The key is freed unless it acted.
pub async fn abandon(db: &PgPool, id: &Digest, claim: &[u8]) -> sqlx::Result<()> {
    let ended = sqlx::query!(
        "update idempotency_records set running_until = now() where id = $1 and record = $2",
        id,
        claim
    );
    ended.execute(db).await?;
    let freed = sqlx::query!(
        "delete from idempotency_records where id = $1 and record = $2 and not acted",
        id,
        claim
    );
    freed.execute(db).await.map(drop)
}

pub async fn replace(
    db: &PgPool,
    id: &Digest,
    claim: &[u8],
    answer: Option<Vec<u8>>,
) -> sqlx::Result<()> {
    let statement = match answer {
        Some(answer) => sqlx::query!(
            "update idempotency_records set record = $3 where id = $1 and record = $2",
            id,
            claim,
            answer,
        ),
        None => {
            sqlx::query!("delete from idempotency_records where id = $1 and record = $2", id, claim)
        }
    };
    statement.execute(db).await.map(drop)
}

/// The deleting request's own claim stays, since its commit needs it. It holds nothing personal.
pub async fn forget_account(tx: &mut PgConnection, account: AccountId) -> Result<()> {
    let own = OWN.try_with(|id| id.to_vec()).ok();
    sqlx::query!(
        "delete from idempotency_records where actor = $1 and id is distinct from $2",
        account_actor(account),
        own
    )
    .execute(tx)
    .await?;
    Ok(())
}
