//! Background jobs, and stopping them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// A round that takes longer is stuck on a dead link. Longer work is done over several rounds.
const ROUND_TIMEOUT: Duration = Duration::from_secs(8);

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

impl Tasks {
    /// Runs `round` now and then `period` after each time it ends. A failure is logged when it
    /// begins and when it passes, not on every round.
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
            let mut failing = false;
            while !stopping.is_cancelled() {
                let outcome = tokio::time::timeout(ROUND_TIMEOUT, round(state.clone())).await;
                let outcome = outcome.unwrap_or_else(|elapsed| Err(elapsed.into()));
                match (&outcome, failing) {
                    (Err(error), false) => tracing::warn!(job, "failing: {error:#}"),
                    (Ok(()), true) => tracing::info!(job, "working again"),
                    _ => {}
                }
                failing = outcome.is_err();
                let pause = tokio::time::timeout(period, triggered.notified());
                stopping.run_until_cancelled(pause).await;
            }
        });
        trigger
    }

    /// Runs `job`, which [`Tasks::stop`] waits for. A long one watches [`Tasks::stopping`].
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
