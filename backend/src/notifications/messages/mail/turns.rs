//! Shares the mail server's limits among the urgencies. Each leaves one connection, and one mail of
//! the rate, for every urgency above it.
//!
//! Anyone can ask for codes, so they must not crowd out the winners, who have a deadline. Whichever
//! of those two went last leaves a mail of the rate for the other.

use std::time::Duration;

use parking_lot::Mutex;
use strum::VariantArray;
use tokio::sync::{AcquireError, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep};

use crate::notifications::messages::lanes::Urgency;

const SHORT_WAIT: Duration = Duration::from_millis(250);
const MAX_CLAIMED_CODES: usize = 128;

pub struct Turns {
    connections: usize,
    /// For each urgency, the mails that may ask for a turn at once. However many more it has claimed,
    /// no other urgency waits behind those.
    askers: Vec<Semaphore>,
    /// For each urgency, the connections that it and all below it may use together.
    limits: Vec<Semaphore>,
    per_second: f64,
    allowance: Mutex<Allowance>,
}

struct Allowance {
    /// How many could be sent at `at`. It grows at the rate, up to a small burst.
    mails: f64,
    at: Instant,
    /// Whether a code has gone since the last mail about an order.
    code_went_last: bool,
}

/// The right to send one mail, which holds a connection's place until it is dropped.
pub struct Turn<'a> {
    pub urgency: Urgency,
    asked_at: Instant,
    _permits: Vec<SemaphorePermit<'a>>,
}

impl Turn<'_> {
    /// Whether what the mail says may have changed during the wait.
    pub fn took_long(&self) -> bool {
        self.asked_at.elapsed() > SHORT_WAIT
    }
}

impl Turns {
    pub fn new(connections: usize, per_minute: u32) -> Self {
        let mut turns = Self {
            connections,
            askers: Vec::new(),
            limits: Vec::new(),
            per_second: f64::from(per_minute) / 60.0,
            allowance: Mutex::new(Allowance {
                mails: Urgency::VARIANTS.len() as f64,
                at: Instant::now(),
                code_went_last: false,
            }),
        };
        let limit = |urgency: &Urgency| Semaphore::new(turns.most_at_once(*urgency));
        let limits = || Urgency::VARIANTS.iter().map(limit).collect();
        (turns.askers, turns.limits) = (limits(), limits());
        turns
    }

    /// How many jobs a node takes from the outbox at once. It takes as many codes as the rate lets
    /// it send in a short wait, so that a crowd's codes share their round trips to the database.
    pub fn most_claimed(&self, urgency: Urgency) -> usize {
        let soon_sent = (self.per_second * SHORT_WAIT.as_secs_f64()) as usize;
        let ahead = if urgency == Urgency::Code { soon_sent.min(MAX_CLAIMED_CODES) } else { 0 };
        self.most_at_once(urgency).max(ahead)
    }

    fn most_at_once(&self, urgency: Urgency) -> usize {
        self.connections.saturating_sub(urgency as usize).max(1)
    }

    pub async fn wait(&self, urgency: Urgency) -> Result<Turn<'_>, AcquireError> {
        let asked_at = Instant::now();
        let mut permits = vec![self.askers[urgency as usize].acquire().await?];
        while let Err(wait) = self.spend(urgency, Instant::now()) {
            sleep(wait).await;
        }
        for limit in self.limits[..=urgency as usize].iter().rev() {
            permits.push(limit.acquire().await?);
        }
        Ok(Turn { urgency, asked_at, _permits: permits })
    }

    /// Takes one mail from the allowance, or says how long until there will be enough.
    fn spend(&self, urgency: Urgency, now: Instant) -> Result<(), Duration> {
        let Allowance { mails, at, code_went_last } = &mut *self.allowance.lock();
        let burst = Urgency::VARIANTS.len() as f64 + self.per_second;
        *mails = burst.min(*mails + (now - *at).as_secs_f64() * self.per_second);
        *at = now.max(*at);
        let left_for_others = match (urgency, *code_went_last) {
            (Urgency::Code, true) => 1,
            (Urgency::Order, true) => 0,
            _ => urgency as usize,
        };
        let lacking = (left_for_others + 1) as f64 - *mails;
        if lacking > 0.0 {
            return Err(Duration::from_secs_f64(lacking / self.per_second));
        }
        *mails -= 1.0;
        *code_went_last = urgency == Urgency::Code || *code_went_last && urgency != Urgency::Order;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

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
        assert!((299..=305).contains(&sent), "{sent}");
    }

    #[tokio::test]
    async fn a_winner_waits_behind_no_codes_that_were_claimed_ahead() {
        let turns = Turns::new(3, 1_000_000);
        // The allowance starts with a few mails only.
        turns.allowance.lock().mails = 1000.0;
        let codes =
            (0..turns.most_claimed(Urgency::Code)).map(|_| Box::pin(turns.wait(Urgency::Code)));
        let (mut codes, mut sending) = (codes.collect::<Vec<_>>(), Vec::new());
        for code in &mut codes {
            sending.extend(code.now_or_never());
        }
        assert_eq!((codes.len(), sending.len()), (MAX_CLAIMED_CODES, 3));
        let mut winner = Box::pin(turns.wait(Urgency::Order));
        assert!((&mut winner).now_or_never().is_none());
        sending.pop();
        assert!(winner.now_or_never().is_some());
    }

    #[test]
    fn a_flood_of_codes_leaves_half_of_the_rate_to_winners() {
        for askers in [[Urgency::Code, Urgency::Order], [Urgency::Order, Urgency::Code]] {
            let (turns, start) = (Turns::new(3, 30), Instant::now());
            let mut sent = [0; 2];
            for (second, asker) in itertools::iproduct!(0..600, 0..2) {
                while turns.spend(askers[asker], start + Duration::from_secs(second)).is_ok() {
                    sent[asker] += 1;
                }
            }
            assert!(sent.iter().all(|count| (148..=156).contains(count)), "{sent:?}");
        }
    }
}
