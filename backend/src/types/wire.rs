//! Lets a type with `Display` and `FromStr` travel as a string in JSON, in paths and in the spec.

macro_rules! string_on_the_wire {
    ($type:ty, $format:literal) => {
        const _: () = {
            use poem_openapi::registry::{MetaSchema, MetaSchemaRef};
            use poem_openapi::types::{
                ParseError, ParseFromJSON, ParseFromParameter, ParseResult, ToJSON, Type,
            };
            use serde_json::Value;

            impl Type for $type {
                const IS_REQUIRED: bool = true;
                type RawValueType = Self;
                type RawElementValueType = Self;

                fn name() -> std::borrow::Cow<'static, str> {
                    stringify!($type).into()
                }

                fn schema_ref() -> MetaSchemaRef {
                    MetaSchemaRef::Inline(Box::new(MetaSchema::new_with_format("string", $format)))
                }

                fn as_raw_value(&self) -> Option<&Self> {
                    Some(self)
                }

                fn raw_element_iter<'a>(&'a self) -> Box<dyn Iterator<Item = &'a Self> + 'a> {
                    Box::new(std::iter::once(self))
                }
            }

            impl ParseFromParameter for $type {
                fn parse_from_parameter(text: &str) -> ParseResult<Self> {
                    text.trim().parse().map_err(ParseError::custom)
                }
            }

            impl ParseFromJSON for $type {
                fn parse_from_json(value: Option<Value>) -> ParseResult<Self> {
                    match value.unwrap_or_default() {
                        Value::String(text) => Self::parse_from_parameter(&text),
                        other => Err(ParseError::expected_type(other)),
                    }
                }
            }

            impl ToJSON for $type {
                fn to_json(&self) -> Option<Value> {
                    Some(Value::String(self.to_string()))
                }
            }

            impl serde::Serialize for $type {
                fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    to.collect_str(self)
                }
            }

            impl<'de> serde::Deserialize<'de> for $type {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
                }
            }
        };
    };
}

/// Declares an enum that has the same snake_case names in the API, in caches and, as the
/// PostgreSQL enum given first, in the database.
macro_rules! stored_enum {
    ($sql_type:tt, $(#[$meta:meta])* $visibility:vis enum $name:ident $variants:tt) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(poem_openapi::Enum, serde::Serialize, serde::Deserialize, sqlx::Type)]
        #[derive(strum::Display, strum::EnumString, strum::FromRepr, strum::VariantArray)]
        #[oai(rename_all = "snake_case")]
        #[serde(rename_all = "snake_case")]
        #[sqlx(type_name = $sql_type, rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        $visibility enum $name $variants
    };
}

pub(crate) use stored_enum;
pub(crate) use string_on_the_wire;
