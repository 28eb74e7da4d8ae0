//! Calls to the outside. A job is written in the transaction that owes it and is tried until it
//! succeeds, so it is done at least once. Each topic has its own runner: a slow one delays no other.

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

impl Topic {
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
        sqlx::query!(
            "insert into outbox (topic, due_at, id, payload)
             select $1, coalesce($2, now()), unnest($3::uuid[]), jsonb_array_elements($4)",
            self.name,
            due_at,
            &payloads.iter().map(|_| Uuid::now_v7()).collect::<Vec<_>>(),
            sqlx::types::Json(payloads) as _
        )
        .execute(db)
        .await
        .map(drop)
    }
}
