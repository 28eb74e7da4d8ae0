//! The API browser at `/docs`. Its page holds all of Swagger UI and the spec, so it needs no network,
//! and is put together only when it is first asked for.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;
use poem::http::header;
use poem::{Endpoint, IntoResponse, Request, Response};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use crate::web::{Prepared, Problem};

const HEAD: &str = r#"<meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,"><title>flashsale API</title>"#;

pub struct Docs {
    swagger_ui: fn() -> String,
    page: OnceCell<Page>,
}

struct Page {
    html: Prepared,
    policy: String,
}

impl Docs {
    pub fn new(swagger_ui: fn() -> String) -> Self {
        Self { swagger_ui, page: OnceCell::new() }
    }
}

impl Page {
    /// The scripts are inline, so the policy allows exactly those, by their hashes.
    fn new(swagger_ui: &str) -> Self {
        let html =
            format!("<!doctype html>{}", swagger_ui.replacen("<title>Swagger UI</title>", HEAD, 1));
        let hashes = html
            .split("</script>")
            .filter_map(|part| Some(part.split_once("<script")?.1.split_once('>')?.1))
            .map(|script| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script))))
            .join(" ");
        let policy = format!(
            "default-src 'none'; script-src {hashes}; style-src 'unsafe-inline'; connect-src 'self'; \
             img-src data: blob:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
        );
        let html = Prepared::new(html.into(), "text/html; charset=utf-8", Prepared::ONE_SECOND);
        // Compressing takes too long to leave to a request thread.
        let accept = (header::ACCEPT_ENCODING, header::HeaderValue::from_static("gzip"));
        html.respond(&[accept].into_iter().collect());
        Self { html, policy }
    }
}

impl Endpoint for Docs {
    type Output = Response;

    async fn call(&self, request: Request) -> poem::Result<Response> {
        let swagger_ui = self.swagger_ui;
        let make = || tokio::task::spawn_blocking(move || Page::new(&swagger_ui()));
        let page = self.page.get_or_try_init(make).await.map_err(Problem::internal)?;
        let response = page.html.respond(request.headers());
        Ok(response.with_header(header::CONTENT_SECURITY_POLICY, &page.policy).into_response())
    }
}
