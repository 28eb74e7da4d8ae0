//! A bounded pool for work that would hold up a request thread.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Outage;

#[derive(Clone)]
pub struct BlockingPool {
    name: &'static str,
    places: Arc<Semaphore>,
    threads: Arc<Semaphore>,
}

/// The right to run one job, for a caller who must gather its input first.
pub struct Reservation {
    pool: BlockingPool,
    permit: OwnedSemaphorePermit,
}

impl BlockingPool {
    pub fn new(name: &'static str, threads: usize, max_waiting: usize) -> Self {
        let places = Arc::new(Semaphore::new(threads + max_waiting));
        Self { name, places, threads: Arc::new(Semaphore::new(threads)) }
    }

    /// Fails at once if too many are waiting.
    pub fn reserve(&self) -> Result<Reservation, Outage> {
        let permit = self.places.clone().try_acquire_owned();
        let permit = permit.map_err(|_| Outage::new(self.name, "too much is queued"))?;
        Ok(Reservation { pool: self.clone(), permit })
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Outage> {
        self.reserve()?.run(job).await
    }
}

impl Reservation {
    pub async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Outage> {
        let BlockingPool { name, threads, .. } = self.pool;
        let thread = threads.acquire_owned().await.map_err(|error| Outage::new(name, error))?;
        // The permits go with the job, which runs on even if its caller leaves.
        let running = tokio::task::spawn_blocking(move || {
            let _permits = (self.permit, thread);
            job()
        });
        running.await.map_err(|error| Outage::new(name, error))
    }
}
