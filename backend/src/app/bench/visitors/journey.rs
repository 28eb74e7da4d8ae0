//! When a visitor takes each step. The page's own timers are the storefront's, and a person's pace is
//! assumed. Each step is timed from when it was due, so a stall cannot hide those whom it held up.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep_until};

use super::browser::jitter;
use super::steps::{Refusal, Visitor};
use super::tally::{Step, Timing};
use crate::types::Timestamp;

/// In seconds: typing an answer, pressing the button after the start, and filling in an address.
const TYPING: Range<f64> = 3.0..8.0;
const PRESSING: Range<f64> = 0.0..4.8;
const ADDRESSING: Range<f64> = 10.0..30.0;
/// Nobody presses sooner than this after the start.
const REACTION: Duration = Duration::from_millis(200);
/// A crowd that arrives in less than this also types and presses faster, in proportion.
const FULL_LENGTH: Duration = Duration::from_secs(60);

/// These are as in `frontend/src/shop/sale/` and `orders/`.
const CHALLENGE_LEAD: Range<f64> = 90.0..118.0;
const REFRESH_LIVE: Duration = Duration::from_millis(2500);
const REFRESH_QUIET: Duration = Duration::from_secs(10);
const REFRESH_ORDER: Duration = Duration::from_secs(5);
const LOOK_BEFORE_DRAW: Duration = Duration::from_secs(60);
const LOOK_WHILE_SERVING: Duration = Duration::from_millis(1500);
const SERVING: Duration = Duration::from_secs(10);

/// A draw that is this late ends the rehearsal.
const DRAW_PATIENCE: Duration = Duration::from_secs(300);

/// When the visitors arrive, evenly.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Arrivals {
    pub from: Timestamp,
    pub over: Duration,
    pub visitors: u32,
}

impl Arrivals {
    pub fn pace(over: Duration) -> f64 {
        over.div_duration_f64(FULL_LENGTH).min(1.0)
    }

    /// The sale starts when the last to arrive has had time to type an answer.
    pub fn sale_start(&self) -> Timestamp {
        let typing = Duration::from_secs_f64(TYPING.end * Self::pace(self.over));
        self.from + self.over + typing + Duration::from_secs(1)
    }
}

/// The instants of [`Arrivals`] on this process's clock.
#[derive(Clone, Copy)]
pub struct Schedule {
    arrivals: Arrivals,
    first: Instant,
    start: Instant,
}

impl Schedule {
    pub fn of(arrivals: Arrivals) -> Self {
        let first = Instant::now() + arrivals.from.since(Timestamp::now());
        Self { arrivals, first, start: first + arrivals.sale_start().since(arrivals.from) }
    }

    pub fn arrival_of(&self, visitor: u32) -> Instant {
        let Arrivals { over, visitors, .. } = self.arrivals;
        self.first + over.mul_f64(f64::from(visitor) / f64::from(visitors))
    }

    fn human(&self, seconds: Range<f64>) -> Duration {
        any_of(seconds).mul_f64(Arrivals::pace(self.arrivals.over))
    }
}

fn any_of(seconds: Range<f64>) -> Duration {
    Duration::from_secs_f64(seconds.start + fastrand::f64() * (seconds.end - seconds.start))
}

pub struct Journey<'a> {
    visitor: Visitor<'a>,
    schedule: Schedule,
    /// When the page next reads the sale.
    refresh_at: Instant,
}

impl<'a> Journey<'a> {
    pub fn new(visitor: Visitor<'a>, schedule: Schedule) -> Self {
        Self { visitor, schedule, refresh_at: schedule.start }
    }

    /// Returns how the visitor left. They leave as soon as they know their result, or have paid.
    pub async fn run(mut self, arrival: Instant) -> anyhow::Result<String> {
        self.visitor.open_page().await?;
        self.done(Step::Page, arrival);
        self.plan_refresh();
        if let Err(refusal) = self.try_to_buy().await? {
            return Ok(refusal);
        }
        if self.visitor.world.stage().has_lobby {
            self.await_draw().await?;
        }
        if self.visitor.purchase.order_id.is_none() {
            return Ok(self.visitor.purchase.status);
        }
        Box::pin(self.check_out()).await?;
        Ok("paid".to_owned())
    }

    async fn try_to_buy(&mut self) -> anyhow::Result<Result<(), Refusal>> {
        let (start, has_lobby) = (self.schedule.start, self.visitor.world.stage().has_lobby);
        let served = start.checked_sub(any_of(CHALLENGE_LEAD)).filter(|_| !has_lobby);
        let due = served.unwrap_or(self.schedule.first).max(Instant::now());
        self.stay_until(due).await?;
        let challenge = self.visitor.get_challenge().await?;
        self.done(Step::Challenge, due);
        if challenge.is_err() {
            return Ok(challenge);
        }
        let mut due = Instant::now() + self.schedule.human(TYPING);
        self.visitor.read_challenge().await?;
        if !has_lobby {
            due = due.max(start + REACTION + self.schedule.human(PRESSING));
        }
        self.stay_until(due).await?;
        // Once a page shows that nothing is left, its button does nothing.
        if !has_lobby && self.visitor.sale.available == 0 {
            return Ok(Err("saw_sold_out".to_owned()));
        }
        let outcome = self.visitor.press().await?;
        self.done(if outcome.is_ok() { Step::Buy } else { Step::Refusal }, due);
        self.plan_refresh();
        Ok(outcome)
    }

    async fn await_draw(&mut self) -> anyhow::Result<()> {
        let mut look_at = Instant::now() + jitter(LOOK_BEFORE_DRAW);
        while self.visitor.sale.drawn_at.is_none() {
            anyhow::ensure!(self.schedule.start.elapsed() < DRAW_PATIENCE, "the draw was not held");
            self.stay_until(look_at.min(self.refresh_at)).await?;
            if look_at <= Instant::now() {
                self.visitor.read_place().await?;
                self.done(Step::Place, look_at);
                look_at = Instant::now() + jitter(LOOK_BEFORE_DRAW);
            }
        }
        let heard = Instant::now();
        self.visitor.read_place().await?;
        self.visitor.read_draw().await?;
        self.done(Step::Place, heard);

        // Those near the front stay while the units may still be going down the line.
        let served_by = heard + SERVING.mul_f64(Arrivals::pace(self.schedule.arrivals.over));
        let units = self.visitor.world.stage().units;
        while self.visitor.purchase.status == "waiting"
            && self.visitor.purchase.position.is_none_or(|place| place <= units)
            && Instant::now() < served_by
        {
            let due = Instant::now() + jitter(LOOK_WHILE_SERVING);
            self.stay_until(due).await?;
            self.visitor.read_place().await?;
            self.done(Step::Place, due);
        }
        Ok(())
    }

    async fn check_out(&mut self) -> anyhow::Result<()> {
        let due = Instant::now();
        self.visitor.open_order().await?;
        self.done(Step::Order, due);
        let typed = Instant::now() + self.schedule.human(ADDRESSING);
        while let Some(due) =
            Some(Instant::now() + jitter(REFRESH_ORDER)).filter(|due| *due < typed)
        {
            sleep_until(due).await;
            self.visitor.refresh_order().await?;
            self.done(Step::OrderRefresh, due);
        }
        sleep_until(typed).await;
        self.visitor.save_address().await?;
        self.done(Step::Address, typed);
        let due = Instant::now();
        self.visitor.pay().await?;
        self.done(Step::Payment, due);
        Ok(())
    }

    /// Stays on the sale's page, which goes on reading the sale.
    async fn stay_until(&mut self, end: Instant) -> anyhow::Result<()> {
        while self.refresh_at <= end {
            sleep_until(self.refresh_at).await;
            self.visitor.refresh_sale().await?;
            self.done(Step::Refresh, self.refresh_at);
            self.plan_refresh();
        }
        if Instant::now() < end {
            sleep_until(end).await;
        }
        Ok(())
    }

    /// At the start, every page drops its slow timer for the quick one.
    fn plan_refresh(&mut self) {
        let (now, start, sale) = (Instant::now(), self.schedule.start, self.visitor.sale);
        let awaits_draw = self.visitor.world.stage().has_lobby && sale.drawn_at.is_none();
        let quiet = now + jitter(REFRESH_QUIET);
        let is_quiet = quiet < start || (sale.available == 0 && !awaits_draw);
        self.refresh_at = if is_quiet { quiet } else { now.max(start) + jitter(REFRESH_LIVE) };
    }

    fn done(&self, step: Step, due: Instant) {
        let second = due.duration_since(self.schedule.first).as_secs() as u32;
        let timing = Timing(step, second, due.elapsed().as_micros() as u64);
        self.visitor.world.network.tally.lock().timings.push(timing);
    }
}
