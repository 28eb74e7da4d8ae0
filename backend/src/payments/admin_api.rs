use poem::http::HeaderMap;
use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::Payments;
use super::charges::ChargeNotice;
use super::protocol::Money;
use super::provider::ProviderCheck;
use super::refunds::RefundRequest;
use super::watch::ProviderStatus;
use crate::access::limits::Rule;
use crate::access::{CatalogAdmin, OrdersAdmin};
use crate::orders::batches::{BatchOutcome, Selection};
use crate::orders::{Order, PaymentMethod};
use crate::types::{ChargeId, Currency, OrderId};
use crate::web::{Body, Code, Page, Path, Result, Tag};

#[derive(Object)]
struct ExternalPayment {
    /// Your own name for the payment, such as the bank's transaction number. It can pay one order.
    #[oai(validator(min_length = 1, max_length = 255))]
    reference: String,
    /// In minor units. It must be the order's total.
    amount: i64,
    currency: Currency,
}

#[derive(Object)]
struct Refund {
    /// In minor units. By default all that is left.
    #[oai(validator(minimum(value = "1")))]
    amount: Option<i64>,
    /// Whether the units go back on sale, and stop counting against the buyer's limit. Default false.
    restock: Option<bool>,
}

#[derive(Object)]
struct BatchRefund {
    #[oai(flatten)]
    selection: Selection,
    /// Whether the units go back on sale.
    #[oai(default)]
    restock: bool,
}

#[derive(Object)]
struct RefundRetry {
    /// True if you return the money by other means. Default false.
    manual: Option<bool>,
}

pub struct Api {
    pub payments: Payments,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Record money taken elsewhere
    ///
    /// For your own checkout or a bank transfer. It revives an expired order if the stock, the line
    /// and the buyer's limit allow. The same `reference` again changes nothing. On 409
    /// `amount_mismatch` or `wrong_status` nothing is recorded, and you return the money. 409
    /// `address_required` means that the total still depends on an address that the buyer must give.
    #[oai(path = "/admin/orders/:id/payments", method = "post", operation_id = "recordPayment")]
    async fn record(
        &self,
        admin: OrdersAdmin,
        id: Path<OrderId>,
        payment: Body<ExternalPayment>,
    ) -> Result<Json<Order>> {
        let ExternalPayment { reference, amount, currency } = payment.0;
        let (money, actor) =
            (Money { reference, amount, currency, test: false }, admin.actor.clone());
        let notice = ChargeNotice {
            order: id.0,
            method: PaymentMethod::External,
            money,
            checkout: None,
            actor,
        };
        self.payments
            .charges
            .record(self.payments.orders.order(id.0).await?.sale_id, notice)
            .await?;
        Ok(Json(self.payments.orders.order(id.0).await?))
    }

    /// Refund an order, in full or in part
    ///
    /// The order is `refunded` at once, and `refund_status` follows the money: `manual` if it was
    /// taken elsewhere, in which case you return it. A repeat changes nothing. 409 `wrong_status`
    /// if the order was never paid, or was refunded without the restock now asked for, and while it
    /// is disputed.
    ///
    /// An `amount` that leaves something keeps the order's status and restocks nothing. It counts against
    /// what is left at once; more than that is 409 `amount_mismatch`. Send an `Idempotency-Key` with it.
    /// Without one, the same amount again within 2 s is 409 `duplicate_request`.
    #[oai(path = "/admin/orders/:id/refund", method = "post", operation_id = "refundOrder")]
    async fn refund(
        &self,
        admin: OrdersAdmin,
        id: Path<OrderId>,
        refund: Body<Refund>,
        headers: &HeaderMap,
    ) -> Result<Json<Order>> {
        let (Refund { amount, restock }, is_keyed) =
            (refund.0, headers.contains_key("idempotency-key"));
        let asked = RefundRequest { amount, restock: restock.unwrap_or(false), is_keyed };
        Ok(Json(self.payments.refund(id.0, asked, &admin.actor).await?))
    }

    /// Refund many orders in full
    #[oai(path = "/admin/order-batches/refund", method = "post", operation_id = "refundOrders")]
    async fn refund_many(
        &self,
        admin: OrdersAdmin,
        batch: Body<BatchRefund>,
    ) -> Result<Json<BatchOutcome>> {
        Ok(Json(
            self.payments
                .refund_selected(&batch.0.selection, batch.0.restock, &admin.actor)
                .await?,
        ))
    }

    /// List the payment providers that are set up
    #[oai(path = "/admin/payment-providers", method = "get", operation_id = "listPaymentProviders")]
    async fn providers(&self, _admin: CatalogAdmin) -> Result<Json<Page<ProviderStatus>>> {
        Ok(Json(Page::whole(self.payments.statuses().await?)))
    }

    /// Check a provider's settings against the provider
    ///
    /// No money moves. The secret that a provider's notices need cannot be checked this way.
    #[oai(
        path = "/admin/payment-providers/:method/check",
        method = "post",
        operation_id = "checkPaymentProvider"
    )]
    async fn check(
        &self,
        admin: CatalogAdmin,
        method: Path<PaymentMethod>,
    ) -> Result<Json<ProviderCheck>> {
        let provider = self.payments.providers.get(method.0).ok_or(Code::NotFound)?;
        self.payments.limiter.check(Rule::TestMessage, &admin.actor).await?;
        Ok(Json(provider.check().await))
    }

    /// Try a failed refund again
    ///
    /// Answers with the charge's order. 409 `wrong_status` unless the charge's refund has failed.
    #[oai(path = "/admin/charges/:id/retry-refund", method = "post", operation_id = "retryRefund")]
    async fn retry_refund(
        &self,
        admin: OrdersAdmin,
        id: Path<ChargeId>,
        retry: Body<RefundRetry>,
    ) -> Result<Json<Order>> {
        Ok(Json(
            self.payments.retry_refund(id.0, retry.0.manual.unwrap_or(false), &admin.actor).await?,
        ))
    }
}
