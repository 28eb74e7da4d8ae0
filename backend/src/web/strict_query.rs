//! Refuses a query parameter that a route would ignore. A misspelt filter would otherwise match
//! everything.

use std::collections::HashMap;
use std::future::ready;

use anyhow::Context;
use itertools::Itertools;
use poem::EndpointExt;
use poem_openapi::registry::{MetaApi, MetaParamIn};

use super::{FieldCode, Problem, Result, Routes, shape};

const MAX_ECHOED_CHARS: usize = 64;

/// Makes every operation under `prefix` take only the parameters that `spec` gives it, once each.
pub fn refuse_unknown_parameters(
    routes: &mut Routes,
    spec: Vec<MetaApi>,
    prefix: &str,
) -> anyhow::Result<()> {
    let patterns: HashMap<_, _> =
        routes.keys().map(|pattern| (shape(pattern), pattern.clone())).collect();
    let paths = spec.into_iter().flat_map(|api| api.paths);
    for path in paths.filter(|path| path.path.starts_with(prefix)) {
        let unrouted = || format!("{} is in the spec but has no handler", path.path);
        let pattern = patterns.get(&shape(&path.path));
        let handlers =
            pattern.and_then(|pattern| routes.get_mut(pattern)).with_context(unrouted)?;
        for operation in path.operations {
            let in_query =
                operation.params.into_iter().filter(|one| one.in_type == MetaParamIn::Query);
            let known: Vec<_> = in_query.map(|parameter| parameter.name).collect();
            let handler = handlers.remove(&operation.method).with_context(unrouted)?;
            let strict = handler.before(move |request| {
                let checked = check(request.uri().query().unwrap_or_default(), &known);
                ready(checked.map(|()| request).map_err(Into::into))
            });
            handlers.insert(operation.method, strict.boxed());
        }
    }
    Ok(())
}

fn check(query: &str, known: &[String]) -> Result<()> {
    let mut seen = Vec::new();
    for (name, _) in url::form_urlencoded::parse(query.as_bytes()) {
        let (code, detail) = if seen.contains(&name) {
            (FieldCode::Duplicate, "must be given only once".to_owned())
        } else if known.iter().any(|known| *known == name) {
            seen.push(name);
            continue;
        } else if known.is_empty() {
            (FieldCode::UnknownField, "is not a known parameter; this route takes none".to_owned())
        } else {
            (FieldCode::UnknownField, format!("is not one of the parameters {}", known.join(", ")))
        };
        let pointer = format!("/{}", name.chars().take(MAX_ECHOED_CHARS).join(""));
        return Err(Problem::invalid(&pointer, code, detail));
    }
    Ok(())
}
