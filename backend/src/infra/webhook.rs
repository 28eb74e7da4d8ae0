//! Posting to a URL of the merchant's, signed as Standard Webhooks (standardwebhooks.com) specifies.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::StatusCode;
use reqwest::header::RETRY_AFTER;
use serde_json::{Value, json};
use standardwebhooks::{
    HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, Webhook,
};
use url::Url;

use super::outbox::Remedy;
use super::public;
use crate::types::Timestamp;

const TIMEOUT: Duration = Duration::from_secs(15);
/// For a receiver that is overloaded and does not say for how long.
const USUAL_PAUSE: Duration = Duration::from_secs(2);
const MIN_KEY_BYTES: usize = 24;

/// Signing keys, each written as `whsec_` and base64. A post is signed with all of them, so that a
/// receiver can change over from one to the next.
#[derive(Clone)]
pub struct Secrets(Arc<[Webhook]>);

pub fn new_secret() -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>()))
}

impl FromStr for Secrets {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key = |text: &str| {
            let bytes = BASE64_STANDARD.decode(text.trim_start_matches("whsec_")).ok()?;
            Webhook::from_bytes(Some(bytes).filter(|bytes| bytes.len() >= MIN_KEY_BYTES)?).ok()
        };
        let keys: Option<Arc<[_]>> = text.replace(',', " ").split_whitespace().map(key).collect();
        keys.filter(|keys| !keys.is_empty()).map(Self).ok_or(
            "must be whsec_ and at least 24 bytes in base64, as from: openssl rand -base64 32",
        )
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("whsec_…")
    }
}

/// A client for calls to the outside. It follows no redirect, so a body goes only where it was meant to.
pub fn client(timeout: Duration) -> reqwest::ClientBuilder {
    reqwest::Client::builder()
        .user_agent(concat!("flashsale/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .timeout(timeout)
}

#[derive(Clone)]
pub struct Sender {
    http: reqwest::Client,
    url: Url,
    secrets: Secrets,
    when_gone: Remedy,
}

impl Sender {
    /// `when_gone` is what a 410 from this receiver calls for.
    pub fn new(url: &Url, secrets: &Secrets, when_gone: Remedy) -> anyhow::Result<Self> {
        Ok(Self {
            http: client(TIMEOUT).build()?,
            url: url.clone(),
            secrets: secrets.clone(),
            when_gone,
        })
    }

    /// For a URL that the operator did not give, and that must not lead into their network.
    pub fn public_only(self) -> anyhow::Result<Self> {
        public::check(&self.url)?;
        Ok(Self { http: public::only(client(TIMEOUT)).build()?, ..self })
    }

    /// Posts `{type, timestamp, data}` once, whatever the answer. `id` must be the same on every
    /// attempt at one message.
    pub async fn post(
        &self,
        id: impl Display,
        kind: &str,
        at: Timestamp,
        data: Value,
    ) -> anyhow::Result<reqwest::Response> {
        let body = json!({ "type": kind, "timestamp": at, "data": data }).to_string();
        let (id, now) = (id.to_string(), Timestamp::now().0.timestamp());
        let signatures = self.secrets.0.iter().map(|key| key.sign(&id, now, body.as_bytes()));
        let signatures = signatures.collect::<Result<Vec<_>, _>>()?.join(" ");
        let request = self
            .http
            .post(self.url.clone())
            .header(reqwest::header::CONTENT_TYPE, "application/json")
            .header(HEADER_WEBHOOK_SIGNATURE, signatures)
            .header(HEADER_WEBHOOK_ID, id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now);
        // The URL may hold a credential, and errors are logged and shown.
        Ok(request.body(body).send().await.map_err(reqwest::Error::without_url)?)
    }

    /// [`Sender::post`], failing unless the answer is 2xx.
    pub async fn send(
        &self,
        id: impl Display,
        kind: &str,
        at: Timestamp,
        data: Value,
    ) -> anyhow::Result<()> {
        let answer = self.post(id, kind, at, data).await?;
        let status = answer.status();
        let cause = format!("the receiver answered {status}");
        let asked = answer.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        Err(match (status, asked.and_then(|text| retry_after(text, SystemTime::now()))) {
            _ if status.is_success() => return Ok(()),
            (StatusCode::GONE, _) => self.when_gone.because(cause),
            (_, Some(wait)) => Remedy::PauseTopic(wait).because(cause),
            (
                StatusCode::TOO_MANY_REQUESTS
                | StatusCode::BAD_GATEWAY
                | StatusCode::GATEWAY_TIMEOUT,
                None,
            ) => Remedy::PauseTopic(USUAL_PAUSE).because(cause),
            (_, None) => anyhow::anyhow!(cause),
        })
    }
}

/// The header is a number of seconds or a date.
fn retry_after(text: &str, now: SystemTime) -> Option<Duration> {
    let seconds = text.trim().parse().ok().map(Duration::from_secs);
    seconds.or_else(|| httpdate::parse_http_date(text).ok()?.duration_since(now).ok())
}
