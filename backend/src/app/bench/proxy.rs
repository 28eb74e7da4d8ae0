//! nginx with the shipped configuration in front of a rehearsal's nodes, speaking TLS and HTTP/2.

use std::fs::Permissions;
use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;
use tokio::net::TcpStream;

use crate::infra::stack::find_program;

const SHIPPED: &str = include_str!("../../../../deploy/nginx.conf");
/// These are in the shipped configuration, and are replaced.
const FIRST_NODE: &str = "127.0.0.1:8081";
const SECOND_NODE: &str = "127.0.0.1:8082";
const LISTEN: &str = "listen 8000 backlog=65535;";
/// As it sets `worker_connections`, for a worker on each core.
pub const CONNECTIONS_PER_WORKER: u64 = 32_768;
const MAKE_CERTIFICATE: &str = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
    -subj /CN=rehearsal -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE \
    -keyout key.pem -out certificate.pem";
const RETRY_AFTER: Duration = Duration::from_millis(25);
const MAX_TRIES: usize = 400;

pub struct Proxy {
    pub address: SocketAddr,
    /// In PEM. It signs itself.
    pub certificate: String,
    process: Child,
    _dir: TempDir,
}

impl Proxy {
    pub async fn start(nodes: &[SocketAddr]) -> anyhow::Result<Self> {
        let dir = TempDir::with_prefix("flashsale-proxy-")?;
        // Under root, nginx's workers run as another user, who must be able to pass through.
        std::fs::set_permissions(dir.path(), Permissions::from_mode(0o711))?;
        let mut openssl = Command::new(find_program("openssl", "openssl")?);
        let made = openssl.args(MAKE_CERTIFICATE.split(' ')).current_dir(&dir).output()?;
        ensure!(made.status.success(), "openssl: {}", String::from_utf8_lossy(&made.stderr));
        let certificate = std::fs::read_to_string(dir.path().join("certificate.pem"))?;

        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        std::fs::write(dir.path().join("nginx.conf"), configuration(address, nodes)?)?;
        let mut nginx = Command::new(find_program("nginx", "nginx")?);
        nginx.args(["-e", "stderr", "-g", "daemon off;", "-c", "nginx.conf", "-p"]).arg(dir.path());
        let process = nginx.stdin(Stdio::null()).spawn().context("cannot run nginx")?;
        let mut proxy = Self { address, certificate, process, _dir: dir };
        for _ in 0..MAX_TRIES {
            if TcpStream::connect(address).await.is_ok() {
                return Ok(proxy);
            }
            ensure!(proxy.process.try_wait()?.is_none(), "nginx did not start");
            tokio::time::sleep(RETRY_AFTER).await;
        }
        bail!("nginx does not answer")
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }
}

fn configuration(address: SocketAddr, nodes: &[SocketAddr]) -> anyhow::Result<String> {
    let known = [FIRST_NODE, SECOND_NODE, LISTEN].iter().all(|part| SHIPPED.contains(part));
    ensure!(known, "deploy/nginx.conf does not name its port and nodes as expected");
    let with_tls = format!(
        "listen {address} ssl http2 backlog=65535; ssl_protocols TLSv1.2 TLSv1.3;
         ssl_certificate certificate.pem; ssl_certificate_key key.pem;"
    );
    let adapt = |line: &str| match line.contains(FIRST_NODE) {
        true => nodes.iter().map(|node| line.replace(FIRST_NODE, &node.to_string())).join("\n"),
        false => line.replace(LISTEN, &with_tls),
    };
    Ok(SHIPPED.lines().filter(|line| !line.contains(SECOND_NODE)).map(adapt).join("\n"))
}

impl Drop for Proxy {
    /// SIGKILL would leave its workers running.
    fn drop(&mut self) {
        if matches!(self.process.try_wait(), Ok(None)) {
            let _ = kill(Pid::from_raw(self.pid().cast_signed()), Signal::SIGTERM);
            let _ = self.process.wait();
        }
    }
}
