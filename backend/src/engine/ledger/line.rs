//! The line. After any commit, either no waiter fits the free stock, or `line_due` is set and keeps
//! that stock from newcomers. Nobody can therefore overtake a waiter.
//!
//! One commit ends a line, however long. Its rows are rewritten afterwards, and until then whoever
//! reads a waiting row of an ended line takes it as lost, and nothing else may happen to that row.

use std::slice;

use super::buyers::Buyers;
use super::rules::MAX_LAPSES;
use super::{EventType, LossReason, Mode, News, PurchaseRequest, SaleLock, events};
use crate::types::{AccountId, PurchaseKey, VariantId};

impl SaleLock {
    /// Gives free units to the first waiters that they fit, as far as this transaction has room.
    pub(super) async fn serve_line(&mut self) -> sqlx::Result<()> {
        let mut due = false;
        for index in 0..self.state.stock.len() {
            while self.state.stock[index].free > 0
                && self.state.stock[index].waiters > 0
                && !self.state.rules.awaits_draw()
                && !self.state.rules.line_closed
            {
                if self.state.terms.paused || self.room() == 0 {
                    due = true;
                    break;
                }
                if !self.serve_next(index).await? {
                    break;
                }
            }
        }
        // After a pause the winners may have left, so they get the longer time of an offer.
        let first_serving = self.state.first_serving && due && !self.state.terms.paused;
        if (due, first_serving) != (self.state.rules.line_due, self.state.first_serving) {
            sqlx::query!(
                "update sales set line_due = $2, first_serving = $3 where id = $1",
                self.state.id.0,
                due,
                first_serving
            )
            .execute(&mut *self.tx)
            .await?;
            (self.state.rules.line_due, self.state.first_serving) = (due, first_serving);
        }
        Ok(())
    }

    /// False if nobody fits.
    async fn serve_next(&mut self, index: usize) -> sqlx::Result<bool> {
        let (variant, free) = (self.state.stock[index].id, self.state.stock[index].free);
        // The index is read once for each quantity that fits, which skips all waiters who want more.
        let heads = sqlx::query!(
            "select head.id, head.buyer_id, head.quantity, head.unit_price, head.channel
             from generate_series(1, $2) as fitting, lateral (
                 select id, buyer_id, quantity, unit_price, channel, ticket from purchases
                 where variant_id = $1 and quantity = fitting and status = 'waiting'
                 order by ticket limit $3
             ) as head
             order by head.ticket limit $3",
            variant.0,
            free.min(self.state.widest_limit),
            i64::from(free).min(self.room() as i64),
        )
        .fetch_all(&mut *self.tx)
        .await?;
        if heads.is_empty() {
            return Ok(false);
        }

        let asked = heads.iter().map(|head| (head.buyer_id, self.state.id)).collect();
        let mut buyers = Buyers::read(&mut self.tx, asked).await?;
        let (mut orders, mut barred, mut lapsed) = (Vec::new(), Vec::new(), Vec::new());
        // The winners of a fair start are watching. Anyone else may be away when their turn comes.
        let terms = &self.state.terms;
        let seconds_to_pay = if self.state.first_serving {
            terms.payment_window_seconds
        } else {
            terms.offer_window_seconds
        };
        for head in heads {
            let holdings = buyers.holdings(head.buyer_id, self.state.id);
            let holdings = holdings.filter(|holdings| !holdings.excluded);
            if holdings.is_none() {
                barred.push(head.id);
            } else if holdings.is_some_and(|holdings| holdings.lapses >= MAX_LAPSES) {
                lapsed.push(head.id);
            } else if head.quantity <= self.state.stock[index].free {
                self.state.stock[index].waiters -= 1;
                let purchase = PurchaseRequest {
                    key: head.id,
                    buyer: head.buyer_id,
                    variant,
                    quantity: head.quantity,
                    unit_price: head.unit_price,
                    channel: head.channel,
                    join_line: true,
                };
                let purchase = self.state.priced(purchase);
                orders.push(self.state.award(purchase, seconds_to_pay));
            }
        }
        sqlx::query!(
            "update purchases set status = 'won', order_id = won.order_id, unit_price = won.price, version = $3
             from unnest($1::uuid[], $2::uuid[], $4::bigint[]) as won (id, order_id, price)
             where purchases.id = won.id and purchases.id = any($1)",
            column_of!(orders, |order| order.purchase.key.0),
            column_of!(orders, |order| order.id.0), self.state.head.version, column_of!(orders, |order| order.purchase.unit_price),
        )
        .execute(&mut *self.tx)
        .await?;
        self.stamped += orders.len();
        self.ledger.create_orders(&mut self.tx, slice::from_ref(&self.state), &orders).await?;
        // Blocking an account must not be a way to steer a draw unseen.
        if self.state.rules.drawn {
            self.mark_excluded(&barred).await?;
        }
        self.dismiss(&[barred, lapsed].concat(), LossReason::NotEligible).await?;
        Ok(true)
    }

    /// Makes those of these purchases that are waiting `lost`.
    pub(super) async fn dismiss(
        &mut self,
        keys: &[PurchaseKey],
        reason: LossReason,
    ) -> sqlx::Result<()> {
        if keys.is_empty() || self.state.rules.line_closed && reason != LossReason::Ended {
            return Ok(());
        }
        // An entry that its buyer withdraws before the draw takes no part in it. Any other keeps its rank.
        let variants = sqlx::query_scalar!(
            "update purchases
             set status = 'lost', reason = $2, holds = false, version = $3, ticket = case when $4 then ticket end
             where id = any($1) and (status = 'waiting') is true returning variant_id",
            keys as &[PurchaseKey],
            reason,
            self.state.head.version,
            self.state.rules.drawn || reason == LossReason::Excluded, )
        .fetch_all(&mut *self.tx)
        .await?;
        self.stamped += variants.len();
        for variant in variants {
            self.state.stock_of(variant).into_iter().for_each(|stock| stock.waiters -= 1);
        }
        Ok(())
    }

    /// Takes a buyer's purchase out of the line, if it is in it.
    pub async fn withdraw(&mut self, buyer: AccountId, key: PurchaseKey) -> sqlx::Result<()> {
        let own = sqlx::query_scalar!(
            "select id from purchases where id = $1 and buyer_id = $2 and sale_id = $3",
            key.0,
            buyer.0,
            self.state.id.0
        )
        .fetch_all(&mut *self.tx)
        .await?;
        self.dismiss(&own, LossReason::Withdrawn).await
    }

    /// Holds the draw, unless that has been done or the sale's terms no longer call for it. True if
    /// it was held now.
    pub async fn draw(&mut self) -> sqlx::Result<bool> {
        let drawn = sqlx::query!(
            "update sales set drawn_at = $2, first_serving = mode = 'fair_start'
             where id = $1 and drawn_at is null and draw_at <= $2 and draw_at < ends_at",
            self.state.id.0,
            self.state.now,
        )
        .execute(&mut *self.tx)
        .await?;
        let held = drawn.rows_affected() > 0;
        self.state.rules.drawn |= held;
        if held {
            events::record(&mut self.tx, EventType::SaleDrawn, self.state.now, &[self.state.id.0])
                .await?;
        }
        self.announce(Vec::from_iter(held.then_some(News::Drawn(self.state.id)))).await?;
        self.state.first_serving |= held && self.state.terms.mode == Mode::FairStart;
        Ok(held)
    }

    /// One step of ending a sale's line: units go to those they are owed to, and then the rest
    /// lose, all at once. True once every row says so.
    pub async fn close_line(&mut self) -> sqlx::Result<bool> {
        // An edit may have moved the end since the caller found the sale due.
        if self.state.now < self.state.terms.ends_at {
            return Ok(false);
        }
        self.serve_line().await?;
        // With no room left, units may still be owed.
        if self.room() == 0 {
            return Ok(false);
        }
        let variants: Vec<VariantId> = self.state.stock.iter().map(|stock| stock.id).collect();
        let rest = sqlx::query_scalar!(
            "select id from purchases where variant_id = any($1) and status = 'waiting' limit $2",
            &variants as &[VariantId],
            self.room() as i64,
        )
        .fetch_all(&mut *self.tx)
        .await?;
        self.dismiss(&rest, LossReason::Ended).await?;
        let before_draw = self.state.rules.awaits_draw();
        self.announce(vec![News::LineClosed { purchases: rest, before_draw }]).await?;
        let closed = self.state.stock.iter().all(|stock| stock.waiters == 0);
        self.state.rules.line_closed = true;
        sqlx::query!(
            "update sales set line_closed = $2, line_ended_in = coalesce(line_ended_in, $3) where id = $1",
            self.state.id.0,
            closed,
            (!closed).then_some(self.state.head.version),
        )
        .execute(&mut *self.tx)
        .await?;
        Ok(closed)
    }
}
