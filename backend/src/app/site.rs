//! The top of the routing. Each of the framework's layers is a future that holds a copy of the
//! request, and with a thousand in flight they no longer fit the processor's cache. So the API is
//! reached with none in between.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use poem::endpoint::{BoxEndpoint, DynEndpoint};
use poem::http::Method;
use poem::{Request, Response};
use poem_openapi::OpenApi;
use poem_openapi::registry::{MetaApi, Registry};

use crate::access::Access;

pub const API_PREFIX: &str = "/api/v1";

pub struct Site {
    pub access: Arc<Access>,
    /// A worker has none.
    pub api: Option<BoxEndpoint<'static>>,
    pub rest: BoxEndpoint<'static>,
}

impl DynEndpoint for Site {
    type Output = Response;

    fn call(&self, mut request: Request) -> BoxFuture<'_, poem::Result<Response>> {
        request.set_data(self.access.clone());
        let api = self.api.as_ref().filter(|_| request.uri().path().starts_with("/api/"));
        DynEndpoint::call(&**api.unwrap_or(&self.rest), request)
    }
}

/// An API whose routes answer under [`API_PREFIX`].
pub struct Prefixed<T>(pub T);

impl<T: OpenApi> OpenApi for Prefixed<T> {
    fn meta() -> Vec<MetaApi> {
        T::meta()
    }

    fn register(registry: &mut Registry) {
        T::register(registry);
    }

    fn add_routes(self, routes: &mut HashMap<String, HashMap<Method, BoxEndpoint<'static>>>) {
        let mut own = HashMap::new();
        self.0.add_routes(&mut own);
        routes.extend(
            own.into_iter().map(|(path, methods)| (format!("{API_PREFIX}{path}"), methods)),
        );
    }
}
