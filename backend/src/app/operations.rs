//! What load balancers and monitoring ask of a node.

use poem::endpoint::{BoxEndpoint, make_sync};
use poem::{Endpoint, EndpointExt, Request, Response, Route, get, handler};

use super::App;
use crate::access::{Credentials, Scope};
use crate::infra::{Outage, telemetry};
use crate::web::{Code, Problem, Result};

pub fn routes(routes: Route, app: &App) -> Route {
    probes(routes, app).at("/metrics", get(guarded_metrics))
}

/// For an address that only the operator can reach, and which therefore asks for no token.
pub fn private_routes(app: &App) -> BoxEndpoint<'static> {
    probes(Route::new(), app).at("/metrics", get(make_sync(|_| metrics()))).boxed()
}

/// A node without its services is healthy but not ready: it can still serve browsing, and a
/// balancer that took it out for a service that all nodes share would take them all out.
fn probes(routes: Route, app: &App) -> Route {
    let services = app.services.clone();
    routes
        .at("/healthz", get(probe(app, || Ok(()))))
        .at("/readyz", get(probe(app, move || services.check_up())))
}

fn probe<F>(app: &App, check: F) -> impl Endpoint + use<F>
where
    F: Fn() -> Result<(), Outage> + Send + Sync,
{
    let leaving = app.leaving.clone();
    make_sync(move |_| {
        let why = match check() {
            _ if leaving.is_cancelled() => "This node is stopping".to_owned(),
            Err(outage) => outage.to_string(),
            Ok(()) => return Ok("ok\n"),
        };
        Err(Problem::from(Code::Unavailable).detail(why))
    })
}

#[handler]
async fn guarded_metrics(request: &Request) -> Result<Response> {
    Credentials::of(request).actor(Scope::Metrics).await?;
    metrics()
}

fn metrics() -> Result<Response> {
    let text = telemetry::metrics().map_err(Problem::internal)?;
    Ok(Response::builder()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text))
}
