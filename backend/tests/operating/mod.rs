//! What an operator relies on: probes, metrics, logs, restarts, backups, clusters and TLS.

mod caddy;
mod clusters;
mod connecting;
mod mail;
mod nginx;
mod node;
mod outbox;
mod restore;
mod tls;

use std::path::Path;
use std::process::Stdio;

use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::harness::{Port, until};

/// A system program, which Debian may keep off an ordinary user's PATH.
fn program(name: &str, dir: &Path) -> Command {
    let mut command = Command::new(name);
    command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
    command.current_dir(dir).stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// What the command printed, given that it succeeds.
async fn output(command: &mut Command) -> String {
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Starts a server, and waits until it listens on `port`. Dropping the child kills it.
async fn listening(command: &mut Command, port: &Port) -> Child {
    let mut server = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    until("the server listens", async || {
        assert_eq!(server.try_wait().unwrap(), None, "{command:?} stopped");
        TcpStream::connect(port.to_string()).await.is_ok()
    })
    .await;
    server
}

/// Runs `name` on a configuration file of its own, which `flags` name as `conf`.
async fn server(name: &str, flags: &[&str], config: &str, dir: &Path, port: &Port) -> Child {
    let home = dir.join(port.number.to_string());
    std::fs::create_dir(&home).unwrap();
    std::fs::write(home.join("conf"), config).unwrap();
    listening(program(name, &home).args(flags), port).await
}
