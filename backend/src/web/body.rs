//! Reading a request's body, within limits of size and time.

use std::marker::PhantomData;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Body as _;
use poem::{Request, RequestBody};
use poem_openapi::payload::Json;
use poem_openapi::registry::{MetaRequest, Registry};
use poem_openapi::types::ParseFromJSON;
use poem_openapi::{ApiExtractor, ApiExtractorType, ExtractParamOptions, ResponseContent};
use serde_json::Value;

use super::{Code, FieldCode, Problem, Result, schema};

pub const MAX_JSON_BYTES: usize = 1024 * 1024;
const READ_TIMEOUT: Duration = Duration::from_secs(20);

pub async fn read_body(body: poem::Body, max_bytes: usize) -> Result<Bytes> {
    let too_large =
        || Problem::from(Code::TooLarge).detail(format!("The limit is {max_bytes} bytes"));
    let body = BoxBody::from(body);
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    if body.size_hint().lower() > max_bytes as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(READ_TIMEOUT, Limited::new(body, max_bytes).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Problem::invalid("", FieldCode::Malformed, "was cut short")),
        Err(_) => Err(Code::RequestTimeout.into()),
    }
}

/// A JSON body that has been checked against `T`'s schema. An empty body counts as `{}`.
pub struct Body<T>(pub T);

/// A [`Body`] for a route that turns most callers away whatever they have sent.
pub struct UnreadBody<'a, T> {
    request: &'a Request,
    body: poem::Body,
    of: PhantomData<fn() -> T>,
}

impl<'a, T: ParseFromJSON> UnreadBody<'a, T> {
    fn take(request: &'a Request, body: &mut RequestBody) -> poem::Result<Self> {
        Ok(Self { request, body: body.take()?, of: PhantomData })
    }

    pub async fn read(self) -> Result<T> {
        let bytes = read_body(self.body, MAX_JSON_BYTES).await?;
        Body::parse(self.request.content_type(), &bytes)
    }
}

impl<T: ParseFromJSON> Body<T> {
    fn parse(content_type: Option<&str>, bytes: &[u8]) -> Result<T> {
        let mut value = Value::Object(Default::default());
        if !bytes.is_empty() {
            // A form on another site cannot send this type, so it cannot sign a visitor in either.
            let essence = content_type.and_then(|full| full.split(';').next()).unwrap_or_default();
            if !essence.trim().eq_ignore_ascii_case("application/json") {
                let problem = Problem::from(Code::UnsupportedMediaType);
                return Err(problem.detail("Send Content-Type: application/json"));
            }
            value = serde_json::from_slice(bytes).map_err(|error| {
                Problem::invalid(
                    "",
                    FieldCode::Malformed,
                    format_args!("is not valid JSON: {error}"),
                )
            })?;
        }
        from_json(value)
    }
}

/// Checks `value` as a request's body is checked.
pub fn from_json<T: ParseFromJSON>(mut value: Value) -> Result<T> {
    schema::check::<T>(&mut value)?;
    T::parse_from_json(Some(value))
        .map_err(|error| Problem::invalid("", FieldCode::Malformed, error.message()))
}

macro_rules! json_body {
    ($type:ty, |$unread:ident| $make:expr) => {
        impl<'a, T: ParseFromJSON> ApiExtractor<'a> for $type {
            const TYPES: &'static [ApiExtractorType] = &[ApiExtractorType::RequestObject];
            type ParamType = ();
            type ParamRawType = ();

            fn register(registry: &mut Registry) {
                T::register(registry);
            }

            fn request_meta() -> Option<MetaRequest> {
                let required = Body::<T>::parse(None, b"").is_err();
                Some(MetaRequest { description: None, content: Json::<T>::media_types(), required })
            }

            async fn from_request(
                request: &'a Request,
                body: &mut RequestBody,
                _: ExtractParamOptions<()>,
            ) -> poem::Result<Self> {
                let $unread = UnreadBody::take(request, body)?;
                Ok($make)
            }
        }
    };
}

json_body!(UnreadBody<'a, T>, |unread| unread);
json_body!(Body<T>, |unread| Body(unread.read().await?));
