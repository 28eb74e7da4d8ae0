//! One client's connection, and how long a slow one may dawdle.
//!
//! hyper keeps 16 kB of buffers for a connection, and most of a crowd's connections are idle or wait
//! for a verdict. So hyper has the socket only while there is something to read or write.

use std::convert::Infallible;
use std::future::poll_fn;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{self, BoxFuture, Either};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use poem::Response;
use poem::http::{Method, Version, header};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep};
use tokio_util::sync::CancellationToken;

use super::dispatch::may_wait;
use super::host::{Answer, Host};
use super::socket::Socket;

const MAX_HEAD_BYTES: usize = 32 * 1024;
/// When the node stops, a connection in use is ended by its next answer, which says so. Closing it
/// unannounced could cross a request on its way, so only one that stays idle this long is.
const LAST_CALL: Duration = Duration::from_millis(500);
/// hyper writes an answer only to a request that it has read, so it is given this in place of the
/// poll that an earlier turn read.
const STAND_IN_FOR_POLL: &[u8] = b"GET / HTTP/1.1\r\nhost: poll\r\n\r\n";

pub struct Connection {
    socket: Socket,
    peer: SocketAddr,
    host: &'static Host,
    closing: CancellationToken,
    http: http1::Builder,
    awaits_head: AwaitsHead,
    patience: Patience,
}

/// Why hyper's turn with the socket is over. In each case it has written all that it had to.
enum TurnEnd {
    Idle,
    /// A poll has been read, and is yet to be answered.
    Poll(Answer),
    Closed,
}

/// What one turn's requests leave for, and take from, the loop around hyper.
#[derive(Default)]
struct Turn {
    has_had_request: bool,
    /// The answer to the first request, which is then the stand-in.
    answered_poll: Option<Box<Response>>,
    new_poll: Option<Answer>,
}

impl Connection {
    pub fn new(
        stream: TcpStream,
        peer: SocketAddr,
        host: &'static Host,
        closing: CancellationToken,
    ) -> Self {
        let (timeout, awaits_head) = (host.edge.settings.client_timeout(), AwaitsHead::default());
        let mut http = http1::Builder::new();
        http.timer(awaits_head.clone()).header_read_timeout(timeout).max_buf_size(MAX_HEAD_BYTES);
        let patience = Patience::new(timeout, closing.clone());
        let socket = Socket::new(stream, timeout);
        Self { socket, peer, host, closing, http, awaits_head, patience }
    }

    pub async fn serve(&mut self) {
        let mut answered_poll = None;
        while self.request_arrives().await {
            match self.take_turn(answered_poll.take()).await {
                TurnEnd::Idle => {}
                TurnEnd::Poll(answer) => {
                    answered_poll = self.unless_client_leaves(answer).await;
                    if answered_poll.is_none() {
                        return;
                    }
                    self.socket.put_back(STAND_IN_FOR_POLL);
                }
                TurnEnd::Closed => break,
            }
        }
        Box::pin(self.closing.run_until_cancelled(self.socket.linger())).await;
    }

    async fn request_arrives(&mut self) -> bool {
        poll_fn(|context| match self.socket.poll_readable(context) {
            Poll::Ready(()) => Poll::Ready(true),
            Poll::Pending => self.patience.poll_spent(context).map(|()| false),
        })
        .await
    }

    async fn unless_client_leaves(&mut self, mut answer: Answer) -> Option<Box<Response>> {
        poll_fn(|context| match answer.poll_unpin(context) {
            Poll::Ready(response) => Poll::Ready(Some(Box::new(response))),
            Poll::Pending => self.socket.poll_hung_up(context).map(|()| None),
        })
        .await
    }

    async fn take_turn(&mut self, answered_poll: Option<Box<Response>>) -> TurnEnd {
        let Self { socket, peer, host, http, awaits_head, patience, .. } = self;
        let (is_mid_head, is_write_blocked) = (socket.has_put_back(), socket.write_block());
        let turn = Mutex::new(Turn { answered_poll, ..Turn::default() });
        let service = service_fn(|request| {
            awaits_head.0.store(false, Relaxed);
            let answer = turn.lock().answer(request, host, *peer);
            answer.map(|response| Ok::<_, Infallible>(hyper::Response::from(response)))
        });
        let mut hyper = Box::new(http.serve_connection(TokioIo::new(&mut *socket), service));
        let end = poll_fn(|context| {
            awaits_head.0.store(false, Relaxed);
            // A connection that ends in an error is the client's affair.
            if hyper.poll_unpin(context).is_ready() {
                return Poll::Ready(TurnEnd::Closed);
            }
            if is_write_blocked.load(Relaxed) {
                return Poll::Pending;
            }
            let mut turn = turn.lock();
            if let Some(answer) = turn.new_poll.take() {
                Poll::Ready(TurnEnd::Poll(answer))
            } else if !awaits_head.0.load(Relaxed) {
                Poll::Pending
            } else if turn.has_had_request {
                patience.renew();
                Poll::Ready(TurnEnd::Idle)
            } else if is_mid_head {
                // A new turn for each piece of a head would parse it all again each time.
                patience.poll_spent(context).map(|()| TurnEnd::Closed)
            } else {
                Poll::Ready(TurnEnd::Idle)
            }
        })
        .await;
        let unparsed = hyper.into_parts().read_buf;
        socket.put_back(&unparsed);
        end
    }
}

impl Turn {
    fn answer(
        &mut self,
        request: hyper::Request<Incoming>,
        host: &'static Host,
        peer: SocketAddr,
    ) -> Either<Answer, BoxFuture<'static, Response>> {
        self.has_had_request = true;
        if let Some(response) = self.answered_poll.take() {
            Either::Right(async { *response }.boxed())
        } else if is_plain_poll(&request) {
            self.new_poll = Some(host.answer(request, peer));
            Either::Right(future::pending().boxed())
        } else {
            Either::Left(host.answer(request, peer))
        }
    }
}

/// Whether it may wait, and its answer would be sent just as the stand-in's.
fn is_plain_poll(request: &hyper::Request<Incoming>) -> bool {
    let mut wishes = request.headers().get_all(header::CONNECTION).iter();
    may_wait(request.uri())
        && (request.method(), request.version()) == (&Method::GET, Version::HTTP_11)
        && request.body().is_end_stream()
        && wishes.all(|wish| wish.as_bytes().eq_ignore_ascii_case(b"keep-alive"))
}

/// How long a client has for its next head. It counts from the last answer, so it is the keep-alive
/// time too.
struct Patience {
    timeout: Duration,
    deadline: Pin<Box<Sleep>>,
    last_call: BoxFuture<'static, ()>,
}

impl Patience {
    fn new(timeout: Duration, closing: CancellationToken) -> Self {
        let last_call = async move {
            closing.cancelled().await;
            sleep(LAST_CALL).await;
        };
        Self { timeout, deadline: Box::pin(sleep(timeout)), last_call: last_call.boxed() }
    }

    fn renew(&mut self) {
        self.deadline.as_mut().reset(tokio::time::Instant::now() + self.timeout);
    }

    /// It must not be polled again once it is ready.
    fn poll_spent(&mut self, context: &mut Context) -> Poll<()> {
        match self.deadline.poll_unpin(context) {
            Poll::Pending => self.last_call.poll_unpin(context),
            spent => spent,
        }
    }
}

/// hyper has no way to ask whether it is between requests, but that is just when it polls its timer
/// for a head. This timer never fires, and notes that it was polled.
#[derive(Clone, Default)]
struct AwaitsHead(Arc<AtomicBool>);

impl hyper::rt::Timer for AwaitsHead {
    fn sleep(&self, _: Duration) -> Pin<Box<dyn hyper::rt::Sleep>> {
        Box::pin(self.clone())
    }

    fn sleep_until(&self, _: Instant) -> Pin<Box<dyn hyper::rt::Sleep>> {
        Box::pin(self.clone())
    }

    fn reset(&self, _: &mut Pin<Box<dyn hyper::rt::Sleep>>, _: Instant) {}
}

impl hyper::rt::Sleep for AwaitsHead {}

impl Future for AwaitsHead {
    type Output = ();

    fn poll(self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        self.0.store(true, Relaxed);
        Poll::Pending
    }
}
