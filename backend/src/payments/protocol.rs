//! What the shop and a payment provider tell each other, in no one provider's terms.

use std::time::Duration;

use poem_openapi::{Enum, Object};
use url::Url;

use crate::engine::ledger::Terms;
use crate::infra::Outage;
use crate::orders::Order;
use crate::types::{Currency, PaymentId, Timestamp};
use crate::web::{ClientAddress, FieldCode, Problem, Result};

/// Why a call to a provider did not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The provider understood, and said no.
    #[error("the provider refused: {message}")]
    Refused { code: Option<String>, message: String },
    /// It does not know the shop's key, or does not let it do this.
    #[error("the provider refused the shop's key: {0}")]
    KeyRefused(String),
    /// Its answer is not signed with the key that the shop has for it, so nothing in it counts.
    #[error("the answer is not signed with the provider's key")]
    NotGenuine,
    /// Nothing was done, because too many calls are being made.
    #[error("the provider is being called too often")]
    Busy,
    /// The call may or may not have taken effect.
    #[error(transparent)]
    Outage(#[from] Outage),
}

impl Failure {
    pub fn has_code(&self, codes: &[&str]) -> bool {
        matches!(self, Self::Refused { code: Some(code), .. } if codes.contains(&code.as_str()))
    }

    /// The URL is left out, since it may hold a secret.
    pub fn unreachable(provider: &'static str, error: reqwest::Error) -> Self {
        Outage::new(provider, format_args!("{:#}", anyhow::Error::new(error.without_url()))).into()
    }
}

/// What a buyer pays on. `wechat` is the browser inside that app.
#[derive(Clone, Copy, PartialEq, Enum, strum::IntoStaticStr)]
#[oai(rename = "PaymentDevice", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Device {
    Desktop,
    Phone,
    Wechat,
}

impl Device {
    /// WeChat on a computer pays by QR code, and WeCom has a cashier of its own.
    pub fn of(user_agent: &str) -> Self {
        let says = |words: &[&str]| words.iter().any(|word| user_agent.contains(word));
        match says(&["Mobi", "Android", "iPhone", "iPad", "HarmonyOS", "OpenHarmony"]) {
            true if says(&["MicroMessenger"]) && !says(&["wxwork"]) => Self::Wechat,
            true => Self::Phone,
            false => Self::Desktop,
        }
    }
}

/// A buyer who has pressed pay.
pub struct Payer<'a> {
    pub order: &'a Order,
    pub email: Option<String>,
    pub device: Device,
    pub address: ClientAddress,
    /// The shop's origin, to which a provider posts its notices.
    pub shop: &'a Url,
    pub return_url: &'a Url,
    /// What WeChat gave the page, to show which of its users this is.
    pub wechat_code: Option<&'a str>,
}

impl Payer<'_> {
    pub fn order_page(&self) -> String {
        format!("{}orders/{}", self.shop, self.order.id)
    }

    /// For a provider that sends buyers back to web pages only, and not into an app.
    pub fn web_return_url(&self) -> String {
        if self.return_url.scheme().starts_with("http") {
            self.return_url.to_string()
        } else {
            self.order_page()
        }
    }

    /// The product and its variant.
    pub fn item_name(&self) -> String {
        format!("{} {}", self.order.product_name, self.order.variant_name).trim().to_owned()
    }
}

/// What the shop asks a provider to open. Asking again with the same id renews its link.
#[derive(Clone, Copy)]
pub struct NewCheckout {
    pub id: PaymentId,
    pub expires_at: Timestamp,
}

/// A page or a code of the provider's, with which one order can be paid.
pub struct OpenedCheckout {
    /// The provider's name for it.
    pub session: String,
    pub url: String,
    /// If the link ends before the checkout does.
    pub url_lasts: Option<Duration>,
}

/// What the client does next.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct PaymentAction {
    #[oai(rename = "type")]
    pub kind: PaymentActionType,
    pub url: String,
    /// With `qr_code`: `url` as a picture, in a `data:` URL.
    pub qr_code: Option<String>,
    /// With `wechat_jsapi`.
    pub parameters: Option<WechatParameters>,
}

/// `redirect`: send the buyer to `url`, with the shop's origin as the Referer. `qr_code`: show the
/// code for the buyer to scan. `wechat_jsapi`: give `parameters` to WeChat's `getBrandWCPayRequest`,
/// and then go to `url`.
#[derive(Enum)]
#[oai(rename_all = "snake_case")]
pub enum PaymentActionType {
    Redirect,
    QrCode,
    WechatJsapi,
}

/// The names are WeChat's, so the object can be passed on as it is.
#[derive(Object)]
#[oai(rename_all = "camelCase")]
pub struct WechatParameters {
    pub app_id: String,
    pub time_stamp: String,
    pub nonce_str: String,
    pub package: String,
    pub sign_type: String,
    pub pay_sign: String,
}

impl PaymentAction {
    pub fn redirect(url: impl Into<String>) -> Self {
        Self { kind: PaymentActionType::Redirect, url: url.into(), qr_code: None, parameters: None }
    }
}

/// How a checkout stood when the provider reported on it, which may be some time ago.
pub enum CheckoutState {
    Open,
    /// The buyer has finished, but the money is still on its way, as a bank debit's is for days.
    Processing,
    Paid(Money),
    /// A payment that was processing has failed.
    Declined,
    Expired,
}

/// Money that has been taken.
#[derive(Clone)]
pub struct Money {
    /// The name of the payment at whoever took it.
    pub reference: String,
    /// In ISO 4217 minor units.
    pub amount: i64,
    pub currency: Currency,
    /// None really moved.
    pub test: bool,
}

/// One refund as the provider has it.
#[derive(Clone)]
pub struct ProviderRefund {
    /// The shop's name for it or, if the merchant made it at the provider, the provider's.
    pub name: String,
    pub amount: i64,
    pub state: RefundState,
}

#[derive(Clone, PartialEq)]
pub enum RefundState {
    UnderWay,
    Returned,
    Failed(String),
    /// The shop has given up asking, and does not know whether the provider made it.
    Unanswered(String),
}

/// What a provider has sent of its own accord, once its signature has been checked. Notices may
/// repeat, come out of order or never come.
pub enum Notice {
    Checkout {
        session: String,
        state: CheckoutState,
    },
    RefundsChanged {
        reference: String,
        /// For a provider that cannot list a payment's refunds.
        name: Option<String>,
    },
    DisputeChanged {
        reference: String,
    },
    /// It does not concern the shop.
    Other,
    /// It is not signed by the provider. It may still claim to be about a payment.
    NotGenuine {
        reference: Option<String>,
    },
}

/// The check of a provider that takes yuan alone.
pub fn check_is_in_yuan(provider: &str, terms: &Terms, currency: &Currency) -> Result<()> {
    let is_free = terms.price == 0 && terms.shipping_fees().all(|fee| fee == 0);
    if is_free || currency.code() == "CNY" {
        return Ok(());
    }
    Err(Problem::invalid(
        "/price",
        FieldCode::NotChargeable,
        format!("cannot be charged through {provider}, which takes CNY only"),
    ))
}
