//! Buyers' turns at a provider that opens only so many checkouts a second. A turn is reserved once,
//! in order of asking. A buyer whose turn is some way off is told when to come back, and the first
//! such wait is added to their time to pay.

use std::time::Duration;

use super::Payments;
use super::provider::Provider;
use super::stripe::Lane;
use crate::access::limits::Rule;
use crate::infra::Transaction;
use crate::orders::Order;
use crate::types::Timestamp;
use crate::web::{Code, Problem, Reason, Result};

/// A request sleeps up to this long for its turn, so that the call is made exactly then.
const MAX_SLEEP: Duration = Duration::from_secs(3);
/// A buyer is told to come back this long before their turn.
const COME_EARLY: Duration = Duration::from_secs(2);
const MAX_WAIT: Duration = Duration::from_secs(3600);
/// An order can be paid for no longer than this.
const KEPT_FOR: Duration = Duration::from_secs(31 * 86_400);

fn waiting(wait: Duration) -> Problem {
    Problem::from(Reason::WaitingToPay).retry_after(wait.saturating_sub(COME_EARLY))
}

impl Payments {
    /// Returns when it is this order's turn, or refuses with the time until then.
    pub(super) async fn await_turn(&self, provider: &Provider, order: &Order) -> Result<()> {
        let Some(stripe) = provider.as_stripe() else {
            return self.limiter.check(Rule::Checkout, order.id).await;
        };
        let kept = sqlx::query!(
            r#"with due as (
                   update checkout_turns set turn_at = null where order_id = $1 and turn_at <= $2 returning order_id
               )
               select turn_at as "at!", exists (select from due) as "taken!"
               from checkout_turns where order_id = $1 and turn_at is not null"#,
            order.id.0,
            Timestamp::now() + MAX_SLEEP,
        );
        let (kept, now) = (kept.fetch_optional(&self.orders.db).await?, Timestamp::now());
        let wait = match kept {
            Some(turn) if !turn.taken => return Err(waiting(turn.at.since(now))),
            Some(turn) if now <= turn.at => Some(turn.at.since(now)),
            Some(_) => stripe.reserve(Lane::Late, MAX_WAIT).await?,
            None => {
                self.limiter.check(Rule::Checkout, order.id).await?;
                stripe.reserve(Lane::Opening, MAX_WAIT).await?
            }
        };
        let wait = wait.ok_or(Code::Unavailable)?;
        if wait > MAX_SLEEP {
            self.keep_turn(order, Timestamp::now() + wait, wait).await?;
            return Err(waiting(wait));
        }
        tokio::time::sleep(wait).await;
        Ok(())
    }

    /// For a buyer whose turn had come when the provider asked the shop to slow down.
    pub(super) async fn keep_place(&self, order: &Order) -> Result<Problem> {
        self.keep_turn(order, Timestamp::now(), Duration::ZERO).await?;
        Ok(waiting(Duration::ZERO))
    }

    async fn keep_turn(&self, order: &Order, at: Timestamp, wait: Duration) -> Result<()> {
        let mut tx = Transaction::begin(&self.orders.db).await?;
        let was_extended = sqlx::query_scalar!(
            "insert into checkout_turns (order_id, turn_at, expires_at) values ($1, $2, $3)
             on conflict (order_id) do update set turn_at = $2 returning extended",
            order.id.0,
            at,
            at + KEPT_FOR,
        );
        if !was_extended.fetch_one(&mut *tx).await? && !wait.is_zero() {
            sqlx::query!(
                "update checkout_turns set extended = true where order_id = $1",
                order.id.0
            )
            .execute(&mut *tx)
            .await?;
            self.orders.ledger.extend(&mut tx, order.id, order.pay_by + wait, "system").await?;
        }
        Ok(tx.commit().await?)
    }
}
