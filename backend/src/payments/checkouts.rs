//! Checkouts: the pages at any provider on which an order can be paid. While one is open, its order
//! does not expire before the provider has had a chance to close it.

use std::time::Duration;

use url::Url;

use super::Payments;
use super::charges::{ChargeNotice, Close, check_payable};
use super::protocol::{CheckoutState, Failure};
use super::provider::{Provider, ProviderKind};
use crate::engine::ledger::record_history;
use crate::infra::Transaction;
use crate::orders::{Order, PaymentMethod};
use crate::types::{OrderId, PaymentId, Timestamp};
use crate::web::{Code, FieldCode, Problem, Reason, Result};

pub const FIRST_POLL: Duration = Duration::from_secs(5);
/// Each `return_url` needs a checkout of its own, and one buyer must not use up everyone's calls.
const MAX_OPEN_PER_ORDER: usize = 3;
/// Each change of total needs a new checkout too, so an order may open only so many in a period.
const MAX_OPENED_PER_PERIOD: i64 = 6;
const PERIOD: Duration = Duration::from_secs(60);

impl Payments {
    /// The order's open checkout for its present total that leads back to `return_url`, made now if
    /// there is none.
    pub(super) async fn checkout(
        &self,
        provider: &Provider,
        order: &Order,
        return_url: &Url,
    ) -> Result<(PaymentId, String)> {
        let (method, topics) = (provider.kind().method(), provider.kind().topics());
        if let Some(found) = self.find_open(order, method, return_url).await? {
            return Ok(found);
        }
        self.check_pace(order.id).await?;
        let opened = match provider.open_checkout(order, return_url).await {
            Ok(opened) => opened,
            Err(Failure::Outage(outage)) => return Err(outage.into()),
            Err(refused) => {
                tracing::error!(order = %order.id, "cannot open a checkout: {refused}");
                return Err(Reason::ProviderRefused.into());
            }
        };
        let mut tx = Transaction::begin(&self.orders.db).await?;
        // Of two presses at once, one is kept. Nobody learns the other's URL, so it needs no closing.
        let kept = sqlx::query_scalar!(
            "insert into checkouts (id, order_id, method, session, url, return_url, expires_at, amount)
             values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict do nothing returning id",
            PaymentId::generate().0,
            order.id.0,
            method,
            opened.session,
            opened.url,
            return_url.as_str(),
            opened.expires_at,
            order.total,
        );
        if let Some(id) = kept.fetch_optional(&mut *tx).await? {
            topics.poll.schedule(&mut *tx, &[id], Some(Timestamp::now() + FIRST_POLL)).await?;
            topics
                .close
                .schedule(&mut *tx, &[Close { order_id: order.id }], Some(order.pay_by))
                .await?;
        }
        tx.commit().await?;
        // Whatever ends the order or changes its total after this check will see the checkout, and close it.
        let latest = self.orders.order(order.id).await?;
        check_payable(&latest)?;
        if latest.total != order.total {
            return Err(Reason::TotalChanged.into());
        }
        Ok(self.find_open(order, method, return_url).await?.ok_or(Code::Unavailable)?)
    }

    async fn check_pace(&self, order: OrderId) -> Result<()> {
        let opened = sqlx::query_scalar!(
            r#"select count(*) as "count!" from checkouts
               where order_id = $1 and created_at > now() - make_interval(secs => $2)"#,
            order.0,
            PERIOD.as_secs_f64(),
        );
        if opened.fetch_one(&self.orders.db).await? >= MAX_OPENED_PER_PERIOD {
            return Err(Problem::from(Code::RateLimited).retry_after(PERIOD));
        }
        Ok(())
    }

    async fn find_open(
        &self,
        order: &Order,
        method: PaymentMethod,
        return_url: &Url,
    ) -> Result<Option<(PaymentId, String)>> {
        let open = sqlx::query!(
            "with lapsed as (update checkouts set open = false where order_id = $1 and open and expires_at <= now())
             select id, url, return_url from checkouts
             where order_id = $1 and method = $2 and open and amount = $3 and expires_at > now()",
            order.id.0,
            method,
            order.total,
        );
        let open = open.fetch_all(&self.orders.db).await?;
        let full = open.len() >= MAX_OPEN_PER_ORDER;
        match open.into_iter().find(|checkout| checkout.return_url == return_url.as_str()) {
            None if full => Err(Problem::invalid(
                "/return_url",
                FieldCode::NotAllowed,
                "must be one that this order has used already",
            )),
            found => Ok(found.map(|checkout| (checkout.id, checkout.url))),
        }
    }

    /// Records what a provider says of a checkout. That may be stale, so a checkout only ever moves
    /// towards settled. Sessions that something else made at the same provider are ignored.
    pub(super) async fn update_checkout(
        &self,
        kind: ProviderKind,
        session: &str,
        state: CheckoutState,
    ) -> Result<()> {
        let (db, method) = (&self.orders.db, kind.method());
        let checkout = sqlx::query!(
            "select id, order_id from checkouts where session = $1 and method = $2",
            session,
            method
        );
        let Some(checkout) = checkout.fetch_optional(db).await? else { return Ok(()) };
        let (actor, declined) = (&method.to_string(), matches!(state, CheckoutState::Declined));
        let settled = match state {
            CheckoutState::Open => return Ok(()),
            CheckoutState::Processing => false,
            CheckoutState::Declined | CheckoutState::Expired => true,
            // The charge comes first, since the open checkout is what keeps the order from expiring.
            CheckoutState::Paid(money) => {
                let notice = ChargeNotice { method, money, checkout: Some(checkout.id), actor };
                self.record_charge(&self.orders.order(checkout.order_id).await?, notice).await?;
                true
            }
        };
        let mut tx = Transaction::begin(db).await?;
        let update = sqlx::query!(
            "update checkouts set open = false, settled = $2 where id = $1 and not settled",
            checkout.id.0,
            settled
        );
        if update.execute(&mut *tx).await?.rows_affected() > 0 && declined {
            record_history(&mut *tx, checkout.order_id, actor, "payment_declined", None).await?;
        }
        Ok(tx.commit().await?)
    }
}
