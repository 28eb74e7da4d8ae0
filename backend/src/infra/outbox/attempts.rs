//! Claiming a topic's jobs, and recording what became of each attempt.

use std::time::Duration;

use serde_json::Value;
use sqlx::PgPool;
use uuid::Uuid;

use super::{Job, Refused, Remedy, RunAgainAfter, Topic};

/// A claimed job falls due again after this long, unless its node is alive to renew the lease.
const LEASE: Duration = Duration::from_secs(30);
const MAX_WAIT: Duration = Duration::from_secs(6 * 3600);
const MAX_ERROR_CHARS: usize = 500;

pub(super) struct Claim {
    pub job: Job<Value>,
    /// If the topic is closed, the error that closed it.
    pub closed_by: Option<String>,
}

/// An attempt that has ended.
pub(super) struct Attempt {
    id: Uuid,
    /// How long until the job runs again, unless it is done.
    wait: Option<Duration>,
    error: Option<String>,
    remedy: Option<Remedy>,
}

impl Attempt {
    pub fn new(topic: &str, id: Uuid, number: i32, outcome: anyhow::Result<()>) -> Self {
        let done = Self { id, wait: None, error: None, remedy: None };
        let Err(error) = outcome else { return done };
        if let Some(RunAgainAfter(wait)) = error.downcast_ref() {
            return Self { wait: Some(*wait), ..done };
        }
        tracing::warn!(topic, %id, attempt = number, "outbox job failed: {error:#}");
        let text = format!("{error:#}").replace('\0', "").chars().take(MAX_ERROR_CHARS).collect();
        let remedy = error.downcast_ref().map(|refused: &Refused| refused.remedy);
        let failed = Self { error: Some(text), remedy, ..done };
        Self { wait: failed.pause().max(Some(backoff(number))), ..failed }
    }

    fn pause(&self) -> Option<Duration> {
        let Some(Remedy::PauseTopic(pause)) = self.remedy else { return None };
        Some(pause.min(MAX_WAIT))
    }

    fn gives_up(&self) -> bool {
        matches!(self.remedy, Some(Remedy::GiveUp | Remedy::CloseTopic))
    }
}

impl Topic {
    pub(super) async fn claim(&self, db: &PgPool, most: usize) -> sqlx::Result<Vec<Claim>> {
        let rows = sqlx::query!(
            "update outbox set attempts = attempts + 1, due_at = now() + make_interval(secs => $3)
             where id = any(array(
                 select id from outbox where topic = $1 and failed_at is null and due_at <= now()
                     and not exists (select from outbox_holds where topic = $1 and until > now())
                 order by due_at limit $2 for update skip locked))
             returning id, attempts, payload, (select closed_by from outbox_holds where topic = $1)",
            self.name,
            most as i64,
            LEASE.as_secs_f64(),
        );
        let claims = rows.fetch_all(db).await?.into_iter().map(|row| Claim {
            job: Job { id: row.id, attempt: row.attempts, payload: row.payload },
            closed_by: row.closed_by,
        });
        Ok(claims.collect())
    }

    pub(super) async fn renew_leases(&self, db: &PgPool, ids: &[Uuid]) -> sqlx::Result<()> {
        let renew = sqlx::query!(
            "update outbox set due_at = now() + make_interval(secs => $3) where id = any($2) and topic = $1",
            self.name,
            ids,
            LEASE.as_secs_f64(),
        );
        renew.execute(db).await.map(drop)
    }

    pub(super) async fn record(&self, db: &PgPool, ended: &[Attempt]) -> sqlx::Result<()> {
        let waits: Vec<_> =
            ended.iter().map(|attempt| attempt.wait.map(|wait| wait.as_secs_f64())).collect();
        let closing = ended.iter().find(|attempt| attempt.remedy == Some(Remedy::CloseTopic));
        let record = sqlx::query!(
            "with ended as (
                 select id, wait, error, gives_up
                 from unnest($2::uuid[], $3::float8[], $4::text[], $5::bool[]) as ended (id, wait, error, gives_up)
             ), done as (
                 delete from outbox where id = any(array(select id from ended where wait is null)) and topic = $1
             ), held as (
                 insert into outbox_holds (topic, until, closed_by)
                 select $1, now() + make_interval(secs => coalesce($7::float8, 0)), $8::text
                 where $7 is not null or $8 is not null
                 on conflict (topic) do update set until = greatest(outbox_holds.until, excluded.until),
                     closed_by = coalesce(outbox_holds.closed_by, excluded.closed_by)
             )
             update outbox set last_error = error, due_at = now() + make_interval(secs => wait),
                 attempts = case when error is null then 0 else attempts end,
                 failed_at = case when gives_up or error is not null and attempts >= $6 then now() end
             from ended where outbox.id = any($2) and outbox.id = ended.id and wait is not null and topic = $1",
            self.name,
            &ended.iter().map(|attempt| attempt.id).collect::<Vec<_>>(),
            &waits as _,
            &ended.iter().map(|attempt| attempt.error.as_deref()).collect::<Vec<_>>() as _,
            &ended.iter().map(Attempt::gives_up).collect::<Vec<_>>(),
            self.max_attempts,
            ended.iter().filter_map(Attempt::pause).max().map(|pause| pause.as_secs_f64()),
            closing.and_then(|attempt| attempt.error.as_deref()),
        );
        record.execute(db).await.map(drop)
    }

    pub(super) async fn lift_hold(&self, db: impl sqlx::PgExecutor<'_>) -> sqlx::Result<()> {
        sqlx::query!("delete from outbox_holds where topic = $1", self.name)
            .execute(db)
            .await
            .map(drop)
    }
}

fn backoff(attempt: i32) -> Duration {
    let seconds = 2f64.powi(attempt - 1).min(MAX_WAIT.as_secs_f64());
    Duration::from_secs_f64(seconds * (0.8 + 0.4 * fastrand::f64()))
}
