//! The private NATS, with JetStream stored in the data folder.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;

use super::address::{Address, USER};
use super::folder::ServerDir;
use super::programs;
use super::server::Engine;

/// Each shop's queue reserves its full size, and by default NATS refuses one once they add up to most of
/// the free disk. The queues are nearly always empty.
const MAX_RESERVED: &str = "1TB";

const CONFIG_FILE: &str = "nats.conf";

pub struct Nats(PathBuf);

pub fn prepare(_: &ServerDir) -> Result<Nats> {
    programs::find("nats-server", "nats-server").map(Nats)
}

impl Engine for Nats {
    fn command(
        &self,
        home: &ServerDir,
        Address { socket, password, .. }: &Address,
    ) -> Result<Command> {
        let config = format!(
            "listen: \"{socket}\"\n\
             authorization {{ user: \"{USER}\", password: \"{password}\" }}\n\
             jetstream {{ store_dir: \"data\", max_file_store: {MAX_RESERVED} }}\n"
        );
        home.write(CONFIG_FILE, &config)?;
        let mut command = Command::new(&self.0);
        command.args(["--config", CONFIG_FILE]).current_dir(home.path()).stdin(Stdio::null());
        Ok(command)
    }

    /// The server greets clients only after JetStream has recovered its streams.
    fn is_ready(&self, _: &ServerDir, address: &Address) -> bool {
        address.answers("", "INFO ")
    }

    fn url(&self, Address { socket, password, .. }: &Address) -> String {
        format!("nats://{USER}:{password}@{socket}")
    }
}
