//! The one shape of an error: RFC 9457 `application/problem+json`.

use std::fmt::Display;
use std::sync::LazyLock;
use std::time::Duration;

use bytes::Bytes;
use poem::error::ResponseError;
use poem::http::{HeaderValue, StatusCode, header};
use poem::{IntoResponse, Response};
use poem_openapi::error::ParseParamError;
use poem_openapi::registry::{MetaMediaType, MetaResponse, MetaResponses, Registry};
use poem_openapi::types::{ToJSON, Type};
use poem_openapi::{ApiResponse, Object};
use strum::VariantArray;

use super::{Code, FieldCode, FieldError, Reason};
use crate::infra::{Outage, postgres};

const CONTENT_TYPE: &str = "application/problem+json";

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// An RFC 9457 problem. Programs act on `code`; `title` and `detail` are for people.
#[derive(Debug, Object)]
#[oai(rename = "Problem", skip_serializing_if_is_none)]
struct Document {
    code: Code,
    status: u16,
    title: String,
    detail: Option<String>,
    /// Where `code` has several causes.
    reason: Option<Reason>,
    /// With the reason `over_limit`: how many more units this buyer may have.
    remaining: Option<i32>,
    /// With `invalid_request`: what is wrong, and where.
    errors: Option<Vec<FieldError>>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .detail.as_deref().unwrap_or(.code.title()))]
pub struct Problem {
    pub code: Code,
    detail: Option<String>,
    pub reason: Option<Reason>,
    remaining: Option<i32>,
    pub errors: Vec<FieldError>,
    retry_after_seconds: u64,
    /// The write that failed may have been committed.
    pub in_doubt: bool,
    /// For the log alone.
    pub(super) cause: Option<String>,
}

impl Problem {
    pub fn invalid(pointer: &str, code: FieldCode, detail: impl Display) -> Self {
        FieldError::new(code, detail).at(pointer).into()
    }

    pub fn invalid_fields(errors: Vec<FieldError>) -> Self {
        let describe = |error: &FieldError| match (
            error.row,
            &error.column,
            error.pointer.strip_prefix('/'),
        ) {
            (Some(row), Some(column), _) => format!("in row {row}, {column} {}", error.detail),
            (Some(row), None, _) => format!("row {row} {}", error.detail),
            (None, _, Some(field)) => format!("{field} {}", error.detail),
            (None, _, None) => format!("the body {}", error.detail),
        };
        let detail = errors.iter().map(describe).collect::<Vec<_>>().join("; ");
        Self { errors, ..Self::from(Code::InvalidRequest).detail(detail) }
    }

    /// A fault in this program. The caller learns nothing of `cause`.
    pub fn internal(cause: impl Display) -> Self {
        Self { cause: Some(format!("{cause:#}")), ..Code::Internal.into() }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub fn because(self, reason: Reason) -> Self {
        Self { reason: Some(reason), ..self }
    }

    pub fn over_limit(remaining: i32) -> Self {
        Self { remaining: Some(remaining), ..Reason::OverLimit.into() }
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after_seconds: (wait.as_millis().div_ceil(1000) as u64).max(1), ..self }
    }

    /// Gives the framework's own refusals the same shape as ours.
    pub fn from_poem(error: poem::Error) -> Self {
        if let Some(ParseParamError { name, reason }) = error.downcast_ref() {
            // The framework puts the name of the type that it was parsing before the reason.
            let typed =
                reason.strip_prefix("failed to parse ").and_then(|rest| rest.split_once("\": "));
            let reason = typed.map_or(reason.as_str(), |(_, reason)| reason);
            return Self::invalid(
                &format!("/{name}"),
                FieldCode::Malformed,
                format_args!("is not valid: {reason}"),
            );
        }
        error.downcast::<Self>().unwrap_or_else(|error| match error.status() {
            StatusCode::UNSUPPORTED_MEDIA_TYPE => Code::UnsupportedMediaType.into(),
            status if status.is_client_error() => Self::invalid("", FieldCode::Malformed, error),
            _ => Self::internal(error),
        })
    }

    fn json(&self) -> Bytes {
        let document = Document {
            code: self.code,
            status: self.code.status().as_u16(),
            title: self.code.title().to_owned(),
            detail: self.detail.clone(),
            reason: self.reason,
            remaining: self.remaining,
            errors: (!self.errors.is_empty()).then(|| self.errors.clone()),
        };
        document.to_json_string().into()
    }
}

impl From<Code> for Problem {
    fn from(code: Code) -> Self {
        Self {
            code,
            detail: None,
            reason: None,
            remaining: None,
            errors: Vec::new(),
            retry_after_seconds: 1,
            in_doubt: false,
            cause: None,
        }
    }
}

impl From<Reason> for Problem {
    fn from(reason: Reason) -> Self {
        Self { reason: Some(reason), ..Self::from(reason.code()).detail(reason.detail()) }
    }
}

impl From<FieldError> for Problem {
    fn from(error: FieldError) -> Self {
        Self::invalid_fields(vec![error])
    }
}

impl From<Outage> for Problem {
    fn from(outage: Outage) -> Self {
        Self { cause: Some(outage.to_string()), ..Code::Unavailable.into() }
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        if postgres::is_transient(&error) {
            Self { in_doubt: postgres::is_cut_off(&error), ..Outage::from(error).into() }
        } else {
            Self::internal(error)
        }
    }
}

impl ResponseError for Problem {
    fn status(&self) -> StatusCode {
        self.code.status()
    }

    fn as_response(&self) -> Response {
        // Most of a crowd is refused, so a plain refusal is ready-made bytes.
        static PLAIN: LazyLock<Vec<&[u8]>> = LazyLock::new(|| {
            Code::VARIANTS
                .iter()
                .map(|code| &*Problem::from(*code).json().to_vec().leak())
                .collect()
        });
        let body =
            if self.detail.is_none() { PLAIN[self.code as usize].into() } else { self.json() };
        let mut response = Response::from((self.status(), body));
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, const { HeaderValue::from_static(CONTENT_TYPE) });
        match self.code {
            Code::RateLimited | Code::Unavailable => {
                headers.insert(header::RETRY_AFTER, self.retry_after_seconds.into());
            }
            Code::Unauthenticated => {
                headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            }
            _ => {}
        }
        response
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        self.as_response()
    }
}

impl ApiResponse for Problem {
    fn meta() -> MetaResponses {
        let range = |range: &str, description| MetaResponse {
            description,
            status: None,
            status_range: Some(range.to_owned()),
            content: vec![MetaMediaType {
                content_type: CONTENT_TYPE,
                schema: Document::schema_ref(),
            }],
            headers: vec![],
        };
        let responses = vec![
            range("4XX", "Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`."),
            range("5XX", "503 `unavailable`: try again after `Retry-After`."),
        ];
        MetaResponses { responses }
    }

    fn register(registry: &mut Registry) {
        Document::register(registry);
    }
}
