//! Password hashing, on at most half of the cores, so that a storm of sign-ins leaves the rest for
//! buying. One hash takes about 20 ms and 19 MiB.

use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use unicode_normalization::UnicodeNormalization;

use crate::web::{Code, Problem, Result};

/// As the API's schemas state it.
pub const LENGTH: std::ops::RangeInclusive<usize> = 8..=256;
/// About a second of work.
const WAITING_PER_THREAD: usize = 50;

#[derive(Clone)]
pub struct Passwords {
    threads: Arc<Semaphore>,
    places: Arc<Semaphore>,
}

impl Default for Passwords {
    fn default() -> Self {
        let threads = (std::thread::available_parallelism().map_or(1, usize::from) / 2).max(1);
        let places = Semaphore::new(threads * WAITING_PER_THREAD).into();
        Self { threads: Semaphore::new(threads).into(), places }
    }
}

impl Passwords {
    /// A place in the queue, or 503. Take it first, so that a storm is refused before any query.
    pub fn turn(&self) -> Result<Turn> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| Code::Unavailable)?;
        Ok(Turn { threads: self.threads.clone(), _place: place })
    }
}

pub struct Turn {
    threads: Arc<Semaphore>,
    _place: OwnedSemaphorePermit,
}

impl Turn {
    pub async fn hash(&self, password: &str) -> Result<String> {
        let hash = self.run(password, |password| Argon2::default().hash_password(password));
        Ok(hash.await?.map_err(Problem::internal)?.to_string())
    }

    /// Takes as long when there is no hash, so that the time tells nothing about a login.
    pub async fn verify(&self, password: &str, hash: Option<&str>) -> Result<bool> {
        let Some(hash) = hash else { return self.hash(password).await.map(|_| false) };
        let hash = PasswordHash::new(hash).map_err(Problem::internal)?;
        self.run(password, move |password| {
            Argon2::default().verify_password(password, &hash).is_ok()
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        // Keyboards differ in how they spell the same letter.
        let password: String = password.nfkc().collect();
        let thread = self.threads.clone().acquire_owned().await.map_err(Problem::internal)?;
        let running = tokio::task::spawn_blocking(move || {
            // Held until the work is done, even if the caller hangs up.
            let _thread = thread;
            work(password.as_bytes())
        });
        running.await.map_err(Problem::internal)
    }
}
