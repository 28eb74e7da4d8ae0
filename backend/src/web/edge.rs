//! What happens around every request: CORS, the error shape, counting and logging.

use std::sync::{Arc, LazyLock};

use poem::endpoint::BoxEndpoint;
use poem::error::ResponseError;
use poem::http::{HeaderName, HeaderValue, Method, header};
use poem::{PathPattern, Request, Response};
use prometheus_client::metrics::counter::Counter;
use strum::VariantArray;

use super::cors::Cors;
use super::dispatch::Dispatcher;
use super::{Code, Problem, Settings};
use crate::infra::pulse::Pulse;
use crate::infra::telemetry::{Labelled, register};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID_BYTES: usize = 64;

static REQUESTS: LazyLock<Counter> =
    LazyLock::new(|| register("requests", "HTTP requests answered", Counter::default()));
static REFUSALS: LazyLock<Vec<Counter>> = LazyLock::new(|| {
    let by_code: Labelled<1> =
        register("refusals", "Requests refused, by code", Labelled::default());
    Code::VARIANTS
        .iter()
        .map(|code| by_code.get_or_create_owned(&[("code", code.into())]))
        .collect()
});

pub struct Edge {
    dispatcher: Dispatcher,
    pub(super) settings: Arc<Settings>,
}

impl Edge {
    pub fn new(routes: BoxEndpoint<'static>, settings: &Settings, postgres: &Pulse) -> Self {
        LazyLock::force(&REQUESTS);
        LazyLock::force(&REFUSALS);
        let dispatcher = Dispatcher::new(routes, settings, postgres.clone());
        Self { dispatcher, settings: Arc::new(settings.clone()) }
    }

    pub async fn answer(&self, mut request: Request) -> Response {
        let cors = Cors::of(&request, &self.settings.cors_origins);
        let method = request.method().clone();
        let id = request.headers().get(REQUEST_ID).cloned();
        request.set_data(self.settings.clone());

        let outcome = match cors.preflight(&method) {
            Some(preflight) => Ok(preflight),
            None => self.dispatcher.call(request).await,
        };
        let mut response = match outcome {
            Ok(mut response) => {
                let route = response.data::<PathPattern>().cloned();
                log(id, &method, route, None, &mut response);
                // Whatever does not say that it may be shared is somebody's own.
                let private = const { HeaderValue::from_static("no-store") };
                response.headers_mut().entry(header::CACHE_CONTROL).or_insert(private);
                response
            }
            Err(error) => {
                let route = error.data::<PathPattern>().cloned();
                let problem = Problem::from_poem(error);
                REFUSALS[problem.code as usize].inc();
                let mut response = problem.as_response();
                log(id, &method, route, Some(&problem), &mut response);
                response
            }
        };
        REQUESTS.inc();
        cors.mark(&mut response);
        response
    }
}

/// Logs faults always and other requests at debug level, under an id that the caller gets too:
/// the proxy's, if it sent one. The route's pattern stands in for the path, which may hold a pass.
fn log(
    id: Option<HeaderValue>,
    method: &Method,
    route: Option<PathPattern>,
    problem: Option<&Problem>,
    response: &mut Response,
) {
    let fault = problem.is_some_and(|problem| problem.code == Code::Internal);
    if !fault && !tracing::enabled!(tracing::Level::DEBUG) {
        return;
    }
    let id = id.filter(|id| id.len() <= MAX_REQUEST_ID_BYTES);
    let id = id.unwrap_or_else(|| fastrand::u64(1 << 52..1 << 53).into());
    response.headers_mut().insert(REQUEST_ID, id.clone());
    let request_id = id.to_str().unwrap_or_default();
    let route = route.as_ref().map(|pattern| &*pattern.0);
    let status = response.status().as_u16();
    let code = problem.map(|problem| <&str>::from(problem.code));
    let cause = problem.and_then(|problem| problem.cause.as_deref());
    if fault {
        tracing::error!(request_id, %method, route, status, cause, "request failed");
    } else {
        tracing::debug!(request_id, %method, route, status, code, cause, "request");
    }
}
