//! Where providers post their notices.

use poem::http::HeaderMap;
use poem_openapi::OpenApi;
use poem_openapi::param::Header;

use super::Payments;
use super::protocol::Notice;
use super::provider::ProviderKind;
use crate::web::{Code, NoContent, Result, Tag, read_body};

const MAX_NOTICE_BYTES: usize = 1024 * 1024;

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
    async fn stripe(
        &self,
        #[oai(name = "Stripe-Signature")] _signature: Header<String>,
        headers: &HeaderMap,
        body: poem::Body,
    ) -> Result<NoContent> {
        self.receive(ProviderKind::Stripe, headers, body).await.map(|()| NoContent::Done)
    }
}

impl Api {
    async fn receive(
        &self,
        kind: ProviderKind,
        headers: &HeaderMap,
        body: poem::Body,
    ) -> Result<()> {
        let provider = self.payments.providers.get(kind).ok_or(Code::NotFound)?;
        match provider.read_notice(headers, &read_body(body, MAX_NOTICE_BYTES).await?)? {
            Notice::Checkout { session, state } => {
                self.payments.update_checkout(kind, &session, state).await
            }
            Notice::RefundsChanged { reference } => {
                Ok(self.payments.review_refunds(kind, &reference).await?)
            }
            Notice::Other => Ok(()),
        }
    }
}
