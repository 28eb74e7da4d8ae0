//! The data folder: who owns it, and where things are in it.
//!
//! ```text
//! lock                  held by the process that runs the stack
//! urls.json             written once the servers are ready
//! postgres/ redis/ nats/
//!     data/             what the server stores
//!     password port     kept from run to run
//!     log pid
//! postgres.draft/       a database that is being filled to replace the one in postgres/
//! postgres.next/        that database once it is whole, for the moment until it has moved in
//! postgres.before-TIME/ a database that was replaced, kept until its owner deletes it
//! ```

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::wait::wait_for;
use super::{Service, Urls};

const LOCK: &str = "lock";
const POSTGRES_DRAFT: &str = "postgres.draft";
const POSTGRES_NEXT: &str = "postgres.next";
const URLS: &str = "urls.json";
/// A look-up, or an owner that was killed a moment ago, holds the lock briefly.
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);

/// The current user's data folder, whatever the working directory.
pub fn default_dir() -> PathBuf {
    let under_home =
        if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    std::env::var_os("XDG_DATA_HOME")
        .map(PathBuf::from)
        .filter(|dir| dir.is_absolute())
        .or_else(|| Some(std::env::home_dir()?.join(under_home)))
        .unwrap_or_else(|| PathBuf::from("/var/lib"))
        .join("flashsale")
}

/// A data folder that this process alone may use.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn claim(dir: &Path) -> Result<Folder> {
        let open = || {
            let path = std::path::absolute(dir)?;
            create_private_dir(&path)?;
            io::Result::Ok((open_private(&path.join(LOCK))?, path.canonicalize()?))
        };
        let (lock, path) = open().with_context(|| {
            format!(
                "cannot use {} as the data folder; choose another with --data-dir",
                dir.display()
            )
        })?;
        ensure!(
            wait_for(LOCK_TIMEOUT, || try_lock(&lock))?,
            "{} is in use by another flashsale; stop it, or choose another folder with --data-dir",
            path.display()
        );
        unless_missing(fs::remove_file(path.join(URLS)))?;
        let folder = Folder { path, _lock: lock };
        if folder.path.join(POSTGRES_NEXT).exists() {
            folder.move_next_postgres_in()?;
        }
        Ok(folder)
    }

    pub fn postgres_draft(&self) -> ServerDir {
        ServerDir(self.path.join(POSTGRES_DRAFT))
    }

    /// Returns where the earlier database now is. The first rename decides the matter: after a
    /// crash, the next claim does the rest.
    pub fn adopt_postgres_draft(&self) -> Result<Option<PathBuf>> {
        fs::rename(self.path.join(POSTGRES_DRAFT), self.path.join(POSTGRES_NEXT))?;
        File::open(&self.path)?.sync_all()?;
        self.move_next_postgres_in()
    }

    fn move_next_postgres_in(&self) -> Result<Option<PathBuf>> {
        let home = self.home(Service::Postgres).0;
        let aside = self.path.join(format!("postgres.before-{}", chrono::Utc::now().timestamp()));
        let moved = unless_missing(fs::rename(&home, &aside))?;
        fs::rename(self.path.join(POSTGRES_NEXT), home)?;
        File::open(&self.path)?.sync_all()?;
        Ok(moved.map(|()| aside))
    }

    pub fn home(&self, service: Service) -> ServerDir {
        ServerDir(self.path.join(service.to_string()))
    }

    pub fn publish(&self, urls: &Urls) -> Result<()> {
        write_private(&self.path.join(URLS), &serde_json::to_string_pretty(urls)?)
    }
}

pub fn published_urls(dir: &Path) -> Result<Urls> {
    let unreadable = || format!("cannot read the data folder {}", dir.display());
    if let Some(lock) = unless_missing(File::open(dir.join(LOCK))).with_context(unreadable)?
        && let Err(TryLockError::WouldBlock) = lock.try_lock_shared()
        && let Some(urls) = unless_missing(fs::read(dir.join(URLS))).with_context(unreadable)?
    {
        return serde_json::from_slice(&urls).with_context(unreadable);
    }
    bail!(
        "nothing is running in {}; run `flashsale up` first, or name its folder with --data-dir",
        dir.display()
    )
}

/// One server's part of the data folder.
#[derive(Clone)]
pub struct ServerDir(PathBuf);

impl ServerDir {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn data(&self) -> PathBuf {
        self.0.join("data")
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn read(&self, name: &str) -> Result<Option<String>> {
        let path = self.file(name);
        let text = unless_missing(fs::read_to_string(&path))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(text.map(|text| text.trim().to_owned()))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        write_private(&self.file(name), text)
    }
}

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn open_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).mode(0o600).open(path)
}

/// Replaces a file in one step. A temporary file is made with mode 0600.
fn write_private(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = NamedTempFile::new_in(path.with_file_name(""))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        io::Result::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn try_lock(file: &File) -> Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => {
            Err(error).context("cannot lock files in the data folder")
        }
    }
}

pub fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
