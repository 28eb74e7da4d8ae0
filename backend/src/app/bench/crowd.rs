//! Buyers racing for a sale. Each connection takes the next buyer as soon as it is free.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures_util::future::try_join_all;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::time::Instant;

use super::report::{Answer, Report};
use super::{Connection, Rig};
use crate::types::SaleId;

const RETRY_AFTER: Duration = Duration::from_millis(200);
/// A buyer who is still being told to come back after this many tries ends the rehearsal.
const MAX_TRIES: usize = 300;
const WATCH_EVERY: Duration = Duration::from_millis(50);
const WATCH_END_EVERY: Duration = Duration::from_millis(2);
const COMMIT_PATIENCE: Duration = Duration::from_secs(120);

pub struct Crowd<'a> {
    /// Buyers are dealt out among these in turn, and try for one unit each.
    pub sales: &'a [SaleId],
    /// A session for each buyer.
    pub tokens: &'a [String],
    pub connections: usize,
    /// Buyers arriving per second, whether or not earlier ones have been answered. Without it they
    /// come as fast as the connections allow.
    pub rate: Option<f64>,
    /// Gets every pass before the clock starts, so that only buying is timed.
    pub passes_first: bool,
    /// Without polls, a buyer is done at the 202.
    pub polls: bool,
}

/// The fields that a buyer reads of a pass, a purchase or a problem.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    pass: String,
    id: String,
    code: String,
    status: serde_json::Value,
}

/// A connection, and what has happened on it.
struct Line {
    connection: Connection,
    answers: Vec<Answer>,
    outcomes: BTreeMap<String, u64>,
    requests: u64,
    retries: u64,
}

impl Crowd<'_> {
    pub async fn run(&self, rig: &Rig, progress: &ProgressBar) -> anyhow::Result<Report> {
        let opening = rig.nodes.iter().cycle().take(self.connections).map(async |node| {
            let connection = Connection::open(node.address).await?;
            anyhow::Ok(Line {
                connection,
                answers: Vec::new(),
                outcomes: BTreeMap::new(),
                requests: 0,
                retries: 0,
            })
        });
        let mut lines = try_join_all(opening).await?;
        let passes = Mutex::new(vec![None; self.tokens.len()]);
        if self.passes_first {
            self.each_buyer(&mut lines, async |line, buyer| {
                let pass = self.ask_for_pass(line, buyer).await?;
                (line.requests, line.retries) = (0, 0);
                passes.lock()[buyer] = Some(pass);
                Ok(())
            })
            .await?;
        }

        let (before, started) = (rig.taken(self.sales).await?, Instant::now());
        let racing = self.each_buyer(&mut lines, async |line, buyer| {
            // Timing from when a buyer was due, not from when a connection came free, keeps a stall
            // from hiding the buyers that it held up.
            let mut clicked = Instant::now();
            if let Some(rate) = self.rate {
                clicked = started + Duration::from_secs_f64(buyer as f64 / rate);
                tokio::time::sleep_until(clicked).await;
            }
            let pass = passes.lock()[buyer].take();
            let outcome = self.journey(line, buyer, pass).await?;
            let reached_ledger = ["won", "lost", "waiting", "queued"].contains(&outcome.as_str());
            line.answers.push(Answer {
                at: started.elapsed(),
                took: clicked.elapsed(),
                reached_ledger,
            });
            *line.outcomes.entry(outcome).or_default() += 1;
            progress.inc(1);
            Ok(())
        });

        let mut sold = Vec::new();
        let mut watch = async |pause| {
            tokio::time::sleep(pause).await;
            let now = rig.taken(self.sales).await?;
            sold.push((started.elapsed(), (now.0 - before.0) as u64));
            anyhow::Ok((now.0 + now.1 - before.0 - before.1) as u64)
        };
        let watching = async {
            loop {
                watch(WATCH_EVERY).await?;
            }
        };
        tokio::select! {
            outcome = racing => outcome?,
            failure = watching => return failure,
        }

        let mut outcomes = BTreeMap::new();
        for (outcome, count) in lines.iter().flat_map(|line| &line.outcomes) {
            *outcomes.entry(outcome.clone()).or_default() += count;
        }
        let promised: u64 =
            ["won", "waiting", "queued"].iter().filter_map(|name| outcomes.get(*name)).sum();
        let answered = Instant::now();
        while watch(WATCH_END_EVERY).await? < promised {
            ensure!(
                answered.elapsed() < COMMIT_PATIENCE,
                "accepted purchases have not all been committed"
            );
        }
        let (requests, retries) =
            lines.iter().fold((0, 0), |sum, line| (sum.0 + line.requests, sum.1 + line.retries));
        let answers: Vec<_> = lines.into_iter().flat_map(|line| line.answers).collect();
        Report::new(rig, self.connections, &answers, outcomes, (requests, retries), &sold)
    }

    async fn each_buyer(
        &self,
        lines: &mut [Line],
        act: impl AsyncFn(&mut Line, usize) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let buyers = Mutex::new(0..self.tokens.len());
        let next = || buyers.lock().next();
        let working = lines.iter_mut().map(async |line| {
            while let Some(buyer) = next() {
                act(line, buyer).await?;
            }
            Ok(())
        });
        tokio::task::unconstrained(try_join_all(working)).await.map(drop)
    }

    fn sale_of(&self, buyer: usize) -> SaleId {
        self.sales[buyer % self.sales.len()]
    }

    /// The pass, or else the refusal's code.
    async fn ask_for_pass(
        &self,
        line: &mut Line,
        buyer: usize,
    ) -> anyhow::Result<Result<String, String>> {
        let reply = line
            .call("POST", &format!("/sales/{}/passes", self.sale_of(buyer)), &self.tokens[buyer])
            .await?;
        Ok(if reply.code.is_empty() { Ok(reply.pass) } else { Err(reply.code) })
    }

    /// Returns the purchase's last status, or the refusal's code.
    async fn journey(
        &self,
        line: &mut Line,
        buyer: usize,
        pass: Option<Result<String, String>>,
    ) -> anyhow::Result<String> {
        let pass = match pass {
            Some(pass) => pass,
            None => self.ask_for_pass(line, buyer).await?,
        };
        let (pass, token) = match pass {
            Ok(pass) => (pass, &self.tokens[buyer]),
            Err(code) => return Ok(code),
        };
        let mut reply =
            line.call("POST", &format!("/sales/{}/buy/{pass}", self.sale_of(buyer)), token).await?;
        while self.polls && reply.status == "queued" {
            reply = line
                .call("GET", &format!("/purchases/{}?wait_seconds=25", reply.id), token)
                .await?;
        }
        Ok(reply.status.as_str().map_or(reply.code, str::to_owned))
    }
}

impl Line {
    /// Tries again after a 429 or a 503, as a client should.
    async fn call(&mut self, method: &str, path: &str, token: &str) -> anyhow::Result<Reply> {
        for _ in 0..MAX_TRIES {
            let (status, body) = self.connection.call(method, path, token, "").await?;
            self.requests += 1;
            if !matches!(status, 429 | 503) {
                return serde_json::from_slice(body)
                    .context("a node answered with something other than JSON");
            }
            self.retries += 1;
            tokio::time::sleep(RETRY_AFTER.mul_f64(0.5 + fastrand::f64())).await;
        }
        bail!("a node has been unavailable for a minute")
    }
}
