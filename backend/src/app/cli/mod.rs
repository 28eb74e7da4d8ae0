//! The command line: one file per command.

mod admin;
mod audit;
mod bench;
mod serve;
mod up;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sqlx::PgPool;
use tokio::signal::unix::{SignalKind, signal};

use crate::infra::stack::{self, Stack};
use crate::infra::{ServiceUrls, postgres, telemetry};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// What to log; flashsale=debug adds a line for each request
    #[arg(long, global = true, env = "FLASHSALE_LOG", default_value = "flashsale=info")]
    log: String,
}

#[derive(Subcommand)]
enum Command {
    /// Start private PostgreSQL, Redis and NATS servers in a data folder, and serve on them
    Up(up::Args),
    /// Serve on the PostgreSQL, Redis and NATS servers at the given URLs
    Serve(serve::Args),
    /// Make administrators and API tokens
    Admin(admin::Args),
    /// Check the stored data against the promises; exit 1 if any is broken
    Audit(Database),
    /// Rehearse a sale under load, on throwaway servers; exit 1 if the audit then fails
    Bench(bench::Args),
    /// Print the OpenAPI description of the API
    Openapi,
}

pub async fn run() -> anyhow::Result<ExitCode> {
    let cli = Cli::parse();
    telemetry::start_logging(&cli.log)?;
    crate::infra::install_tls();
    match cli.command {
        Command::Up(args) => up::run(args).await?,
        Command::Serve(args) => serve::run(args).await?,
        Command::Admin(args) => admin::run(args).await?,
        Command::Audit(database) => return audit::run(database).await,
        Command::Bench(args) => return bench::run(args).await,
        Command::Openapi => {
            std::io::stdout().write_all(crate::app::node::openapi_yaml().as_bytes())?
        }
    }
    Ok(ExitCode::SUCCESS)
}

#[derive(clap::Args)]
struct DataDir {
    /// The folder where `up` keeps its servers' data
    #[arg(long, global = true, env = "FLASHSALE_DATA_DIR", value_name = "DIR")]
    #[arg(default_value_os_t = stack::default_dir())]
    data_dir: PathBuf,
}

/// How a one-off command finds the database.
#[derive(clap::Args)]
struct Database {
    /// PostgreSQL [default: the one that `up` is running in the data folder]
    #[arg(long, global = true, env = "FLASHSALE_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
    #[command(flatten)]
    dir: DataDir,
}

impl Database {
    async fn open(self) -> anyhow::Result<PgPool> {
        let url = match self.database_url {
            Some(url) => url,
            None => Stack::find(&self.dir.data_dir)?.database,
        };
        postgres::open(&url).await
    }
}

fn urls_of(stack: &Stack) -> ServiceUrls {
    let stack::Urls { database, redis, nats } = stack.urls().clone();
    ServiceUrls { database_url: database, redis_url: redis, nats_url: nats }
}

/// Resolves at the first Ctrl-C or SIGTERM after this call.
fn stop_signal() -> anyhow::Result<impl Future<Output = ()> + Send + 'static> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
