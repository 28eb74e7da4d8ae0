//! Calling Stripe's API, at a pace that all nodes share.

use std::time::Duration;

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
/// A job whose turn is further off runs again later instead.
const MAX_WAIT: Duration = Duration::from_secs(5);

/// Stripe allows 25 calls a second to each endpoint, and to all of them together 100, or 25 in test
/// mode. Each lane has turns of its own, so nothing that the shop does by itself delays a buyer.
#[derive(Clone, Copy, strum::IntoStaticStr)]
pub enum Lane {
    /// Buyers' new sessions.
    Opening,
    /// The sessions of buyers who have missed their turn.
    Late,
    /// Expiring sessions, for which units wait.
    Closing,
    Other,
}

#[derive(Clone)]
pub struct Stripe {
    http: reqwest::Client,
    base: Url,
    key: String,
    pub(super) webhook_key: Hmac<Sha256>,
    limiter: Option<Limiter>,
}

#[derive(Debug, Default, Deserialize)]
struct Refusal {
    code: Option<String>,
    #[serde(default)]
    message: String,
}

impl Stripe {
    /// `None` unless its keys are set.
    pub fn new(settings: &Settings, limiter: Option<&Limiter>) -> anyhow::Result<Option<Self>> {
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
            http: webhook::client(TIMEOUT).build()?,
            base: settings.stripe_api_url.clone(),
            key: key.to_owned(),
            webhook_key: Hmac::new_from_slice(secret.as_bytes())?,
            limiter: limiter.cloned(),
        }))
    }

    pub(super) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}/v1{path}", self.base.as_str().trim_end_matches('/'));
        self.http.request(method, url).bearer_auth(&self.key).header("Stripe-Version", API_VERSION)
    }

    pub fn is_in_test_mode(&self) -> bool {
        self.key.split('_').nth(1) == Some("test")
    }

    /// Reserves a turn and says how long it is until then, unless that is longer than `max_wait`.
    pub async fn reserve(
        &self,
        lane: Lane,
        max_wait: Duration,
    ) -> Result<Option<Duration>, Outage> {
        let Some(limiter) = &self.limiter else { return Ok(Some(Duration::ZERO)) };
        let share = match (lane, self.is_in_test_mode()) {
            (Lane::Late, _) => 0.1,
            (_, false) => 1.0,
            (Lane::Opening, true) => 0.55,
            (Lane::Closing, true) => 0.3,
            (Lane::Other, true) => 0.2,
        };
        limiter.reserve_turn(Rule::StripeCall, (lane.into(), share), max_wait).await
    }

    pub(super) async fn send_in_turn<T: DeserializeOwned>(
        &self,
        lane: Lane,
        request: RequestBuilder,
    ) -> Result<T, Failure> {
        tokio::time::sleep(self.reserve(lane, MAX_WAIT).await?.ok_or(Failure::Busy)?).await;
        send(request).await
    }
}

/// For a caller whose turn it is.
pub(super) async fn send<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Failure> {
    #[derive(Default, Deserialize)]
    struct Envelope {
        error: Refusal,
    }

    let unreachable = |error| Failure::unreachable("Stripe", error);
    let response = request.send().await.map_err(unreachable)?;
    let status = response.status();
    if status.is_success() {
        return response.json().await.map_err(unreachable);
    }
    let Envelope { error: Refusal { code, message } } = response.json().await.unwrap_or_default();
    Err(match status {
        StatusCode::TOO_MANY_REQUESTS => Failure::Busy,
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Failure::KeyRefused(message),
        _ if status.is_client_error() && status != StatusCode::CONFLICT => {
            Failure::Refused { code, message }
        }
        _ => Outage::new("Stripe", format_args!("{status} {message}")).into(),
    })
}
