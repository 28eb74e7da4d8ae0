//! The notices that WeChat Pay posts to the shop: signed, and encrypted with the APIv3 key.

use base64::prelude::{BASE64_STANDARD, Engine};
use poem::http::HeaderMap;
use ring::aead::{Aad, Nonce};
use serde_json::Value;

use super::{WechatPay, orders};
use crate::payments::protocol::Notice;
use crate::web::{FieldCode, Problem, Result};

impl WechatPay {
    pub fn read_notice(&self, headers: &HeaderMap, body: &[u8]) -> Result<Notice> {
        // WeChat Pay sends these now and then to see that they fail, so they are no cause for a warning.
        if headers
            .get("wechatpay-signature")
            .is_some_and(|value| value.as_bytes().starts_with(b"WECHATPAY/SIGNTEST/"))
        {
            return Err(Problem::invalid("", FieldCode::Malformed, "does not match its signature"));
        }
        let notice: Value = serde_json::from_slice(body).unwrap_or_default();
        let about =
            self.is_genuine(headers, body).then(|| self.decrypt(&notice["resource"])).flatten();
        let Some(about) = about else { return Ok(Notice::NotGenuine { reference: None }) };
        let field = |name: &str| about[name].as_str().map(str::to_owned);
        let kind = notice["event_type"].as_str().and_then(|kind| kind.split('.').next());
        Ok(match (kind, field("out_trade_no"), field("transaction_id")) {
            _ if about["mchid"] != *self.merchant_id => Notice::Other,
            (Some("TRANSACTION"), Some(session), _) => {
                Notice::Checkout { session, state: orders::state(&about)? }
            }
            (Some("REFUND"), _, Some(reference)) => {
                Notice::RefundsChanged { reference, name: field("out_refund_no") }
            }
            _ => Notice::Other,
        })
    }

    fn decrypt(&self, resource: &Value) -> Option<Value> {
        let mut bytes = BASE64_STANDARD.decode(resource["ciphertext"].as_str()?).ok()?;
        let nonce =
            Nonce::try_assume_unique_for_key(resource["nonce"].as_str()?.as_bytes()).ok()?;
        let associated = Aad::from(resource["associated_data"].as_str().unwrap_or_default());
        serde_json::from_slice(self.notice_key.open_in_place(nonce, associated, &mut bytes).ok()?)
            .ok()
    }
}
