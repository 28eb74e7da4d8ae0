//! Running a topic's jobs. They are claimed and their outcomes recorded in batches, so the runner
//! holds one connection however many are in flight.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::PgPool;
use tokio::task::JoinSet;
use uuid::Uuid;

use super::{Job, RunAgainAfter, Topic};
use crate::infra::tasks::Tasks;
use crate::infra::{Outage, within};

const POLL_EVERY: Duration = Duration::from_millis(250);
const QUERY_TIMEOUT: Duration = Duration::from_secs(5);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(20);
/// A claimed job falls due again after this long, in case its node has died.
const LEASE: Duration = Duration::from_secs(30);
const MAX_BACKOFF: Duration = Duration::from_secs(6 * 3600);
const MAX_ERROR_CHARS: usize = 500;

struct Attempt {
    id: Uuid,
    number: i32,
    outcome: anyhow::Result<()>,
}

impl Topic {
    /// Works on this topic's jobs until the node stops.
    pub fn run<S, P, F>(self, db: PgPool, tasks: &Tasks, state: S, work: fn(S, Job<P>) -> F)
    where
        S: Clone + Send + 'static,
        P: DeserializeOwned + Send + 'static,
        F: Future<Output = anyhow::Result<()>> + Send + 'static,
    {
        self.monitor(&db, tasks);
        let stopping = tasks.stopping().clone();
        tasks.spawn(async move {
            let mut running = JoinSet::new();
            while !(stopping.is_cancelled() && running.is_empty()) {
                let room = self.concurrency - running.len();
                if room > 0 && !stopping.is_cancelled() {
                    let claimed = within(QUERY_TIMEOUT, "outbox", self.claim(&db, room)).await;
                    for Job { id, attempt, payload } in claimed.unwrap_or_default() {
                        let state = state.clone();
                        running.spawn(async move {
                            let outcome = async {
                                let job =
                                    Job { id, attempt, payload: serde_json::from_value(payload)? };
                                tokio::time::timeout(ATTEMPT_TIMEOUT, work(state, job)).await?
                            };
                            Attempt { id, number: attempt, outcome: outcome.await }
                        });
                    }
                }
                let first = tokio::select! {
                    Some(first) = running.join_next() => first,
                    () = tokio::time::sleep(POLL_EVERY) => continue,
                };
                let rest = std::iter::from_fn(|| running.try_join_next());
                let finished = [first].into_iter().chain(rest).flatten().collect();
                // If this fails, the leases run out and the jobs are done again.
                let _ = within(QUERY_TIMEOUT, "outbox", self.record(&db, finished)).await;
            }
        });
    }

    async fn claim(&self, db: &PgPool, most: usize) -> Result<Vec<Job<Value>>, Outage> {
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

    async fn record(&self, db: &PgPool, finished: Vec<Attempt>) -> Result<(), Outage> {
        let (mut done, mut again, mut waits, mut errors) = (vec![], vec![], vec![], vec![]);
        for Attempt { id, number, outcome } in finished {
            let (wait, error) = match outcome.map_err(|error| error.downcast::<RunAgainAfter>()) {
                Ok(()) => {
                    done.push(id);
                    continue;
                }
                Err(Ok(RunAgainAfter(wait))) => (wait, None),
                Err(Err(error)) => {
                    tracing::warn!(topic = self.name, %id, attempt = number, "outbox job failed: {error:#}");
                    let text = format!("{error:#}").replace('\0', "");
                    (backoff(number), Some(text.chars().take(MAX_ERROR_CHARS).collect::<String>()))
                }
            };
            again.push(id);
            waits.push(wait.as_secs_f64());
            errors.push(error);
        }
        sqlx::query!(
            "with done as (delete from outbox where id = any($1))
             update outbox set last_error = ($4::text[])[array_position($2, id)],
                 due_at = now() + make_interval(secs => ($3::float8[])[array_position($2, id)]),
                 attempts = case when $4[array_position($2, id)] is null then 0 else attempts end,
                 failed_at = case when $4[array_position($2, id)] is not null and attempts >= $5 then now() end
             where id = any($2::uuid[])",
            &done,
            &again,
            &waits,
            &errors as _,
            self.max_attempts,
        )
        .execute(db)
        .await?;
        Ok(())
    }
}

fn backoff(attempt: i32) -> Duration {
    let seconds = 2f64.powi(attempt - 1).min(MAX_BACKOFF.as_secs_f64());
    Duration::from_secs_f64(seconds * (0.8 + 0.4 * fastrand::f64()))
}
