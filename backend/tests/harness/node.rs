use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::NamedTempFile;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::PATIENCE;

/// The binary, untouched by the developer's own settings.
pub fn flashsale() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flashsale"));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("FLASHSALE_")) {
        command.env_remove(name);
    }
    command.stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// A serving process. Dropping it kills it, and shows its log if the test is failing.
pub struct Node {
    /// Such as `http://127.0.0.1:41234`.
    pub origin: String,
    process: Child,
    log: NamedTempFile,
}

impl Node {
    pub async fn start(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut process =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut node = Self { origin: String::new(), process, log };
        while node.origin.is_empty() {
            let line = tokio::time::timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap();
            let line = line.expect("the node stopped before it listened");
            node.origin = line.strip_prefix("Listening on ").unwrap_or_default().to_owned();
        }
        tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
        node
    }

    pub fn pid(&self) -> u32 {
        self.process.id().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.pid() as i32), signal).unwrap();
    }

    /// Sends `signal` and waits for the process to end.
    pub async fn stop(&mut self, signal: Signal) -> std::process::ExitStatus {
        self.signal(signal);
        tokio::time::timeout(PATIENCE, self.process.wait()).await.unwrap().unwrap()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let tail: Vec<_> = log.lines().rev().take(30).collect();
            eprintln!("--- log of {}\n{}", self.origin, itertools::join(tail.iter().rev(), "\n"));
        }
    }
}
