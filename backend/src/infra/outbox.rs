//! Calls to the outside. A job is written in the transaction that owes it and is tried until it
//! succeeds, so it is done at least once. Each topic has its own runner: a slow one delays no other.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{PgExecutor, PgPool};
use tokio::task::JoinSet;
use uuid::Uuid;

use super::tasks::Tasks;
use super::{Outage, within};

const POLL_EVERY: Duration = Duration::from_millis(250);
const CLAIM_TIMEOUT: Duration = Duration::from_secs(5);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(20);
/// A claimed job falls due again after this long, in case its node has died.
const LEASE: Duration = Duration::from_secs(30);
const MAX_BACKOFF: Duration = Duration::from_secs(6 * 3600);

/// A kind of job, and how it is run.
#[derive(Clone, Copy)]
pub struct Topic {
    pub name: &'static str,
    /// Jobs in flight on one node.
    pub concurrency: usize,
    /// After this many the job is kept as failed. The waits between them double from 1 s to 6 hours.
    pub max_attempts: i32,
}

pub struct Job<P> {
    /// The same on every attempt, so a receiver can tell a repeat.
    pub id: Uuid,
    /// From 1.
    pub attempt: i32,
    pub payload: P,
}

impl Topic {
    pub async fn enqueue<P: Serialize>(
        &self,
        db: impl PgExecutor<'_>,
        payloads: &[P],
    ) -> sqlx::Result<()> {
        sqlx::query!(
            "insert into outbox (topic, payload) select $1, jsonb_array_elements($2)",
            self.name,
            sqlx::types::Json(payloads) as _
        )
        .execute(db)
        .await
        .map(drop)
    }

    /// Works on this topic's jobs until the node stops.
    pub fn run<S, P, F>(self, db: PgPool, tasks: &Tasks, state: S, work: fn(S, Job<P>) -> F)
    where
        S: Clone + Send + 'static,
        P: DeserializeOwned + Send + 'static,
        F: Future<Output = anyhow::Result<()>> + Send + 'static,
    {
        let stopping = tasks.stopping().clone();
        tasks.spawn(async move {
            let mut running = JoinSet::new();
            while !stopping.is_cancelled() {
                let room = self.concurrency - running.len();
                let claimed = within(CLAIM_TIMEOUT, "outbox", self.claim(&db, room)).await;
                for Job { id, attempt, payload } in claimed.unwrap_or_default() {
                    let (db, state) = (db.clone(), state.clone());
                    running.spawn(async move {
                        let outcome = async {
                            let job =
                                Job { id, attempt, payload: serde_json::from_value(payload)? };
                            tokio::time::timeout(ATTEMPT_TIMEOUT, work(state, job)).await?
                        };
                        let outcome = outcome.await;
                        // If this fails, the lease runs out and the job is done again.
                        within(CLAIM_TIMEOUT, "outbox", self.record(&db, id, attempt, outcome))
                            .await
                    });
                }
                tokio::select! {
                    Some(_) = running.join_next() => while running.try_join_next().is_some() {},
                    () = tokio::time::sleep(POLL_EVERY) => {}
                }
            }
            running.join_all().await;
        });
    }

    async fn claim(&self, db: &PgPool, most: usize) -> Result<Vec<Job<serde_json::Value>>, Outage> {
        let rows = sqlx::query!(
            "update outbox set attempts = attempts + 1, due_at = now() + make_interval(secs => $3)
             where id = any(array(
                 select id from outbox where topic = $1 and failed_at is null and due_at <= now()
                 order by due_at limit $2 for update skip locked))
             returning id, attempts, payload",
            self.name,
            most as i64,
            LEASE.as_secs_f64(),
        )
        .fetch_all(db)
        .await?;
        let jobs = rows.into_iter().map(|row| Job {
            id: row.id,
            attempt: row.attempts,
            payload: row.payload,
        });
        Ok(jobs.collect())
    }

    async fn record(
        &self,
        db: &PgPool,
        id: Uuid,
        attempt: i32,
        outcome: anyhow::Result<()>,
    ) -> Result<(), Outage> {
        let Err(error) = outcome else {
            sqlx::query!("delete from outbox where id = $1", id).execute(db).await?;
            return Ok(());
        };
        tracing::warn!(topic = self.name, %id, attempt, "outbox job failed: {error:#}");
        let backoff_seconds = 2f64.powi(attempt - 1).min(MAX_BACKOFF.as_secs_f64());
        sqlx::query!(
            "update outbox set last_error = $2, due_at = now() + make_interval(secs => $3),
                 failed_at = case when $4 then now() end
             where id = $1",
            id,
            format!("{error:#}").replace('\0', ""),
            backoff_seconds * (0.8 + 0.4 * fastrand::f64()),
            attempt >= self.max_attempts,
        )
        .execute(db)
        .await?;
        Ok(())
    }
}
