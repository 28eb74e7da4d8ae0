//! What a crowd's rehearsal measured.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use super::alone::Capacity;
use super::tally::{Counts, Step, Tally, Timing};
use crate::app::bench::cpu::Cpu;
use crate::app::bench::html::{chart, page};
use crate::app::bench::report::Latency;
use crate::app::bench::rig::Rig;

#[derive(Serialize)]
pub struct Setting {
    pub visitors: u32,
    pub arriving_over_seconds: f64,
    pub sale_starts_at_second: f64,
    pub units: u32,
    pub fair_start: bool,
    pub nodes: usize,
    pub through_proxy: bool,
    pub cores: usize,
}

#[derive(Serialize)]
pub struct CrowdReport {
    #[serde(flatten)]
    pub setting: Setting,
    /// Visitors, by how they left: `paid`, their purchase's status, a refusal's code, `saw_sold_out`
    /// before they could press, or `gave_up`.
    pub outcomes: Counts,
    pub connections: u64,
    /// By method and path.
    pub requests: Counts,
    /// By the status that was the cause, or `no answer`.
    pub retries: Counts,
    /// Of all steps, from when each was due.
    pub latency_ms: Latency,
    pub steps: Vec<StepReport>,
    /// The step with the highest `peak_share`.
    pub narrowest: Option<Step>,
    /// The part of the machine that all steps together asked for in the busiest second.
    pub peak_share: f64,
    pub cpu_seconds: Cpu,
    pub peak_node_memory_mb: Option<f64>,
    pub timeline: Vec<Second>,
}

#[derive(Serialize)]
pub struct StepReport {
    pub step: Step,
    pub count: usize,
    pub latency_ms: Latency,
    /// How many were due in its busiest second.
    pub peak_per_second: usize,
    /// With the machine to itself.
    pub alone: Capacity,
    /// The first of those rates over the second.
    pub peak_share: f64,
}

#[derive(Serialize)]
pub struct Second {
    pub second: u32,
    /// The steps that were due.
    pub steps: usize,
    /// The part of the machine that they asked for.
    pub share: f64,
    pub latency_ms: Latency,
}

fn latency(timings: &[Timing]) -> anyhow::Result<Latency> {
    Latency::of(timings.iter().map(|Timing(_, _, micros)| Duration::from_micros(*micros)))
}

impl CrowdReport {
    pub(super) fn new(
        setting: Setting,
        rig: &Rig,
        tally: Tally,
        capacities: &BTreeMap<Step, Capacity>,
        cpu_seconds: Cpu,
    ) -> anyhow::Result<Self> {
        let Tally { mut timings, requests, retries, outcomes, connections, .. } = tally;
        let (mut steps, mut timeline) = (Vec::new(), Vec::new());
        timings.sort_by_key(|Timing(_, second, _)| *second);
        for during in timings.chunk_by(|a, b| a.1 == b.1) {
            let shares = during.iter().map(|Timing(step, ..)| 1.0 / capacities[step].per_second);
            let (second, latency_ms) = (during[0].1, latency(during)?);
            timeline.push(Second { second, steps: during.len(), share: shares.sum(), latency_ms });
        }
        // The sort is stable, so each step's timings stay in order of time.
        timings.sort_by_key(|Timing(step, ..)| *step);
        for alike in timings.chunk_by(|a, b| a.0 == b.0) {
            let (step, seconds) = (alike[0].0, alike.chunk_by(|a, b| a.1 == b.1));
            let peak_per_second = seconds.map(<[_]>::len).max().unwrap_or_default();
            steps.push(StepReport {
                step,
                count: alike.len(),
                latency_ms: latency(alike)?,
                peak_per_second,
                alone: capacities[&step],
                peak_share: peak_per_second as f64 / capacities[&step].per_second,
            });
        }
        let narrowest = steps.iter().max_by(|a, b| a.peak_share.total_cmp(&b.peak_share));
        Ok(Self {
            setting,
            outcomes,
            connections,
            requests,
            retries,
            latency_ms: latency(&timings)?,
            narrowest: narrowest.map(|narrowest| narrowest.step),
            peak_share: timeline.iter().map(|second| second.share).fold(0.0, f64::max),
            steps,
            cpu_seconds,
            peak_node_memory_mb: rig.peak_node_memory_mb(),
            timeline,
        })
    }

    /// The headline figures, each with its label.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let Setting { visitors, arriving_over_seconds: seconds, units, nodes, cores, .. } =
            self.setting;
        let list = |counts: &Counts| {
            counts.iter().map(|(name, count)| format!("{count} {name}")).join(", ")
        };
        let opening = if self.setting.fair_start { "a fair start" } else { "first come" };
        let front =
            if self.setting.through_proxy { ", behind nginx with TLS and HTTP/2" } else { "" };
        let retries = self.retries.iter().map(|(cause, count)| format!("{count} after {cause}"));
        let requests: u64 = self.requests.values().sum();
        let mut rows = vec![
            ("Visitors", format!("{visitors} in {seconds:.0} s, for {units} units, {opening}")),
            ("Served by", format!("{nodes} node(s) on {cores} cores{front}")),
            ("Outcomes", list(&self.outcomes)),
            ("Requests", format!("{requests} on {} connections", self.connections)),
            (
                "Sent again",
                if self.retries.is_empty() {
                    "none".to_owned()
                } else {
                    retries.collect_vec().join(", ")
                },
            ),
            ("Time for a step", self.latency_ms.to_string()),
        ];
        if let Some(it) = self.steps.iter().find(|it| Some(it.step) == self.narrowest) {
            let (peak, alone) = (it.peak_per_second, it.alone.per_second);
            rows.push((
                "Narrowest step",
                format!("{}: {peak}/s at the peak, of {alone:.0}/s alone", it.step),
            ));
            let (percent, room) = (100.0 * self.peak_share, f64::from(visitors) / self.peak_share);
            rows.push((
                "Busiest second",
                format!(
                    "{percent:.0}% of the machine; about {room:.0} such visitors would fill it"
                ),
            ));
        }
        if !self.cpu_seconds.0.is_empty() {
            let mut each =
                self.cpu_seconds.0.iter().map(|(name, seconds)| format!("{name} {seconds:.1}"));
            rows.push(("CPU seconds", each.join(", ")));
        }
        rows.extend(
            self.peak_node_memory_mb.map(|mb| ("Peak memory of a node", format!("{mb:.0} MB"))),
        );
        rows
    }

    /// A heading, and then a row for each step.
    pub fn table(&self) -> Vec<[String; 8]> {
        let heading = ["Step", "Times", "p50 ms", "p99 ms", "Peak/s", "Alone/s", "Share", "CPU µs"];
        let rows = self.steps.iter().map(|it| {
            [
                it.step.to_string(),
                it.count.to_string(),
                format!("{:.1}", it.latency_ms.p50),
                format!("{:.1}", it.latency_ms.p99),
                it.peak_per_second.to_string(),
                format!("{:.0}", it.alone.per_second),
                format!("{:.0}%", 100.0 * it.peak_share),
                it.alone.cpu_microseconds.map(|micros| format!("{micros:.0}")).unwrap_or_default(),
            ]
        });
        [heading.map(str::to_owned)].into_iter().chain(rows).collect()
    }

    pub fn html(&self, audit: &str) -> String {
        let rows = self.table().into_iter().enumerate().map(|(index, row)| {
            let tag = if index == 0 { "th" } else { "td" };
            format!("<tr>{}</tr>", row.map(|cell| format!("<{tag}>{cell}</{tag}>")).concat())
        });
        let (timeline, end) = (&self.timeline, |it: &Second| f64::from(it.second + 1));
        let figures = [
            format!("<figure><table>{}</table></figure>", rows.format("\n")),
            chart("Per second", timeline, end, &[("steps", |it| it.steps as f64)]),
            chart(
                "Time for a step, in milliseconds",
                timeline,
                end,
                &[("p50", |it| it.latency_ms.p50), ("p99", |it| it.latency_ms.p99)],
            ),
        ];
        page(self.rows(), audit, &figures)
    }
}
