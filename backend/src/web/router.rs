//! Finds a request's handler. The framework's router wraps each in several futures that all hold a
//! copy of the request, and with a thousand in flight those no longer fit the processor's cache.

use std::collections::HashMap;

use anyhow::Context;
use itertools::Itertools;
use poem::endpoint::BoxEndpoint;
use poem::http::{HeaderValue, Method};
use poem::{Endpoint, EndpointExt};

use super::Code;

/// Handlers by pattern and method, as the framework lists an API's. In a pattern, `:name` stands
/// for one step of the path, and `*name` for the rest of it.
pub type Routes = HashMap<String, Handlers>;
type Handlers = HashMap<Method, BoxEndpoint<'static>>;

pub fn get(pattern: &str, handler: impl Endpoint + 'static) -> (String, Handlers) {
    (pattern.to_owned(), [(Method::GET, handler.map_to_response().boxed())].into())
}

/// The same for the spec's `/a/{id}` and the router's `/a/:param0`.
pub fn shape(path: &str) -> String {
    path.split('/').map(|step| if step.starts_with(['{', ':']) { "*" } else { step }).join("/")
}

pub(super) struct Router(matchit::Router<Route>);

pub(super) struct Route {
    pub pattern: String,
    /// Its methods, as a 405 lists them.
    pub allow: HeaderValue,
    handlers: Vec<(Method, BoxEndpoint<'static>)>,
}

impl Router {
    pub fn new(routes: Routes) -> anyhow::Result<Self> {
        let mut tree = matchit::Router::new();
        for (pattern, handlers) in routes {
            let braced = |step: &str| match step.strip_prefix(':') {
                Some(name) => format!("{{{name}}}"),
                None if step.starts_with('*') => format!("{{{step}}}"),
                None => step.to_owned(),
            };
            let path = pattern.split('/').map(braced).join("/");
            let head = handlers.contains_key(&Method::GET).then_some("HEAD");
            let allow =
                handlers.keys().map(Method::as_str).chain(head).sorted().join(", ").try_into()?;
            let route = Route { pattern, allow, handlers: handlers.into_iter().collect() };
            tree.insert(&path, route).with_context(|| format!("cannot route {path}"))?;
        }
        Ok(Self(tree))
    }

    pub fn find(&self, path: &str) -> Option<&Route> {
        Some(self.0.at(path).ok()?.value)
    }
}

impl Route {
    /// A HEAD is a GET whose body the server does not send.
    pub fn handler(&self, method: &Method) -> Result<&BoxEndpoint<'static>, Code> {
        let method = if method == Method::HEAD { &Method::GET } else { method };
        match self.handlers.iter().find(|(own, _)| own == method) {
            Some((_, handler)) => Ok(handler),
            None if self.handlers.is_empty() => Err(Code::NotFound),
            None => Err(Code::MethodNotAllowed),
        }
    }
}
