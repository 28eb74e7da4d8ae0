//! Work on the database of a data folder that `up` is not using.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use nix::unistd::{Uid, User, geteuid};

use super::address::PASSWORD_FILE;
use super::folder::{Folder, ServerDir, create_private_dir};
use super::process::IdleDir;
use super::server::Server;
use super::{Service, postgres};

/// Its methods block.
pub struct StoppedFolder(Folder);

/// A PostgreSQL that runs until this is dropped.
pub struct Running(Arc<Server>);

impl Running {
    fn start(home: ServerDir) -> Result<Self> {
        let server = Server::start(home, Service::Postgres, postgres::prepare)?;
        server.wait_until_ready()?;
        Ok(Self(server))
    }

    pub fn url(&self) -> String {
        self.0.url()
    }
}

impl StoppedFolder {
    pub fn claim(dir: &Path) -> Result<Self> {
        // What root wrote there, the folder's owner could not read.
        if let Ok(folder) = fs::metadata(dir)
            && geteuid().is_root()
            && let Some(owner) = User::from_uid(Uid::from_raw(folder.uid()))?
            && !owner.uid.is_root()
        {
            bail!("{} belongs to {1}; run this with `sudo -u {1}`", dir.display(), owner.name);
        }
        Folder::claim(dir).map(Self)
    }

    /// Claims a folder that must hold a database, and gives that database's version too.
    pub fn with_a_database(dir: &Path) -> Result<(Self, String)> {
        let empty = || format!("{} holds no shop; name its folder with --data-dir", dir.display());
        ensure!(dir.exists(), empty());
        let folder = Self::claim(dir)?;
        let version = folder.version()?.with_context(empty)?;
        Ok((folder, version))
    }

    /// The major version of PostgreSQL that wrote the database, if there is one.
    pub fn version(&self) -> Result<Option<String>> {
        postgres::data_version(&self.0.home(Service::Postgres))
    }

    pub fn start_database(&self) -> Result<Running> {
        Running::start(self.0.home(Service::Postgres))
    }

    /// Makes an empty database with the newest PostgreSQL, has `fill` fill it, and only then puts it
    /// in the place of the folder's own. Returns where that one is now, if there was one.
    pub fn replace_database(
        &self,
        fill: impl FnOnce(&str) -> Result<()>,
    ) -> Result<Option<PathBuf>> {
        let (current, draft) = (self.0.home(Service::Postgres), self.0.postgres_draft());
        for home in [&current, &draft].into_iter().filter(|home| home.path().exists()) {
            IdleDir::wait(home)?;
        }
        if draft.path().exists() {
            fs::remove_dir_all(draft.path())?;
        }
        create_private_dir(draft.path())?;
        if let Some(password) = current.read(PASSWORD_FILE)? {
            draft.write(PASSWORD_FILE, &password)?;
        }
        if let Err(error) = Running::start(draft.clone()).and_then(|running| fill(&running.url())) {
            let _ = fs::remove_dir_all(draft.path());
            return Err(error);
        }
        self.0.adopt_postgres_draft()
    }
}
