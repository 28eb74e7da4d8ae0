use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use poem_openapi::types::ToJSON;
use serde_json::{Value, json};

use crate::app::bench::{Crowd, Report, Rig};
use crate::engine::audit::{self, Audit};

#[derive(clap::Args)]
pub struct Args {
    /// Buyers, each with a session of their own and one try for one unit
    #[arg(long, env = "FLASHSALE_BUYERS", default_value_t = 100_000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    buyers: u32,
    /// Units on sale
    #[arg(long, env = "FLASHSALE_UNITS", default_value_t = 1000, value_parser = value_parser!(u32).range(0..=10_000_000))]
    units: u32,
    /// Connections that the buyers share
    #[arg(long, env = "FLASHSALE_CONNECTIONS", default_value_t = 1000, value_parser = value_parser!(u16).range(1..=20_000))]
    connections: u16,
    /// Buyers arriving per second, however slow the answers [default: as fast as they are answered]
    #[arg(long, env = "FLASHSALE_RATE", value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// Serving processes
    #[arg(long, env = "FLASHSALE_NODES", default_value_t = 1, value_parser = value_parser!(u8).range(1..=16))]
    nodes: u8,
    /// Time only the buy requests and their commits: passes are got first, and nobody polls
    #[arg(long, env = "FLASHSALE_BUYS_ONLY")]
    buys_only: bool,
    /// Print the results as JSON instead of a table
    #[arg(long, env = "FLASHSALE_JSON")]
    json: bool,
    /// Also write a report with charts, as one self-contained page
    #[arg(long, env = "FLASHSALE_HTML", value_name = "FILE")]
    html: Option<PathBuf>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let write_page = |page: &str| match &args.html {
        Some(path) => {
            std::fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))
        }
        None => Ok(()),
    };
    // A path that cannot be written is better found now than after the run.
    if let Some(path) = &args.html {
        let probe = std::fs::File::options().append(true).create(true).open(path);
        probe.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let (report, audit) = tokio::select! {
        outcome = rehearse(&args) => outcome?,
        () = super::serving::stop_signal()?.cancelled_owned() => bail!("interrupted"),
    };

    write_page(&report.html(if audit.ok { "clean" } else { "failed" }))?;
    if args.json {
        let mut json = serde_json::to_value(&report)?;
        json["audit"] = json!(audit.to_json());
        println!("{json:#}");
        return Ok(if audit.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    for (label, value) in report.rows() {
        println!("{label:<27}{value}");
    }
    Ok(super::audit::report(&audit))
}

async fn rehearse(args: &Args) -> anyhow::Result<(Report, Audit)> {
    let style = ProgressStyle::with_template("{msg:<12} {wide_bar} {human_pos}/{human_len}")?;
    let progress =
        ProgressBar::new(args.buyers.into()).with_style(style).with_message("Signing in");
    let mut rig = Rig::start(std::env::current_exe()?).await?;
    rig.start_nodes(args.nodes.into(), &[]).await?;
    let tokens = rig.buyers(args.buyers as usize, &progress).await?;
    let crowd = Crowd {
        sales: &[rig.sale(args.units, &Value::Null).await?],
        tokens: &tokens,
        connections: args.connections.into(),
        rate: args.rate.map(f64::from),
        passes_first: args.buys_only,
        polls: !args.buys_only,
    };
    progress.reset();
    progress.set_message("Buying");
    let report = crowd.run(&rig, &progress).await?;
    progress.finish_and_clear();
    Ok((report, audit::run(&rig.db, None).await?))
}
