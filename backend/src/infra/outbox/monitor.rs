//! Watching a topic: its backlog as metrics, and the jobs that keep failing.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus_client::metrics::gauge::Gauge;
use sqlx::{PgExecutor, PgPool};

use super::Topic;
use crate::infra::Transaction;
use crate::infra::tasks::Tasks;
use crate::infra::telemetry::{Labelled, register};
use crate::types::{JobId, Timestamp};

const COUNT_EVERY: Duration = Duration::from_secs(5);
const KEEP_FAILED: Duration = Duration::from_secs(30 * 86_400);
const MAX_CLEARED: i64 = 10_000;

static JOBS: LazyLock<Labelled<2, Gauge>> = LazyLock::new(|| {
    let help =
        "Calls to the outside that are due, waiting for their time or given up, over all nodes";
    register("outbox_jobs", help, Labelled::default())
});

/// A job whose last attempt failed.
pub struct FailingJob {
    pub id: JobId,
    pub payload: serde_json::Value,
    pub attempts: i32,
    pub error: String,
    /// `None` once it has been given up.
    pub next_attempt_at: Option<Timestamp>,
}

impl Topic {
    pub(super) fn monitor(self, db: &PgPool, tasks: &Tasks) {
        tasks.every("count outbox jobs", COUNT_EVERY, db.clone(), move |db| async move {
            let counts = sqlx::query!(
                r#"with cleared as (
                       delete from outbox where id = any(array(
                           select id from outbox where topic = $1 and failed_at < $2 limit $3))
                   )
                   select count(*) filter (where due_at <= now()) as "due!",
                       count(*) filter (where due_at > now()) as "waiting!",
                       (select count(*) from outbox where topic = $1 and failed_at >= $2) as "failed!"
                   from outbox where topic = $1 and failed_at is null"#,
                self.name,
                Timestamp::now() - KEEP_FAILED,
                MAX_CLEARED,
            )
            .fetch_one(&db)
            .await?;
            for (state, count) in [("due", counts.due), ("waiting", counts.waiting), ("failed", counts.failed)] {
                JOBS.get_or_create(&[("topic", self.name), ("state", state)]).set(count);
            }
            Ok(())
        });
    }

    /// The newest comes first.
    pub async fn failing(
        &self,
        db: &PgPool,
        before: Option<JobId>,
        most: i64,
    ) -> sqlx::Result<Vec<FailingJob>> {
        sqlx::query_as!(
            FailingJob,
            r#"select id as "id: JobId", payload, attempts, last_error as "error!",
                   case when failed_at is null then due_at end as next_attempt_at
               from outbox where topic = $1 and last_error is not null and id < $2 order by id desc limit $3"#,
            self.name,
            before.map_or(uuid::Uuid::max(), |id| id.0),
            most,
        )
        .fetch_all(db)
        .await
    }

    /// Whether at least `count` jobs are due.
    pub async fn has_due(&self, db: impl PgExecutor<'_>, count: i64) -> sqlx::Result<bool> {
        let last = sqlx::query_scalar!(
            "select id from outbox where topic = $1 and failed_at is null and due_at <= now() offset $2::bigint - 1 limit 1",
            self.name,
            count
        );
        Ok(last.fetch_optional(db).await?.is_some())
    }

    /// Drops all of the topic's jobs, and any pause.
    pub async fn clear(&self, tx: &mut Transaction) -> sqlx::Result<()> {
        let clear = sqlx::query!(
            "delete from outbox where id = any(array(
                 select id from outbox where topic = $1 and failed_at is null
                 union all select id from outbox where topic = $1 and failed_at is not null))",
            self.name
        );
        clear.execute(&mut **tx).await?;
        self.lift_hold(&mut **tx).await
    }

    /// Makes one troubled job, or all of them, due now with all its attempts, and resumes the topic
    /// if it was paused or closed. Says how many.
    pub async fn retry(&self, tx: &mut Transaction, only: Option<JobId>) -> sqlx::Result<u64> {
        let retried = sqlx::query!(
            "update outbox set due_at = now(), attempts = 0, failed_at = null
             where topic = $1 and last_error is not null and id between $2 and $3",
            self.name,
            only.map_or(uuid::Uuid::nil(), |id| id.0),
            only.map_or(uuid::Uuid::max(), |id| id.0),
        )
        .execute(&mut **tx)
        .await?;
        if only.is_none() || retried.rows_affected() > 0 {
            self.lift_hold(&mut **tx).await?;
        }
        Ok(retried.rows_affected())
    }
}
