//! Shares the mail server's limits among the urgencies. Each leaves one connection, and one mail of
//! the rate, for every urgency above it.

use std::time::Duration;

use parking_lot::Mutex;
use strum::VariantArray;
use tokio::sync::{AcquireError, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep};

use crate::notifications::messages::lanes::Urgency;

pub struct Turns {
    connections: usize,
    /// For each urgency, the connections that it and all below it may use together.
    limits: Vec<Semaphore>,
    per_second: f64,
    /// How many mails could be sent at that instant. It grows at the rate, up to a small burst.
    allowance: Mutex<(f64, Instant)>,
}

impl Turns {
    pub fn new(connections: usize, per_minute: u32) -> Self {
        let mut turns = Self {
            connections,
            limits: Vec::new(),
            per_second: f64::from(per_minute) / 60.0,
            allowance: Mutex::new((Urgency::VARIANTS.len() as f64, Instant::now())),
        };
        let limit = |urgency: &Urgency| Semaphore::new(turns.most_at_once(*urgency));
        turns.limits = Urgency::VARIANTS.iter().map(limit).collect();
        turns
    }

    pub fn most_at_once(&self, urgency: Urgency) -> usize {
        self.connections.saturating_sub(urgency as usize).max(1)
    }

    /// The turn lasts until what this returns is dropped.
    pub async fn wait(&self, urgency: Urgency) -> Result<Vec<SemaphorePermit<'_>>, AcquireError> {
        while let Err(wait) = self.spend(urgency, Instant::now()) {
            sleep(wait).await;
        }
        let mut permits = Vec::new();
        for limit in self.limits[..=urgency as usize].iter().rev() {
            permits.push(limit.acquire().await?);
        }
        Ok(permits)
    }

    /// Takes one mail from the allowance, or says how long until there will be enough.
    fn spend(&self, urgency: Urgency, now: Instant) -> Result<(), Duration> {
        let (mails, at) = &mut *self.allowance.lock();
        let burst = Urgency::VARIANTS.len() as f64 + self.per_second;
        *mails = burst.min(*mails + (now - *at).as_secs_f64() * self.per_second);
        *at = now.max(*at);
        let lacking = (urgency as usize + 1) as f64 - *mails;
        if lacking > 0.0 {
            return Err(Duration::from_secs_f64(lacking / self.per_second));
        }
        *mails -= 1.0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_news_fills_the_rate_and_delays_no_code_or_winner() {
        let (turns, start) = (Turns::new(3, 30), Instant::now());
        let mut sent = 0;
        for second in 0..600 {
            let now = start + Duration::from_secs(second);
            while turns.spend(Urgency::News, now).is_ok() {
                sent += 1;
            }
            if second % 10 == 0 {
                assert_eq!(
                    [Urgency::Order, Urgency::Code].map(|one| turns.spend(one, now)),
                    [Ok(()); 2]
                );
                sent += 2;
            }
        }
        assert!((299..=303).contains(&sent), "{sent}");
    }
}
