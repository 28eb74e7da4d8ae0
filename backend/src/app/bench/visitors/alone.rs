//! What a step costs. In a crowd the steps overlap, so here a sample of visitors takes each one alone,
//! as fast as it is answered.

use std::collections::BTreeMap;

use anyhow::{anyhow, ensure};
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tokio::time::Instant;

use super::stage::{Stage, upload_photo};
use super::steps::{Refusal, Visitor, World};
use super::tally::Step;
use crate::app::bench::proxy::Proxy;
use crate::app::bench::rig::Rig;

const AT_ONCE: usize = 256;
/// The cheapest steps are taken this often, or they would be over too soon to be timed.
const REPEATS: usize = 4;
/// A live sale's page reads the sale this often in 10 s, on average.
const REFRESHES_IN_TEN_SECONDS: usize = 4;

#[derive(Clone, Copy, Serialize)]
pub struct Capacity {
    /// With the load on the same cores.
    pub per_second: f64,
    /// Of all the servers together, for one step. The load's own is left out.
    pub cpu_microseconds: Option<f64>,
}

struct Meter<'a> {
    rig: &'a Rig,
    proxy: Option<&'a Proxy>,
    at_once: usize,
}

impl Meter<'_> {
    /// Times `act` on each item, which it takes `steps` steps with.
    async fn time<T>(
        &self,
        items: impl ExactSizeIterator<Item = T>,
        steps: usize,
        act: impl AsyncFn(T) -> anyhow::Result<()>,
    ) -> anyhow::Result<Capacity> {
        let (count, items) = ((items.len() * steps) as f64, Mutex::new(items));
        let next = || items.lock().next();
        let working = (0..self.at_once).map(async |_| {
            while let Some(item) = next() {
                act(item).await?;
            }
            anyhow::Ok(())
        });
        let (before, started) = (self.rig.cpu(self.proxy), Instant::now());
        tokio::task::unconstrained(try_join_all(working)).await?;
        let per_second = count / started.elapsed().as_secs_f64();
        let seconds = self.rig.cpu(self.proxy).since(&before).of_servers();
        Ok(Capacity { per_second, cpu_microseconds: seconds.map(|seconds| seconds * 1e6 / count) })
    }
}

fn accepted(outcome: Result<(), Refusal>) -> anyhow::Result<()> {
    outcome.map_err(|code| anyhow!("a visitor was refused with {code}"))
}

/// Takes these buyers through a live sale that has a unit for each.
pub async fn each_step(
    rig: &Rig,
    proxy: Option<&Proxy>,
    photo: &str,
    tokens: &[String],
) -> anyhow::Result<BTreeMap<Step, Capacity>> {
    let stage = Stage::set(rig, proxy, Some(photo), tokens.len() as u32, json!({})).await?;
    let (world, meter) = (World::new(stage).await?, Meter { rig, proxy, at_once: AT_ONCE });
    let visitors = (0..).zip(tokens).map(|(number, token)| Visitor::new(&world, number, token));
    let (mut visitors, mut capacities) = (visitors.collect::<Vec<_>>(), BTreeMap::new());
    for step in [
        Step::Page,
        Step::Challenge,
        Step::Refresh,
        Step::Buy,
        Step::Place,
        Step::Order,
        Step::OrderRefresh,
        Step::Address,
        Step::Payment,
        Step::Refusal,
    ] {
        let repeats = if matches!(step, Step::Refresh | Step::Refusal) { REPEATS } else { 1 };
        let take = async |visitor: &mut Visitor| {
            for _ in 0..repeats {
                take(visitor, step).await?;
            }
            Ok(())
        };
        capacities.insert(step, meter.time(visitors.iter_mut(), repeats, take).await?);
        if step == Step::Challenge {
            meter.time(visitors.iter_mut(), 1, async |it| it.read_challenge().await).await?;
        }
    }
    Ok(capacities)
}

async fn take(visitor: &mut Visitor<'_>, step: Step) -> anyhow::Result<()> {
    match step {
        Step::Page => visitor.open_page().await,
        Step::Challenge => accepted(visitor.get_challenge().await?),
        Step::Refresh => visitor.refresh_sale().await,
        Step::Buy => accepted(visitor.press().await?),
        Step::Refusal => {
            ensure!(visitor.press().await?.is_err(), "a sold-out sale took a purchase");
            Ok(())
        }
        Step::Place => visitor.read_place().await,
        Step::Order => visitor.open_order().await,
        Step::OrderRefresh => visitor.refresh_order().await,
        Step::Address => visitor.save_address().await,
        Step::Payment => visitor.pay().await,
    }
}

/// All that each of these buyers' browsers does in its first 10 s on a live sale's page, with no pauses.
pub async fn first_ten_seconds(
    rig: &Rig,
    tokens: &[String],
    has_photo: bool,
    at_once: usize,
) -> anyhow::Result<Capacity> {
    let photo = if has_photo { Some(upload_photo(rig).await?) } else { None };
    let world = World::new(Stage::set(rig, None, photo.as_deref(), 1000, json!({})).await?).await?;
    let visit = async |(number, token): (usize, &String)| {
        let mut visitor = Visitor::new(&world, number as u32, token);
        visitor.open_page().await?;
        accepted(visitor.get_challenge().await?)?;
        for _ in 0..REFRESHES_IN_TEN_SECONDS {
            visitor.refresh_sale().await?;
        }
        Ok(())
    };
    Meter { rig, proxy: None, at_once }.time(tokens.iter().enumerate(), 1, visit).await
}
