//! A response kept as finished bytes: serialised, hashed and compressed once, however often sent.

use std::io::Read;
use std::marker::PhantomData;
use std::sync::OnceLock;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::GzEncoder;
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use poem::http::{HeaderMap, HeaderValue, StatusCode, header};
use poem::{Body, IntoResponse, Response};
use poem_openapi::ApiResponse;
use poem_openapi::payload::Json;
use poem_openapi::registry::{MetaResponse, MetaResponses, Registry};
use poem_openapi::types::ToJSON;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// A smaller body fits one packet as it is.
const MIN_COMPRESSED_BYTES: usize = 1000;

/// A larger page is sent straight from its items' bytes, and compressing it is left to a proxy.
const MAX_JOINED_BYTES: usize = 256 << 10;
const JSON: &str = "application/json; charset=utf-8";

pub struct Prepared {
    body: Bytes,
    /// What follows `body`, in a large page.
    rest: Vec<Bytes>,
    /// Absent where compressing would not help.
    gzipped: Option<OnceLock<Option<Bytes>>>,
    content_type: HeaderValue,
    cache_control: HeaderValue,
    etag: HeaderValue,
}

impl Prepared {
    /// For a URL that changes whenever its content does.
    pub const IMMUTABLE: &str = "public, max-age=31536000, immutable";
    /// Browsers ask again each time; a CDN may answer for a second.
    pub const ONE_SECOND: &str = "public, max-age=0, s-maxage=1";

    pub fn new(body: Bytes, content_type: &'static str, cache_control: &'static str) -> Self {
        let packed = content_type.starts_with("image/") && !content_type.contains("svg");
        Self {
            etag: etag([&body[..]]),
            gzipped: (body.len() >= MIN_COMPRESSED_BYTES && !packed).then(OnceLock::new),
            body,
            rest: Vec::new(),
            content_type: HeaderValue::from_static(content_type),
            cache_control: HeaderValue::from_static(cache_control),
        }
    }

    /// A public API read. It must hold nothing personal and no clock reading.
    pub fn json(value: &impl ToJSON) -> Self {
        Self::new(value.to_json_string().into(), JSON, Self::ONE_SECOND)
    }

    /// The JSON of a [`super::Page`] whose items are prepared already.
    pub fn page<'a>(
        items: impl Iterator<Item = &'a Self> + Clone,
        next_cursor: Option<&str>,
    ) -> Self {
        let start = Bytes::from_static(br#"{"items":["#);
        let cursor = next_cursor.map(|cursor| format!(r#","next_cursor":{}"#, Value::from(cursor)));
        let end = format!("]{}}}", cursor.unwrap_or_default());
        let bodies = items.clone().map(|item| item.body.clone());
        let mut rest: Vec<_> = Itertools::intersperse(bodies, Bytes::from_static(b",")).collect();
        rest.push(end.clone().into());
        if rest.iter().map(Bytes::len).sum::<usize>() <= MAX_JOINED_BYTES {
            rest.insert(0, start);
            return Self::new(rest.concat().into(), JSON, Self::ONE_SECOND);
        }
        let tags: Vec<_> = items.map(|item| item.etag.as_bytes()).collect();
        let etag = etag(tags.into_iter().chain([end.as_bytes()]));
        Self { rest, etag, ..Self::new(start, JSON, Self::ONE_SECOND) }
    }

    /// Answers a request that has these headers, with 304 where it already has the content.
    pub fn respond(&self, request: &HeaderMap) -> Response {
        let text = |name| request.get(name).and_then(|value| value.to_str().ok());
        let opaque = |tag: &str| {
            tag.trim().trim_start_matches("W/").as_bytes() == &self.etag.as_bytes()[2..]
        };
        let mut response = Response::default();
        if text(header::IF_NONE_MATCH).is_some_and(|tags| tags.split(',').any(opaque)) {
            response.set_status(StatusCode::NOT_MODIFIED);
        } else if let Some(gzipped) =
            text(header::ACCEPT_ENCODING).and_then(|list| self.gzipped(list))
        {
            response.set_body(gzipped);
            response
                .headers_mut()
                .insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        } else if self.rest.is_empty() {
            response.set_body(self.body.clone());
        } else {
            let parts = [std::slice::from_ref(&self.body), &self.rest].concat();
            let length: usize = parts.iter().map(Bytes::len).sum();
            response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
            response.set_body(Body::from_bytes_stream(
                stream::iter(parts).map(Ok::<_, std::io::Error>),
            ));
        }
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, self.content_type.clone());
        headers.insert(header::CACHE_CONTROL, self.cache_control.clone());
        headers.insert(header::ETAG, self.etag.clone());
        if self.gzipped.is_some() {
            headers.insert(header::VARY, const { HeaderValue::from_static("accept-encoding") });
        }
        response
    }

    /// [`Prepared::respond`], for a route whose documented body is `T`.
    pub fn ready<T>(&self, request: &HeaderMap) -> Ready<T> {
        Ready(self.respond(request), PhantomData)
    }

    fn gzipped(&self, accepted: &str) -> Option<Bytes> {
        let cell = self.gzipped.as_ref()?;
        let mut codings =
            accepted.split(',').map(|coding| coding.split_once(';').unwrap_or((coding, "")));
        let (_, weight) = codings.find(|(name, _)| name.trim() == "gzip")?;
        if weight.trim().strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0)) {
            return None;
        }
        let compress = || {
            let mut gzipped = Vec::new();
            GzEncoder::new(&self.body[..], Compression::best()).read_to_end(&mut gzipped).ok()?;
            Some(gzipped.into())
        };
        cell.get_or_init(compress).clone()
    }
}

/// The tag is weak because it stands for the compressed form as well.
fn etag<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> HeaderValue {
    let hash = parts.into_iter().fold(Sha256::new(), Digest::chain_update).finalize();
    let tag = format!("W/\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(&hash[..12]));
    HeaderValue::try_from(tag).expect("base64 is valid in a header")
}

/// A prepared response that the spec describes as `T`.
pub struct Ready<T>(Response, PhantomData<fn() -> T>);

impl<T> IntoResponse for Ready<T> {
    fn into_response(self) -> Response {
        self.0
    }
}

impl<T: ToJSON> ApiResponse for Ready<T> {
    fn meta() -> MetaResponses {
        let mut meta = Json::<T>::meta();
        meta.responses.push(MetaResponse {
            description: "Unchanged since the `ETag` given in `If-None-Match`.",
            status: Some(304),
            status_range: None,
            content: vec![],
            headers: vec![],
        });
        meta
    }

    fn register(registry: &mut Registry) {
        T::register(registry);
    }
}
