//! What the figures are measured against, and the outside tools that measure it.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Stdio;

use anyhow::{Context, ensure};
use flashsale::app::bench::Rig;
use itertools::Itertools;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::process::{Child, Command};

use crate::load::seconds_until;

async fn output_of(command: &mut Command) -> anyhow::Result<String> {
    let output = command
        .output()
        .await
        .with_context(|| format!("cannot run {:?}", command.as_std().get_program()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn number_after(text: &str, label: &str) -> anyhow::Result<f64> {
    let number = text.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(number.with_context(|| format!("no {label} in {text}"))?.parse()?)
}

/// Orders per second with one transaction each, from 16 clients straight into the rig's PostgreSQL.
pub async fn one_transaction_per_order(rig: &Rig) -> anyhow::Result<f64> {
    let tables = "create table plain_stock (id int primary key, units int check (units >= 0));
        create table plain_orders (id bigserial primary key, buyer int, at timestamptz default now());
        insert into plain_stock values (1, 100000000)";
    sqlx::raw_sql(tables).execute(&rig.db).await?;
    let script = rig.dir.path().join("order.sql");
    let order = "\\set buyer random(1, 1000000)\nbegin;\nupdate plain_stock set units = units - 1 where id = 1;\n\
        insert into plain_orders (buyer) values (:buyer);\ncommit;\n";
    std::fs::write(&script, order)?;
    let mut pgbench = Command::new("pgbench");
    pgbench.args("--no-vacuum --client 16 --jobs 2 --time 5 --protocol prepared --file".split(' '));
    number_after(&output_of(pgbench.arg(script).arg(&rig.stack.urls().database)).await?, "tps = ")
}

/// Requests per second from wrk on 64 connections, all of which must be answered, and with
/// `status`'s class.
pub async fn wrk(
    rig: &Rig,
    server: SocketAddr,
    method: &str,
    path: &str,
    status: u16,
) -> anyhow::Result<f64> {
    let script = rig.dir.path().join("request.lua");
    let as_an_app_sends_it = "wrk.method, wrk.body = 'POST', '{\"quantity\":1}'
        wrk.headers['Content-Type'] = 'application/json'
        wrk.headers['Authorization'] = 'Bearer fss_' .. string.rep('x', 43)";
    std::fs::write(&script, if method == "POST" { as_an_app_sends_it } else { "" })?;
    let mut wrk = Command::new("wrk");
    wrk.args("--threads 1 --connections 64 --duration 1s --script".split(' '));
    let report = output_of(wrk.arg(script).arg(format!("http://{server}/api/v1{path}"))).await?;
    let failed = report.contains("Socket errors") || report.contains("Non-2xx") != (status >= 400);
    ensure!(!failed, "{report}");
    number_after(&report, "Requests/sec:")
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Scheduling {
    /// `SCHED_BATCH`, as a node's threads have.
    Batch,
    /// Linux's default.
    Other,
}

/// nginx, with a worker for each core, answering every request with the same bytes.
pub struct Nginx {
    pub address: SocketAddr,
    process: Child,
}

impl Nginx {
    pub async fn start(
        rig: &Rig,
        scheduling: Scheduling,
        status: u16,
        body: &str,
    ) -> anyhow::Result<Self> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        // One word of nginx's configuration holds 4 kB at most.
        let pieces: Vec<String> =
            body.chars().chunks(1000).into_iter().map(Iterator::collect).collect();
        let quoted = pieces.iter().map(|piece| piece.replace('\\', "\\\\").replace('\'', "\\'"));
        let variables = quoted
            .enumerate()
            .map(|(n, piece)| format!("geo $piece{n} {{ default '{piece}'; }}"))
            .join("\n");
        let whole = (0..pieces.len()).map(|n| format!("${{piece{n}}}")).join("");
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let configuration = format!(
            "daemon off; worker_processes auto; pid nginx.pid; error_log stderr; events {{}}
             http {{
                 access_log off; keepalive_requests 100000000; default_type application/json; {}
                 {variables}
                 server {{ listen {address} reuseport; return {status} '{whole}'; }}
             }}",
            folders.join(" ")
        );
        let policy: &str = scheduling.into();
        let prefix = rig.dir.path().join(format!("nginx-{policy}"));
        std::fs::create_dir_all(&prefix)?;
        std::fs::write(prefix.join("nginx.conf"), configuration)?;
        let mut nginx = Command::new("chrt");
        nginx
            .args([&format!("--{policy}"), "0", "nginx", "-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(prefix)
            .stdin(Stdio::null());
        let nginx = Self { address, process: nginx.spawn().context("cannot run chrt")? };
        seconds_until(async || Ok(TcpStream::connect(address).is_ok())).await?;
        Ok(nginx)
    }
}

impl Drop for Nginx {
    /// SIGKILL would leave its workers running.
    fn drop(&mut self) {
        if let Some(id) = self.process.id() {
            let _ = kill(Pid::from_raw(id as i32), Signal::SIGTERM);
        }
    }
}
