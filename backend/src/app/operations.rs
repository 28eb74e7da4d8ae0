//! What load balancers and monitoring ask of a node.

use std::time::Duration;

use poem::web::Data;
use poem::{EndpointExt, Request, Response, Route, get, handler};

use super::App;
use crate::access::{Credentials, Scope};
use crate::infra::{Outage, Services, telemetry, within};
use crate::web::{Problem, Result};

const PROBE_TIMEOUT: Duration = Duration::from_secs(1);

pub fn routes(routes: Route, app: &App) -> Route {
    routes
        .at("/healthz", get(health))
        .at("/readyz", get(readiness).data(app.services.clone()))
        .at("/metrics", get(metrics))
}

#[handler]
fn health() -> &'static str {
    "ok\n"
}

#[handler]
async fn readiness(Data(services): Data<&Services>) -> Result<&'static str> {
    let probe = async { Ok(services.db.acquire().await.map(drop)?) };
    let postgres_is_up = within(PROBE_TIMEOUT, "PostgreSQL", probe).await.is_ok();
    let states = [
        ("PostgreSQL", postgres_is_up),
        ("Redis", services.redis.is_up()),
        ("NATS", services.nats.is_up()),
    ];
    match states.into_iter().find(|(_, up)| !up) {
        Some((service, _)) => Err(Problem::from(Outage::new(service, "down"))
            .detail(format!("{service} is not answering"))),
        None => Ok("ok\n"),
    }
}

#[handler]
async fn metrics(request: &Request) -> Result<Response> {
    Credentials::of(request).actor(Scope::Metrics).await?;
    let text = telemetry::metrics().map_err(Problem::internal)?;
    Ok(Response::builder()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text))
}
