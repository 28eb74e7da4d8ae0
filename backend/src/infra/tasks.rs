//! Background jobs, and stopping them. Neither an error nor a panic ends a job.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::panics;

/// A round that takes longer is stuck on a dead link. Longer work is done over several rounds.
const ROUND_TIMEOUT: Duration = Duration::from_secs(8);
const RESTART_AFTER: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub struct Tasks {
    stopping: CancellationToken,
    tracker: TaskTracker,
}

/// Starts a job's next round now instead of at the end of its period.
#[derive(Clone, Default)]
pub struct Trigger(Arc<Notify>);

impl Trigger {
    pub fn trigger(&self) {
        self.0.notify_one();
    }
}

/// Logs a repeated failure when it begins and when it ends, and not each time.
#[derive(Default)]
pub struct FailureLog(AtomicBool);

impl FailureLog {
    pub const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    pub fn note<T>(&self, job: &str, outcome: &Result<T, impl Display>) {
        match (outcome, self.0.swap(outcome.is_err(), Relaxed)) {
            (Err(error), false) => tracing::warn!(job, "failing: {error:#}"),
            (Ok(_), true) => tracing::info!(job, "working again"),
            _ => {}
        }
    }
}

impl Tasks {
    /// Runs `round` now, and then `period` after each time that it ends.
    pub fn every<S, F>(
        &self,
        job: &'static str,
        period: Duration,
        state: S,
        round: impl Fn(S) -> F + Send + 'static,
    ) -> Trigger
    where
        S: Clone + Send + 'static,
        F: Future<Output = anyhow::Result<()>> + Send,
    {
        let trigger = Trigger::default();
        let (triggered, stopping) = (trigger.0.clone(), self.stopping.clone());
        self.tracker.spawn(async move {
            let log = FailureLog::default();
            while !stopping.is_cancelled() {
                let work = tokio::time::timeout(ROUND_TIMEOUT, round(state.clone()));
                log.note(job, &async { panics::catch(job, work).await?? }.await);
                let pause = tokio::time::timeout(period, triggered.notified());
                stopping.run_until_cancelled(pause).await;
            }
        });
        trigger
    }

    /// Runs a job that has a loop of its own, and starts it again whenever it ends early. The job
    /// watches [`Tasks::stopping`].
    pub fn keep_running<S, F>(
        &self,
        job: &'static str,
        state: S,
        run: impl Fn(S) -> F + Send + 'static,
    ) where
        S: Clone + Send + 'static,
        F: Future<Output = ()> + Send,
    {
        let stopping = self.stopping.clone();
        self.tracker.spawn(async move {
            while !stopping.is_cancelled() {
                let _ = panics::catch(job, run(state.clone())).await;
                stopping.run_until_cancelled(tokio::time::sleep(RESTART_AFTER)).await;
            }
        });
    }

    /// Runs `job` once. [`Tasks::stop`] waits for it.
    pub fn spawn(&self, job: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(job);
    }

    pub fn stopping(&self) -> &CancellationToken {
        &self.stopping
    }

    /// Lets running rounds finish, for at most `max_wait`.
    pub async fn stop(&self, max_wait: Duration) {
        self.stopping.cancel();
        self.tracker.close();
        if tokio::time::timeout(max_wait, self.tracker.wait()).await.is_err() {
            tracing::warn!(jobs = self.tracker.len(), "stopping with jobs unfinished");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use tokio::sync::mpsc;

    use super::*;
    use crate::infra::faults::Fault;

    #[tokio::test]
    async fn a_job_that_panics_is_reported_and_runs_again() {
        let (tasks, (done, mut finished)) = (Tasks::default(), mpsc::unbounded_channel());
        let panic_once = |(runs, done): (Arc<AtomicUsize>, mpsc::UnboundedSender<()>)| async move {
            assert_ne!(runs.fetch_add(1, Relaxed), 0, "the first run panics");
            done.send(()).unwrap();
            std::future::pending::<()>().await;
        };
        tasks.keep_running("loop", (Arc::default(), done.clone()), panic_once);
        tasks.every("timer", Duration::ZERO, (Arc::default(), done), move |state| async move {
            panic_once(state).await;
            Ok(())
        });
        assert_eq!([finished.recv().await, finished.recv().await], [Some(()); 2]);
        assert!(Fault::Panic.is_present());
    }
}
