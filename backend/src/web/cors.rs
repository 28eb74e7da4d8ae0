//! Lets pages on the listed origins call the API. They use bearer tokens: cookies are never shared.

use poem::Response;
use poem::http::{HeaderValue, Method, StatusCode, header};

pub enum Cors {
    Off,
    /// The request is from no listed origin, though another for the same URL might be.
    Unlisted,
    Listed(HeaderValue),
}

impl Cors {
    pub fn of(request: &poem::Request, origins: &[String]) -> Self {
        match request.headers().get(header::ORIGIN) {
            _ if origins.is_empty() => Self::Off,
            Some(origin) if origins.iter().any(|listed| listed == origin) => {
                Self::Listed(origin.clone())
            }
            _ => Self::Unlisted,
        }
    }

    pub fn preflight(&self, method: &Method) -> Option<Response> {
        (matches!(self, Self::Listed(_)) && method == Method::OPTIONS).then(|| {
            Response::builder()
                .status(StatusCode::NO_CONTENT)
                .header(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE")
                .header(
                    header::ACCESS_CONTROL_ALLOW_HEADERS,
                    "authorization, content-type, idempotency-key, if-none-match",
                )
                .header(header::ACCESS_CONTROL_MAX_AGE, "7200")
                .finish()
        })
    }

    pub fn mark(self, response: &mut Response) {
        let headers = response.headers_mut();
        if !matches!(self, Self::Off) {
            // It has to be one line, because nginx before 1.23 reads only the last.
            let vary = match headers.get(header::VARY) {
                None => const { HeaderValue::from_static("origin") },
                Some(own) if own == "accept-encoding" => {
                    const { HeaderValue::from_static("accept-encoding, origin") }
                }
                Some(own) => HeaderValue::try_from([own.as_bytes(), b", origin"].concat())
                    .unwrap_or(const { HeaderValue::from_static("*") }),
            };
            headers.insert(header::VARY, vary);
        }
        if let Self::Listed(origin) = self {
            headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            let exposed =
                HeaderValue::from_static("etag, idempotent-replayed, retry-after, x-request-id");
            headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
        }
    }
}
