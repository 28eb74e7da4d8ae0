//! What happens around every request: routing, CORS, the error shape, counting and logging.

use std::sync::LazyLock;

use poem::error::ResponseError;
use poem::http::{Extensions, HeaderName, HeaderValue, Method, header};
use poem::{Request, Response};
use prometheus_client::metrics::counter::Counter;
use strum::VariantArray;

use super::cors::Cors;
use super::dispatch::Dispatcher;
use super::router::Router;
use super::{Code, Problem, Result, Routes, Settings};
use crate::infra::health::ServiceHealth;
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
    router: Router,
    dispatcher: Dispatcher,
    pub(super) settings: Settings,
    shared: Extensions,
}

/// What the edge leaves in a request, for a handler's arguments to be made from.
#[derive(Clone, Copy)]
pub struct RequestContext {
    pub(super) pattern: &'static str,
    pub settings: &'static Settings,
    /// What was given to [`Edge::share`].
    pub shared: &'static Extensions,
}

impl RequestContext {
    pub fn of(request: &Request) -> Result<Self> {
        let context = request.data().copied();
        context.ok_or_else(|| Problem::internal("the request did not come through the edge"))
    }
}

impl Edge {
    pub fn new(
        routes: Routes,
        settings: &Settings,
        postgres: &ServiceHealth,
    ) -> anyhow::Result<Self> {
        LazyLock::force(&REQUESTS);
        LazyLock::force(&REFUSALS);
        Ok(Self {
            router: Router::new(routes)?,
            dispatcher: Dispatcher::new(settings, postgres.clone()),
            settings: settings.clone(),
            shared: Extensions::new(),
        })
    }

    pub fn share(mut self, value: impl Clone + Send + Sync + 'static) -> Self {
        self.shared.insert(value);
        self
    }

    /// The request is boxed because each future on the way would otherwise hold a copy of it.
    pub(super) async fn answer(&'static self, mut request: Box<Request>) -> Response {
        let cors = Cors::of(&request, &self.settings.cors_origins);
        let method = request.method().clone();
        let id = request.headers().get(REQUEST_ID).cloned();
        let route = self.router.find(request.uri().path());
        let pattern = route.map_or("", |route| &route.pattern);
        request.set_data(RequestContext {
            pattern,
            settings: &self.settings,
            shared: &self.shared,
        });

        let handler = route.ok_or(Code::NotFound).and_then(|route| route.handler(&method));
        let outcome = match (cors.preflight(&method), handler) {
            (Some(preflight), _) => Ok(preflight),
            (None, Ok(handler)) => self.dispatcher.call(handler, request).await,
            (None, Err(code)) => Err(code.into()),
        };
        let mut response = match outcome {
            Ok(mut response) => {
                log(id, &method, pattern, None, &mut response);
                // Whatever does not say that it may be shared is somebody's own.
                let private = const { HeaderValue::from_static("no-store") };
                response.headers_mut().entry(header::CACHE_CONTROL).or_insert(private);
                response
            }
            Err(problem) => {
                REFUSALS[problem.code as usize].inc();
                let mut response = problem.as_response();
                if let (Code::MethodNotAllowed, Some(route)) = (problem.code, route) {
                    response.headers_mut().insert(header::ALLOW, route.allow.clone());
                }
                log(id, &method, pattern, Some(&problem), &mut response);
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
    route: &str,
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
    let status = response.status().as_u16();
    let code = problem.map(|problem| <&str>::from(problem.code));
    let cause = problem.and_then(|problem| problem.cause.as_deref());
    if fault {
        tracing::error!(request_id, %method, route, status, cause, "request failed");
    } else {
        tracing::debug!(request_id, %method, route, status, code, cause, "request");
    }
}
