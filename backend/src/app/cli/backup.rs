use std::path::PathBuf;

use tokio::task::block_in_place;

use super::Database;
use crate::infra::backup::Client;
use crate::infra::stack::StoppedFolder;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write. It holds the whole shop, secrets included
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

pub fn run(Args { file, database }: Args) -> anyhow::Result<()> {
    block_in_place(|| {
        let back_up = |url: &str| Client::connect(url)?.back_up(&file);
        if let Ok(url) = database.url() {
            return back_up(&url);
        }
        let (folder, _) = StoppedFolder::with_a_database(&database.dir.data_dir)?;
        back_up(&folder.start_database()?.url())
    })?;
    println!("The shop is saved in {}.", file.display());
    Ok(())
}
