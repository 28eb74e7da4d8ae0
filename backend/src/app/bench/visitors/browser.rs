//! Sends a visitor's requests as a browser does, and again when the pages would.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::ensure;
use itertools::Itertools;
use parking_lot::Mutex;
use tokio_rustls::TlsConnector;

use super::link::{Link, connector};
use super::stage::Stage;
use super::tally::{Tally, count};
use crate::access::SESSION_COOKIE;
use crate::app::bench::client::{Request, Response};

/// These three are as in `frontend/src/lib/`.
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(15);
const TIMEOUT: Duration = Duration::from_secs(35);
/// What a busy node asks for.
const RETRY_AFTER: Duration = Duration::from_secs(1);
const MAX_TRIES: u32 = 8;

/// About as much as a phone sends with each request.
const HEADERS: [(&str, &str); 8] = [
    (
        "user-agent",
        "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Mobile Safari/537.36 flashsale-bench",
    ),
    ("accept", "*/*"),
    ("accept-encoding", "gzip, deflate, br, zstd"),
    ("accept-language", "en-US,en;q=0.9"),
    ("referer", "https://shop.example/sales/00000000-0000-0000-0000-000000000000"),
    ("sec-fetch-dest", "empty"),
    ("sec-fetch-mode", "cors"),
    ("sec-fetch-site", "same-origin"),
];

/// The shop has been busy or out of reach for longer than a person waits.
#[derive(Debug, thiserror::Error)]
#[error("a visitor gave up: {0}")]
pub struct GaveUp(String);

/// What the browsers of one process share.
pub struct Network {
    pub stage: Stage,
    pub tally: Mutex<Tally>,
    tls: Option<TlsConnector>,
}

impl Network {
    pub fn new(stage: Stage) -> anyhow::Result<Self> {
        let tls = stage.certificate.as_deref().map(connector).transpose()?;
        Ok(Self { stage, tally: Mutex::default(), tls })
    }
}

/// A request. `route` is its method and path, with a `{}` for each of `values`.
#[derive(Default)]
pub struct Call<'a> {
    pub route: &'static str,
    pub values: &'a [&'a str],
    pub header: Option<(&'a str, &'a str)>,
    pub json: &'a str,
}

pub struct Browser {
    number: u32,
    server: SocketAddr,
    is_secure: bool,
    credentials: (&'static str, String),
    link: Option<Link>,
}

/// Half to one and a half times `period`, as the pages spread their timers.
pub fn jitter(period: Duration) -> Duration {
    period.mul_f64(0.5 + fastrand::f64())
}

impl Browser {
    pub fn new(network: &Network, number: u32, token: &str) -> Self {
        let servers = &network.stage.servers;
        Self {
            number,
            server: servers[number as usize % servers.len()],
            is_secure: network.tls.is_some(),
            credentials: ("cookie", format!("{SESSION_COOKIE}={token}")),
            link: None,
        }
    }

    /// The merchant's own server, which goes straight to a node.
    pub fn of_merchant(network: &Network) -> Self {
        let (server, token) = &network.stage.merchant;
        let credentials = ("authorization", format!("Bearer {token}"));
        Self { number: 0, server: *server, is_secure: false, credentials, link: None }
    }

    /// Returns any answer but those after which the pages ask again.
    pub async fn send(&mut self, network: &Network, call: Call<'_>) -> anyhow::Result<Response> {
        let line = call.route.split("{}").interleave(call.values.iter().copied()).join("");
        let (method, path) = line.split_once(' ').unwrap_or_default();
        let mut failures = 0;
        loop {
            let trying = Box::pin(self.try_once(network, method, path, &call));
            let outcome = tokio::time::timeout(TIMEOUT, trying).await;
            let outcome = outcome.map_err(anyhow::Error::from).flatten();
            count(&mut network.tally.lock().requests, call.route);
            let (kind, why, asked) = match outcome {
                Ok(answer) if !answer.is_transient() => return Ok(answer),
                Ok(Response { status, .. }) => {
                    (status.to_string(), status.to_string(), RETRY_AFTER)
                }
                Err(error) => {
                    self.link = None;
                    ("no answer".to_owned(), format!("{error:#}"), Duration::ZERO)
                }
            };
            count(&mut network.tally.lock().retries, kind);
            failures += 1;
            ensure!(failures < MAX_TRIES, GaveUp(why));
            let pause = (FIRST_RETRY * (1 << (failures - 1))).min(LONGEST_RETRY);
            tokio::time::sleep(asked + jitter(pause)).await;
        }
    }

    /// For what a page fetches while its own connection is busy. Over HTTP/1.1 that takes a second
    /// one, which is closed here as soon as it has served.
    pub async fn send_aside(
        &mut self,
        network: &Network,
        call: Call<'_>,
    ) -> anyhow::Result<Response> {
        if self.is_secure {
            return self.send(network, call).await;
        }
        let own = self.link.take();
        let answer = self.send(network, call).await;
        self.link = own;
        answer
    }

    async fn try_once(
        &mut self,
        network: &Network,
        method: &str,
        path: &str,
        call: &Call<'_>,
    ) -> anyhow::Result<Response> {
        let json = (!call.json.is_empty()).then_some(("content-type", "application/json"));
        let own = [Some((self.credentials.0, self.credentials.1.as_str())), call.header, json];
        let headers = HEADERS.into_iter().chain(own.into_iter().flatten()).collect_vec();
        let body = call.json.as_bytes();
        let request = Request { method, host: "shop.example", path, headers: &headers, body };
        // A kept connection may have been closed as idle, which a browser tells nobody.
        if let Some(link) = &mut self.link
            && let Ok(answer) = link.send(&request).await
        {
            return Ok(answer);
        }
        self.link = None;
        let tls = network.tls.as_ref().filter(|_| self.is_secure);
        let link = Link::open(self.number, self.server, tls).await?;
        network.tally.lock().connections += 1;
        self.link.insert(link).send(&request).await
    }
}
