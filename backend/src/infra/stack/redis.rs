//! The private Redis. The gate can be rebuilt from the ledger, so nothing is saved unasked; but
//! losing single keys would corrupt it, so nothing is evicted.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;

use super::address::Address;
use super::folder::{ServerDir, create_private_dir};
use super::programs;
use super::server::Engine;

const CONFIG_FILE: &str = "redis.conf";

pub struct Redis(PathBuf);

pub fn prepare(_: &ServerDir) -> Result<Redis> {
    programs::find("redis-server", "redis").map(Redis)
}

impl Engine for Redis {
    fn command(
        &self,
        home: &ServerDir,
        Address { socket, password, .. }: &Address,
    ) -> Result<Command> {
        create_private_dir(&home.data())?;
        let (ip, port) = (socket.ip(), socket.port());
        let config = format!(
            "bind {ip}\n\
             port {port}\n\
             requirepass {password}\n\
             dir data\n\
             save \"\"\n\
             appendonly no\n\
             maxmemory-policy noeviction\n"
        );
        home.write(CONFIG_FILE, &config)?;
        let mut command = Command::new(&self.0);
        command.arg(CONFIG_FILE).current_dir(home.path()).stdin(Stdio::null());
        Ok(command)
    }

    fn is_ready(&self, _: &ServerDir, address: &Address) -> bool {
        address.answers(&format!("AUTH {}\r\nPING\r\n", address.password), "+OK\r\n+PONG")
    }

    fn url(&self, Address { socket, password, .. }: &Address) -> String {
        format!("redis://:{password}@{socket}")
    }
}
