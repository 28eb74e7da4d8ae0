//! What load balancers and monitoring ask of a node.

use poem::endpoint::make_sync;
use poem::{Endpoint, Request, Response, handler};

use super::App;
use crate::access::{Credentials, Scope};
use crate::infra::{Outage, telemetry};
use crate::web::{Code, Problem, Result, Routes, get};

pub fn routes(app: &App) -> Routes {
    with_probes(app, guarded_metrics)
}

/// For an address that only the operator can reach, and which therefore asks for no token.
pub fn private_routes(app: &App) -> Routes {
    with_probes(app, make_sync(|_| metrics()))
}

/// A node without its services is healthy but not ready: it can still serve browsing, and a
/// balancer that took it out for a service that all nodes share would take them all out.
fn with_probes(app: &App, metrics: impl Endpoint + 'static) -> Routes {
    let services = app.services.clone();
    Routes::from([
        get("/healthz", probe(app, || Ok(()))),
        get("/readyz", probe(app, move || services.check_up())),
        get("/metrics", metrics),
    ])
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
    Credentials::of(request).caller().await?.require(&[Scope::Metrics])?;
    metrics()
}

fn metrics() -> Result<Response> {
    let text = telemetry::metrics().map_err(Problem::internal)?;
    Ok(Response::builder()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text))
}
