//! Turns the ledger's news into the crowds that are to hear it.

use std::sync::Arc;
use std::time::Duration;

use super::crowds::{Crowd, Entries, Members, Move};
use super::kinds::Kind;
use super::{Messenger, reminders};
use crate::engine::ledger::{News, OrderRange, OrderStatus};
use crate::infra::Transaction;
use crate::infra::outbox::{Job, RunAgainAfter, Topic};
use crate::types::{SaleId, Timestamp};

/// Two at a time leave the pool to the rush that causes them.
pub const TOPIC: Topic = Topic { name: "buyer_news", concurrency: 2, max_attempts: 12 };
const MAX_WARNING: Duration = Duration::from_secs(86_400);
const RECHECK_LINE_AFTER: Duration = Duration::from_secs(2);

pub async fn sort(messenger: Arc<Messenger>, job: Job<News>) -> anyhow::Result<()> {
    if let News::Drawn(sale) = job.payload
        && is_still_awarding(&messenger, sale).await?
    {
        return Err(RunAgainAfter(RECHECK_LINE_AFTER).into());
    }
    let mut tx = Transaction::begin(&messenger.db).await?;
    let Some(now) = TOPIC.finish(&mut *tx, job.id).await? else { return Ok(()) };
    let entries = |sale, moved| Members::Entries(Entries { sale, moved, after_ticket: Vec::new() });
    let crowd = match job.payload {
        News::Won(orders) => {
            let (due_at, members) = (warn_at(&orders), Members::NewOrders(orders));
            let warning = Crowd { kind: Kind::Lapsing, members: members.clone(), due_at };
            messenger.enqueue(&mut tx, warning).await?;
            Some((Kind::Won, members))
        }
        News::Entered(purchases) => Some((Kind::Entered, Members::Purchases(purchases))),
        News::JoinedLine(purchases) => Some((Kind::JoinedLine, Members::Purchases(purchases))),
        News::Drawn(sale) => Some((Kind::NotDrawn, entries(sale, None))),
        News::DrawMoved { sale, to, at } => {
            Some((Kind::DrawMoved, entries(sale, Some(Move { to, at }))))
        }
        News::LineClosed { purchases, before_draw } => {
            let kind = if before_draw { Kind::DrawCalledOff } else { Kind::LineClosed };
            Some((kind, Members::Purchases(purchases)))
        }
        News::OrdersMoved { orders, to } => kind_of(to).map(|kind| (kind, Members::Orders(orders))),
        News::AddressChanged(order) => Some((Kind::AddressChanged, Members::Orders(vec![order]))),
        News::ChargeReturned(charge) => Some((Kind::PaymentReturned, Members::Charge(charge))),
        News::PartlyRefunded(refund) => Some((Kind::Refunded, Members::Refund(refund))),
        News::StartChanged(sale) => {
            reminders::follow_start(&mut tx, sale).await?;
            None
        }
    };
    if let Some((kind, members)) = crowd {
        messenger.enqueue(&mut tx, Crowd { kind, members, due_at: now }).await?;
    }
    Ok(tx.commit().await?)
}

/// A large or paused draw hands out its units over several transactions. Until the last of them, an
/// entry that still waits may be a winner.
async fn is_still_awarding(messenger: &Messenger, sale: SaleId) -> sqlx::Result<bool> {
    let due = sqlx::query_scalar!(
        "select id from sales where id = $1 and line_due and not line_closed",
        sale.0
    );
    Ok(due.fetch_optional(&messenger.db).await?.is_some())
}

/// When a third of the time to pay is left, or a day if that is less.
fn warn_at(orders: &OrderRange) -> Timestamp {
    orders.pay_by - (orders.pay_by.since(orders.created_at) / 3).min(MAX_WARNING)
}

fn kind_of(status: OrderStatus) -> Option<Kind> {
    match status {
        OrderStatus::Paid => Some(Kind::Paid),
        OrderStatus::Shipped => Some(Kind::Shipped),
        OrderStatus::Expired => Some(Kind::Lapsed),
        OrderStatus::Cancelled => Some(Kind::Cancelled),
        OrderStatus::Refunded => Some(Kind::Refunded),
        OrderStatus::Unpaid | OrderStatus::Received | OrderStatus::Completed => None,
    }
}
