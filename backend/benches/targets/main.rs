//! The speed goals, each beside a baseline measured in the same run. `make bench` runs them all, and
//! `make bench ONLY="reads rush"` some. It needs Linux, pgbench, nginx, chrt, openssl and wrk.

mod baselines;
mod challenges;
mod desk;
mod established;
mod large;
mod line;
mod load;
mod lobby;
mod memory;
mod newcomers;
mod notices;
mod orders;
mod reads;
mod sheet;
mod tour;
mod visitors;

use std::process::ExitCode;

use self::load::rig;
use self::sheet::Sheet;

// The load is one task. A second thread would only spend the measured cores on waking it.
#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    flashsale::infra::install_tls();
    let only: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |name: &str| only.is_empty() || only.iter().any(|asked| asked == name);
    let sheet = &mut Sheet::start();
    if wanted("crowd") {
        visitors::crowds(sheet).await?;
    }
    if wanted("visitor") {
        visitors::cost(sheet, &rig().await?).await?;
    }
    if wanted("orders") {
        orders::throughput(sheet).await?;
    }
    if wanted("rush") {
        orders::rush(sheet, &rig().await?).await?;
    }
    if wanted("lobby") {
        lobby::run(sheet, &rig().await?).await?;
    }
    if wanted("desk") {
        desk::run(sheet, &mut rig().await?).await?;
    }
    if wanted("established") {
        established::run(sheet, &mut rig().await?).await?;
    }
    if wanted("reads") {
        reads::run(sheet, &mut rig().await?).await?;
    }
    if wanted("challenges") {
        challenges::run(sheet, &rig().await?).await?;
    }
    if wanted("newcomers") {
        newcomers::run(sheet, &mut rig().await?).await?;
    }
    if wanted("memory") {
        memory::run(sheet, &mut rig().await?).await?;
    }
    if wanted("line") {
        line::run(sheet, &rig().await?).await?;
    }
    if wanted("large") {
        large::run(sheet, &mut rig().await?).await?;
    }
    Ok(sheet.finish())
}
