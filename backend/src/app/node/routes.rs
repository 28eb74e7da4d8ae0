//! Every path that a node serves.

use poem::Request;
use poem::endpoint::make_sync;
use poem_openapi::OpenApi;

use super::apis::{API_PREFIX, Apis, apis};
use super::docs::Docs;
use super::{App, probes, spec};
use crate::access::activity::Logged;
use crate::access::idempotency::{Idempotency, Idempotent};
use crate::buying::purchases;
use crate::web::{Prepared, Routes, get, refuse_unknown_parameters};

pub fn all(app: &App) -> anyhow::Result<Routes> {
    let mut routes = probes::routes(app);
    if !app.role.serves_api() {
        return Ok(routes);
    }
    let idempotency = Idempotency::new(&app.services, &app.limiter, purchases::pass::LIFETIME);
    let mut api = Routes::new();
    Idempotent(Logged(apis(app), app.services.db.clone()), idempotency).add_routes(&mut api);
    refuse_unknown_parameters(&mut api, Apis::meta(), "/admin/")?;
    routes.extend(api.into_iter().map(|(path, methods)| (format!("{API_PREFIX}{path}"), methods)));

    let yaml = Prepared::new(spec::openapi_yaml().into(), "application/yaml", Prepared::ONE_SECOND);
    routes.extend([
        get("/openapi.yaml", make_sync(move |request: Request| yaml.respond(request.headers()))),
        get("/docs", Docs::new(|| spec::described().swagger_ui_html())),
        get("/", app.pages.clone()),
        get("/*page", app.pages.clone()),
        // An unknown path in the API is not a page.
        ("/api/".to_owned(), Default::default()),
        ("/api/*unknown".to_owned(), Default::default()),
    ]);
    Ok(routes)
}
