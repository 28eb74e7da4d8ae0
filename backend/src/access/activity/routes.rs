//! Wraps the routes that are logged.

use std::collections::HashMap;

use futures_util::future::BoxFuture;
use poem::endpoint::{BoxEndpoint, DynEndpoint};
use poem::http::Method;
use poem::{Request, Response};
use poem_openapi::OpenApi;
use poem_openapi::registry::{MetaApi, MetaOperation, Registry};
use serde_json::Value;
use sqlx::PgPool;

use super::store::{self, NewEntry};
use crate::access::Credentials;
use crate::infra::batcher::Batcher;
use crate::types::Timestamp;
use crate::web::{Problem, Routes, shape};

/// The first changes nothing, and the second is how a merchant's site signs in every visitor.
const UNLOGGED: [&str; 2] = ["previewMarkdown", "createBuyerSessions"];

/// An API whose administering is logged in this database.
pub struct Logged<T>(pub T, pub PgPool);

fn logged_name(path: &str, operation: &MetaOperation) -> Option<&'static str> {
    let name = operation.operation_id.filter(|name| !UNLOGGED.contains(name))?;
    let is_staffs = path.starts_with("/admin/") || path.starts_with("/me/second-factor");
    (is_staffs && (operation.method != Method::GET || name.starts_with("export"))).then_some(name)
}

impl<T: OpenApi> OpenApi for Logged<T> {
    fn meta() -> Vec<MetaApi> {
        T::meta()
    }

    fn register(registry: &mut Registry) {
        T::register(registry);
    }

    fn add_routes(self, routes: &mut Routes) {
        self.0.add_routes(routes);
        let log = Batcher::new("activity", self.1, store::record);
        let mut patterns: HashMap<_, _> =
            routes.iter_mut().map(|(path, methods)| (shape(path), methods)).collect();
        for path in T::meta().into_iter().flat_map(|api| api.paths) {
            for described in path.operations {
                if let Some(operation) = logged_name(&path.path, &described)
                    && let Some(methods) = patterns.get_mut(&shape(&path.path))
                    && let Some(route) = methods.remove(&described.method)
                {
                    methods.insert(
                        described.method,
                        Box::new(Middleware { log: log.clone(), operation, route }),
                    );
                }
            }
        }
    }
}

struct Middleware {
    log: Batcher<NewEntry, ()>,
    operation: &'static str,
    route: BoxEndpoint<'static>,
}

/// Logs its entry as unfinished if it is dropped with it, so hanging up hides nothing.
struct Underway<'a>(&'a Batcher<NewEntry, ()>, Option<NewEntry>);

impl Drop for Underway<'_> {
    fn drop(&mut self) {
        if let Some(entry) = self.1.take() {
            drop(self.0.call(entry));
        }
    }
}

impl DynEndpoint for Middleware {
    type Output = Response;

    fn call(&self, request: Request) -> BoxFuture<'_, poem::Result<Response>> {
        Box::pin(self.logged(request))
    }
}

impl Middleware {
    async fn logged(&self, request: Request) -> poem::Result<Response> {
        let (caller, uri) = (Credentials::of(&request).caller().await?, request.uri());
        let query: HashMap<_, _> =
            url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).collect();
        let is_preview = query.get("dry_run").is_some_and(|value| value == "true");
        let mut ids = uri.path().split('/').chain(query.get("sale_id").map(|id| &**id));
        let entry = NewEntry {
            at: Timestamp::now(),
            actor: caller.actor,
            operation: self.operation,
            subject: ids.find_map(|step| step.parse().ok()),
            count: None,
            finished: false,
        };
        let is_export = request.method().is_safe();
        let mut underway =
            Underway(&self.log, (!is_preview && !caller.scopes.is_empty()).then_some(entry));

        let outcome = DynEndpoint::call(&*self.route, request).await;
        let problem = outcome.as_ref().err().and_then(|error| error.downcast_ref::<Problem>());
        let entry = underway.1.take_if(|_| !problem.is_some_and(|problem| problem.in_doubt));
        let mut response = outcome?;
        let Some(mut entry) = entry else { return Ok(response) };
        if !is_export && entry.subject.is_none() {
            let body = response.take_body().into_bytes().await?;
            let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
            entry.subject = answer["id"].as_str().and_then(|id| id.parse().ok());
            entry.count = answer["count"].as_i64();
            response.set_body(body);
        }
        // A write has happened whether or not it can be logged. An export has not begun.
        match self.log.call(NewEntry { finished: true, ..entry }).await {
            Err(outage) if is_export => Err(Problem::from(outage).into()),
            _ => Ok(response),
        }
    }
}
