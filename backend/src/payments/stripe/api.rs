use poem_openapi::OpenApi;
use poem_openapi::param::Header;
use serde_json::Value;

use super::checkouts::Session;
use super::signature;
use crate::payments::Payments;
use crate::types::Timestamp;
use crate::web::{Code, FieldCode, NoContent, Problem, Result, Tag, read_body};

const MAX_EVENT_BYTES: usize = 1024 * 1024;

pub struct Api {
    pub payments: Payments,
}

#[OpenApi(tag = "Tag::Orders")]
impl Api {
    /// Receive an event from Stripe
    ///
    /// Only Stripe calls this, with the event as the body. Events that do not concern the shop are
    /// accepted and ignored. 400 `invalid_request` for a bad or stale signature; 404 `not_found`
    /// unless Stripe is set up.
    #[oai(path = "/stripe/events", method = "post", operation_id = "receiveStripeEvent")]
    async fn receive(
        &self,
        #[oai(name = "Stripe-Signature")] header: Header<String>,
        body: poem::Body,
    ) -> Result<NoContent> {
        let stripe = self.payments.stripe.as_ref().ok_or(Code::NotFound)?;
        let body = read_body(body, MAX_EVENT_BYTES).await?;
        if !signature::is_genuine(&stripe.webhook_key, &header, &body, Timestamp::now()) {
            return Err(Problem::invalid(
                "/Stripe-Signature",
                FieldCode::Malformed,
                "does not match the body, or is too old",
            ));
        }
        let unreadable = |error| {
            Problem::invalid(
                "",
                FieldCode::Malformed,
                format_args!("is not a Stripe event: {error}"),
            )
        };
        let event: Value = serde_json::from_slice(&body).map_err(unreadable)?;
        let object = &event["data"]["object"];
        let session = || serde_json::from_value::<Session>(object.clone()).map_err(unreadable);
        match event["type"].as_str().unwrap_or_default() {
            "checkout.session.completed"
            | "checkout.session.async_payment_succeeded"
            | "checkout.session.expired" => {
                self.payments.apply_session(&session()?).await?;
            }
            "checkout.session.async_payment_failed" => {
                self.payments.apply_failure(&session()?).await?
            }
            "refund.created" | "refund.updated" | "refund.failed" | "charge.refunded" => {
                self.payments
                    .review_refunds(object["payment_intent"].as_str().unwrap_or_default())
                    .await?;
            }
            _ => {}
        }
        Ok(NoContent::Done)
    }
}
