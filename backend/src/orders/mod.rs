//! Orders, from `unpaid` to `completed`. The ledger changes their status; this module decides when,
//! and keeps what travels with them: the address, the shipment and the history.

mod actions;
mod address;
pub mod admin_api;
pub mod api;
pub mod batches;
pub mod batches_api;
mod deadlines;
mod deliveries;
mod export;
mod history;
mod number;
mod search;
mod shipments;
mod shipping;
mod store;
mod summary;
mod words;

use poem_openapi::Object;

pub use self::actions::Orders;
pub use self::address::Address;
pub use self::deliveries::{Shipment, forget_buyer, hide_addresses};
pub use self::number::{OrderNumber, ids_of_numbers};
pub use self::shipments::{MAX_SHIPPED_AT_ONCE, read_to_ship};
pub use self::store::{load, load_plain};
use crate::engine::ledger::{OrderStatus, ShippingRate};
use crate::types::wire::stored_enum;
use crate::types::{
    AccountId, Channel, ChargeId, Currency, OrderId, PurchaseId, SaleId, Timestamp, VariantId,
};
use crate::web::{Problem, Reason};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "orders")]
pub struct Settings {
    /// Days after shipping at which an order counts as received, if the buyer has not said so
    #[arg(long, env = "FLASHSALE_RECEIVE_AFTER_DAYS", value_name = "DAYS", default_value_t = 14)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=3650))]
    pub receive_after_days: u32,
    /// Days after receipt at which an order is completed
    #[arg(long, env = "FLASHSALE_COMPLETE_AFTER_DAYS", value_name = "DAYS", default_value_t = 7)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=3650))]
    pub complete_after_days: u32,
}

stored_enum! {
    "payment_method",
    /// `external` is the merchant's own checkout or a bank transfer. `demo` takes no money.
    pub enum PaymentMethod { Stripe, External, Demo, Alipay, WechatPay }
}

stored_enum! {
    "refund_status",
    /// `manual` means that the merchant returns the money by their own means.
    pub enum RefundStatus { Pending, Succeeded, Failed, Manual }
}

stored_enum! {
    "dispute_status",
    /// Of a payment that the buyer has disputed with their bank. `lost` means that the bank took the money back.
    pub enum DisputeStatus { Open, Won, Lost }
}

/// What a won purchase becomes. It keeps the name and the price that it was made with.
#[derive(Clone, Debug, Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Order {
    pub id: OrderId,
    /// For people to quote: ten digits, such as `48271-93056`. It is unique in the shop, and says
    /// nothing of how many orders there are.
    pub number: OrderNumber,
    pub sale_id: SaleId,
    pub purchase_id: PurchaseId,
    pub buyer_id: AccountId,
    pub buyer_external_id: Option<String>,
    pub buyer_login: Option<String>,
    /// The login to show, as an account's `login_display`.
    pub buyer_login_display: Option<String>,
    pub buyer_nickname: String,
    pub product_name: String,
    /// The product's picture as it is now.
    pub image_url: Option<String>,
    pub variant_id: VariantId,
    /// Empty in a plain sale.
    pub variant_name: String,
    pub sku: Option<String>,
    pub quantity: i32,
    pub unit_price: i64,
    /// With `shipping_rates` it is the lowest of their fees until there is an address, then follows
    /// the address, and is fixed by payment.
    pub shipping_fee: i64,
    /// The sale's rates at the win, if it had any. The order can go to their countries only.
    pub shipping_rates: Option<Vec<ShippingRate>>,
    /// `unit_price * quantity + shipping_fee`.
    pub total: i64,
    pub currency: Currency,
    pub status: OrderStatus,
    /// When it came to this status.
    pub status_at: Timestamp,
    /// Of the charge that paid it or, if none did, of the latest charge that was returned. Of several
    /// refunds, it is the first that any has of `failed`, `pending`, `manual` and `succeeded`.
    pub refund_status: Option<RefundStatus>,
    /// How much of `total` has gone back or is owed back.
    pub refunded_amount: i64,
    /// No real money moved: it was paid in a provider's test mode, or in the demo.
    pub test_payment: bool,
    pub dispute_status: Option<DisputeStatus>,
    /// For a refunded order: whether its units went back on sale.
    pub restocked: Option<bool>,
    /// How it was paid. A free order has none.
    pub payment_method: Option<PaymentMethod>,
    pub payment_reference: Option<String>,
    pub channel: Channel,
    /// If true, it needs an address before the buyer can pay.
    pub requires_shipping: bool,
    pub address: Option<Address>,
    /// The address was given before the account's login was proved, perhaps by someone else. Only
    /// staff see it and its tracking number, and only they can change it.
    pub address_hidden: bool,
    pub carrier: Option<String>,
    pub tracking_number: Option<String>,
    /// When it expires if still unpaid. Only staff move it, or once a wait for the payment provider.
    pub pay_by: Timestamp,
    pub created_at: Timestamp,
}

impl Order {
    /// What its buyer may see of it.
    pub fn for_buyer(self) -> Self {
        if self.address_hidden {
            Self { address: None, tracking_number: None, ..self }
        } else {
            self
        }
    }

    /// The demo takes no real money at all, so its payments stand in for real ones.
    fn is_paid_in_test_mode(&self) -> bool {
        self.test_payment && self.payment_method != Some(PaymentMethod::Demo)
    }

    /// What it adds to its sale's revenue.
    pub fn revenue(&self) -> i64 {
        let is_kept = self.payment_method.is_some()
            && !self.is_paid_in_test_mode()
            && self.dispute_status != Some(DisputeStatus::Lost);
        if is_kept { self.total - self.refunded_amount } else { 0 }
    }

    /// Why the shop may never have the money for it, and so should think before shipping it.
    pub fn caution(&self) -> Option<Reason> {
        match self.dispute_status {
            Some(DisputeStatus::Open | DisputeStatus::Lost) => Some(Reason::OrderDisputed),
            _ => self.is_paid_in_test_mode().then_some(Reason::OrderIsTest),
        }
    }

    pub fn wrong_status(&self) -> Problem {
        self.status_reason().into()
    }

    pub fn status_reason(&self) -> Reason {
        match self.status {
            OrderStatus::Unpaid => Reason::OrderUnpaid,
            OrderStatus::Paid => Reason::OrderPaid,
            OrderStatus::Shipped => Reason::OrderShipped,
            OrderStatus::Received => Reason::OrderReceived,
            OrderStatus::Completed => Reason::OrderCompleted,
            OrderStatus::Expired => Reason::OrderExpired,
            OrderStatus::Cancelled => Reason::OrderCancelled,
            OrderStatus::Refunded => Reason::OrderRefunded,
        }
    }
}

/// Money taken for an order. One that does not pay it is refunded.
#[derive(Clone, Debug, Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Charge {
    pub id: ChargeId,
    pub method: PaymentMethod,
    /// The provider's name for it, such as the id of a Stripe PaymentIntent.
    pub reference: String,
    pub amount: i64,
    pub currency: Currency,
    /// Whether this is the charge that paid the order.
    pub pays: bool,
    pub refunded_amount: i64,
    pub refund_status: Option<RefundStatus>,
    /// Why a refund failed.
    pub refund_error: Option<String>,
    pub created_at: Timestamp,
}
