//! Where providers post their notices.

use poem::http::HeaderMap;
use poem_openapi::OpenApi;
use poem_openapi::param::Header;
use poem_openapi::payload::PlainText;

use super::Payments;
use super::protocol::Notice;
use super::provider::{Provider, ProviderKind};
use super::refunding::Charge;
use super::watch::{REVIEWS, Review};
use crate::infra::Outage;
use crate::types::ChargeId;
use crate::web::{Code, FieldCode, NoContent, Problem, Result, Tag, read_body};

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

    /// Receive a notice from Alipay
    ///
    /// Only Alipay calls this. 400 `invalid_request` for a bad signature; 404 `not_found` unless Alipay is set up.
    #[oai(path = "/alipay/notices", method = "post", operation_id = "receiveAlipayNotice")]
    async fn alipay(
        &self,
        headers: &HeaderMap,
        body: poem::Body,
    ) -> Result<PlainText<&'static str>> {
        self.receive(ProviderKind::Alipay, headers, body).await.map(|()| PlainText("success"))
    }

    /// Receive a notice from WeChat Pay
    ///
    /// Only WeChat Pay calls this. 400 `invalid_request` for a bad or stale signature; 404 `not_found`
    /// unless WeChat Pay is set up.
    #[oai(path = "/wechat-pay/notices", method = "post", operation_id = "receiveWechatPayNotice")]
    async fn wechat_pay(&self, headers: &HeaderMap, body: poem::Body) -> Result<NoContent> {
        self.receive(ProviderKind::WechatPay, headers, body).await.map(|()| NoContent::Done)
    }
}

impl Api {
    async fn receive(
        &self,
        kind: ProviderKind,
        headers: &HeaderMap,
        body: poem::Body,
    ) -> Result<()> {
        let (payments, db, method) = (&self.payments, &self.payments.orders.db, kind.method());
        let provider = payments.providers.get(method).ok_or(Code::NotFound)?;
        match provider.read_notice(headers, &read_body(body, MAX_NOTICE_BYTES).await?)? {
            Notice::Checkout { session, state } => {
                payments.update_checkout(kind, &session, state).await?
            }
            Notice::RefundsChanged { reference, name } => {
                let Some(id) = Charge::find(db, method, &reference).await? else { return Ok(()) };
                if let Some(name) = name {
                    self.look_up_refund(provider, id, &name)
                        .await
                        .map_err(|error| Outage::new("the refund", error))?;
                }
                kind.topics().refund.enqueue(db, &[id]).await?;
            }
            Notice::DisputeChanged { reference } => {
                let charge = Charge::find(db, method, &reference).await?;
                REVIEWS.enqueue(db, &Vec::from_iter(charge.map(Review::Dispute))).await?;
            }
            Notice::Other => {}
            Notice::NotGenuine { reference } => {
                payments.note_bad_notice(kind, reference.as_deref()).await?;
                return Err(Problem::invalid(
                    "",
                    FieldCode::Malformed,
                    "does not match its signature, or is too old",
                ));
            }
        }
        Ok(())
    }

    /// Only the notice has the name of a refund that the merchant made at the provider.
    async fn look_up_refund(
        &self,
        provider: &Provider,
        id: ChargeId,
        name: &str,
    ) -> anyhow::Result<()> {
        let orders = &self.payments.orders;
        let charge = Charge::read(&orders.db, id).await?;
        let known = charge.refunds(&orders.db).await?;
        if known.iter().any(|refund| refund.name == name) {
            return Ok(());
        }
        let names: Vec<_> = known.iter().map(|refund| &*refund.name).chain([name]).collect();
        charge.follow(orders, &known, &provider.read_refunds(&charge.money, &names).await?).await
    }
}
