//! The accept loop. It takes a burst of connections, bounds how many stay open and how long a slow
//! one may dawdle, and never abandons a write because its client has gone.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use anyhow::Context as _;
use futures_util::future::BoxFuture;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use poem::http::uri::Scheme;
use poem::http::{HeaderValue, header};
use poem::web::{LocalAddr, RemoteAddr};
use poem::{Request, Response};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::Edge;
use super::dispatch::may_wait;
use super::socket::Socket;

const BACKLOG: u32 = 65_535;
pub const MAX_CONNECTIONS: u64 = 50_000;
/// File descriptors kept back for the services and for calls to the outside.
const SPARE_FILES: u64 = 200;
const MAX_HEAD_BYTES: usize = 32 * 1024;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
/// When the node stops, a connection in use is ended by its next answer, which says so. Closing it
/// unannounced could cross a request on its way, so only one that stays idle this long is.
const LAST_CALL: Duration = Duration::from_millis(500);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// `flag` is the option that chose the address.
pub fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    let listener = socket.bind(address).and_then(|()| socket.listen(BACKLOG));
    listener
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

/// Serves until `closing` is cancelled, then lets the requests in progress finish.
pub async fn serve(
    listener: TcpListener,
    edge: Edge,
    closing: CancellationToken,
) -> anyhow::Result<()> {
    // A connection touches a fraction of its buffers, and huge pages would make all of them resident.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_thp_disable(true);
    let files = rlimit::increase_nofile_limit(MAX_CONNECTIONS + SPARE_FILES)?;
    let capacity = files.saturating_sub(SPARE_FILES).clamp(1, MAX_CONNECTIONS) as u32;
    let slots = Arc::new(Semaphore::new(capacity as usize));
    let client_timeout = edge.settings.client_timeout();
    // It lives as long as the process, so no request has a count of references to contend for.
    let local = listener.local_addr()?;
    let host = &*Box::leak(Box::new(Host { edge, local, closing: false.into() }));

    let accepting = async {
        // With every slot taken, newcomers wait in the kernel's backlog.
        while let Ok(slot) = slots.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    let socket = Socket::new(stream, client_timeout);
                    let closing = closing.child_token();
                    tokio::spawn(async move {
                        serve_connection(socket, peer, host, closing).await;
                        drop(slot);
                    });
                }
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            }
        }
    };
    closing.run_until_cancelled(accepting).await;
    drop(listener);
    host.closing.store(true, Relaxed);
    if tokio::time::timeout(DRAIN_TIMEOUT, slots.acquire_many(capacity)).await.is_err() {
        tracing::warn!("stopping with requests unanswered");
    }
    Ok(())
}

/// What all connections share.
struct Host {
    edge: Edge,
    local: SocketAddr,
    closing: AtomicBool,
}

impl Host {
    fn answer(&'static self, mut request: hyper::Request<Incoming>, peer: SocketAddr) -> Answer {
        if may_wait(request.uri()) {
            release_buffer(&mut request);
        }
        let writes = !request.method().is_safe();
        let (local, peer) = (LocalAddr(self.local.into()), RemoteAddr(peer.into()));
        let request = Box::new(Request::from((request, local, peer, Scheme::HTTP)));
        let work = async move {
            let mut response = self.edge.answer(request).await;
            if self.closing.load(Relaxed) {
                response
                    .headers_mut()
                    .insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            response
        };
        Answer { work: Some(Box::pin(work)), writes }
    }
}

/// Copies a head out of the connection's read buffer. While a request points into that, hyper makes
/// a second one to watch for a hang-up with, and thousands of polls wait at once.
fn release_buffer(request: &mut hyper::Request<Incoming>) {
    if let Ok(copy) = request.uri().to_string().parse() {
        *request.uri_mut() = copy;
    }
    for value in request.headers_mut().values_mut() {
        if let Ok(copy) = HeaderValue::from_bytes(value.as_bytes()) {
            *value = copy;
        }
    }
}

async fn serve_connection(
    mut socket: Socket,
    peer: SocketAddr,
    host: &'static Host,
    closing: CancellationToken,
) {
    let service = service_fn(|request| {
        let answer = host.answer(request, peer);
        async move { Ok::<_, Infallible>(hyper::Response::from(answer.await)) }
    });
    {
        // The time for a head counts from the last answer, so it is the keep-alive time too.
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(host.edge.settings.client_timeout())
                .max_buf_size(MAX_HEAD_BYTES)
                .serve_connection(TokioIo::new(&mut socket), service)
        );
        // A connection that ends in an error is the client's affair.
        if closing.run_until_cancelled(connection.as_mut()).await.is_none()
            && tokio::time::timeout(LAST_CALL, connection.as_mut()).await.is_err()
        {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    closing.run_until_cancelled(socket.linger()).await;
}

/// A request being answered. If the client hangs up on a write, the work goes on in a task of its
/// own, so no handler is cut off between two of its steps.
struct Answer {
    work: Option<BoxFuture<'static, Response>>,
    writes: bool,
}

impl Future for Answer {
    type Output = Response;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Response> {
        let Some(work) = &mut self.work else { return Poll::Pending };
        let response = ready!(work.as_mut().poll(context));
        self.work = None;
        Poll::Ready(response)
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        if let Some(work) = self.work.take().filter(|_| self.writes && !std::thread::panicking()) {
            tokio::spawn(work);
        }
    }
}
