//! The least HTTP client that will do. The load shares its cores with what it measures, so every
//! microsecond spent here is taken from the result.

use std::io::{BufReader, Write};
use std::net::SocketAddr;
use std::ops::Range;

use anyhow::{Context, ensure};
use bytes::Bytes;
use flate2::bufread::GzDecoder;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const BUFFER_BYTES: usize = 2048;

/// A keep-alive connection to a node, for responses that state their length.
pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
}

pub struct Request<'a> {
    pub method: &'a str,
    pub host: &'a str,
    pub path: &'a str,
    pub headers: &'a [(&'a str, &'a str)],
    pub body: &'a [u8],
}

pub struct Response {
    pub status: u16,
    pub etag: Option<String>,
    pub gzipped: bool,
    pub body: Bytes,
}

impl Response {
    /// Whether the same request may well succeed later.
    pub fn is_transient(&self) -> bool {
        let in_flight = |problem: serde_json::Value| problem["code"] == "request_in_flight";
        match self.status {
            409 => self.json().is_ok_and(in_flight),
            status => status == 429 || status >= 500,
        }
    }

    pub fn json<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        let parsed = match self.gzipped {
            true => serde_json::from_reader(BufReader::new(GzDecoder::new(&self.body[..]))),
            false => serde_json::from_slice(&self.body),
        };
        parsed.with_context(|| format!("an answer with status {} cannot be read", self.status))
    }
}

impl Connection {
    pub async fn open(node: SocketAddr) -> anyhow::Result<Self> {
        let stream = TcpStream::connect(node).await.context("cannot connect to a node")?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, buffer: Vec::with_capacity(BUFFER_BYTES) })
    }

    pub(super) fn on(stream: TcpStream) -> Self {
        Self { stream, buffer: Vec::new() }
    }

    /// Sends any request. The answer takes the buffer with it, so an idle connection holds none.
    pub async fn send(&mut self, request: &Request<'_>) -> anyhow::Result<Response> {
        let Request { method, host, path, headers, body } = *request;
        self.buffer = Vec::with_capacity(BUFFER_BYTES);
        write!(self.buffer, "{method} {path} HTTP/1.1\r\nhost: {host}\r\n")?;
        for part in headers.iter().flat_map(|(name, value)| [*name, ": ", *value, "\r\n"]) {
            self.buffer.extend_from_slice(part.as_bytes());
        }
        if method != "GET" {
            write!(self.buffer, "content-length: {}\r\n", body.len())?;
        }
        self.buffer.extend_from_slice(b"\r\n");
        self.buffer.extend_from_slice(body);
        let Head { status, body, etag, gzipped } = self.exchange().await?;
        let whole = Bytes::from(std::mem::take(&mut self.buffer));
        let etag = etag.map(|etag| String::from_utf8_lossy(&whole[etag]).into_owned());
        Ok(Response { status, etag, gzipped, body: whole.slice(body) })
    }

    /// Calls `path` under `/api/v1`, and returns the status and the body.
    pub async fn call(
        &mut self,
        method: &str,
        path: &str,
        token: &str,
        json: &str,
    ) -> anyhow::Result<(u16, &[u8])> {
        self.buffer.clear();
        write!(
            self.buffer,
            "{method} /api/v1{path} HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer {token}\r\n"
        )?;
        if method != "GET" {
            write!(
                self.buffer,
                "content-type: application/json\r\ncontent-length: {}\r\n",
                json.len()
            )?;
        }
        write!(self.buffer, "\r\n{json}")?;
        let head = self.exchange().await?;
        Ok((head.status, &self.buffer[head.body]))
    }

    /// Sends the buffer, and fills it with the answer.
    async fn exchange(&mut self) -> anyhow::Result<Head> {
        self.stream.write_all(&self.buffer).await?;
        self.buffer.clear();
        let head = loop {
            self.read_more().await?;
            if let Some(head) = parse_head(&self.buffer)? {
                break head;
            }
        };
        self.buffer.reserve(head.body.end.saturating_sub(self.buffer.len()));
        while self.buffer.len() < head.body.end {
            self.read_more().await?;
        }
        Ok(head)
    }

    async fn read_more(&mut self) -> anyhow::Result<()> {
        ensure!(self.stream.read_buf(&mut self.buffer).await? > 0, "a node closed its connection");
        Ok(())
    }
}

/// What an answer's head says. The ranges are places in the buffer.
struct Head {
    status: u16,
    body: Range<usize>,
    etag: Option<Range<usize>>,
    gzipped: bool,
}

/// `None` until the whole head is there.
fn parse_head(bytes: &[u8]) -> anyhow::Result<Option<Head>> {
    let mut headers = [httparse::EMPTY_HEADER; 16];
    let mut response = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(start) = response.parse(bytes)? else { return Ok(None) };
    let header = |name: &str| {
        let found = response.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| header.value)
    };
    let length: usize = header("content-length").map_or(Ok("0"), str::from_utf8)?.parse()?;
    let place = |value: &[u8]| {
        let start = value.as_ptr().addr() - bytes.as_ptr().addr();
        start..start + value.len()
    };
    Ok(Some(Head {
        status: response.code.unwrap_or_default(),
        body: start..start + length,
        etag: header("etag").map(place),
        gzipped: header("content-encoding").is_some(),
    }))
}
