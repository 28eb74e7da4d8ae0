//! One trial: a rush on a scarce sale, a trickle on a plentiful one, a draw, and faults in the middle.

use std::fmt;
use std::time::{Duration, Instant};

use fastrand::Rng;
use reqwest::Method;
use tokio::time::{sleep, timeout};

use super::crowd::{Crowd, RUSH, STROLL, Seen};
use super::draw::{self, Draw};
use super::fault::Fault;
use super::rig::Rig;
use crate::harness::{Answer, Caller, PATIENCE, until};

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
    /// The one fault lasts until the nodes have shown what they must while it does.
    observed: bool,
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
            observed: true,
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
        Self { seed, after: rng.usize(1..STOCK), faults, observed: false }
    }

    /// The broken promises, if any.
    pub async fn run(&self, rig: &mut Rig) -> Result<Figures, Vec<String>> {
        let gather = |stock| Crowd::gather(&rig.shop, &rig.buyers, rig.origins(), stock, self.seed);
        let (rush, trickle) = tokio::join!(gather(STOCK), gather(PLENTY));
        let draw =
            Draw::start(&rig.shop, &rig.buyers, &rig.origins(), self.seed.is_multiple_of(2)).await;
        trickle.arrive_every(STROLL);
        rush.arrive_every(RUSH);
        rush.sell(self.after).await;

        let mut damage = Vec::new();
        for (fault, lasting) in &self.faults {
            damage.push(fault.strike(rig, &rush, &trickle).await);
            if self.observed {
                observe(*fault, rig, &trickle).await;
            }
            sleep(*lasting).await;
        }
        // A node is restarted last, since it starts only if its services are there.
        for damage in damage.into_iter().rev() {
            damage.mend(rig).await;
        }
        let resumed = timeout(PATIENCE, until_selling(&trickle)).await;
        let mut broken = trickle.disperse(&rig.shop).await;
        broken.extend(resumed.is_err().then(|| "selling did not resume".to_owned()));
        rush.buy_out(&rig.shop).await;
        broken.extend(rush.disperse(&rig.shop).await);
        broken.extend(draw::check(&draw.finish(&rig.shop).await));
        for node in &rig.shop.nodes {
            until("the node is ready", async || {
                readiness(&rig.shop.visitor.at(node)).await.status == 200
            })
            .await;
        }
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

/// How long it takes until a buyer who comes from now on has won, at each node.
async fn until_selling(crowd: &Crowd) -> Duration {
    let from = Instant::now();
    let first_win = |node| {
        let seen = crowd.seen.lock();
        let wins = seen.wins.iter().filter(|(began, _, at)| *began >= from && *at == node);
        wins.map(|(_, ended, _)| *ended - from).min()
    };
    loop {
        match first_win(0).zip(first_win(1)) {
            Some((first, second)) => break first.max(second),
            None => sleep(STROLL).await,
        }
    }
}

async fn readiness(caller: &Caller) -> Answer {
    caller.once().send(caller.request(Method::GET, "/readyz")).await
}

/// Waits for what the nodes must do while `fault` lasts.
async fn observe(fault: Fault, rig: &Rig, trickle: &Crowd) {
    if let Some(kind) = fault.reported_as() {
        let (admin, metric) = (&rig.shop.admin, format!("flashsale_fault{{kind=\"{kind}\"}}"));
        until(&format!("the node reports {kind}"), async || {
            readiness(admin).await.text.contains(kind)
                && rig.metrics(0).await.contains(&format!("{metric} 1"))
                && rig.shop.nodes[0].log().contains(kind)
        })
        .await;
    }
    if fault.lets_selling_go_on() {
        timeout(PATIENCE, until_selling(trickle)).await.expect("selling goes on");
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
