//! Hands a request to the edge, and never abandons a write because its client has gone.

use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};

use futures_util::future::BoxFuture;
use hyper::body::Incoming;
use poem::http::uri::Scheme;
use poem::http::{HeaderValue, header};
use poem::web::{LocalAddr, RemoteAddr};
use poem::{Request, Response};

use super::Edge;
use super::dispatch::may_wait;

/// What all connections share.
pub struct Host {
    pub edge: Edge,
    pub local: SocketAddr,
    pub closing: AtomicBool,
}

impl Host {
    pub fn answer(
        &'static self,
        mut request: hyper::Request<Incoming>,
        peer: SocketAddr,
    ) -> Answer {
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

/// Copies a head out of the connection's read buffer. A request that points into that keeps all of
/// it alive, and thousands of polls wait at once.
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

/// A request being answered. If the client hangs up on a write, the work goes on in a task of its
/// own, so no handler is cut off between two of its steps.
pub struct Answer {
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
