//! Checks a JSON body against the schema that the spec publishes for it, naming each wrong field.
//! The framework's own parser stops at the first fault and does not say where it is.

use std::cell::RefCell;
use std::fmt::Display;
use std::str::FromStr;

use poem_openapi::registry::{MetaSchema, MetaSchemaRef, Registry};
use poem_openapi::types::Type;
use serde_json::{Map, Value};

use super::{FieldCode, FieldError, Problem, Result};
use crate::types::{Country, Currency, SaleId, TimeZone, Timestamp};

/// What is being counted, and the codes for too few and too many of it.
type Unit = (&'static str, FieldCode, FieldCode);

const ITEMS: Unit = ("items", FieldCode::TooFew, FieldCode::TooMany);
const CHARACTERS: Unit = ("characters", FieldCode::TooShort, FieldCode::TooLong);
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
    fn report(&mut self, error: FieldError) {
        if self.errors.len() < MAX_ERRORS {
            let escape = |step: &String| format!("/{}", step.replace('~', "~0").replace('/', "~1"));
            self.errors.push(error.at(self.path.iter().map(escape).collect::<String>()));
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
            ("boolean", _) => wrong_type("true or false"),
            (kind @ ("object" | "array"), _) => wrong_type(&format!("an {kind}")),
            (kind, _) => wrong_type(&format!("a {kind}")),
        };
        if let Err(error) = outcome {
            self.report(error);
        }
    }

    fn visit_fields(&mut self, schema: &MetaSchema, fields: &mut Map<String, Value>) {
        // A client may send an object back as it read it.
        for (name, field) in &schema.properties {
            if matches!(field, MetaSchemaRef::Inline(field) if field.read_only) {
                fields.remove(*name);
            }
        }
        for name in
            schema.required.iter().filter(|name| fields.get(**name).is_none_or(Value::is_null))
        {
            self.inside(name, |this| {
                this.report(FieldError::new(FieldCode::Required, "is required"))
            });
        }
        for (name, value) in fields {
            let known = schema.properties.iter().find(|(known, _)| known == name);
            self.inside(name, |this| match known {
                // Ignoring a misspelt option would quietly run a sale on other terms.
                None => {
                    this.report(FieldError::new(FieldCode::UnknownField, "is not a known field"))
                }
                Some(_) if value.is_null() => {}
                Some((_, field)) => this.visit(field, value),
            });
        }
    }

    fn visit_items(&mut self, schema: &MetaSchema, items: &mut [Value]) -> Result<(), FieldError> {
        check_count(items.len(), schema.min_items, schema.max_items, ITEMS)?;
        if let Some(item_schema) = &schema.items {
            for (index, item) in items.iter_mut().enumerate() {
                self.inside(&index.to_string(), |this| this.visit(item_schema, item));
            }
        }
        Ok(())
    }
}

fn wrong_type(expected: &str) -> Result<(), FieldError> {
    Err(FieldError::new(FieldCode::WrongType, format_args!("must be {expected}")))
}

fn check_count(
    count: usize,
    min: Option<usize>,
    max: Option<usize>,
    (unit, too_few, too_many): Unit,
) -> Result<(), FieldError> {
    Err(match (min, max) {
        (Some(1), _) if count == 0 => FieldError::new(FieldCode::Required, "must not be empty"),
        (Some(min), _) if count < min => {
            FieldError::new(too_few, format_args!("must have at least {min} {unit}"))
                .with_minimum(min as i64)
        }
        (_, Some(max)) if count > max => {
            FieldError::new(too_many, format_args!("must have at most {max} {unit}"))
                .with_maximum(max as i64)
        }
        _ => return Ok(()),
    })
}

fn check_text(schema: &MetaSchema, text: &mut String) -> Result<(), FieldError> {
    if schema.format != Some("password") && text.trim().len() != text.len() {
        *text = text.trim().to_owned();
    }
    if text.contains('\0') {
        let detail = "must not contain a NUL character";
        return Err(FieldError::new(FieldCode::InvalidCharacters, detail));
    }
    check_count(text.chars().count(), schema.min_length, schema.max_length, CHARACTERS)?;
    if !schema.enum_items.is_empty() {
        let names: Vec<_> = schema.enum_items.iter().filter_map(Value::as_str).collect();
        let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(text)) else {
            let detail = format!("must be one of {}", names.join(", "));
            return Err(FieldError::new(FieldCode::UnknownValue, detail));
        };
        *text = name.to_string();
    }
    match schema.format {
        Some("uuid") => check_format::<SaleId>(text, FieldCode::UnknownId),
        Some("date-time") => check_format::<Timestamp>(text, FieldCode::InvalidTime),
        Some("country") => check_format::<Country>(text, FieldCode::InvalidCountry),
        Some("time-zone") => check_format::<TimeZone>(text, FieldCode::UnknownValue),
        Some("currency") => check_format::<Currency>(text, FieldCode::InvalidCurrency),
        _ => Ok(()),
    }
}

fn check_format<T: FromStr<Err: Display>>(text: &str, code: FieldCode) -> Result<(), FieldError> {
    text.parse::<T>().map(drop).map_err(|error| FieldError::new(code, error))
}

fn check_integer(schema: &MetaSchema, value: &Value) -> Result<(), FieldError> {
    let widest = if schema.format == Some("int32") { i32::MAX.into() } else { i64::MAX };
    let min = schema.minimum.map_or(-widest, |min| min as i64);
    let max = schema.maximum.map_or(widest, |max| max as i64);
    if value.as_i64().is_some_and(|number| (min..=max).contains(&number)) {
        return Ok(());
    }
    let detail = format!("must be a whole number from {min} to {max}");
    Err(FieldError::new(FieldCode::OutOfRange, detail).with_minimum(min).with_maximum(max))
}
