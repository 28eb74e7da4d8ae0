use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use poem_openapi::types::ToJSON;
use serde_json::{Value, json};

use crate::app::bench::visitors::{Opening, Visitors};
use crate::app::bench::{Crowd, Rig};
use crate::engine::audit::{self, Audit};

#[derive(clap::Args)]
pub struct Args {
    /// Rehearse the whole sale: so many visitors load its page, answer a challenge, buy and pay
    #[arg(long, env = "FLASHSALE_VISITORS", value_parser = value_parser!(u32).range(1..=10_000_000))]
    #[arg(conflicts_with_all = ["buyers", "connections", "rate", "buys_only"])]
    visitors: Option<u32>,
    /// The time over which the visitors arrive, just before the start
    #[arg(long, env = "FLASHSALE_SECONDS", requires = "visitors", default_value_t = 60, value_parser = value_parser!(u16).range(1..=500))]
    seconds: u16,
    /// How the visitors' sale opens
    #[arg(long, env = "FLASHSALE_MODE", requires = "visitors", value_enum, default_value_t = Opening::FirstCome)]
    mode: Opening,
    /// Send the visitors through nginx with the shipped configuration, over TLS and HTTP/2
    #[arg(long, env = "FLASHSALE_PROXY", requires = "visitors")]
    proxy: bool,
    /// Without --visitors, only buying is rehearsed, by so many buyers with one try each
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
    /// Serving processes [default: 1, or as many as it takes to hold the visitors' connections]
    #[arg(long, env = "FLASHSALE_NODES", value_parser = value_parser!(u8).range(1..=i64::from(Rig::MAX_NODES)))]
    nodes: Option<u8>,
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
    let Results { mut json, text, html, audit } = tokio::select! {
        outcome = rehearse(&args) => outcome?,
        () = super::serving::stop_signal()?.cancelled_owned() => bail!("interrupted"),
    };

    write_page(&html)?;
    if args.json {
        json["audit"] = json!(audit.to_json());
        println!("{json:#}");
        return Ok(if audit.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    print!("{text}");
    Ok(super::audit::report(&audit))
}

/// A report in each of its forms.
struct Results {
    json: Value,
    text: String,
    html: String,
    audit: Audit,
}

async fn rehearse(args: &Args) -> anyhow::Result<Results> {
    let style = ProgressStyle::with_template("{msg:<12} {wide_bar} {human_pos}/{human_len}")?;
    let people = args.visitors.unwrap_or(args.buyers);
    let progress = ProgressBar::new(people.into()).with_style(style).with_message("Signing in");
    let results = match args.visitors {
        Some(visitors) => visit(args, visitors, &progress).await,
        None => buy(args, &progress).await,
    };
    progress.finish_and_clear();
    results
}

async fn visit(args: &Args, visitors: u32, progress: &ProgressBar) -> anyhow::Result<Results> {
    let crowd = Visitors {
        visitors,
        arriving_over: Duration::from_secs(args.seconds.into()),
        units: args.units,
        opening: args.mode,
        nodes: args.nodes.map(usize::from),
        through_proxy: args.proxy,
    };
    let (report, audit) = crowd.rehearse(std::env::current_exe()?, progress).await?;
    let mut text = String::new();
    for [step, figures @ ..] in report.table() {
        text += &format!("{step:<24}{}\n", figures.map(|figure| format!("{figure:>9}")).concat());
    }
    text += &format!("\n{}", lines(report.rows()));
    Ok(Results { json: json!(report), text, html: report.html(verdict(&audit)), audit })
}

async fn buy(args: &Args, progress: &ProgressBar) -> anyhow::Result<Results> {
    let mut rig = Rig::start(std::env::current_exe()?).await?;
    rig.start_nodes(args.nodes.map_or(1, usize::from), &[]).await?;
    let tokens = rig.buyers(args.buyers as usize, progress).await?;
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
    let report = crowd.run(&rig, progress).await?;
    let audit = audit::run(&rig.db, None).await?;
    let (text, html) = (lines(report.rows()), report.html(verdict(&audit)));
    Ok(Results { json: json!(report), text, html, audit })
}

fn lines(rows: Vec<(&str, String)>) -> String {
    rows.into_iter().map(|(label, value)| format!("{label:<27}{value}\n")).collect()
}

fn verdict(audit: &Audit) -> &'static str {
    if audit.ok { "clean" } else { "failed" }
}
