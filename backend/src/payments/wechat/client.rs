//! Signing calls to WeChat Pay, and checking its answers.

use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap};
use reqwest::{Method, StatusCode};
use ring::aead::{AES_256_GCM, LessSafeKey, UnboundKey};
use serde_json::Value;

use super::Settings;
use crate::infra::{Outage, webhook};
use crate::payments::keys::{self, PrivateKey, PublicKey};
use crate::payments::protocol::Failure;
use crate::types::Timestamp;

const TIMEOUT: Duration = Duration::from_secs(8);
const MAX_SKEW_SECONDS: u64 = 300;

#[derive(Clone)]
pub struct WechatPay(Arc<Client>);

pub struct Client {
    pub(super) http: reqwest::Client,
    pub(super) settings: Settings,
    pub(super) merchant_id: String,
    pub(super) app_id: String,
    pub(super) key: PrivateKey,
    serial: String,
    /// By the name that `Wechatpay-Serial` gives each.
    their_keys: HashMap<String, PublicKey>,
    pub(super) notice_key: LessSafeKey,
}

impl Deref for WechatPay {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

fn serial_of(der: &[u8]) -> Option<String> {
    Some(hex::encode_upper(keys::certificate(der)?.serial.to_bytes_be()))
}

fn their_keys(path: &Path, key_id: Option<&str>) -> anyhow::Result<HashMap<String, PublicKey>> {
    let named = |der: &Vec<u8>| {
        let key = PublicKey::from_der(der)
            .with_context(|| format!("{} is not a public key or a certificate", path.display()))?;
        let name = serial_of(der).or(key_id.map(|id| id.trim().to_owned()));
        Ok((
            name.context("a public key needs FLASHSALE_WECHAT_PUBLIC_KEY_ID")?
                .trim_start_matches('0')
                .to_owned(),
            key,
        ))
    };
    keys::read(path)?.iter().map(named).collect()
}

pub(super) fn nonce() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

impl WechatPay {
    /// `None` unless it is set up.
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Settings {
            wechat_merchant_id: Some(merchant_id),
            wechat_app_id: Some(app_id),
            wechat_private_key: Some(key),
            wechat_cert: Some(certificate),
            wechat_api_v3_key: Some(secret),
            wechat_public_key: Some(theirs),
            ..
        } = settings
        else {
            return Ok(None);
        };
        let serial = serial_of(&keys::read_one(certificate)?);
        let notice_key = UnboundKey::new(&AES_256_GCM, secret.trim().as_bytes());
        Ok(Some(Self(Arc::new(Client {
            http: webhook::client(TIMEOUT).build()?,
            settings: settings.clone(),
            merchant_id: merchant_id.trim().to_owned(),
            app_id: app_id.trim().to_owned(),
            key: PrivateKey::read(key)?,
            serial: serial
                .with_context(|| format!("{} is not a certificate", certificate.display()))?,
            their_keys: their_keys(theirs, settings.wechat_public_key_id.as_deref())?,
            notice_key: LessSafeKey::new(
                notice_key
                    .map_err(|_| anyhow!("FLASHSALE_WECHAT_API_V3_KEY must have 32 characters"))?,
            ),
        }))))
    }

    /// Whether WeChat Pay signed this answer or notice, in the last five minutes.
    pub(super) fn is_genuine(&self, headers: &HeaderMap, body: &[u8]) -> bool {
        let header = |name: &str| {
            headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
        };
        let (at, nonce) = (header("wechatpay-timestamp"), header("wechatpay-nonce"));
        let is_recent = at
            .parse()
            .is_ok_and(|at| Timestamp::now().0.timestamp().abs_diff(at) <= MAX_SKEW_SECONDS);
        let message = [format!("{at}\n{nonce}\n").as_bytes(), body, b"\n"].concat();
        let key = self.their_keys.get(header("wechatpay-serial").trim_start_matches('0'));
        is_recent && key.is_some_and(|key| key.has_signed(&message, header("wechatpay-signature")))
    }

    /// A null body makes it a GET. `path` includes any query.
    pub(super) async fn call(&self, path: &str, body: Value) -> Result<Value, Failure> {
        let (method, body) = if body.is_null() {
            (Method::GET, String::new())
        } else {
            (Method::POST, body.to_string())
        };
        let (at, nonce) = (Timestamp::now().0.timestamp(), nonce());
        let signature = self.key.sign(&format!("{method}\n{path}\n{at}\n{nonce}\n{body}\n"))?;
        let authorization = format!(
            r#"WECHATPAY2-SHA256-RSA2048 mchid="{}",nonce_str="{nonce}",timestamp="{at}",serial_no="{}",signature="{signature}""#,
            self.merchant_id, self.serial
        );
        let url = format!("{}{path}", self.settings.wechat_pay_url.as_str().trim_end_matches('/'));
        let mut request = self
            .http
            .request(method, url)
            .header(AUTHORIZATION, authorization)
            .header(ACCEPT, "application/json");
        // This asks for answers that are signed with the public key, and not with a certificate.
        if let Some(id) = &self.settings.wechat_public_key_id {
            request = request.header("Wechatpay-Serial", id.trim());
        }
        let unreachable = |error| Failure::unreachable("WeChat Pay", error);
        let response = request
            .header(CONTENT_TYPE, "application/json")
            .body(body)
            .send()
            .await
            .map_err(unreachable)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let bytes = response.bytes().await.map_err(unreachable)?;

        let answer: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let code = answer["code"].as_str().unwrap_or_default();
        let message = format!("{} ({code})", answer["message"].as_str().unwrap_or_default());
        // As in WeChat Pay's own SDKs, only a success needs a signature.
        Err(match status {
            _ if status.is_success() && self.is_genuine(&headers, &bytes) => return Ok(answer),
            _ if status.is_success() => Failure::NotGenuine,
            StatusCode::UNAUTHORIZED => Failure::KeyRefused(message),
            StatusCode::TOO_MANY_REQUESTS => Failure::Busy,
            _ if status.is_client_error() && !code.is_empty() => {
                Failure::Refused { code: Some(code.to_owned()), message }
            }
            _ => Outage::new("WeChat Pay", format_args!("{status} {message}")).into(),
        })
    }
}
