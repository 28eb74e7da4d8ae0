//! The API's description, which needs no running service.

use poem_openapi::registry::{MetaApi, MetaPath, MetaSchemaRef, Registry};
use poem_openapi::{OpenApi, OpenApiService};
use serde_json::{Map, Value};

use super::apis::{API_PREFIX, Apis};
use crate::access::idempotency::Idempotent;
use crate::web::Routes;

/// By the name of their schema.
const EXAMPLES: &str = include_str!("examples.json");

pub struct Spec;

impl OpenApi for Spec {
    /// The framework would print a path once for each part that has an operation on it.
    fn meta() -> Vec<MetaApi> {
        let mut paths: Vec<MetaPath> = Vec::new();
        for path in Idempotent::<Apis>::meta().into_iter().flat_map(|api| api.paths) {
            match paths.iter_mut().find(|known| known.path == path.path) {
                Some(known) => known.operations.extend(path.operations),
                None => paths.push(path),
            }
        }
        vec![MetaApi { paths }]
    }

    fn register(registry: &mut Registry) {
        Apis::register(registry);
        let mut examples: Map<String, Value> = serde_json::from_str(EXAMPLES).unwrap_or_default();
        for (name, schema) in &mut registry.schemas {
            schema.example = examples.remove(name);
            // The framework repeats a field's description inside its `allOf`, where client generators
            // take it for a second type.
            for (_, field) in &mut schema.properties {
                if let MetaSchemaRef::Inline(field) = field {
                    field.all_of.retain(|part| matches!(part, MetaSchemaRef::Reference(_)));
                }
            }
        }
    }

    fn add_routes(self, _: &mut Routes) {}
}

pub fn described() -> OpenApiService<Spec, ()> {
    OpenApiService::new(Spec, "flashsale", env!("CARGO_PKG_VERSION"))
        .description(include_str!("api.md"))
        .license("MIT")
        .server(API_PREFIX)
}

pub fn openapi_yaml() -> String {
    described().spec_yaml()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_operation_has_a_name_a_summary_and_its_errors() {
        for path in Spec::meta().into_iter().flat_map(|api| api.paths) {
            for operation in path.operations {
                let responses = &operation.responses.responses;
                let refusals =
                    responses.iter().any(|one| one.status_range.as_deref() == Some("4XX"));
                assert!(
                    operation.operation_id.is_some() && operation.summary.is_some() && refusals,
                    "{}",
                    path.path
                );
            }
        }
    }

    #[test]
    fn no_two_operations_share_a_name() {
        let paths = Spec::meta().into_iter().flat_map(|api| api.paths);
        let names = paths.flat_map(|path| path.operations).filter_map(|one| one.operation_id);
        assert_eq!(names.duplicates().next(), None);
    }

    #[test]
    fn every_example_has_the_fields_of_its_schema() {
        let mut registry = Registry::new();
        Spec::register(&mut registry);
        let examples: HashMap<String, Map<String, Value>> = serde_json::from_str(EXAMPLES).unwrap();
        for (name, example) in examples {
            let schema = &registry.schemas[&name];
            assert!(schema.required.iter().all(|field| example.contains_key(*field)), "{name}");
            let known = |field: &String| schema.properties.iter().any(|(known, _)| known == field);
            assert!(example.keys().all(known), "{name}");
        }
    }
}
