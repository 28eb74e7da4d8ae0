//! The embedded frontend. Its files are served under `/static/<hash of them all>/`, so they can be
//! cached for ever while their relative imports work unchanged.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use poem::http::{HeaderValue, header};
use poem::{Endpoint, Request, Response};
use rust_embed::Embed;
use sha2::{Digest, Sha256};

use super::{Code, Prepared, Problem};

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src 'self' data: blob: https:; media-src data:; form-action 'self'; \
    base-uri 'none'; frame-ancestors 'none'";

/// WeChat's own script reaches the app, and so its cashier, through frames with these schemes.
static ORDER_PAGE_POLICY: LazyLock<String> = LazyLock::new(|| {
    format!("{CONTENT_SECURITY_POLICY}; frame-src weixin: weixinping: weixinpreinject:")
});

#[derive(Embed)]
#[folder = "frontend/public"]
struct Public;

pub struct Assets {
    prefix: String,
    files: HashMap<String, Prepared>,
    /// The storefront's page, before anything is said of the shop in it.
    pub storefront: String,
}

impl Assets {
    pub fn load() -> anyhow::Result<Self> {
        let mut sources = Vec::new();
        for path in Public::iter() {
            let file = Public::get(&path).with_context(|| format!("cannot read {path}"))?;
            sources.push((path.into_owned(), file));
        }
        sources.sort_by(|a, b| a.0.cmp(&b.0));
        let hash = sources.iter().fold(Sha256::new(), |hash, (path, file)| {
            hash.chain_update(path).chain_update(file.metadata.sha256_hash())
        });
        let prefix = format!("/static/{}/", hex::encode(&hash.finalize()[..6]));

        let (mut files, mut storefront) = (HashMap::new(), String::new());
        for (path, file) in sources {
            let prepared = if path.ends_with(".html") {
                let html =
                    str::from_utf8(&file.data)?.replace("\"/static/", &format!("\"{prefix}"));
                if path == "index.html" {
                    storefront.clone_from(&html);
                }
                page(html)
            } else {
                let kind =
                    mime_guess::from_path(&path).first_raw().unwrap_or("application/octet-stream");
                Prepared::new(Bytes::from_owner(file.data), kind, Prepared::IMMUTABLE)
            };
            files.insert(path, prepared);
        }
        Ok(Self { prefix, files, storefront })
    }

    /// A text file's URL and content.
    pub fn text(&self, name: &str) -> anyhow::Result<(String, String)> {
        let file = Public::get(name).with_context(|| format!("cannot read {name}"))?;
        Ok((format!("{}{name}", self.prefix), str::from_utf8(&file.data)?.to_owned()))
    }

    fn find(&self, path: &str) -> Option<&Prepared> {
        if is_file(path) {
            return self.files.get(path.strip_prefix(&self.prefix)?);
        }
        self.files.get(if is_storefront_page(path) { "index.html" } else { "admin.html" })
    }
}

impl Endpoint for Assets {
    type Output = Response;

    async fn call(&self, request: Request) -> poem::Result<Response> {
        let file = self.find(request.uri().path()).ok_or(Problem::from(Code::NotFound))?;
        Ok(respond(file, &request))
    }
}

fn is_file(path: &str) -> bool {
    path.starts_with("/static/") || path.contains('.')
}

/// The console's page handles everything under `/admin`, and the storefront's all other paths.
pub fn is_storefront_page(path: &str) -> bool {
    !is_file(path) && path.split('/').nth(1) != Some("admin")
}

pub fn page(html: String) -> Prepared {
    Prepared::new(html.into(), "text/html; charset=utf-8", Prepared::ONE_SECOND)
}

/// The content security policy of a page that has this one `<style>` element.
pub fn policy_with_style(style: &str) -> anyhow::Result<HeaderValue> {
    let allowed = format!("style-src 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(style)));
    Ok(CONTENT_SECURITY_POLICY.replace("style-src", &allowed).try_into()?)
}

/// Adds the headers that every page and static file must have.
pub fn respond(file: &Prepared, request: &Request) -> Response {
    let mut response = file.respond(request.headers());
    let is_order_page = request.uri().path().starts_with("/orders/");
    let policy = if is_order_page { &ORDER_PAGE_POLICY } else { CONTENT_SECURITY_POLICY };
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::REFERRER_POLICY, HeaderValue::from_static("same-origin")),
    ]);
    response
}
