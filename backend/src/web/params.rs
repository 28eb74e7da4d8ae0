//! Parameters in a path or a query, read straight from the URL. The framework's own need its router.

use std::borrow::Cow;
use std::ops::Deref;

use percent_encoding::percent_decode_str;
use poem::error::Result;
use poem::{Request, RequestBody};
use poem_openapi::error::ParseParamError;
use poem_openapi::registry::{MetaParamIn, MetaSchemaRef, Registry};
use poem_openapi::types::ParseFromParameter;
use poem_openapi::{ApiExtractor, ApiExtractorType, ExtractParamOptions};

use super::{Code, Problem, RequestContext};

/// A step that is not a `T` makes the whole path unknown.
fn in_path<T: ParseFromParameter>(request: &Request, param: ExtractParamOptions<T>) -> Result<T> {
    let mut steps =
        RequestContext::of(request)?.pattern.split('/').zip(request.uri().path().split('/'));
    let step = steps.find(|(name, _)| name.strip_prefix(':') == Some(param.name));
    let text = step.and_then(|(_, step)| percent_decode_str(step).decode_utf8().ok());
    let value = text.and_then(|text| T::parse_from_parameter(&text).ok());
    value.ok_or_else(|| Problem::from(Code::NotFound).into())
}

fn in_query<T: ParseFromParameter>(request: &Request, param: ExtractParamOptions<T>) -> Result<T> {
    let pairs = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let text: Option<Cow<str>> =
        pairs.filter(|(name, _)| name == param.name).map(|(_, text)| text).next();
    match param.default_value {
        Some(default) if text.is_none() => Ok(default()),
        _ => T::parse_from_parameters(text).map_err(|error| {
            ParseParamError { name: param.name, reason: error.into_message() }.into()
        }),
    }
}

macro_rules! parameter {
    ($place:ident, $read:ident) => {
        pub struct $place<T>(pub T);

        impl<T> Deref for $place<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<'a, T: ParseFromParameter> ApiExtractor<'a> for $place<T> {
            const TYPES: &'static [ApiExtractorType] = &[ApiExtractorType::Parameter];
            const PARAM_IS_REQUIRED: bool = T::IS_REQUIRED;
            type ParamType = T;
            type ParamRawType = T::RawValueType;

            fn register(registry: &mut Registry) {
                T::register(registry);
            }

            fn param_in() -> Option<MetaParamIn> {
                Some(MetaParamIn::$place)
            }

            fn param_schema_ref() -> Option<MetaSchemaRef> {
                Some(T::schema_ref())
            }

            fn param_raw_type(&self) -> Option<&T::RawValueType> {
                self.0.as_raw_value()
            }

            async fn from_request(
                request: &'a Request,
                _: &mut RequestBody,
                param: ExtractParamOptions<T>,
            ) -> Result<Self> {
                $read(request, param).map(Self)
            }
        }
    };
}

parameter!(Path, in_path);
parameter!(Query, in_query);
