//! The command line: one file per command.

mod admin;
mod audit;
mod backup;
mod bench;
mod check_payments;
mod restore;
mod serve;
mod serving;
mod up;
mod upgrade_postgres;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sqlx::PgPool;

use crate::app::bench::visitors::load;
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
    /// Try each payment provider's settings against the provider; exit 1 if any does not work
    CheckPayments(Box<crate::payments::Settings>),
    /// Save the whole shop in one file, whether or not it is running
    Backup(backup::Args),
    /// Bring back a backup; running nodes wait for it, and then start again by themselves
    Restore(restore::Args),
    /// Move the stopped data folder of `up` to the newest PostgreSQL that is installed
    UpgradePostgres(DataDir),
    /// Rehearse a sale under load, on throwaway servers; exit 1 if the audit then fails
    Bench(bench::Args),
    /// Play a share of a rehearsal's visitors; `bench` runs this
    #[command(name = load::COMMAND, hide = true)]
    BenchVisitors,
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
        Command::CheckPayments(settings) => return check_payments::run(&settings).await,
        Command::Backup(args) => backup::run(args)?,
        Command::Restore(args) => restore::run(args).await?,
        Command::UpgradePostgres(dir) => upgrade_postgres::run(dir)?,
        Command::Bench(args) => return bench::run(args).await,
        Command::BenchVisitors => tokio::task::spawn_blocking(load::serve_share).await??,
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
    /// Fails if none is given and `up` is not running.
    fn url(&self) -> anyhow::Result<String> {
        match &self.database_url {
            Some(url) => Ok(url.clone()),
            None => Ok(Stack::find(&self.dir.data_dir)?.database),
        }
    }

    async fn open(self) -> anyhow::Result<PgPool> {
        postgres::open(&self.url()?).await
    }
}

fn urls_of(stack: &Stack) -> ServiceUrls {
    let stack::Urls { database, redis, nats } = stack.urls().clone();
    ServiceUrls { database_url: database, redis_url: redis, nats_url: nats, nats_credentials: None }
}

fn tell_of_earlier_database(path: Option<PathBuf>) {
    if let Some(path) = path {
        println!("The earlier database is in {}. Delete it once the shop works.", path.display());
    }
}
