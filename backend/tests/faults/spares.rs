//! A second PostgreSQL and a second Redis, for a service's address to move to.

use std::os::unix::fs::chown;
use std::process::Stdio;

use fred::prelude::{Builder, ClientLike, Config};
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, geteuid};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::process::{Child, Command};
use url::Url;

use crate::harness::{Port, ROOT, until};

const NOBODY: u32 = 65_534;

pub struct Spare {
    pub url: String,
    pub port: Port,
    server: Child,
    _dir: TempDir,
}

/// Sends one command on a connection of its own, and returns the reply if it is text.
pub async fn tell_redis(url: &str, command: &str) -> Option<String> {
    let redis = Builder::from_config(Config::from_url(url).unwrap()).build().unwrap();
    redis.init().await.ok()?;
    let mut words = command.split(' ');
    let name = words.next().unwrap().to_owned();
    let reply = redis.custom(fred::cmd!(name), words.collect()).await.ok();
    let _ = redis.quit().await;
    reply
}

impl Spare {
    fn start(command: &mut Command, like: &str, port: Port, dir: TempDir) -> Self {
        let mut url = Url::parse(like).unwrap();
        url.set_port(Some(port.number)).unwrap();
        let server = command.current_dir(&dir).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Self { url: url.into(), port, server: server.unwrap(), _dir: dir }
    }

    /// A streaming standby of the PostgreSQL at `primary`.
    pub async fn postgres(primary: &str) -> Self {
        let (dir, port) = (TempDir::new().unwrap(), Port::reserve());
        let bin =
            Command::new(format!("{ROOT}/scripts/postgres-bin")).output().await.unwrap().stdout;
        let program = |name| {
            let mut command =
                Command::new(format!("{}/{name}", str::from_utf8(&bin).unwrap().trim()));
            if geteuid().is_root() {
                chown(&dir, Some(NOBODY), None).unwrap();
                command.uid(NOBODY).gid(NOBODY);
            }
            command.current_dir(&dir).args(["-D", "data"]);
            command
        };
        let copy = program("pg_basebackup")
            .args(["-R", "--no-sync", "-c", "fast", "-d", primary])
            .output()
            .await
            .unwrap();
        assert!(copy.status.success(), "{copy:?}");
        let mut server = program("postgres");
        server.args([
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-N",
            "300",
            "-F",
            "-p",
            &port.number.to_string(),
        ]);
        let spare = Self::start(&mut server, primary, port, dir);
        until("the standby answers", async || PgConnection::connect(&spare.url).await.is_ok())
            .await;
        spare
    }

    /// An empty Redis with the password of the one at `like`.
    pub async fn redis(like: &str) -> Self {
        let (dir, port) = (TempDir::new().unwrap(), Port::reserve());
        let password = Url::parse(like).unwrap().password().unwrap().to_owned();
        let mut server = Command::new("redis-server");
        server.args(["--bind", "127.0.0.1", "--save", "", "--port", &port.number.to_string()]);
        let spare = Self::start(server.args(["--requirepass", &password]), like, port, dir);
        until("the spare Redis answers", async || tell_redis(&spare.url, "PING").await.is_some())
            .await;
        spare
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        // Both servers stop promptly at this, and PostgreSQL takes its children along.
        let _ = self.server.id().map(|id| kill(Pid::from_raw(id as i32), Signal::SIGINT));
    }
}

/// Makes the Redis at `url` a replica of the one at `primary`.
pub async fn replicate(url: &str, primary: &str) {
    let address = Url::parse(primary).unwrap();
    tell_redis(primary, "CONFIG SET repl-diskless-sync-delay 0").await.unwrap();
    tell_redis(url, &format!("CONFIG SET masterauth {}", address.password().unwrap()))
        .await
        .unwrap();
    tell_redis(url, &format!("REPLICAOF 127.0.0.1 {}", address.port().unwrap())).await.unwrap();
}

/// Swaps two servers' roles as a managed service does: the old primary keeps its connections.
pub async fn fail_over(primary: &str, replica: &str) {
    replicate(replica, primary).await;
    until("the replica has caught up", async || {
        tell_redis(replica, "INFO replication").await.unwrap().contains("master_link_status:up")
    })
    .await;
    tell_redis(replica, "REPLICAOF NO ONE").await.unwrap();
    replicate(primary, replica).await;
}
