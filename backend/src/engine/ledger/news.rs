//! What buyers may want to hear of. A piece of news is one job in the outbox however many buyers it
//! concerns, so telling them costs a rush one small row for each commit.

use itertools::{Either, Itertools};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use super::changes::PurchaseRow;
use super::{Ledger, OrderStatus, Terms};
use crate::infra::outbox::Topic;
use crate::types::{ChargeId, OrderId, PurchaseKey, RefundId, SaleId, Timestamp};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Won(OrderRange),
    /// These purchases wait for a draw.
    Entered(Vec<PurchaseKey>),
    JoinedLine(Vec<PurchaseKey>),
    Drawn(SaleId),
    /// These purchases lost because their sale ended.
    LineClosed {
        purchases: Vec<PurchaseKey>,
        before_draw: bool,
    },
    OrdersMoved {
        orders: Vec<OrderId>,
        to: OrderStatus,
    },
    AddressChanged(OrderId),
    /// The charge could not pay its order, and is being refunded.
    ChargeReturned(ChargeId),
    /// Part of an order's money goes back, and the order stands.
    PartlyRefunded(RefundId),
    /// The sale has been moved, called off or put back on.
    StartChanged(SaleId),
    DrawMoved {
        sale: SaleId,
        to: Timestamp,
        at: Timestamp,
    },
}

/// The orders that one statement made with one deadline. Their ids ascend with time, so the range
/// holds few others, and the remaining fields rule those out.
#[derive(Clone, Serialize, Deserialize)]
pub struct OrderRange {
    pub first: OrderId,
    pub last: OrderId,
    pub sales: Vec<SaleId>,
    pub created_at: Timestamp,
    pub pay_by: Timestamp,
}

impl News {
    /// `orders` gives each one's deadline, id and sale.
    pub(super) fn of_new_orders(
        created_at: Timestamp,
        orders: impl Iterator<Item = (Timestamp, (OrderId, SaleId))>,
    ) -> Vec<Self> {
        let ranges = orders.into_group_map().into_iter().filter_map(|(pay_by, orders)| {
            let (first, last) = orders.iter().map(|(id, _)| *id).minmax().into_option()?;
            let sales = orders.iter().map(|(_, sale)| *sale).dedup().collect();
            Some(Self::Won(OrderRange { first, last, sales, created_at, pay_by }))
        });
        ranges.collect()
    }

    pub(super) fn of_waiters<'a>(decided: impl Iterator<Item = &'a PurchaseRow>) -> Vec<Self> {
        let waiters = decided.filter_map(|row| Some((row.id, row.ticket?)));
        let (entered, joined) = waiters.partition_map(|(id, ticket)| {
            if ticket.is_drawn() { Either::Left(id) } else { Either::Right(id) }
        });
        vec![Self::Entered(entered), Self::JoinedLine(joined)]
    }

    pub(super) fn of_new_terms(sale: SaleId, old: &Terms, new: &Terms, at: Timestamp) -> Vec<Self> {
        let start = |terms: &Terms| {
            (terms.published && terms.starts_at < terms.ends_at).then_some(terms.starts_at)
        };
        let draw_moved = new.draw_at.filter(|_| old.draw_at != new.draw_at);
        let start_changed = (start(old) != start(new)).then_some(Self::StartChanged(sale));
        start_changed
            .into_iter()
            .chain(draw_moved.map(|to| Self::DrawMoved { sale, to, at }))
            .collect()
    }

    fn concerns_nobody(&self) -> bool {
        match self {
            Self::Entered(purchases)
            | Self::JoinedLine(purchases)
            | Self::LineClosed { purchases, .. } => purchases.is_empty(),
            Self::OrdersMoved { orders, .. } => orders.is_empty(),
            _ => false,
        }
    }
}

impl Ledger {
    /// Without a topic, no news is recorded.
    pub fn with_news_for(self, news_topic: Option<Topic>) -> Self {
        Self { news_topic, ..self }
    }

    pub async fn announce(&self, tx: &mut PgConnection, mut news: Vec<News>) -> sqlx::Result<()> {
        let Some(topic) = self.news_topic else { return Ok(()) };
        news.retain(|news| !news.concerns_nobody());
        if news.is_empty() { Ok(()) } else { topic.enqueue(tx, &news).await }
    }
}
