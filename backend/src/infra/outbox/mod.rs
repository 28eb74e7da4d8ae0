//! Calls to the outside. A job is written in the transaction that owes it and is tried until it
//! succeeds, so it is done at least once. Each topic has its own runner: a slow one delays no other.

mod attempts;
mod monitor;
mod runner;

use std::time::Duration;

use serde::Serialize;
use sqlx::PgExecutor;
use uuid::Uuid;

pub use self::monitor::FailingJob;
use crate::types::Timestamp;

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

/// Returned by a job that has not failed but is waiting for something. It runs again after this
/// long, with all its attempts.
#[derive(Debug, thiserror::Error)]
#[error("not finished yet")]
pub struct RunAgainAfter(pub Duration);

/// What a failure calls for, where that is not just another attempt after the usual wait. A pause
/// or a closure ends with [`Topic::retry`], or when a node starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// This job can never succeed, and is kept as failed.
    GiveUp,
    /// No node starts any of the topic's jobs for this long.
    PauseTopic(Duration),
    /// This job and all later ones are kept as failed.
    CloseTopic,
}

impl Remedy {
    /// The error for a job to return.
    pub fn because(self, cause: impl ToString) -> anyhow::Error {
        Refused { remedy: self, cause: cause.to_string() }.into()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
struct Refused {
    remedy: Remedy,
    cause: String,
}

impl Topic {
    /// Ends a running job in the transaction that does its work, which is then done exactly once.
    /// Gives the database's time, or nothing if another attempt has ended the job already.
    pub async fn finish(
        &self,
        db: impl PgExecutor<'_>,
        job: Uuid,
    ) -> sqlx::Result<Option<Timestamp>> {
        let delete = sqlx::query_scalar!(
            r#"delete from outbox where id = $1 returning date_trunc('milliseconds', now()) as "now!""#,
            job
        );
        delete.fetch_optional(db).await
    }

    pub async fn enqueue<P: Serialize>(
        &self,
        db: impl PgExecutor<'_>,
        payloads: &[P],
    ) -> sqlx::Result<()> {
        self.schedule(db, payloads, None).await
    }

    /// Enqueues jobs that are not to run before `due_at`.
    pub async fn schedule<P: Serialize>(
        &self,
        db: impl PgExecutor<'_>,
        payloads: &[P],
        due_at: Option<Timestamp>,
    ) -> sqlx::Result<()> {
        self.schedule_as(
            db,
            &payloads.iter().map(|_| Uuid::now_v7()).collect::<Vec<_>>(),
            payloads,
            due_at,
        )
        .await
    }

    /// [`Topic::schedule`] for jobs that have ids already.
    pub async fn schedule_as<P: Serialize>(
        &self,
        db: impl PgExecutor<'_>,
        ids: &[Uuid],
        payloads: &[P],
        due_at: Option<Timestamp>,
    ) -> sqlx::Result<()> {
        sqlx::query!(
            "insert into outbox (topic, due_at, id, payload)
             select $1, coalesce($2, now()), unnest($3::uuid[]), jsonb_array_elements($4)",
            self.name,
            due_at,
            ids,
            sqlx::types::Json(payloads) as _
        )
        .execute(db)
        .await
        .map(drop)
    }
}
