//! A child process that cannot outlive this one.
//!
//! Each child shares a process group with a *tether*: a shell that waits on a pipe from this
//! process and interrupts the group when the pipe closes, as it does even on SIGKILL. The group
//! also keeps the terminal's Ctrl-C from the child, so the API can drain first.
//!
//! A child's output is its locked log file, which all its descendants inherit. So the lock is free
//! exactly when none of them is left, whatever has happened to their process ids.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getpgid};

use super::folder::{ServerDir, open_private, try_lock};
use super::wait::wait_for;

const TETHER: &str = "trap '' HUP INT; read -r _; kill -s INT 0; kill -s CONT 0";
const LOG_FILE: &str = "log";
const PID_FILE: &str = "pid";
/// Long enough for PostgreSQL's last checkpoint after a rush.
const STOP_LIMIT: Duration = Duration::from_secs(60);
/// A longer log is emptied when its server starts.
const MAX_KEPT_LOG_BYTES: u64 = 8 << 20;
const QUOTED_LOG_LINES: usize = 3;

/// Proof that no earlier process is left in a server's home: its log, locked.
pub struct IdleDir(File);

impl IdleDir {
    /// Waits for earlier processes to end, stopping a server that lost both its owner and its tether.
    pub fn wait(home: &ServerDir) -> Result<IdleDir> {
        let log = open_private(&home.file(LOG_FILE))?;
        for signal in [Signal::SIGINT, Signal::SIGKILL] {
            if !try_lock(&log)? {
                if let Some(orphan) = recorded_process(home) {
                    send(orphan, signal);
                }
                wait_for(STOP_LIMIT, || try_lock(&log))?;
            }
        }
        ensure!(
            try_lock(&log)?,
            "a process from an earlier run still has {} open; end it and try again",
            home.file(LOG_FILE).display()
        );
        if log.metadata()?.len() > MAX_KEPT_LOG_BYTES {
            log.set_len(0)?;
        }
        Ok(IdleDir(log))
    }
}

/// The last child started here. A stranger that was given its id is not in its group as well.
fn recorded_process(home: &ServerDir) -> Option<Pid> {
    let record = home.read(PID_FILE).ok()??;
    let ids = record.split(' ').map(|id| id.parse().ok().filter(|id| *id > 1).map(Pid::from_raw));
    let (pid, group) = ids.collect_tuple()?;
    pid.filter(|pid| getpgid(Some(*pid)).is_ok_and(|actual| Some(actual) == group))
}

/// Dropping it asks the child to shut down and waits for that.
pub struct Process {
    child: Child,
    tether: Child,
}

impl Process {
    pub fn spawn(mut command: Command, home: &ServerDir, IdleDir(log): IdleDir) -> Result<Process> {
        let mut tether = Command::new("/bin/sh")
            .args(["-c", TETHER])
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot run /bin/sh")?;
        let group = tether.id().cast_signed();
        // The servers get none of this process's settings, some of which are secrets.
        command.env_clear().env("LC_ALL", "C").env("PATH", "/usr/bin:/bin").process_group(group);
        let spawned = log.try_clone().and_then(|copy| command.stdout(copy).stderr(log).spawn());
        let child = spawned
            .inspect_err(|_| drop(tether.wait()))
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let process = Process { child, tether };
        home.write(PID_FILE, &format!("{} {group}", process.id()))?;
        Ok(process)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub fn wait(mut self) -> Result<ExitStatus> {
        Ok(self.child.wait()?)
    }

    pub fn kill(mut self) {
        let _ = self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.exit_status().is_none() {
            // To all three servers SIGINT means a prompt, clean shutdown.
            send(Pid::from_raw(self.id().cast_signed()), Signal::SIGINT);
            let _ = wait_for(STOP_LIMIT, || Ok(self.exit_status().is_some()));
        }
        for child in [&mut self.child, &mut self.tether] {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// Signals a process, and wakes it in case it is frozen. One that has just ended needs neither.
fn send(pid: Pid, signal: Signal) {
    let _ = kill(pid, signal).and_then(|()| kill(pid, Signal::SIGCONT));
}

/// An error of one line that quotes the end of the log.
pub fn failure(what: &str, home: &ServerDir) -> anyhow::Error {
    let path = home.file(LOG_FILE);
    let log = fs::read(&path).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let last_lines = log.lines().filter(|line| !line.is_empty()).tail(QUOTED_LOG_LINES).join(" | ");
    anyhow!("{what}; {} ends with: {last_lines}", path.display())
}
