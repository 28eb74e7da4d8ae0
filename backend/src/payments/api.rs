use poem::Request;
use poem::http::header;
use poem_openapi::payload::Json;
use poem_openapi::{Enum, Object, OpenApi};
use url::Url;

use super::charges::{ChargeNotice, check_payable};
use super::protocol::{Device, Money, Payer};
use super::start::{Payment, PaymentOption};
use super::{Payments, return_url};
use crate::access::Buyer;
use crate::access::limits::{Limiter, Rule};
use crate::engine::ledger::{OrderStatus, record_history};
use crate::infra::Transaction;
use crate::orders::{Order, PaymentMethod};
use crate::shop::Shop;
use crate::types::OrderId;
use crate::web::{
    self, Body, ClientAddress, Code, Created, FieldCode, Page, Path, Problem, Query, Result, Tag,
};

#[derive(Object)]
struct NewPayment {
    /// By default `external` if the sale has a `checkout_url`, and else the first that can work.
    method: Option<PaymentMethod>,
    /// Where the buyer lands afterwards, paid or not: a path, or a URL at this shop or one of its
    /// CORS origins, or with an app's scheme that the operator allows. By default `/orders/{id}`.
    #[oai(validator(max_length = 2000))]
    return_url: Option<String>,
    /// By default it is told from `User-Agent`.
    device: Option<Device>,
    /// Inside WeChat, the first request redirects the buyer through WeChat and back to the order's
    /// page, with `code` in its query. Ask again with that.
    #[oai(validator(max_length = 200))]
    wechat_code: Option<String>,
}

fn device_of(request: &Request, stated: Option<Device>) -> Device {
    stated.unwrap_or_else(|| Device::of(request.header(header::USER_AGENT).unwrap_or_default()))
}

#[derive(Object)]
struct DemoPayment {
    outcome: DemoOutcome,
}

#[derive(Enum)]
#[oai(rename_all = "snake_case")]
enum DemoOutcome {
    Pay,
    Decline,
}

pub struct Api {
    pub payments: Payments,
    pub limiter: Limiter,
    pub web: web::Settings,
    pub shop: Shop,
}

#[OpenApi(tag = "Tag::Orders")]
impl Api {
    /// List the ways to pay an order
    #[oai(
        path = "/orders/:id/payment-options",
        method = "get",
        operation_id = "listPaymentOptions"
    )]
    async fn options(
        &self,
        buyer: Buyer,
        id: Path<OrderId>,
        /// By default it is told from `User-Agent`.
        device: Query<Option<Device>>,
        request: &Request,
    ) -> Result<Json<Page<PaymentOption>>> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let order = self.payments.orders.own(&buyer, id.0).await?;
        let setting = self.payments.setting(&order).await?;
        Ok(Json(Page::whole(self.payments.options(&order, &setting, device_of(request, device.0)))))
    }

    /// Start paying for an order
    ///
    /// Do what `action` says. When they are back, read the order until it is `paid`: coming
    /// back proves nothing. 409 `wrong_status` unless the order is unpaid and `pay_by` is ahead,
    /// `address_required`, or `payments_not_configured` if the method is not open to this order.
    ///
    /// 503 with the reason `waiting_to_pay` keeps the buyer's turn at the provider: ask again after
    /// exactly `Retry-After`. The first such wait is added to `pay_by`.
    #[oai(path = "/orders/:id/payments", method = "post", operation_id = "startPayment")]
    async fn start(
        &self,
        buyer: Buyer,
        id: Path<OrderId>,
        new: Body<NewPayment>,
        request: &Request,
    ) -> Result<Created<Payment>> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let order = self.payments.orders.own(&buyer, id.0).await?;
        let shop = self.origin(request)?;
        let NewPayment { method, return_url, device, wechat_code } = new.0;
        let asked =
            return_url.filter(|url| !url.is_empty()).unwrap_or(format!("/orders/{}", order.id));
        let return_url =
            return_url::resolve(&asked, &shop, &self.web.cors_origins, &self.web.app_schemes)?;
        let mut setting = self.payments.setting(&order).await?;
        let payer = Payer {
            order: &order,
            email: setting.email.take(),
            device: device_of(request, device),
            address: ClientAddress::of(request)?,
            shop: &shop,
            return_url: &return_url,
            wechat_code: wechat_code.as_deref(),
        };
        Ok(Created::new(self.payments.start(&payer, setting, method).await?))
    }

    /// Pay or decline on the demo pay page
    ///
    /// No money moves. A declined order stays unpaid until `pay_by`. 404 `not_found` unless the shop
    /// runs with `--demo`; 409 `wrong_status` or `address_required` as for any payment.
    #[oai(path = "/orders/:id/demo-payment", method = "post", operation_id = "makeDemoPayment")]
    async fn demo(
        &self,
        buyer: Buyer,
        id: Path<OrderId>,
        payment: Body<DemoPayment>,
    ) -> Result<Json<Order>> {
        if !self.payments.demo {
            return Err(Code::NotFound.into());
        }
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let (orders, actor) = (&self.payments.orders, &buyer.actor());
        let order = orders.own(&buyer, id.0).await?;
        let paying = matches!(payment.0.outcome, DemoOutcome::Pay);
        if !paying || order.status == OrderStatus::Unpaid {
            check_payable(&order)?;
        }
        if paying {
            let reference = format!("demo_{}", order.id);
            let money = Money {
                reference,
                amount: order.total,
                currency: order.currency.clone(),
                test: true,
            };
            let notice = ChargeNotice {
                order: order.id,
                method: PaymentMethod::Demo,
                money,
                checkout: None,
                actor: actor.clone(),
            };
            self.payments.charges.record(order.sale_id, notice).await?;
        } else {
            let mut tx = Transaction::begin(&orders.db).await?;
            record_history(&mut *tx, &[order.id], actor, "payment_declined", None).await?;
            tx.commit().await?;
        }
        Ok(Json(orders.order(order.id).await?.for_buyer()))
    }
}

impl Api {
    /// With no public URL set, the buyer stays at the host name that their cookie belongs to.
    fn origin(&self, request: &Request) -> Result<Url> {
        let shop = self.shop.identity();
        let host = request.header(header::HOST).filter(|_| shop.public_url.is_none());
        let origin = host.map_or_else(|| shop.origin.clone(), |host| format!("http://{host}"));
        origin
            .parse()
            .map_err(|_| Problem::invalid("/Host", FieldCode::Malformed, "is not a host name"))
    }
}
