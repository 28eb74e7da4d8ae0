use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tokio::task::block_in_place;

use super::Database;
use crate::infra::backup::Client;
use crate::infra::backup::lock::Exclusive;
use crate::infra::stack::StoppedFolder;

const IN_THE_WAY: &str = "a shop is there already; add --replace to put the backup in its place, \
    which loses all that has happened since the backup was made";

#[derive(clap::Args)]
pub struct Args {
    /// A file that `flashsale backup` or `pg_dump --format=custom` wrote
    file: PathBuf,
    /// Replace the shop that is there now
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    database: Database,
}

pub async fn run(Args { file, replace, database }: Args) -> Result<()> {
    match database.url() {
        Ok(url) => into_server(&file, &url, replace).await,
        Err(_) => block_in_place(|| into_folder(&file, &database.dir.data_dir, replace)),
    }
}

async fn into_server(file: &Path, url: &str, replace: bool) -> Result<()> {
    let client = block_in_place(|| {
        let client = Client::connect(url)?;
        client.check(file)?;
        ensure!(replace || !client.holds_a_shop()?, IN_THE_WAY);
        Ok(client)
    })?;
    let _no_nodes = Exclusive::take(url).await?;
    block_in_place(|| client.restore(file))?;
    println!("The shop is restored. Nodes that were running are starting again.");
    Ok(())
}

/// The folder's own database is never opened, so it may be damaged, or of a version that is gone.
fn into_folder(file: &Path, dir: &Path, replace: bool) -> Result<()> {
    let folder = StoppedFolder::claim(dir)?;
    ensure!(replace || folder.version()?.is_none(), IN_THE_WAY);
    let earlier = folder.replace_database(|url| {
        let client = Client::connect(url)?;
        client.check(file)?;
        client.restore(file)
    })?;
    println!("The shop is restored in {}. Start it with `flashsale up`.", dir.display());
    super::tell_of_earlier_database(earlier);
    Ok(())
}
