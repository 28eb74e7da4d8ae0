//! Checks a JSON body against the schema that the spec publishes for it, naming each wrong field.
//! The framework's own parser stops at the first fault and does not say where it is.

use std::cell::RefCell;

use poem_openapi::registry::{MetaSchema, MetaSchemaRef, Registry};
use poem_openapi::types::Type;
use serde_json::{Map, Value};

use super::problem::FieldError;
use super::{Problem, Result};
use crate::types::{Currency, SaleId, Timestamp};

const MAX_ERRORS: usize = 20;
const MAX_ECHOED_CHARS: usize = 64;

/// Also trims every string but a password, so that no route has to.
pub fn check<T: Type>(value: &mut Value) -> Result<()> {
    thread_local!(static REGISTRY: RefCell<Registry> = RefCell::default());
    REGISTRY.with_borrow_mut(|registry| {
        T::register(registry);
        let mut checker = Checker { registry, path: Vec::new(), errors: Vec::new() };
        checker.visit(&T::schema_ref(), value);
        if checker.errors.is_empty() {
            Ok(())
        } else {
            Err(Problem::invalid_fields(checker.errors))
        }
    })
}

struct Checker<'a> {
    registry: &'a Registry,
    path: Vec<String>,
    errors: Vec<FieldError>,
}

impl Checker<'_> {
    fn report(&mut self, detail: String) {
        if self.errors.len() < MAX_ERRORS {
            let escape = |step: &String| format!("/{}", step.replace('~', "~0").replace('/', "~1"));
            self.errors
                .push(FieldError { pointer: self.path.iter().map(escape).collect(), detail });
        }
    }

    fn inside(&mut self, step: &str, check: impl FnOnce(&mut Self)) {
        self.path.push(step.chars().take(MAX_ECHOED_CHARS).collect());
        check(self);
        self.path.pop();
    }

    fn visit(&mut self, schema: &MetaSchemaRef, value: &mut Value) {
        let schema: &MetaSchema = match schema {
            MetaSchemaRef::Inline(schema) => schema,
            MetaSchemaRef::Reference(name) => &self.registry.schemas[name],
        };
        for part in &schema.all_of {
            self.visit(part, value);
        }
        let outcome = match (schema.ty, value) {
            ("", _) | ("boolean", Value::Bool(_)) | ("number", Value::Number(_)) => Ok(()),
            ("object", Value::Object(fields)) => return self.visit_fields(schema, fields),
            ("array", Value::Array(items)) => self.visit_items(schema, items),
            ("string", Value::String(text)) => check_text(schema, text),
            ("integer", value) => check_integer(schema, value),
            ("boolean", _) => Err("must be true or false".to_owned()),
            (kind @ ("object" | "array"), _) => Err(format!("must be an {kind}")),
            (kind, _) => Err(format!("must be a {kind}")),
        };
        if let Err(detail) = outcome {
            self.report(detail);
        }
    }

    fn visit_fields(&mut self, schema: &MetaSchema, fields: &mut Map<String, Value>) {
        for name in
            schema.required.iter().filter(|name| fields.get(**name).is_none_or(Value::is_null))
        {
            self.inside(name, |this| this.report("is required".to_owned()));
        }
        for (name, value) in fields {
            let known = schema.properties.iter().find(|(known, _)| known == name);
            self.inside(name, |this| match known {
                // Ignoring a misspelt option would quietly run a sale on other terms.
                None => this.report("is not a known field".to_owned()),
                Some(_) if value.is_null() => {}
                Some((_, field)) => this.visit(field, value),
            });
        }
    }

    fn visit_items(&mut self, schema: &MetaSchema, items: &mut [Value]) -> Result<(), String> {
        check_count(items.len(), schema.min_items, schema.max_items, "items")?;
        if let Some(item_schema) = &schema.items {
            for (index, item) in items.iter_mut().enumerate() {
                self.inside(&index.to_string(), |this| this.visit(item_schema, item));
            }
        }
        Ok(())
    }
}

fn check_count(
    count: usize,
    min: Option<usize>,
    max: Option<usize>,
    of: &str,
) -> Result<(), String> {
    match (min, max) {
        (Some(1), _) if count == 0 => Err("must not be empty".to_owned()),
        (Some(min), _) if count < min => Err(format!("must have at least {min} {of}")),
        (_, Some(max)) if count > max => Err(format!("must have at most {max} {of}")),
        _ => Ok(()),
    }
}

fn check_text(schema: &MetaSchema, text: &mut String) -> Result<(), String> {
    if schema.format != Some("password") && text.trim().len() != text.len() {
        *text = text.trim().to_owned();
    }
    if text.contains('\0') {
        return Err("must not contain a NUL character".to_owned());
    }
    check_count(text.chars().count(), schema.min_length, schema.max_length, "characters")?;
    if !schema.enum_items.is_empty() {
        let names: Vec<_> = schema.enum_items.iter().filter_map(Value::as_str).collect();
        let name = names.iter().find(|name| name.eq_ignore_ascii_case(text));
        *text = name.ok_or_else(|| format!("must be one of {}", names.join(", ")))?.to_string();
    }
    match schema.format {
        Some("uuid") => text.parse::<SaleId>().map(drop).map_err(|error| error.to_string()),
        Some("date-time") => text.parse::<Timestamp>().map(drop).map_err(str::to_owned),
        Some("currency") => text.parse::<Currency>().map(drop).map_err(str::to_owned),
        _ => Ok(()),
    }
}

fn check_integer(schema: &MetaSchema, value: &Value) -> Result<(), String> {
    let widest = if schema.format == Some("int32") { i32::MAX.into() } else { i64::MAX };
    let min = schema.minimum.map_or(-widest, |min| min as i64);
    let max = schema.maximum.map_or(widest, |max| max as i64);
    match value.as_i64() {
        Some(number) if (min..=max).contains(&number) => Ok(()),
        _ => Err(format!("must be a whole number from {min} to {max}")),
    }
}
