//! The least HTTP client that will do. The load shares its cores with what it measures, so every
//! microsecond spent here is taken from the result.

use std::io::Write;
use std::net::SocketAddr;

use anyhow::{Context, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const BUFFER_BYTES: usize = 2048;

/// A keep-alive connection to a node, for responses that state their length.
pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Connection {
    pub async fn open(node: SocketAddr) -> anyhow::Result<Self> {
        let stream = TcpStream::connect(node).await.context("cannot connect to a node")?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, buffer: Vec::with_capacity(BUFFER_BYTES) })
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
        self.stream.write_all(&self.buffer).await?;

        self.buffer.clear();
        let (status, start, end) = loop {
            self.read_more().await?;
            if let Some(head) = parse_head(&self.buffer)? {
                break head;
            }
        };
        while self.buffer.len() < end {
            self.read_more().await?;
        }
        Ok((status, &self.buffer[start..end]))
    }

    async fn read_more(&mut self) -> anyhow::Result<()> {
        ensure!(self.stream.read_buf(&mut self.buffer).await? > 0, "a node closed its connection");
        Ok(())
    }
}

/// The status, and where the body starts and ends, once the whole head is there.
fn parse_head(bytes: &[u8]) -> anyhow::Result<Option<(u16, usize, usize)>> {
    let mut headers = [httparse::EMPTY_HEADER; 16];
    let mut response = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(start) = response.parse(bytes)? else { return Ok(None) };
    let length =
        response.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let length: usize = length.map_or(Ok("0"), |header| str::from_utf8(header.value))?.parse()?;
    Ok(Some((response.code.unwrap_or_default(), start, start + length)))
}
