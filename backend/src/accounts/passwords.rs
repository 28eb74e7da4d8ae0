//! Password hashing, on at most half of the cores and at a low priority, so that a storm of
//! sign-ins gives way to buying. One hash takes about 20 ms and 19 MiB.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

use crate::infra::blocking::{BlockingPool, Reservation};
use crate::infra::priority;
use crate::web::{Problem, Result};

/// As the API's schemas state it.
pub const LENGTH: std::ops::RangeInclusive<usize> = 8..=256;
/// About a second of work.
const WAITING_PER_THREAD: usize = 50;

#[derive(Clone)]
pub struct Passwords(BlockingPool);

impl Default for Passwords {
    fn default() -> Self {
        let threads = (std::thread::available_parallelism().map_or(1, usize::from) / 2).max(1);
        Self(BlockingPool::new("passwords", threads, threads * WAITING_PER_THREAD))
    }
}

impl Passwords {
    /// A place in the queue, or 503. Take it first, so that a storm is refused before any query, and
    /// a caller who is told to try again has not used up a try.
    pub fn reserve(&self) -> Result<Hasher> {
        Ok(Hasher(self.0.reserve()?))
    }
}

pub struct Hasher(Reservation);

impl Hasher {
    pub async fn hash(self, password: &str) -> Result<String> {
        let password = spelling(password);
        let hash = self.run(move || Argon2::default().hash_password(&password)).await?;
        Ok(hash.map_err(Problem::internal)?.to_string())
    }

    /// Takes as long when there is no hash, so that the time tells nothing about a login.
    pub async fn verify(self, password: &str, hash: Option<&str>) -> Result<bool> {
        let Some(hash) = hash else { return self.hash(password).await.map(|_| false) };
        let (password, hash) =
            (spelling(password), PasswordHash::new(hash).map_err(Problem::internal)?);
        self.run(move || Argon2::default().verify_password(&password, &hash).is_ok()).await
    }

    /// A priority cannot be raised again, so the job gets a thread of its own.
    async fn run<T: Send + 'static>(self, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let at_low_priority = move || {
            priority::lower_priority();
            job()
        };
        let outcome = self.0.run(|| std::thread::spawn(at_low_priority).join()).await?;
        outcome.map_err(|_| Problem::internal("hashing panicked"))
    }
}

/// Keyboards differ in how they spell the same letter.
fn spelling(password: &str) -> Vec<u8> {
    password.nfkc().collect::<String>().into_bytes()
}
