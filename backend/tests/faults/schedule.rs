//! One trial: a rush on a scarce sale, a trickle on a plentiful one, and faults in the middle.

use std::fmt;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tokio::time::{sleep, timeout};

use super::crowd::{Crowd, RUSH, STROLL, Seen};
use super::fault::Fault;
use super::rig::Rig;
use crate::harness::PATIENCE;

const STOCK: usize = 40;
const PLENTY: usize = 100_000;
/// Past the time-outs on locks, idle transactions and acknowledgements.
const LONG_FREEZE: Duration = Duration::from_millis(5500);

#[derive(Debug)]
pub struct Schedule {
    pub seed: u64,
    /// How many purchases of the rush are accepted before the first fault.
    after: usize,
    /// Each is followed by a wait, and all are mended after the last.
    faults: Vec<(Fault, Duration)>,
}

/// Speeds are reported, since on a busy machine they say more of the machine than of the shop.
#[derive(Default)]
pub struct Figures {
    /// From the last repair until a buyer who came after it has won, at each node.
    pub resumed: Duration,
    pub slowest_503: Duration,
    pub accepted: usize,
    pub browses: usize,
    pub failed_browses: usize,
}

impl Schedule {
    pub fn of(fault: Fault, seed: u64) -> Self {
        let lasting = match fault {
            Fault::FreezeNode(_) => LONG_FREEZE,
            Fault::Link(..) => Duration::from_millis(2200),
            _ => Duration::from_millis(500),
        };
        Self {
            seed,
            after: Rng::with_seed(seed).usize(5..STOCK - 10),
            faults: vec![(fault, lasting)],
        }
    }

    /// Up to three faults at once. Redis and NATS never both lose their data: nothing is promised then.
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut faults = vec![Fault::random(&mut rng)];
        let count = rng.usize(1..=3);
        while faults.len() < count {
            let next = Fault::random(&mut rng);
            let all = || faults.iter().chain([&next]);
            let loses_both = all().any(|fault| fault.loses_gate())
                && all().any(|fault| matches!(fault, Fault::LoseNatsStore));
            if !next.must_come_first() && !loses_both {
                faults.push(next);
            }
        }
        let lasting = |(index, fault)| {
            let most = if index + 1 == count { 6000 } else { 600 };
            (fault, Duration::from_millis(rng.u64(..most)))
        };
        let faults = faults.into_iter().enumerate().map(lasting).collect();
        Self { seed, after: rng.usize(1..STOCK), faults }
    }

    /// The broken promises, if any.
    pub async fn run(&self, rig: &mut Rig) -> Result<Figures, Vec<String>> {
        let gather = |stock| Crowd::gather(&rig.shop, &rig.buyers, rig.origins(), stock, self.seed);
        let (rush, trickle) = tokio::join!(gather(STOCK), gather(PLENTY));
        trickle.arrive_every(STROLL);
        rush.arrive_every(RUSH);
        rush.sell(self.after).await;

        let mut damage = Vec::new();
        for (fault, lasting) in &self.faults {
            damage.push(fault.strike(rig, &trickle).await);
            sleep(*lasting).await;
        }
        // A node is restarted last, since it starts only if its services are there.
        for damage in damage.into_iter().rev() {
            damage.mend(rig).await;
        }
        let mended = Instant::now();
        let first_win = |node| {
            let seen = trickle.seen.lock();
            let wins = seen.wins.iter().filter(|(began, _, at)| *began >= mended && *at == node);
            wins.map(|(_, ended, _)| *ended - mended).min()
        };
        let resuming = async {
            loop {
                match first_win(0).zip(first_win(1)) {
                    Some((first, second)) => break first.max(second),
                    None => sleep(STROLL).await,
                }
            }
        };
        let resumed = timeout(PATIENCE, resuming).await;

        let mut broken = trickle.disperse(&rig.shop).await;
        broken.extend(resumed.is_err().then(|| "selling did not resume".to_owned()));
        rush.buy_out(&rig.shop).await;
        broken.extend(rush.disperse(&rig.shop).await);
        let (clean, report) = rig.shop.audit().await;
        broken.extend((!clean).then_some(report));
        if !broken.is_empty() {
            return Err(broken);
        }

        let mut figures = Figures { resumed: resumed.unwrap(), ..Figures::default() };
        // A frozen node answers nothing, and late.
        let frozen = matches!(self.faults[0].0, Fault::FreezeNode(_));
        for seen in [rush.seen.lock(), trickle.seen.lock()] {
            let slowest_503 = if frozen { Duration::ZERO } else { seen.slowest_503 };
            let Seen { accepted, browses, failed_browses, .. } = *seen;
            figures.add(&Figures {
                slowest_503,
                accepted,
                browses,
                failed_browses,
                ..Figures::default()
            });
        }
        Ok(figures)
    }
}

impl Figures {
    pub fn add(&mut self, other: &Self) {
        self.resumed = self.resumed.max(other.resumed);
        self.slowest_503 = self.slowest_503.max(other.slowest_503);
        self.accepted += other.accepted;
        self.browses += other.browses;
        self.failed_browses += other.failed_browses;
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { resumed, slowest_503, accepted, browses, failed_browses } = self;
        write!(f, "resumed in {resumed:.1?}, slowest 503 {slowest_503:.1?}, ")?;
        write!(f, "{accepted} buys accepted, {failed_browses} of {browses} browses failed")
    }
}
