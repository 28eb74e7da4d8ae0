//! Calling Stripe's API, at a pace that all nodes share.

use std::time::{Duration, Instant};

use anyhow::ensure;
use hmac::{Hmac, KeyInit};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::Sha256;
use url::Url;

use super::Settings;
use crate::access::limits::{Limiter, Rule};
use crate::infra::{Outage, webhook};
use crate::payments::protocol::Failure;

/// Fixes the shape of requests and answers, whatever version the account defaults to.
const API_VERSION: &str = "2026-12-16.endive";
const TIMEOUT: Duration = Duration::from_secs(8);
/// A call that would wait longer for its turn fails instead.
const MAX_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Stripe {
    http: reqwest::Client,
    base: Url,
    key: String,
    pub(super) webhook_key: Hmac<Sha256>,
    limiter: Limiter,
}

#[derive(Debug, Default, Deserialize)]
struct Refusal {
    code: Option<String>,
    #[serde(default)]
    message: String,
}

impl Stripe {
    /// `None` unless its keys are set.
    pub fn new(settings: &Settings, limiter: &Limiter) -> anyhow::Result<Option<Self>> {
        let (Some(key), Some(secret)) =
            (&settings.stripe_secret_key, &settings.stripe_webhook_secret)
        else {
            return Ok(None);
        };
        let (key, secret) = (key.trim(), secret.trim());
        ensure!(
            key.starts_with("sk_") || key.starts_with("rk_"),
            "FLASHSALE_STRIPE_SECRET_KEY must start with sk_ or rk_"
        );
        ensure!(
            secret.starts_with("whsec_"),
            "FLASHSALE_STRIPE_WEBHOOK_SECRET must start with whsec_"
        );
        Ok(Some(Self {
            http: webhook::client(TIMEOUT)?,
            base: settings.stripe_api_url.clone(),
            key: key.to_owned(),
            webhook_key: Hmac::new_from_slice(secret.as_bytes())?,
            limiter: limiter.clone(),
        }))
    }

    pub(super) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}/v1{path}", self.base.as_str().trim_end_matches('/'));
        self.http.request(method, url).bearer_auth(&self.key).header("Stripe-Version", API_VERSION)
    }

    /// Stripe limits each endpoint apart, and so each is paced apart.
    pub(super) async fn send<T: DeserializeOwned>(
        &self,
        endpoint: &str,
        request: RequestBuilder,
    ) -> Result<T, Failure> {
        #[derive(Default, Deserialize)]
        struct Envelope {
            error: Refusal,
        }

        let deadline = Instant::now() + MAX_WAIT;
        while let Some(wait) = self.limiter.count(Rule::StripeCall, endpoint).await? {
            if Instant::now() + wait > deadline {
                return Err(Outage::new("Stripe", "too many calls are waiting their turn").into());
            }
            tokio::time::sleep(wait).await;
        }
        let outage = |error| Outage::new("Stripe", format_args!("{:#}", anyhow::Error::new(error)));
        let response = request.send().await.map_err(outage)?;
        let status = response.status();
        if status.is_success() {
            return Ok(response.json().await.map_err(outage)?);
        }
        let Envelope { error } = response.json().await.unwrap_or_default();
        if status.is_client_error()
            && !matches!(status, StatusCode::CONFLICT | StatusCode::TOO_MANY_REQUESTS)
        {
            return Err(Failure::Refused { code: error.code, message: error.message });
        }
        Err(Outage::new("Stripe", format_args!("{status} {}", error.message)).into())
    }
}
