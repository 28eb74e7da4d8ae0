//! Posting to a URL of the operator's, signed as Standard Webhooks (standardwebhooks.com) specifies.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use standardwebhooks::{
    HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, Webhook,
};
use url::Url;

use crate::types::Timestamp;

const TIMEOUT: Duration = Duration::from_secs(15);
const MIN_KEY_BYTES: usize = 24;

/// A signing key, written as `whsec_` and base64.
#[derive(Clone)]
pub struct Secret(Arc<Webhook>);

impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key = BASE64_STANDARD.decode(text.trim().trim_start_matches("whsec_")).ok();
        key.filter(|key| key.len() >= MIN_KEY_BYTES)
            .and_then(|key| Webhook::from_bytes(key).ok())
            .map(|key| Self(Arc::new(key)))
            .ok_or(
                "must be whsec_ and at least 24 bytes in base64, as from: openssl rand -base64 32",
            )
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("whsec_…")
    }
}

/// A client for calls to the outside. It follows no redirect, so a body goes only where it was meant to.
pub fn client(timeout: Duration) -> reqwest::Result<reqwest::Client> {
    reqwest::Client::builder()
        .user_agent(concat!("flashsale/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .timeout(timeout)
        .build()
}

#[derive(Clone)]
pub struct Sender {
    http: reqwest::Client,
    url: Url,
    secret: Secret,
}

impl Sender {
    pub fn new(url: &Url, secret: &Secret) -> anyhow::Result<Self> {
        Ok(Self { http: client(TIMEOUT)?, url: url.clone(), secret: secret.clone() })
    }

    /// Posts `{type, timestamp, data}` once, and fails unless the answer is 2xx. `id` must be the
    /// same on every attempt at one message.
    pub async fn send(
        &self,
        id: impl Display,
        kind: &str,
        at: Timestamp,
        data: Value,
    ) -> anyhow::Result<()> {
        let body = json!({ "type": kind, "timestamp": at, "data": data }).to_string();
        let (id, now) = (id.to_string(), Timestamp::now().0.timestamp());
        let request = self
            .http
            .post(self.url.clone())
            .header(reqwest::header::CONTENT_TYPE, "application/json")
            .header(HEADER_WEBHOOK_SIGNATURE, self.secret.0.sign(&id, now, body.as_bytes())?)
            .header(HEADER_WEBHOOK_ID, id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now);
        // The URL may hold a credential, and errors are logged and shown.
        let status = request.body(body).send().await.map_err(reqwest::Error::without_url)?.status();
        anyhow::ensure!(status.is_success(), "the receiver answered {status}");
        Ok(())
    }
}
