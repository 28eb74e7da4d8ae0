//! Runs a request's handler if there is room for it, and for no longer than it is worth waiting.

use std::panic::AssertUnwindSafe;
use std::task::Poll;
use std::time::Duration;

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, poll, stream};
use http_body_util::BodyExt;
use http_body_util::combinators::BoxBody;
use hyper::body::Body as _;
use poem::endpoint::{BoxEndpoint, DynEndpoint};
use poem::http::Uri;
use poem::{Request, Response};
use tokio::time::{Instant, sleep, timeout};

use super::lanes::Lanes;
use super::{Code, FieldCode, Problem, Result, Settings};
use crate::infra::Outage;
use crate::infra::health::ServiceHealth;

/// A body up to this size is read before its request takes any room, so that clients who are slow
/// to send one keep nobody out.
const SMALL_BODY_BYTES: usize = 8 << 10;
/// What a body is charged at most, and when it does not state its size. No route takes more.
const LARGEST_BODY_BYTES: usize = 64 << 20;
/// How long a request waits for a PostgreSQL that is not answering. Calls to the other two services
/// have time-outs of their own.
const OUTAGE_DEADLINE: Duration = Duration::from_millis(1600);
const RECHECK_EVERY: Duration = Duration::from_millis(250);
/// Longer than any poll, upload or statement may take.
const DEADLINE: Duration = Duration::from_secs(60);

/// Whether the caller has asked for its answer to be held back.
pub fn may_wait(uri: &Uri) -> bool {
    uri.query().is_some_and(|query| query.contains("wait_seconds="))
}

pub struct Dispatcher {
    lanes: Lanes,
    postgres: ServiceHealth,
    client_timeout: Duration,
}

impl Dispatcher {
    pub fn new(settings: &Settings, postgres: ServiceHealth) -> Self {
        let (lanes, client_timeout) = (Lanes::new(settings), settings.client_timeout());
        Self { lanes, postgres, client_timeout }
    }

    pub async fn call(
        &self,
        handler: &BoxEndpoint<'static>,
        mut request: Box<Request>,
    ) -> Result<Response> {
        let query = request.uri().query().unwrap_or_default();
        if query.contains("%00") {
            return Err(Problem::invalid(
                "/query",
                FieldCode::InvalidCharacters,
                "must not contain a NUL character",
            ));
        }
        let reads = request.method().is_safe();
        let polls = reads && may_wait(request.uri());

        // A write is refused before it starts. A read can be dropped once it turns out to wait.
        let _place = if reads {
            None
        } else {
            Some(match self.read_small_body(&mut request).await? {
                None => self.lanes.writes.enter(1)?,
                Some(large) => self.lanes.uploads.enter(large)?,
            })
        };
        let mut work = AssertUnwindSafe(DynEndpoint::call(&**handler, *request))
            .catch_unwind()
            .map(|outcome| match outcome {
                Ok(outcome) => outcome.map_err(Problem::from_poem),
                Err(_) => Err(Problem::internal("the handler panicked")),
            });
        if let Poll::Ready(outcome) = poll!(&mut work) {
            return outcome;
        }
        let lane = if polls { &self.lanes.polls } else { &self.lanes.reads };
        let _place = reads.then(|| lane.enter(1)).transpose()?;
        tokio::select! {
            biased;
            outcome = work => outcome,
            outage = self.give_up(polls) => Err(outage.into()),
        }
    }

    /// Dropping a handler here is what frees a connection that has gone silent mid-query.
    async fn give_up(&self, polls: bool) -> Outage {
        let deadline = Instant::now() + DEADLINE;
        sleep(if polls { DEADLINE } else { OUTAGE_DEADLINE }).await;
        while Instant::now() < deadline {
            if let Err(outage) = self.postgres.check() {
                return outage;
            }
            sleep(RECHECK_EVERY).await;
        }
        Outage::new("the request", "timed out")
    }

    /// Leaves a large body to be streamed, and says how many bytes to charge for it.
    async fn read_small_body(&self, request: &mut Request) -> Result<Option<usize>> {
        let mut body = BoxBody::from(request.take_body());
        let stated = body.size_hint().lower().min(LARGEST_BODY_BYTES as u64) as usize;
        if body.is_end_stream() {
            return Ok(None);
        }
        if stated > SMALL_BODY_BYTES {
            request.set_body(poem::Body::from(body));
            return Ok(Some(stated));
        }
        let mut start = Vec::with_capacity(stated);
        let reading = async {
            while start.len() <= SMALL_BODY_BYTES && !body.is_end_stream() {
                let Some(frame) = body.frame().await else { break };
                let frame = frame
                    .map_err(|_| Problem::invalid("", FieldCode::Malformed, "was cut short"))?;
                start.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
            }
            Result::<()>::Ok(())
        };
        timeout(self.client_timeout, reading).await.map_err(|_| Code::RequestTimeout)??;
        if start.len() <= SMALL_BODY_BYTES {
            request.set_body(start);
            return Ok(None);
        }
        let whole = stream::iter([Ok(Bytes::from(start))]).chain(body.into_data_stream());
        request.set_body(poem::Body::from_bytes_stream(whole));
        Ok(Some(LARGEST_BODY_BYTES))
    }
}
