//! Running a topic's jobs. They are claimed and their outcomes recorded in batches, so the runner
//! holds one connection however many are in flight.

use std::any::Any;
use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, anyhow};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::PgPool;
use tokio::task::{self, JoinError, JoinSet};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::attempts::{Attempt, Claim};
use super::{Job, Remedy, Topic};
use crate::infra::panics;
use crate::infra::tasks::{FailureLog, Tasks};

const POLL_EVERY: Duration = Duration::from_millis(250);
const RENEW_LEASES_EVERY: Duration = Duration::from_secs(8);
const ROUND_TIMEOUT: Duration = Duration::from_secs(5);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(20);

type Work = Box<dyn FnMut(Job<Value>) -> BoxFuture<'static, anyhow::Result<()>> + Send>;

impl Topic {
    /// Works on this topic's jobs until the node stops.
    pub fn run<S, P, F>(self, db: PgPool, tasks: &Tasks, state: S, work: fn(S, Job<P>) -> F)
    where
        S: Clone + Send + 'static,
        P: DeserializeOwned + Send + 'static,
        F: Future<Output = anyhow::Result<()>> + Send + 'static,
    {
        self.run_within(ATTEMPT_TIMEOUT, db, tasks, state, work);
    }

    /// [`Topic::run`] for jobs whose attempts may each take as long as `limit`.
    pub fn run_within<S, P, F>(
        self,
        limit: Duration,
        db: PgPool,
        tasks: &Tasks,
        state: S,
        work: fn(S, Job<P>) -> F,
    ) where
        S: Clone + Send + 'static,
        P: DeserializeOwned + Send + 'static,
        F: Future<Output = anyhow::Result<()>> + Send + 'static,
    {
        self.monitor(&db, tasks);
        let work: Work = Box::new(move |Job { id, attempt, payload }| {
            let state = state.clone();
            let attempt = async move {
                let job = Job { id, attempt, payload: serde_json::from_value(payload)? };
                timeout(limit, work(state, job)).await.context("the job took too long")?
            };
            attempt.boxed()
        });
        let runner = Runner {
            topic: self,
            db,
            work,
            stopping: tasks.stopping().clone(),
            running: JoinSet::new(),
            jobs: HashMap::new(),
            ended: Vec::new(),
            renewed_at: Instant::now(),
            hold_lifted: false,
        };
        tasks.spawn(runner.run());
    }
}

struct Runner {
    topic: Topic,
    db: PgPool,
    work: Work,
    stopping: CancellationToken,
    running: JoinSet<anyhow::Result<()>>,
    /// The job and the attempt's number, for each running task.
    jobs: HashMap<task::Id, (Uuid, i32)>,
    /// They are kept until they are recorded, so a short outage of the database repeats no call.
    ended: Vec<Attempt>,
    renewed_at: Instant,
    hold_lifted: bool,
}

impl Runner {
    async fn run(mut self) {
        let (job, log) = (format!("outbox {}", self.topic.name), FailureLog::default());
        while !(self.stopping.is_cancelled() && self.running.is_empty() && self.ended.is_empty()) {
            let round = timeout(ROUND_TIMEOUT, self.round());
            log.note(&job, &async { panics::catch(&job, round).await?? }.await);
            tokio::select! {
                Some(first) = self.running.join_next_with_id() => self.end(first),
                () = sleep(POLL_EVERY) => {}
            }
            while let Some(next) = self.running.try_join_next_with_id() {
                self.end(next);
            }
        }
    }

    /// A step that fails is still to be done in the next round.
    async fn round(&mut self) -> anyhow::Result<()> {
        let (topic, db) = (self.topic, &self.db);
        if !self.hold_lifted {
            // A node that starts may have been given another receiver.
            topic.lift_hold(db).await?;
            self.hold_lifted = true;
        }
        if !self.ended.is_empty() {
            topic.record(db, &self.ended).await?;
            self.ended.clear();
        }
        if self.running.is_empty() {
            self.renewed_at = Instant::now();
        } else if self.renewed_at.elapsed() >= RENEW_LEASES_EVERY {
            let ids: Vec<_> = self.jobs.values().map(|(id, _)| *id).collect();
            topic.renew_leases(db, &ids).await?;
            self.renewed_at = Instant::now();
        }
        let room = topic.concurrency - self.running.len();
        if room > 0 && !self.stopping.is_cancelled() {
            for Claim { job, closed_by } in topic.claim(db, room).await? {
                let attempt = (job.id, job.attempt);
                let task = match closed_by {
                    None => self.running.spawn((self.work)(job)),
                    Some(error) => self.running.spawn(async { Err(Remedy::GiveUp.because(error)) }),
                };
                self.jobs.insert(task.id(), attempt);
            }
        }
        Ok(())
    }

    fn end(&mut self, joined: Result<(task::Id, anyhow::Result<()>), JoinError>) {
        let (task, outcome) = joined.unwrap_or_else(|error| {
            let task = error.id();
            (task, Err(error.try_into_panic().map_or_else(Into::into, |panic| panicked(&*panic))))
        });
        if let Some((id, number)) = self.jobs.remove(&task) {
            self.ended.push(Attempt::new(self.topic.name, id, number, outcome));
        }
    }
}

fn panicked(panic: &dyn Any) -> anyhow::Error {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    anyhow!("the job panicked: {}", formatted.or(panic.downcast_ref().copied()).unwrap_or_default())
}
