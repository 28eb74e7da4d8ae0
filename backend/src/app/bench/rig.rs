//! Throwaway services, and nodes on them that know none of the operator's settings: a rehearsal can
//! reach no real database, payment account, webhook or mailbox.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use serde_json::{Value, json};
use sqlx::PgPool;
use strum::VariantArray;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::Connection;
use super::cpu::Cpu;
use super::proxy::Proxy;
use crate::access::{Scope, tokens};
use crate::infra::postgres;
use crate::infra::stack::{Service, Stack};
use crate::types::{AccountId, SaleId, Timestamp};

const BUYERS_PER_CALL: usize = 1000;
const SALE_LENGTH: Duration = Duration::from_secs(24 * 3600);
const RETRY_AFTER: Duration = Duration::from_millis(50);
const MAX_TRIES: usize = 400;

/// Fields are dropped in order: the nodes, then their services, then the folder.
pub struct Rig {
    pub nodes: Vec<Node>,
    pub db: PgPool,
    /// An API token with every scope.
    pub token: String,
    binary: PathBuf,
    pub stack: Stack,
    pub dir: TempDir,
}

pub struct Node {
    pub address: SocketAddr,
    process: Child,
}

impl Node {
    /// A file about the process from Linux's `/proc`.
    pub fn proc_file(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.process.id()?)).ok()
    }

    /// The most memory that it has had resident, where the system says.
    pub fn peak_memory_mb(&self) -> Option<f64> {
        let status = self.proc_file("status")?;
        let kib = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?
            .split_whitespace()
            .next()?;
        Some(kib.parse::<f64>().ok()? * 1024.0 / 1e6)
    }
}

impl Rig {
    pub const MAX_NODES: u8 = 16;

    /// Starts the services, and no node yet. `binary` is the `flashsale` to run as nodes.
    pub async fn start(binary: PathBuf) -> anyhow::Result<Self> {
        rlimit::increase_nofile_limit(u64::MAX)?;
        let dir = TempDir::with_prefix("flashsale-bench-")?;
        let stack = Stack::start(dir.path()).await?;
        let db = postgres::open(&stack.urls().database).await?;
        let token = tokens::create(&db, "bench", Scope::VARIANTS, None).await?.token;
        Ok(Self { nodes: Vec::new(), db, token, binary, stack, dir })
    }

    /// Replaces the nodes with `count` new ones, started with these flags.
    pub async fn start_nodes(&mut self, count: usize, flags: &[&str]) -> anyhow::Result<()> {
        for mut node in self.nodes.drain(..) {
            node.process.kill().await?;
        }
        let urls = self.stack.urls();
        for _ in 0..count {
            let mut process = Command::new(&self.binary)
                .args(["serve", "--listen", "127.0.0.1:0", "--log", "flashsale=warn"])
                .args(flags)
                .env_clear()
                .env("FLASHSALE_DATABASE_URL", &urls.database)
                .env("FLASHSALE_REDIS_URL", &urls.redis)
                .env("FLASHSALE_NATS_URL", &urls.nats)
                .stdout(Stdio::piped())
                .kill_on_drop(true)
                .spawn()?;
            let mut greeting = String::new();
            BufReader::new(process.stdout.as_mut().context("no pipe")?)
                .read_line(&mut greeting)
                .await?;
            let (_, address) =
                greeting.trim().split_once("http://").context("a node did not start")?;
            self.nodes.push(Node { address: address.parse()?, process });
        }
        Ok(())
    }

    /// Calls the first node as an administrator, and expects success.
    pub async fn call(&self, method: &str, path: &str, body: &Value) -> anyhow::Result<Value> {
        let mut connection = Connection::open(self.nodes[0].address).await?;
        let json = if body.is_null() { String::new() } else { body.to_string() };
        let (status, answer) = connection.call(method, path, &self.token, &json).await?;
        ensure!(status < 300, "{method} {path} got {status}: {}", String::from_utf8_lossy(answer));
        Ok(serde_json::from_slice(answer).unwrap_or_default())
    }

    /// A live sale with no challenge, changed by `options`, once every node shows it.
    pub async fn sale(&self, units: u32, options: &Value) -> anyhow::Result<SaleId> {
        let product = json!({"name": "Rehearsal", "list_price": 19_900, "currency": "USD"});
        let mut terms = json!({
            "product_id": self.call("POST", "/admin/products", &product).await?["id"],
            "price": 9900, "total_stock": units, "published": true, "challenge_policy": "never",
            "starts_at": Timestamp::now(), "ends_at": Timestamp::now() + SALE_LENGTH,
        });
        for (name, value) in options.as_object().into_iter().flatten() {
            terms[name] = value.clone();
        }
        let sale: SaleId =
            serde_json::from_value(self.call("POST", "/admin/sales", &terms).await?["id"].take())?;
        for node in &self.nodes {
            let (mut connection, path, mut tries) =
                (Connection::open(node.address).await?, format!("/sales/{sale}"), 0);
            while connection.call("GET", &path, "", "").await?.0 != 200 {
                tries += 1;
                ensure!(tries < MAX_TRIES, "a node does not show the sale");
                tokio::time::sleep(RETRY_AFTER).await;
            }
        }
        Ok(sale)
    }

    /// Signs in `count` new buyers, and returns their tokens.
    pub async fn buyers(
        &self,
        count: usize,
        progress: &ProgressBar,
    ) -> anyhow::Result<Vec<String>> {
        let sign_in = async |first: usize| {
            let buyers = (first..count)
                .take(BUYERS_PER_CALL)
                .map(|_| json!({"external_id": AccountId::generate()}));
            let request = json!({"buyers": buyers.collect::<Vec<_>>()});
            let sessions = self.call("POST", "/admin/buyer-sessions", &request).await?;
            let items = sessions["items"].as_array().context("no sessions")?;
            progress.inc(items.len() as u64);
            anyhow::Ok(
                items
                    .iter()
                    .filter_map(|item| Some(item["token"].as_str()?.to_owned()))
                    .collect::<Vec<_>>(),
            )
        };
        stream::iter((0..count).step_by(BUYERS_PER_CALL))
            .map(sign_in)
            .buffered(2)
            .try_concat()
            .await
    }

    pub fn peak_node_memory_mb(&self) -> Option<f64> {
        self.nodes.iter().filter_map(Node::peak_memory_mb).reduce(f64::max)
    }

    /// The processor time used so far.
    pub fn cpu(&self, proxy: Option<&Proxy>) -> Cpu {
        let nodes = self.nodes.iter().map(|node| ("nodes", node.process.id()));
        Cpu::of(nodes.chain([
            ("PostgreSQL", self.stack.pid(Service::Postgres)),
            ("Redis", self.stack.pid(Service::Redis)),
            ("NATS", self.stack.pid(Service::Nats)),
            ("nginx", proxy.map(Proxy::pid)),
        ]))
    }

    /// Units in committed orders, and purchases committed to a line.
    pub async fn taken(&self, sales: &[SaleId]) -> sqlx::Result<(i64, i64)> {
        let row = sqlx::query!(
            r#"select sum(total_stock - free) as "sold!", sum(waiters) as "waiting!" from variants where sale_id = any($1)"#,
            sales as &[SaleId]
        );
        row.fetch_one(&self.db).await.map(|row| (row.sold, row.waiting))
    }
}
