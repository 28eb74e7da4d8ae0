//! Chooses the routes that honour the header from their descriptions, so a new one cannot be missed
//! and the spec says what the server does.

use std::collections::HashMap;
use std::sync::Arc;

use poem::http::Method;
use poem_openapi::OpenApi;
use poem_openapi::registry::{
    MetaApi, MetaOperation, MetaOperationParam, MetaParamIn, MetaSchema, MetaSchemaRef, Registry,
};

use super::{HEADER, Idempotency, MAX_KEY_BYTES, Middleware, Treatment};
use crate::web::{Routes, shape};

const DESCRIPTION: &str = "Makes this request safe to repeat: the same key gets the first answer \
    again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been \
    answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` \
    if it came from another of the account's sessions or, with the reason `answer_lost`, if it took \
    effect but a failure lost its answer.";

/// An API whose POSTs honour `Idempotency-Key`.
pub struct Idempotent<T>(pub T, pub Idempotency);

fn treatment(path: &str, operation: &MetaOperation) -> Option<Treatment> {
    let mut bodies = operation.request.iter().flat_map(|request| &request.content);
    let takes_json = bodies.all(|body| body.content_type.starts_with("application/json"));
    match operation.operation_id {
        _ if operation.method != Method::POST || operation.security.is_empty() || !takes_json => {
            None
        }
        Some("createPass") => Some(Treatment::Pass),
        Some("adjustStock") => Some(Treatment::RefusesDoubles),
        // The rest of the crowd's path: buying is safe to repeat, and no challenge is shown twice.
        _ if path.starts_with("/sales/") => None,
        _ => Some(Treatment::Usual),
    }
}

fn header() -> MetaOperationParam {
    let schema = MetaSchema {
        min_length: Some(1),
        max_length: Some(MAX_KEY_BYTES),
        ..MetaSchema::new("string")
    };
    MetaOperationParam {
        name: HEADER.to_owned(),
        schema: MetaSchemaRef::Inline(Box::new(schema)),
        in_type: MetaParamIn::Header,
        description: Some(DESCRIPTION.to_owned()),
        required: false,
        deprecated: false,
        explode: false,
        style: None,
    }
}

impl<T: OpenApi> OpenApi for Idempotent<T> {
    fn meta() -> Vec<MetaApi> {
        let mut apis = T::meta();
        for path in apis.iter_mut().flat_map(|api| &mut api.paths) {
            for operation in &mut path.operations {
                operation.params.extend(treatment(&path.path, operation).map(|_| header()));
            }
        }
        apis
    }

    fn register(registry: &mut Registry) {
        T::register(registry);
    }

    fn add_routes(self, routes: &mut Routes) {
        self.0.add_routes(routes);
        let idempotency = Arc::new(self.1);
        let paths = T::meta().into_iter().flat_map(|api| api.paths);
        let treatments: HashMap<_, _> = paths
            .filter_map(|path| {
                let found =
                    path.operations.iter().find_map(|operation| treatment(&path.path, operation));
                Some((shape(&path.path), found?))
            })
            .collect();
        for (path, methods) in routes {
            if let Some(&treatment) = treatments.get(&shape(path))
                && let Some(route) = methods.remove(&Method::POST)
            {
                let middleware = Middleware {
                    idempotency: idempotency.clone(),
                    treatment,
                    route: Arc::new(route),
                };
                methods.insert(Method::POST, Box::new(middleware));
            }
        }
    }
}
