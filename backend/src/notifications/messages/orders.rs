//! Messages about an order. Each is sent only while the order is as it says.

use super::kinds::Kind;
use super::recipients::Recipient;
use super::texts::{Content, amount};
use super::{Message, Messenger};
use crate::access::account_actor;
use crate::engine::ledger::OrderStatus::{
    Cancelled, Completed, Expired, Paid, Received, Refunded, Shipped, Unpaid,
};
use crate::orders::{self, Order, RefundStatus};
use crate::types::{ChargeId, OrderId, RefundId, Timestamp};

pub async fn compose(
    messenger: &Messenger,
    kind: Kind,
    id: OrderId,
) -> sqlx::Result<Option<Message>> {
    let Some((order, to)) = load(messenger, id).await? else { return Ok(None) };
    let payable = order.pay_by > Timestamp::now();
    let needs_address = order.requires_shipping && order.address.is_none() && !order.address_hidden;
    let total = amount(order.total, &order.currency);
    let content = match (kind, order.status) {
        (Kind::Won, Unpaid) if payable => {
            Content::Won { pay_by: Some(to.time(order.pay_by)), needs_address }
        }
        (Kind::Won, Paid) => Content::Won { pay_by: None, needs_address },
        (Kind::Lapsing, Unpaid) if payable => Content::Lapsing { pay_by: to.time(order.pay_by) },
        (Kind::Lapsed, Expired) => Content::Lapsed,
        (Kind::Cancelled, Cancelled) if !cancelled_by_buyer(messenger, &order).await? => {
            Content::Cancelled
        }
        (Kind::Paid, Paid | Shipped | Received | Completed) => Content::Paid { total },
        (Kind::AddressChanged, Unpaid | Paid | Shipped) if order.address.is_some() => {
            Content::AddressChanged
        }
        (Kind::Shipped, Shipped) => {
            let parts = [&order.carrier, &order.tracking_number].into_iter().flatten();
            let tracking = Some(itertools::join(parts, " ")).filter(|text| !text.is_empty());
            Content::Shipped { tracking }
        }
        (Kind::Refunded, Refunded) if order.payment_method.is_none() => refunded(&order, None),
        (Kind::Refunded, Refunded) => {
            let last = sqlx::query_scalar!(
                "select amount from refunds where charge_id = (select id from charges where order_id = $1 and pays)
                 order by created_at desc limit 1", id.0);
            // After a lost dispute there is none, since the bank has returned the money.
            let Some(last) = last.fetch_optional(&messenger.db).await? else { return Ok(None) };
            refunded(&order, Some(last))
        }
        _ => return Ok(None),
    };
    Ok(Some(message(messenger, to, order, content)))
}

fn refunded(order: &Order, minor: Option<i64>) -> Content {
    Content::Refunded {
        amount: minor.map(|minor| amount(minor, &order.currency)),
        by_provider: matches!(
            order.refund_status,
            Some(RefundStatus::Pending | RefundStatus::Succeeded)
        ),
    }
}

pub async fn compose_partial_refund(
    messenger: &Messenger,
    id: RefundId,
) -> sqlx::Result<Option<Message>> {
    let refund = sqlx::query!("select order_id, amount from refunds where id = $1", id.0);
    let Some(refund) = refund.fetch_optional(&messenger.db).await? else { return Ok(None) };
    let Some((order, to)) = load(messenger, refund.order_id).await? else { return Ok(None) };
    let content = refunded(&order, Some(refund.amount));
    Ok(Some(message(messenger, to, order, content)))
}

/// For a charge that came too late, twice, or for the wrong amount.
pub async fn compose_return(messenger: &Messenger, id: ChargeId) -> sqlx::Result<Option<Message>> {
    let charge = sqlx::query!("select order_id, amount, currency from charges where id = $1", id.0);
    let Some(charge) = charge.fetch_optional(&messenger.db).await? else { return Ok(None) };
    let Some((order, to)) = load(messenger, charge.order_id).await? else { return Ok(None) };
    let content = Content::PaymentReturned { amount: amount(charge.amount, &charge.currency) };
    Ok(Some(message(messenger, to, order, content)))
}

async fn load(messenger: &Messenger, id: OrderId) -> sqlx::Result<Option<(Order, Recipient)>> {
    let Some(order) = orders::load(&messenger.db, &[id]).await?.pop() else { return Ok(None) };
    Ok(messenger.recipient(order.buyer_id).await?.map(|to| (order.for_buyer(), to)))
}

fn message(messenger: &Messenger, to: Recipient, order: Order, content: Content) -> Message {
    let product = format!("{} {}", order.product_name, order.variant_name);
    let ordered_at = to.time(order.created_at);
    let message = messenger.message(to, &product, &format!("/orders/{}", order.id), content);
    Message { order: Some((order, ordered_at)), ..message }
}

async fn cancelled_by_buyer(messenger: &Messenger, order: &Order) -> sqlx::Result<bool> {
    let entry = sqlx::query_scalar!(
        "select id from order_history where order_id = $1 and action = 'cancelled' and actor = $2",
        order.id.0,
        account_actor(order.buyer_id),
    );
    Ok(entry.fetch_optional(&messenger.db).await?.is_some())
}
