//! A client's socket, which gives up on a client that has stopped reading.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep, timeout};

const LINGER: Duration = Duration::from_secs(2);
/// Up to this size, joining head and body for a plain send costs less than a gathered write.
const SMALL_WRITE_BYTES: usize = 2048;

pub struct Socket {
    stream: TcpStream,
    write_timeout: Duration,
    /// Runs while a write is blocked.
    stall: Option<Pin<Box<Sleep>>>,
    is_write_blocked: Arc<AtomicBool>,
    /// It is read before anything more from the stream.
    put_back: Bytes,
}

impl Socket {
    pub fn new(stream: TcpStream, write_timeout: Duration) -> Self {
        let _ = stream.set_nodelay(true);
        Self {
            stream,
            write_timeout,
            stall: None,
            is_write_blocked: Arc::default(),
            put_back: Bytes::new(),
        }
    }

    /// Says whether a write is blocked, even while the socket is lent out.
    pub fn write_block(&self) -> Arc<AtomicBool> {
        self.is_write_blocked.clone()
    }

    /// Makes these the next bytes to be read.
    pub fn put_back(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.put_back = [bytes, &self.put_back].concat().into();
        }
    }

    pub fn has_put_back(&self) -> bool {
        !self.put_back.is_empty()
    }

    /// Ready once a read may find bytes, the end or an error.
    pub fn poll_readable(&self, context: &mut Context) -> Poll<()> {
        if self.has_put_back() {
            Poll::Ready(())
        } else {
            self.stream.poll_read_ready(context).map(drop)
        }
    }

    /// Ready once the client has gone. One that has sent more is taken to be there.
    pub fn poll_hung_up(&self, context: &mut Context) -> Poll<()> {
        if self.has_put_back() {
            return Poll::Pending;
        }
        match ready!(self.stream.poll_peek(context, &mut ReadBuf::new(&mut [0]))) {
            Ok(0) | Err(_) => Poll::Ready(()),
            Ok(_) => Poll::Pending,
        }
    }

    /// Discards what the client is still sending. Closing with that unread would reset the
    /// connection, and could take with it the answer that says why.
    pub async fn linger(&mut self) {
        let _ = timeout(LINGER, tokio::io::copy(&mut self.stream, &mut tokio::io::sink())).await;
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.put_back.is_empty() {
            return Pin::new(&mut self.stream).poll_read(context, buffer);
        }
        let length = self.put_back.len().min(buffer.remaining());
        buffer.put_slice(&self.put_back.split_to(length));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffers: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let Self { stream, write_timeout, stall, is_write_blocked, .. } = &mut *self;
        let mut joined = [0; SMALL_WRITE_BYTES];
        let length = buffers.iter().map(|buffer| buffer.len()).sum();
        let written = match joined.get_mut(..length) {
            Some(joined) => {
                io::Write::write_vectored(&mut &mut *joined, buffers)?;
                Pin::new(stream).poll_write(context, joined)
            }
            None => Pin::new(stream).poll_write_vectored(context, buffers),
        };
        is_write_blocked.store(written.is_pending(), Relaxed);
        if written.is_ready() {
            *stall = None;
            return written;
        }
        ready!(stall.get_or_insert_with(|| Box::pin(sleep(*write_timeout))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(buffer)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
