use tokio::task::block_in_place;

use super::DataDir;
use crate::infra::backup::Client;
use crate::infra::stack::{self, StoppedFolder};

/// Goes by way of a backup. `pg_upgrade` would need both versions' clusters to have equal settings.
pub fn run(DataDir { data_dir }: DataDir) -> anyhow::Result<()> {
    block_in_place(|| {
        let (folder, version) = StoppedFolder::with_a_database(&data_dir)?;
        let Some(newest) = stack::newer_postgres(&version) else {
            println!("The database is at PostgreSQL {version}, and no newer one is installed.");
            return Ok(());
        };
        let backup = tempfile::NamedTempFile::new_in(&data_dir)?.into_temp_path();
        let old = folder.start_database()?;
        Client::connect(&old.url())?.back_up(&backup)?;
        drop(old);
        let earlier = folder.replace_database(|url| Client::connect(url)?.restore(&backup))?;
        println!("The database has moved from PostgreSQL {version} to {newest}.");
        super::tell_of_earlier_database(earlier);
        Ok(())
    })
}
