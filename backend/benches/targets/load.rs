//! Ways to load a rig.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use flashsale::app::bench::{Connection, Crowd, Report, Rig};
use flashsale::types::SaleId;
use futures_util::future::try_join_all;
use indicatif::ProgressBar;
use itertools::Itertools;
use poem::listener::TcpAcceptor;
use tokio_util::task::AbortOnDropHandle;

use crate::sheet::per_second;

pub const CONNECTIONS: usize = 1000;
const PATIENCE: Duration = Duration::from_secs(300);

/// A new shop with one node.
pub async fn rig() -> anyhow::Result<Rig> {
    let mut rig = Rig::start(env!("CARGO_BIN_EXE_flashsale").into()).await?;
    rig.start_nodes(1, &[]).await?;
    Ok(rig)
}

pub async fn buyers(rig: &Rig, count: usize) -> anyhow::Result<Vec<String>> {
    rig.buyers(count, &ProgressBar::hidden()).await
}

/// Buyers who have their passes, and buy as fast as they can without polling.
pub fn buying<'a>(sales: &'a [SaleId], tokens: &'a [String]) -> Crowd<'a> {
    Crowd { sales, tokens, connections: CONNECTIONS, rate: None, passes_first: true, polls: false }
}

pub async fn run(rig: &Rig, crowd: Crowd<'_>) -> anyhow::Result<Report> {
    crowd.run(rig, &ProgressBar::hidden()).await
}

/// A server on loopback that answers every request with `body`, and its URL. It ends when it is dropped.
pub async fn answering(body: &'static str) -> anyhow::Result<(Answering, String)> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}", listener.local_addr()?);
    let server = poem::Server::new_with_acceptor(TcpAcceptor::from_tokio(listener)?);
    let serving = tokio::spawn(server.run(poem::endpoint::make_sync(move |_| body)));
    Ok((AbortOnDropHandle::new(serving), url))
}

pub type Answering = AbortOnDropHandle<std::io::Result<()>>;

pub struct Call<'a> {
    pub method: &'a str,
    pub path: String,
    pub token: &'a str,
    pub json: String,
}

pub fn get(path: impl Into<String>, token: &str) -> Call<'_> {
    Call { method: "GET", path: path.into(), token, json: String::new() }
}

pub struct Timing {
    pub rate: f64,
    pub median: Duration,
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, median {:.2} ms", per_second(self.rate), self.median.as_secs_f64() * 1000.0)
    }
}

/// Makes `count` calls on the first node, each of which must get one of the `expected` statuses.
pub async fn repeat<'a>(
    rig: &Rig,
    (count, connections): (usize, usize),
    expected: &[u16],
    call: impl Fn(usize) -> Call<'a>,
) -> anyhow::Result<Timing> {
    let started = Instant::now();
    let working = (0..connections).map(async |first| {
        let mut connection = Connection::open(rig.nodes[0].address).await?;
        let mut times = Vec::new();
        for Call { method, path, token, json } in (first..count).step_by(connections).map(&call) {
            let sent = Instant::now();
            let (status, body) = connection.call(method, &path, token, &json).await?;
            ensure!(
                expected.contains(&status),
                "{method} {path} got {status}: {}",
                String::from_utf8_lossy(body)
            );
            times.push(sent.elapsed());
        }
        Ok(times)
    });
    let times = try_join_all(working).await?.concat();
    let rate = count as f64 / started.elapsed().as_secs_f64();
    Ok(Timing { rate, median: times.into_iter().sorted().nth(count / 2).context("no calls")? })
}

/// Seconds until `done` is true.
pub async fn seconds_until(
    mut done: impl AsyncFnMut() -> anyhow::Result<bool>,
) -> anyhow::Result<f64> {
    let started = Instant::now();
    while !done().await? {
        ensure!(started.elapsed() < PATIENCE, "gave up waiting");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(started.elapsed().as_secs_f64())
}

/// CPU seconds that the nodes and their three servers spend during `work`.
pub async fn cpu_seconds_for<T>(
    rig: &Rig,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<(f64, T)> {
    let before = rig.cpu(None);
    let outcome = work.await?;
    Ok((rig.cpu(None).since(&before).of_servers().context("no CPU figure")?, outcome))
}

/// CPU seconds that the machine has spent on everything but this process, which makes the load.
pub fn server_cpu_seconds() -> anyhow::Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let ticks = |file: &str, fields: &[usize]| {
        let text = std::fs::read_to_string(file)?;
        let words: Vec<_> = text.split_whitespace().collect();
        anyhow::Ok(fields.iter().map(|field| words[*field].parse::<f64>()).sum::<Result<f64, _>>()?)
    };
    // User, nice, system and both kinds of interrupt; then this process's user and system.
    Ok((ticks("/proc/stat", &[1, 2, 3, 6, 7])? - ticks("/proc/self/stat", &[13, 14])?)
        / TICKS_PER_SECOND)
}
