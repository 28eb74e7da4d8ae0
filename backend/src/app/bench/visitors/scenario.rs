//! Sets a crowd's rehearsal up, and runs it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use indicatif::ProgressBar;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::journey::Arrivals;
use super::report::{CrowdReport, Setting};
use super::stage::{Stage, upload_photo};
use super::{alone, load};
use crate::app::bench::cpu::LOAD;
use crate::app::bench::proxy::{self, Proxy};
use crate::app::bench::rig::Rig;
use crate::buying::challenges;
use crate::engine::audit::{self, Audit};
use crate::types::Timestamp;
use crate::web::server;

/// The part of a process's connections that visitors may keep. The rest are for those that come and go.
const KEPT_CONNECTIONS: f64 = 0.85;
/// So many more buyers take each step alone.
const MAX_SAMPLE: usize = 5000;
/// A process of visitors uses one core, and the load takes less than half of the machine.
const CORES_PER_LOAD: usize = 2;
/// The time between the sale's making and the first arrival, and what is added to it at full pace.
const LEAST_LEAD: Duration = Duration::from_secs(1);
const MORE_LEAD: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Opening {
    /// The visitors wait on the page, and press when the sale starts
    FirstCome,
    /// The visitors enter the lobby as they come, and are drawn at the start
    FairStart,
}

pub struct Visitors {
    pub visitors: u32,
    /// They arrive evenly over this time, which ends just before the sale starts.
    pub arriving_over: Duration,
    pub units: u32,
    pub opening: Opening,
    /// By default, as few as can hold the visitors' connections.
    pub nodes: Option<usize>,
    pub through_proxy: bool,
}

impl Visitors {
    /// `binary` is the `flashsale` to run as the nodes and the load.
    pub async fn rehearse(
        &self,
        binary: PathBuf,
        progress: &ProgressBar,
    ) -> anyhow::Result<(CrowdReport, Audit)> {
        let files = rlimit::increase_nofile_limit(u64::MAX)?;
        let cores = std::thread::available_parallelism()?.get();
        let nodes = self.nodes(files, cores)?;
        let loads = self.holders(files).max(cores / CORES_PER_LOAD).min(self.visitors as usize);

        let mut rig = Rig::start(binary.clone()).await?;
        // The nodes share one machine, so they share the pictures that one node would draw ahead.
        let pool = (challenges::DEFAULT_POOL / nodes).to_string();
        let mut flags = vec!["--challenge-pool", &pool];
        flags.extend(["--trusted-proxies", "127.0.0.1"].iter().filter(|_| self.through_proxy));
        rig.start_nodes(nodes, &flags).await?;
        let addresses = rig.nodes.iter().map(|node| node.address).collect_vec();
        let proxy = if self.through_proxy { Some(Proxy::start(&addresses).await?) } else { None };
        let (proxy, photo) = (proxy.as_ref(), upload_photo(&rig).await?);

        let tokens = rig.buyers(self.visitors as usize, progress).await?;
        progress.set_message("Timing steps");
        let sample = tokens.len().min(MAX_SAMPLE).min(files as usize / 2);
        let sample = rig.buyers(sample, &ProgressBar::hidden()).await?;
        let capacities = alone::each_step(&rig, proxy, &photo, &sample).await?;

        progress.set_message("Visiting");
        let lead = LEAST_LEAD + MORE_LEAD.mul_f64(Arrivals::pace(self.arriving_over));
        let arrivals = Arrivals {
            from: Timestamp::now() + lead,
            over: self.arriving_over,
            visitors: self.visitors,
        };
        let terms = json!({"mode": self.opening, "starts_at": arrivals.sale_start()});
        let stage = Stage::set(&rig, proxy, Some(&photo), self.units, terms).await?;
        let before = rig.cpu(proxy);
        let tally = load::run(&binary, loads, (&stage, arrivals), &tokens).await?;
        let mut cpu = rig.cpu(proxy).since(&before);
        cpu.add(LOAD, tally.cpu_seconds);

        let setting = Setting {
            visitors: self.visitors,
            arriving_over_seconds: self.arriving_over.as_secs_f64(),
            sale_starts_at_second: arrivals.sale_start().since(arrivals.from).as_secs_f64(),
            units: self.units,
            fair_start: stage.has_lobby,
            nodes,
            through_proxy: self.through_proxy,
            cores,
        };
        let report = CrowdReport::new(setting, &rig, tally, &capacities, cpu)?;
        Ok((report, audit::run(&rig.db, None).await?))
    }

    /// How many processes it takes to keep the visitors' connections, if each may have this many.
    fn holders(&self, connections: u64) -> usize {
        (f64::from(self.visitors) / (connections as f64 * KEPT_CONNECTIONS)).ceil() as usize
    }

    fn nodes(&self, files: u64, cores: usize) -> anyhow::Result<usize> {
        let advice = "ask for fewer visitors, or raise the limit on open files if that is lower";
        if self.through_proxy {
            let each = files.min(proxy::CONNECTIONS_PER_WORKER);
            ensure!(
                self.holders(each) <= cores,
                "nginx has {cores} workers of {each} connections here; {advice}"
            );
            return Ok(self.nodes.unwrap_or(1));
        }
        let each = files.min(server::MAX_CONNECTIONS);
        let (least, most) = (self.holders(each), self.nodes.unwrap_or(Rig::MAX_NODES.into()));
        ensure!(
            least <= most,
            "a node holds {each} connections here, so these visitors need {least} nodes; {advice}"
        );
        Ok(self.nodes.unwrap_or(least))
    }
}
