//! The notices that Alipay posts to the shop, as a form.

use std::collections::BTreeMap;

use serde_json::json;

use super::Alipay;
use super::client::signed_text;
use crate::payments::protocol::Notice;
use crate::web::Result;

impl Alipay {
    pub fn read_notice(&self, body: &[u8]) -> Result<Notice> {
        let mut fields: BTreeMap<_, _> = url::form_urlencoded::parse(body).into_owned().collect();
        let signature = fields.remove("sign").unwrap_or_default();
        fields.remove("sign_type");
        let field = |name: &str| fields.get(name).cloned();
        if !self.their_key.has_signed(signed_text(&fields).as_bytes(), &signature) {
            return Ok(Notice::NotGenuine { reference: field("trade_no") });
        }
        // Alipay may sign other merchants' notices with the same key.
        if fields.get("app_id") != Some(&self.app_id) {
            return Ok(Notice::Other);
        }
        Ok(match (field("refund_fee"), field("trade_no"), field("out_trade_no")) {
            // A full refund needs no name of its own, and then has the trade's.
            (Some(_), Some(reference), session) => {
                Notice::RefundsChanged { reference, name: field("out_biz_no").or(session) }
            }
            (None, _, Some(session)) => {
                Notice::Checkout { session, state: self.state(&json!(fields))? }
            }
            _ => Notice::Other,
        })
    }
}
