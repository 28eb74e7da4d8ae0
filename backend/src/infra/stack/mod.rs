//! A private PostgreSQL, Redis and NATS, run from the system's binaries in one data folder.
//!
//! A folder has one owner at a time, and its servers never outlive that owner, however it ends.
//! They listen on loopback behind generated passwords, at addresses that hold while the stack runs.

mod address;
mod folder;
mod nats;
mod postgres;
mod process;
mod programs;
mod redis;
mod server;
mod stopped;
mod wait;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use folder::Folder;
pub use folder::default_dir;
pub use programs::{find as find_program, newer_postgres, postgres_client_dir};
use serde::{Deserialize, Serialize};
use server::Server;
pub use stopped::StoppedFolder;
use tokio::task::spawn_blocking;

/// Where the servers listen. The URLs hold passwords, so there is no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Urls {
    pub database: String,
    pub redis: String,
    pub nats: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Service {
    Postgres,
    Redis,
    Nats,
}

/// The three running servers. Threads watch them, so a stack may outlive the runtime that started
/// it. Dropping it stops them, and blocks until they are gone.
pub struct Stack {
    urls: Urls,
    nats: Arc<Server>,
    redis: Arc<Server>,
    postgres: Arc<Server>,
    folder: Folder,
}

impl Stack {
    /// Starts the servers in `dir`, creating it if need be, and returns once all accept connections.
    pub async fn start(dir: &Path) -> Result<Stack> {
        let dir = dir.to_owned();
        spawn_blocking(move || Self::start_blocking(&dir)).await?
    }

    fn start_blocking(dir: &Path) -> Result<Stack> {
        let folder = Folder::claim(dir)?;
        // The other two boot while PostgreSQL, the slowest, creates its cluster.
        let nats = Server::start(folder.home(Service::Nats), Service::Nats, nats::prepare)?;
        let redis = Server::start(folder.home(Service::Redis), Service::Redis, redis::prepare)?;
        let postgres =
            Server::start(folder.home(Service::Postgres), Service::Postgres, postgres::prepare)?;
        for server in [&nats, &redis, &postgres] {
            server.wait_until_ready()?;
            server.supervise()?;
        }
        if let Some(version) = postgres::data_version(&folder.home(Service::Postgres))?
            && let Some(newest) = newer_postgres(&version)
        {
            tracing::warn!(
                "the data folder still needs PostgreSQL {version}; before removing that, stop the \
                 shop and run `flashsale upgrade-postgres` to move it to {newest}"
            );
        }
        let urls = Urls { database: postgres.url(), redis: redis.url(), nats: nats.url() };
        folder.publish(&urls)?;
        Ok(Stack { urls, nats, redis, postgres, folder })
    }

    /// The URLs of the stack that is running in `dir`.
    pub fn find(dir: &Path) -> Result<Urls> {
        folder::published_urls(dir)
    }

    pub fn urls(&self) -> &Urls {
        &self.urls
    }

    /// Shuts the servers down cleanly: NATS, Redis, then PostgreSQL.
    pub async fn stop(self) {
        if let Err(error) = spawn_blocking(move || drop(self)).await {
            tracing::error!(%error, "the private servers did not stop cleanly");
        }
    }

    /// The server's process id, or `None` while it is down.
    pub fn pid(&self, service: Service) -> Option<u32> {
        self.server(service).pid()
    }

    /// Kills a server as a crash would, and keeps it down until [`Stack::resume`].
    pub async fn halt(&self, service: Service) {
        let server = self.server(service).clone();
        if let Err(error) = spawn_blocking(move || server.halt()).await {
            tracing::error!(%error, %service, "could not halt the server");
        }
    }

    /// Starts a halted server at its old address, and returns once it accepts connections.
    pub async fn resume(&self, service: Service) -> Result<()> {
        let server = self.server(service).clone();
        spawn_blocking(move || server.resume()).await?
    }

    /// The folder with a server's stored data and nothing else. Removing it while Redis or NATS is
    /// halted brings that server back empty.
    pub fn data_dir(&self, service: Service) -> PathBuf {
        self.folder.home(service).data()
    }

    fn server(&self, service: Service) -> &Arc<Server> {
        match service {
            Service::Postgres => &self.postgres,
            Service::Redis => &self.redis,
            Service::Nats => &self.nats,
        }
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        for server in [&self.nats, &self.redis, &self.postgres] {
            server.stop();
        }
    }
}
