//! One server, kept running at one address.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::Service;
use super::address::Address;
use super::folder::{ServerDir, create_private_dir};
use super::process::{IdleDir, Process, failure};
use super::wait::wait_for;

/// Long enough for PostgreSQL to replay a full write-ahead log after a crash.
const START_LIMIT: Duration = Duration::from_secs(600);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// The least time between restarts, for a server that dies as soon as it starts.
const RESTART_INTERVAL: Duration = Duration::from_secs(1);

/// What differs between the three servers.
pub trait Engine: Send + Sync {
    /// Readies the home, in which no process is left, and says what to run there.
    fn command(&self, home: &ServerDir, address: &Address) -> Result<Command>;
    fn is_ready(&self, home: &ServerDir, address: &Address) -> bool;
    fn url(&self, address: &Address) -> String;
}

pub struct Server {
    service: Service,
    engine: Box<dyn Engine>,
    home: ServerDir,
    address: Address,
    /// `None` while the server is meant to be down.
    process: Mutex<Option<Process>>,
}

impl Server {
    pub fn start<E: Engine + 'static>(
        home: ServerDir,
        service: Service,
        prepare: fn(&ServerDir) -> Result<E>,
    ) -> Result<Arc<Server>> {
        create_private_dir(home.path())?;
        // What is left of an earlier run must give up its port before one is chosen.
        IdleDir::wait(&home)?;
        let address = Address::reserve(&home)?;
        let engine = Box::new(prepare(&home)?);
        let server = Server { service, engine, home, address, process: Mutex::new(None) };
        *server.process.lock() = Some(server.spawn()?);
        Ok(Arc::new(server))
    }

    fn spawn(&self) -> Result<Process> {
        let idle_dir = IdleDir::wait(&self.home)?;
        Process::spawn(self.engine.command(&self.home, &self.address)?, &self.home, idle_dir)
    }

    pub fn wait_until_ready(&self) -> Result<()> {
        let is_ready = || self.engine.is_ready(&self.home, &self.address);
        wait_for(START_LIMIT, || Ok(self.pid().is_none() || is_ready()))?;
        if self.pid().is_some() && is_ready() {
            return Ok(());
        }
        Err(failure(&format!("{} did not start", self.service), &self.home))
    }

    /// Restarts the server whenever it dies, for as long as this value lives.
    pub fn supervise(self: &Arc<Self>) -> Result<()> {
        let server = Arc::downgrade(self);
        let watch = move || {
            while let Some(died) = server.upgrade().map(|server| server.restart_if_dead()) {
                std::thread::sleep(if died { RESTART_INTERVAL } else { WATCH_INTERVAL });
            }
        };
        let thread = std::thread::Builder::new().name(format!("watch-{}", self.service));
        thread.spawn(watch).map(drop).context("cannot start a thread")
    }

    fn restart_if_dead(&self) -> bool {
        let mut process = self.process.lock();
        let Some(status) = process.as_mut().and_then(Process::exit_status) else { return false };
        let death = failure(&format!("{} died ({status})", self.service), &self.home);
        tracing::warn!("restarting: {death}");
        match self.spawn() {
            Ok(restarted) => *process = Some(restarted),
            Err(error) => tracing::error!("cannot restart {}: {error:#}", self.service),
        }
        true
    }

    pub fn url(&self) -> String {
        self.engine.url(&self.address)
    }

    pub fn pid(&self) -> Option<u32> {
        let mut process = self.process.lock();
        let process = process.as_mut()?;
        process.exit_status().is_none().then(|| process.id())
    }

    pub fn stop(&self) {
        *self.process.lock() = None;
    }

    pub fn halt(&self) {
        let mut process = self.process.lock();
        if let Some(process) = process.take() {
            process.kill();
        }
        // PostgreSQL's sessions go on answering for a moment after their parent's death.
        if let Err(error) = IdleDir::wait(&self.home) {
            tracing::error!("{} is not fully down: {error:#}", self.service);
        }
    }

    pub fn resume(&self) -> Result<()> {
        let mut process = self.process.lock();
        if process.as_mut().is_none_or(|process| process.exit_status().is_some()) {
            *process = Some(self.spawn()?);
        }
        drop(process);
        self.wait_until_ready()
    }
}
