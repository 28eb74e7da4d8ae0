use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::Payments;
use super::charges::ChargeNotice;
use super::protocol::Money;
use crate::access::OrdersAdmin;
use crate::orders::{Order, PaymentMethod};
use crate::types::{ChargeId, Currency, OrderId};
use crate::web::{Body, Path, Result, Tag};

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
    /// Whether the units go back on sale, and stop counting against the buyer's limit. Default false.
    restock: Option<bool>,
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
        let (money, actor) = (Money { reference, amount, currency }, &admin.actor);
        let notice = ChargeNotice { method: PaymentMethod::External, money, checkout: None, actor };
        self.payments.record_charge(&self.payments.orders.order(id.0).await?, notice).await?;
        Ok(Json(self.payments.orders.order(id.0).await?))
    }

    /// Refund an order in full
    ///
    /// The order is `refunded` at once, and `refund_status` follows the money: `manual` if it was
    /// taken elsewhere, in which case you return it. A repeat changes nothing. 409 `wrong_status`
    /// if the order was never paid, or was refunded without the restock now asked for.
    #[oai(path = "/admin/orders/:id/refund", method = "post", operation_id = "refundOrder")]
    async fn refund(
        &self,
        admin: OrdersAdmin,
        id: Path<OrderId>,
        refund: Body<Refund>,
    ) -> Result<Json<Order>> {
        Ok(Json(self.payments.refund(id.0, refund.0.restock.unwrap_or(false), &admin.actor).await?))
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
