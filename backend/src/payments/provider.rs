//! The payment providers, and all that each must do. No match here has a catch-all arm, so after a
//! new variant the compiler lists what is missing.

use std::sync::Arc;
use std::time::Duration;

use poem::http::HeaderMap;
use poem_openapi::{Enum, Object};

use super::alipay::{self, Alipay};
use super::protocol::{
    CheckoutState, Device, Failure, Money, NewCheckout, Notice, OpenedCheckout, Payer,
    PaymentAction, ProviderRefund, RefundState, check_is_in_yuan,
};
use super::stripe::{self, Stripe};
use super::wechat::{self, WechatPay};
use crate::access::limits::Limiter;
use crate::engine::ledger::{EventType, Subscriber, Terms};
use crate::infra::outbox::Topic;
use crate::orders::{Order, PaymentMethod};
use crate::types::{Currency, Timestamp};
use crate::web::{Reason, Result};

/// Alipay and WeChat Pay take a deadline that is a minute ahead or more.
const SHORTEST_CHECKOUT: Duration = Duration::from_secs(70);
const LONGEST_CHECKOUT: Duration = Duration::from_secs(23 * 3600);

#[derive(Clone, Debug, clap::Args)]
#[group(id = "payments")]
pub struct Settings {
    #[command(flatten)]
    stripe: stripe::Settings,
    #[command(flatten)]
    alipay: alipay::Settings,
    #[command(flatten)]
    wechat: wechat::Settings,
}

/// Who holds the money of a method's charges, and so who gives it back.
pub enum Holder {
    /// The shop asks the provider for a refund, also of a charge that cannot pay its order.
    Provider(ProviderKind),
    /// The merchant returns the money by their own means.
    Merchant,
    /// No money has moved.
    Nobody,
}

impl Holder {
    pub fn of(method: PaymentMethod) -> Self {
        match method {
            PaymentMethod::Stripe => Self::Provider(ProviderKind::Stripe),
            PaymentMethod::Alipay => Self::Provider(ProviderKind::Alipay),
            PaymentMethod::WechatPay => Self::Provider(ProviderKind::WechatPay),
            PaymentMethod::External => Self::Merchant,
            PaymentMethod::Demo => Self::Nobody,
        }
    }
}

/// A provider, whether or not this node has its keys.
#[derive(Clone, Copy, PartialEq)]
pub enum ProviderKind {
    Stripe,
    Alipay,
    WechatPay,
}

/// A provider's jobs. Each has its own topics, so that a slow provider delays no other.
pub struct Topics {
    /// Units wait for these jobs, so they never queue behind polls.
    pub close: Topic,
    pub poll: Topic,
    /// The audit knows it by its name: the method's, and `_refund`.
    pub refund: Topic,
}

impl ProviderKind {
    pub fn method(self) -> PaymentMethod {
        match self {
            Self::Stripe => PaymentMethod::Stripe,
            Self::Alipay => PaymentMethod::Alipay,
            Self::WechatPay => PaymentMethod::WechatPay,
        }
    }

    pub fn topics(self) -> Topics {
        let [close, poll, refund] = match self {
            Self::Stripe => ["stripe_close", "stripe_poll", "stripe_refund"],
            Self::Alipay => ["alipay_close", "alipay_poll", "alipay_refund"],
            Self::WechatPay => ["wechat_pay_close", "wechat_pay_poll", "wechat_pay_refund"],
        };
        Topics {
            close: Topic { name: close, concurrency: 16, max_attempts: 20 },
            poll: Topic { name: poll, concurrency: 8, max_attempts: 40 },
            refund: Topic { name: refund, concurrency: 4, max_attempts: 25 },
        }
    }
}

/// What came of trying a provider's settings.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct ProviderCheck {
    pub method: PaymentMethod,
    pub outcome: CheckOutcome,
    /// What the provider said, if it refused.
    pub detail: Option<String>,
}

/// `answer_not_genuine` means that the shop has the wrong public key for the provider.
#[derive(Clone, Copy, PartialEq, Enum)]
#[oai(rename = "ProviderCheckOutcome", rename_all = "snake_case")]
pub enum CheckOutcome {
    Works,
    WorksInTestMode,
    KeyRefused,
    AnswerNotGenuine,
    Refused,
    Unreachable,
}

/// The providers that are set up, in the order that they are offered.
#[derive(Clone)]
pub struct Providers(Arc<[Provider]>);

impl Providers {
    /// Without a limiter, calls are not paced.
    pub fn new(settings: &Settings, limiter: Option<&Limiter>) -> anyhow::Result<Self> {
        let all = [
            Stripe::new(&settings.stripe, limiter)?.map(Provider::Stripe),
            Alipay::new(&settings.alipay)?.map(Provider::Alipay),
            WechatPay::new(&settings.wechat)?.map(Provider::WechatPay),
        ];
        Ok(Self(all.into_iter().flatten().collect()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Provider> {
        self.0.iter()
    }

    pub(super) fn get(&self, method: PaymentMethod) -> Option<&Provider> {
        self.iter().find(|provider| provider.kind().method() == method)
    }

    /// A checkout is closed at once, and not left until `pay_by`, if its order is cancelled or gets
    /// another total with another address.
    pub fn subscribers(&self) -> Vec<Subscriber> {
        let types = &[EventType::Cancelled, EventType::AddressChanged];
        self.iter()
            .map(|provider| Subscriber { topic: provider.kind().topics().close, types })
            .collect()
    }
}

#[derive(Clone)]
pub enum Provider {
    Stripe(Stripe),
    Alipay(Alipay),
    WechatPay(WechatPay),
}

impl Provider {
    pub fn kind(&self) -> ProviderKind {
        match self {
            Self::Stripe(_) => ProviderKind::Stripe,
            Self::Alipay(_) => ProviderKind::Alipay,
            Self::WechatPay(_) => ProviderKind::WechatPay,
        }
    }

    /// Stripe alone makes buyers take turns, has disputes, and can list what has happened lately.
    pub fn as_stripe(&self) -> Option<&Stripe> {
        match self {
            Self::Stripe(stripe) => Some(stripe),
            Self::Alipay(_) | Self::WechatPay(_) => None,
        }
    }

    pub fn is_in_test_mode(&self) -> bool {
        match self {
            Self::Stripe(stripe) => stripe.is_in_test_mode(),
            Self::Alipay(alipay) => alipay.is_in_test_mode(),
            Self::WechatPay(_) => false,
        }
    }

    /// Refuses terms that could make an order whose total the provider would not charge.
    pub fn check_price(&self, terms: &Terms, currency: &Currency) -> Result<()> {
        match self {
            Self::Stripe(_) => stripe::check_price(terms, currency),
            Self::Alipay(_) => check_is_in_yuan("Alipay", terms, currency),
            Self::WechatPay(_) => check_is_in_yuan("WeChat Pay", terms, currency),
        }
    }

    /// Why this order cannot be paid here on this device, if it cannot.
    pub fn obstacle(&self, order: &Order, device: Device) -> Option<Reason> {
        let (in_yuan, in_wechat) = (order.currency.code() == "CNY", device == Device::Wechat);
        let (takes_total, works_here) = match self {
            Self::Stripe(_) => (
                order.awaits_shipping_fee() || stripe::can_charge(order.total, &order.currency),
                true,
            ),
            Self::Alipay(_) => (in_yuan, !in_wechat),
            Self::WechatPay(wechat) => (in_yuan, !in_wechat || wechat.knows_users()),
        };
        (!takes_total)
            .then_some(Reason::NotInThisCurrency)
            .or((!works_here).then_some(Reason::NotInThisBrowser))
    }

    /// Where the buyer must go before a checkout can be opened, if anywhere.
    pub fn detour(&self, payer: &Payer) -> Option<PaymentAction> {
        match self {
            Self::WechatPay(wechat) => wechat.detour(payer),
            Self::Stripe(_) | Self::Alipay(_) => None,
        }
    }

    /// Checkouts with different names for their devices cannot stand in for each other.
    pub fn device_name(&self, device: Device) -> &'static str {
        match self {
            Self::Stripe(_) => "",
            Self::Alipay(_) | Self::WechatPay(_) => device.into(),
        }
    }

    /// The nearest to `pay_by` that a checkout can end by itself.
    pub fn deadline(&self, pay_by: Timestamp) -> Timestamp {
        let shortest = match self {
            Self::Stripe(_) => stripe::SHORTEST_SESSION,
            Self::Alipay(_) | Self::WechatPay(_) => SHORTEST_CHECKOUT,
        };
        let now = Timestamp::now();
        pay_by.clamp(now + shortest, now + LONGEST_CHECKOUT)
    }

    /// The checkout must charge the order's exact total.
    pub async fn open_checkout(
        &self,
        new: NewCheckout,
        payer: &Payer<'_>,
    ) -> Result<OpenedCheckout, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.open_session(new, payer).await,
            Self::Alipay(alipay) => alipay.open_trade(new, payer),
            Self::WechatPay(wechat) => wechat.open_order(new, payer).await,
        }
    }

    /// How a buyer uses an open checkout's `url`.
    pub fn action(&self, url: String, payer: &Payer) -> Result<PaymentAction> {
        match self {
            Self::Stripe(_) | Self::Alipay(_) => Ok(PaymentAction::redirect(url)),
            Self::WechatPay(wechat) => wechat.action(url, payer),
        }
    }

    pub async fn read_checkout(
        &self,
        session: &str,
        expires_at: Timestamp,
    ) -> Result<CheckoutState, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.read_session(session).await,
            Self::Alipay(alipay) => alipay.read_trade(session, expires_at).await,
            Self::WechatPay(wechat) => wechat.read_order(session).await,
        }
    }

    /// Stops a checkout from being paid, and says how it ended. It may just have been paid. It is
    /// still open if the provider cannot close it before it expires.
    pub async fn close_checkout(
        &self,
        session: &str,
        expires_at: Timestamp,
    ) -> Result<CheckoutState, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.close_session(session).await,
            Self::Alipay(alipay) => alipay.close_trade(session, expires_at).await,
            Self::WechatPay(wechat) => wechat.close_order(session).await,
        }
    }

    /// A payment's refunds. A provider that cannot list them gives those with these names.
    pub async fn read_refunds(
        &self,
        payment: &Money,
        names: &[&str],
    ) -> Result<Vec<ProviderRefund>, Failure> {
        let mut found = Vec::new();
        match self {
            Self::Stripe(stripe) => return stripe.list_refunds(payment).await,
            Self::Alipay(alipay) => {
                for name in names {
                    found.extend(alipay.read_refund(payment, name).await?);
                }
            }
            Self::WechatPay(wechat) => {
                for name in names {
                    found.extend(wechat.read_refund(name).await?);
                }
            }
        }
        Ok(found)
    }

    /// Asking again with the same `name` must not refund again.
    pub async fn make_refund(
        &self,
        payment: &Money,
        name: &str,
        amount: i64,
    ) -> Result<RefundState, Failure> {
        match self {
            Self::Stripe(stripe) => stripe.make_refund(payment, name, amount).await,
            Self::Alipay(alipay) => alipay.make_refund(payment, name, amount).await,
            Self::WechatPay(wechat) => wechat.make_refund(payment, name, amount).await,
        }
    }

    pub fn read_notice(&self, headers: &HeaderMap, body: &[u8]) -> Result<Notice> {
        match self {
            Self::Stripe(stripe) => stripe.read_event(headers, body),
            Self::Alipay(alipay) => alipay.read_notice(body),
            Self::WechatPay(wechat) => wechat.read_notice(headers, body),
        }
    }

    /// Tries the settings against the provider. No money moves.
    pub async fn check(&self) -> ProviderCheck {
        let tried = match self {
            Self::Stripe(stripe) => stripe.check().await,
            Self::Alipay(alipay) => alipay.check().await,
            Self::WechatPay(wechat) => wechat.check().await,
        };
        let (outcome, detail) = match tried {
            Ok(()) if self.is_in_test_mode() => (CheckOutcome::WorksInTestMode, None),
            Ok(()) => (CheckOutcome::Works, None),
            Err(Failure::KeyRefused(message)) => (CheckOutcome::KeyRefused, Some(message)),
            Err(Failure::NotGenuine) => (CheckOutcome::AnswerNotGenuine, None),
            Err(Failure::Refused { message, .. }) => (CheckOutcome::Refused, Some(message)),
            Err(failure @ (Failure::Busy | Failure::Outage(_))) => {
                (CheckOutcome::Unreachable, Some(failure.to_string()))
            }
        };
        ProviderCheck { method: self.kind().method(), outcome, detail }
    }
}
