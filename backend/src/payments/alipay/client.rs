//! Signing calls to Alipay, and checking its answers.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use itertools::Itertools;
use md5::{Digest, Md5};
use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use super::Settings;
use crate::infra::{Outage, webhook};
use crate::payments::keys::{self, PrivateKey, PublicKey};
use crate::payments::protocol::Failure;
use crate::types::{TimeZone, Timestamp};

const TIMEOUT: Duration = Duration::from_secs(8);
/// The start of the object identifiers of RSA's signatures. Alipay's root file also has an SM2 certificate.
const RSA_SIGNATURES: &str = "1.2.840.113549.1.1.";

#[derive(Clone)]
pub struct Alipay {
    http: reqwest::Client,
    gateway: Url,
    pub(super) app_id: String,
    key: PrivateKey,
    pub(super) their_key: PublicKey,
    /// In certificate mode, `app_cert_sn` and `alipay_root_cert_sn`.
    serials: Option<(String, String)>,
}

/// Alipay's name for each RSA certificate in a file: a hash of its issuer and its serial number.
fn serials(path: &Path) -> anyhow::Result<Vec<String>> {
    let serial = |der: &Vec<u8>| {
        let certificate = keys::certificate(der)?;
        certificate.signature_algorithm.algorithm.to_id_string().strip_prefix(RSA_SIGNATURES)?;
        let issuer = certificate.issuer().to_string();
        let issuer = issuer.split(", ").collect_vec().into_iter().rev().join(",");
        Some(hex::encode(Md5::digest(format!("{issuer}{}", certificate.serial))))
    };
    let serials = keys::read(path)?.iter().filter_map(serial).collect_vec();
    ensure!(!serials.is_empty(), "{} has no RSA certificate", path.display());
    Ok(serials)
}

/// What is signed: the parameters in the order of their names, with nothing escaped.
pub(super) fn signed_text(parameters: &BTreeMap<String, String>) -> String {
    parameters.iter().map(|(name, value)| format!("{name}={value}")).join("&")
}

pub(super) fn beijing_time(instant: Timestamp) -> String {
    TimeZone::BEIJING.clock(instant).format("%Y-%m-%d %H:%M:%S").to_string()
}

impl Alipay {
    /// `None` unless it is set up.
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let (Some(app_id), Some(ours), Some(theirs)) =
            (&settings.alipay_app_id, &settings.alipay_private_key, &settings.alipay_public_key)
        else {
            return Ok(None);
        };
        let their_key = PublicKey::from_der(&keys::read_one(theirs)?);
        let certificates =
            settings.alipay_app_cert.as_ref().zip(settings.alipay_root_cert.as_ref());
        Ok(Some(Self {
            http: webhook::client(TIMEOUT).build()?,
            gateway: settings.alipay_gateway_url.clone(),
            app_id: app_id.trim().to_owned(),
            key: PrivateKey::read(ours)?,
            their_key: their_key.with_context(|| {
                format!("{} is not a public key or a certificate", theirs.display())
            })?,
            serials: certificates
                .map(|(app, root)| anyhow::Ok((serials(app)?.remove(0), serials(root)?.join("_"))))
                .transpose()?,
        }))
    }

    pub fn is_in_test_mode(&self) -> bool {
        self.gateway.host_str().is_some_and(|host| host.ends_with(".alipaydev.com"))
    }

    /// A call to `method` as a URL, signed.
    pub(super) fn link(
        &self,
        method: &str,
        content: &Value,
        more: &[(&str, &str)],
    ) -> Result<Url, Outage> {
        let (now, content) = (beijing_time(Timestamp::now()), content.to_string());
        let common = [
            ("app_id", &*self.app_id),
            ("method", method),
            ("format", "JSON"),
            ("charset", "utf-8"),
            ("sign_type", "RSA2"),
            ("timestamp", &now),
            ("version", "1.0"),
            ("biz_content", &content),
        ];
        let serials = self
            .serials
            .iter()
            .flat_map(|(app, root)| [("app_cert_sn", &**app), ("alipay_root_cert_sn", root)]);
        let all = common.into_iter().chain(serials).chain(more.iter().copied());
        let parameters = all.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut url = self.gateway.clone();
        url.query_pairs_mut()
            .extend_pairs(&parameters)
            .append_pair("sign", &self.key.sign(&signed_text(&parameters))?);
        Ok(url)
    }

    /// As in Alipay's own SDKs, the content goes in the body and the rest in the query. The signature
    /// covers the answer's inner object exactly as it was sent.
    pub(super) async fn call(&self, method: &str, content: Value) -> Result<Value, Failure> {
        let link = self.link(method, &content, &[])?;
        let (body, query): (Vec<_>, Vec<_>) =
            link.query_pairs().into_owned().partition(|(name, _)| name == "biz_content");
        let request = self.http.post(self.gateway.clone()).query(&query).form(&body);
        let sending = async { request.send().await?.error_for_status()?.text().await };
        let text = sending.await.map_err(|error| Failure::unreachable("Alipay", error))?;
        let unreadable = || Outage::new("Alipay", "its answer is not one of the gateway's");
        let parts: HashMap<&str, &RawValue> =
            serde_json::from_str(&text).map_err(|_| unreadable())?;
        let inner = parts
            .get(&*format!("{}_response", method.replace('.', "_")))
            .or(parts.get("error_response"));
        let inner = inner.ok_or_else(unreadable)?.get();
        let answer: Value = serde_json::from_str(inner).map_err(|_| unreadable())?;
        let signature =
            parts.get("sign").and_then(|sign| serde_json::from_str::<String>(sign.get()).ok());
        let is_genuine = signature
            .is_some_and(|signature| self.their_key.has_signed(inner.as_bytes(), &signature));

        let code = answer["sub_code"].as_str().unwrap_or_default();
        let message = format!(
            "{} ({code})",
            answer["sub_msg"].as_str().or(answer["msg"].as_str()).unwrap_or_default()
        );
        // Alipay cannot sign its answer to an app that it does not know, so those refusals come first.
        Err(match answer["code"].as_str().unwrap_or_default() {
            "40005" => Failure::Busy,
            "20001" | "40001" | "40002" | "40003" | "40006" => Failure::KeyRefused(message),
            "20000" => Outage::new("Alipay", message).into(),
            _ if !is_genuine => Failure::NotGenuine,
            "10000" => return Ok(answer),
            _ if code.ends_with("SYSTEM_ERROR") => Outage::new("Alipay", message).into(),
            _ => Failure::Refused { code: Some(code.to_owned()), message },
        })
    }
}
