//! The storefront's visitors: what one costs, and a whole crowd of them.

use std::time::Duration;

use anyhow::ensure;
use flashsale::app::bench::Rig;
use flashsale::app::bench::visitors::{Opening, Visitors, first_ten_seconds};
use indicatif::{HumanCount, ProgressBar};

use crate::baselines::{Nginx, Scheduling, wrk};
use crate::load::buyers;
use crate::sheet::{Sheet, median_by, per_second};

const TURNS: usize = 5;
const VISITORS_PER_TURN: usize = 10_000;
/// As many as wrk has connections.
const AT_ONCE: usize = 64;
const MOST_UNITS: f64 = 50.0;
const MOST_MILLISECONDS: f64 = 500.0;

/// A unit is one constant answer from nginx on a kept connection.
pub async fn cost(sheet: &mut Sheet, rig: &Rig) -> anyhow::Result<()> {
    let nginx = Nginx::start(rig, Scheduling::Batch, 200, "{}").await?;
    for has_photo in [true, false] {
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            let tokens = buyers(rig, VISITORS_PER_TURN).await?;
            let theirs = wrk(rig, nginx.address, "GET", "/time", 200).await?;
            let ours = first_ten_seconds(rig, &tokens, has_photo, AT_ONCE).await?;
            turns.push((theirs / ours.per_second, ours, theirs));
        }
        let (units, ours, theirs) = median_by(turns, |(units, ..)| *units);
        let measured = format!(
            "{units:.0} units: {} beside nginx's {}, and {:.0} µs of the servers' CPU",
            per_second(ours.per_second),
            per_second(theirs),
            ours.cpu_microseconds.unwrap_or(f64::NAN),
        );
        if has_photo {
            let work = "A visitor's first 10 s on a sale's page";
            sheet.goal(work, measured, &format!("{MOST_UNITS} units"), units <= MOST_UNITS);
        } else {
            sheet.figure("The same for a product with no photo", measured);
        }
    }
    Ok(())
}

pub async fn crowds(sheet: &mut Sheet) -> anyhow::Result<()> {
    for (visitors, opening, through_proxy, how) in [
        (100_000, Opening::FirstCome, false, "first come"),
        (100_000, Opening::FairStart, false, "a fair start"),
        (20_000, Opening::FirstCome, true, "first come, through nginx with TLS and HTTP/2"),
    ] {
        let arriving_over = Duration::from_secs(60);
        let crowd =
            Visitors { visitors, arriving_over, units: 1000, opening, nodes: None, through_proxy };
        let binary = env!("CARGO_BIN_EXE_flashsale").into();
        let (report, audit) = crowd.rehearse(binary, &ProgressBar::hidden()).await?;
        ensure!(audit.ok, "the audit failed");
        let slowest = report.steps.iter().map(|step| step.latency_ms.p99).fold(0.0, f64::max);
        let (all, retries) = (report.latency_ms.p99, report.retries.values().sum::<u64>());
        let measured = format!(
            "p99 {all:.0} ms, and {slowest:.0} ms for the slowest step; {retries} requests sent again"
        );
        let work = format!("{} visitors in a minute, {how}", HumanCount(visitors.into()));
        let met = retries == 0 && all <= MOST_MILLISECONDS;
        sheet.goal(&work, measured, &format!("p99 {MOST_MILLISECONDS} ms, and none"), met);
    }
    Ok(())
}
