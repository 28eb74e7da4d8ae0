//! What a rehearsal measured.

use std::collections::BTreeMap;
use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

use super::Rig;

const TIMELINE_STEPS: usize = 40;
const MIN_STEP: Duration = Duration::from_millis(100);

/// How one buyer's attempt ended.
pub(super) struct Answer {
    /// Since the start.
    pub at: Duration,
    /// Since this buyer's click.
    pub took: Duration,
    pub reached_ledger: bool,
}

#[derive(Serialize)]
pub struct Report {
    pub buyers: usize,
    pub connections: usize,
    pub nodes: usize,
    /// Until the last buyer had an answer.
    pub seconds: f64,
    pub answers_per_second: f64,
    pub requests_per_second: f64,
    /// Requests sent again after a 429 or a 503.
    pub retries: u64,
    pub orders: u64,
    /// From the first request to the last commit.
    pub durable_orders_per_second: f64,
    /// For every buyer, refused ones included.
    pub click_to_answer_ms: Latency,
    /// For those whose purchase was accepted.
    pub click_to_verdict_ms: Latency,
    /// Buyers by their purchase's last status, or their refusal's code.
    pub outcomes: BTreeMap<String, u64>,
    pub peak_node_memory_mb: Option<f64>,
    pub timeline: Vec<Step>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Latency {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Serialize)]
pub struct Step {
    /// When the step ended.
    pub seconds: f64,
    pub answers_per_second: f64,
    pub orders_per_second: f64,
    pub click_to_answer_ms: Latency,
}

impl Latency {
    fn of_answers<'a>(answers: impl IntoIterator<Item = &'a Answer>) -> anyhow::Result<Self> {
        Self::of(answers.into_iter().map(|answer| answer.took))
    }

    pub(super) fn of(times: impl Iterator<Item = Duration>) -> anyhow::Result<Self> {
        let mut micros = Histogram::<u64>::new(3)?;
        for time in times {
            micros.record(time.as_micros() as u64)?;
        }
        let millis = |quantile| micros.value_at_quantile(quantile) as f64 / 1000.0;
        Ok(Self { p50: millis(0.5), p99: millis(0.99), max: millis(1.0) })
    }
}

impl std::fmt::Display for Latency {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { p50, p99, max } = self;
        write!(f, "p50 {p50:.1} ms, p99 {p99:.1} ms, max {max:.1} ms")
    }
}

impl Report {
    /// `sold` is the count of committed orders at rising times.
    pub(super) fn new(
        rig: &Rig,
        connections: usize,
        answers: &[Answer],
        outcomes: BTreeMap<String, u64>,
        (requests, retries): (u64, u64),
        sold: &[(Duration, u64)],
    ) -> anyhow::Result<Self> {
        let answered = answers.iter().map(|answer| answer.at).max().unwrap_or_default();
        let orders = sold.last().map_or(0, |(_, orders)| *orders);
        let committed =
            sold.iter().find(|(_, count)| *count == orders).map_or(answered, |(at, _)| *at);

        let step = (answered.max(committed) / TIMELINE_STEPS as u32).max(MIN_STEP);
        let sold_by = |at| {
            sold.iter().take_while(|(when, _)| *when < at).last().map_or(0, |(_, count)| *count)
        };
        let mut timeline = Vec::new();
        for start in
            (0..).map(|index| step * index).take_while(|start| *start <= answered.max(committed))
        {
            let during: Vec<_> = answers
                .iter()
                .filter(|answer| (start..start + step).contains(&answer.at))
                .collect();
            timeline.push(Step {
                seconds: (start + step).as_secs_f64(),
                answers_per_second: during.len() as f64 / step.as_secs_f64(),
                orders_per_second: (sold_by(start + step) - sold_by(start)) as f64
                    / step.as_secs_f64(),
                click_to_answer_ms: Latency::of_answers(during)?,
            });
        }
        Ok(Self {
            buyers: answers.len(),
            connections,
            nodes: rig.nodes.len(),
            seconds: answered.as_secs_f64(),
            answers_per_second: answers.len() as f64 / answered.as_secs_f64(),
            requests_per_second: requests as f64 / answered.as_secs_f64(),
            retries,
            orders,
            durable_orders_per_second: orders as f64 / committed.as_secs_f64(),
            click_to_answer_ms: Latency::of_answers(answers)?,
            click_to_verdict_ms: Latency::of_answers(
                answers.iter().filter(|answer| answer.reached_ledger),
            )?,
            outcomes,
            peak_node_memory_mb: rig.peak_node_memory_mb(),
            timeline,
        })
    }

    /// The headline figures, each with its label.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let outcomes = self.outcomes.iter().map(|(outcome, count)| format!("{count} {outcome}"));
        let mut rows = vec![
            (
                "Buyers",
                format!(
                    "{} on {} connections to {} node(s)",
                    self.buyers, self.connections, self.nodes
                ),
            ),
            ("Everyone answered in", format!("{:.2} s", self.seconds)),
            ("Outcomes", itertools::join(outcomes, ", ")),
            ("Answers per second", format!("{:.0}", self.answers_per_second)),
            (
                "Requests per second",
                format!("{:.0}, with {} retried", self.requests_per_second, self.retries),
            ),
            (
                "Durable orders per second",
                format!("{:.0}, over {} orders", self.durable_orders_per_second, self.orders),
            ),
            ("Click to answer", self.click_to_answer_ms.to_string()),
        ];
        if !self.outcomes.contains_key("queued") {
            rows.push(("Click to verdict", self.click_to_verdict_ms.to_string()));
        }
        rows.extend(
            self.peak_node_memory_mb.map(|mb| ("Peak memory of a node", format!("{mb:.0} MB"))),
        );
        rows
    }
}
