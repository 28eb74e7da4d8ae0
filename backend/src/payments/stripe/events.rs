//! The events that Stripe posts to the shop.

use poem::http::HeaderMap;
use serde_json::Value;

use super::sessions::Session;
use super::{Stripe, signature};
use crate::payments::protocol::{CheckoutState, Notice};
use crate::types::Timestamp;
use crate::web::{FieldCode, Problem, Result};

impl Stripe {
    pub fn read_event(&self, headers: &HeaderMap, body: &[u8]) -> Result<Notice> {
        let header = headers.get("stripe-signature").and_then(|header| header.to_str().ok());
        if !signature::is_genuine(
            &self.webhook_key,
            header.unwrap_or_default(),
            body,
            Timestamp::now(),
        ) {
            let claim: Value = serde_json::from_slice(body).unwrap_or_default();
            return Ok(Notice::NotGenuine {
                reference: claim["data"]["object"]["payment_intent"].as_str().map(str::to_owned),
            });
        }
        let unreadable = |error| {
            Problem::invalid(
                "",
                FieldCode::Malformed,
                format_args!("is not a Stripe event: {error}"),
            )
        };
        let event: Value = serde_json::from_slice(body).map_err(unreadable)?;
        let object = &event["data"]["object"];
        let reference = object["payment_intent"].as_str().unwrap_or_default().to_owned();
        let session = || serde_json::from_value::<Session>(object.clone()).map_err(unreadable);
        Ok(match event["type"].as_str().unwrap_or_default() {
            "checkout.session.completed"
            | "checkout.session.async_payment_succeeded"
            | "checkout.session.expired" => {
                let session = session()?;
                Notice::Checkout { state: session.state()?, session: session.id }
            }
            "checkout.session.async_payment_failed" => {
                Notice::Checkout { session: session()?.id, state: CheckoutState::Declined }
            }
            "refund.created" | "refund.updated" | "refund.failed" | "charge.refunded" => {
                Notice::RefundsChanged { reference, name: None }
            }
            kind if kind.starts_with("charge.dispute.") => Notice::DisputeChanged { reference },
            _ => Notice::Other,
        })
    }
}
