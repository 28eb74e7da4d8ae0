//! Checkouts: the pages and codes at any provider with which an order can be paid. While one is open,
//! its order does not expire before the provider has had a chance to close it.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use sqlx::PgPool;

use super::Payments;
use super::charges::{ChargeNotice, Close, check_payable};
use super::protocol::{CheckoutState, Failure, NewCheckout, OpenedCheckout, Payer};
use super::provider::{Provider, ProviderKind};
use crate::engine::ledger::record_history;
use crate::infra::batcher::Batcher;
use crate::infra::{Outage, Transaction};
use crate::orders::PaymentMethod;
use crate::types::{OrderId, PaymentId, SaleId, Timestamp};
use crate::web::{Code, FieldCode, Problem, Reason, Result};

pub const FIRST_POLL: Duration = Duration::from_secs(5);
/// Each `return_url` and device needs a checkout of its own, and one buyer must not use up everyone's calls.
const MAX_OPEN_PER_ORDER: usize = 4;

/// Finds checkouts by their providers' names for them, for a crowd of notices.
pub type Sessions = Batcher<(PaymentMethod, String), Option<KnownSession>>;

#[derive(Clone, Copy)]
pub struct KnownSession {
    id: PaymentId,
    order: OrderId,
    sale: SaleId,
}

pub fn sessions(db: &PgPool) -> Sessions {
    Batcher::new("checkout", db.clone(), |db, asked: Vec<(PaymentMethod, String)>| async move {
        let rows = sqlx::query!(
            r#"select id, order_id, method, session, (select sale_id from orders where id = order_id) as "sale!: SaleId"
               from checkouts where session = any($1)"#,
            asked.iter().map(|(_, session)| &**session).collect_vec() as _,
        );
        let rows = rows.fetch_all(&db).await?.into_iter();
        let found: HashMap<_, _> = rows
            .map(|row| {
                (
                    (row.method, row.session),
                    KnownSession { id: row.id, order: row.order_id, sale: row.sale },
                )
            })
            .collect();
        Ok::<_, Outage>(asked.iter().map(|key| found.get(key).copied()).collect())
    })
}

struct OpenCheckout {
    id: PaymentId,
    session: String,
    url: String,
    expires_at: Timestamp,
    url_expires_at: Option<Timestamp>,
    fits: bool,
}

impl Payments {
    /// The order's open checkout for its present total, this device and this `return_url`, made now
    /// if there is none. Gives its id and its URL.
    pub(super) async fn checkout(
        &self,
        provider: &Provider,
        payer: &Payer<'_>,
    ) -> Result<(PaymentId, String)> {
        let now = Timestamp::now();
        match self.find_open(provider, payer).await? {
            // The order has been given more time than its checkout was.
            Some(old) if old.expires_at <= now => {
                let state =
                    provider.close_checkout(&old.session, old.expires_at).await.map_err(refusal)?;
                self.update_checkout(provider.kind(), &old.session, state).await?;
                self.open(provider, payer).await?;
            }
            Some(old) if old.url_expires_at.is_some_and(|end| end <= now) => {
                let renewed = self
                    .ask_to_open(
                        provider,
                        NewCheckout { id: old.id, expires_at: old.expires_at },
                        payer,
                    )
                    .await?;
                let end = renewed.url_lasts.map(|lasts| now + lasts);
                let renew = sqlx::query!(
                    "update checkouts set url = $2, url_expires_at = $3 where id = $1",
                    old.id.0,
                    renewed.url,
                    end
                );
                renew.execute(&self.orders.db).await?;
            }
            Some(found) => return Ok((found.id, found.url)),
            None => self.open(provider, payer).await?,
        }
        // Whatever ends the order or changes its total after this check will see the checkout, and close it.
        let latest = self.orders.order(payer.order.id).await?;
        check_payable(&latest)?;
        if latest.total != payer.order.total {
            return Err(Reason::TotalChanged.into());
        }
        let found = self.find_open(provider, payer).await?.filter(|found| found.expires_at > now);
        Ok(found.map(|found| (found.id, found.url)).ok_or(Code::Unavailable)?)
    }

    async fn ask_to_open(
        &self,
        provider: &Provider,
        new: NewCheckout,
        payer: &Payer<'_>,
    ) -> Result<OpenedCheckout> {
        self.await_turn(provider, payer.order).await?;
        match provider.open_checkout(new, payer).await {
            Err(Failure::Busy) => Err(self.keep_place(payer.order).await?),
            opened => opened.map_err(refusal),
        }
    }

    async fn open(&self, provider: &Provider, payer: &Payer<'_>) -> Result<()> {
        let (order, topics, now) = (payer.order, provider.kind().topics(), Timestamp::now());
        let new =
            NewCheckout { id: PaymentId::generate(), expires_at: provider.deadline(order.pay_by) };
        let opened = self.ask_to_open(provider, new, payer).await?;
        let mut tx = Transaction::begin(&self.orders.db).await?;
        // Of two presses at once, one is kept. Nobody learns the other's URL, so it needs no closing.
        let kept = sqlx::query_scalar!(
            "insert into checkouts (id, order_id, method, session, url, return_url, expires_at, amount, device, url_expires_at)
             values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) on conflict do nothing returning id",
            new.id.0,
            order.id.0,
            provider.kind().method(),
            opened.session,
            opened.url,
            payer.return_url.as_str(),
            new.expires_at,
            order.total,
            provider.device_name(payer.device),
            opened.url_lasts.map(|lasts| now + lasts),
        );
        if let Some(id) = kept.fetch_optional(&mut *tx).await? {
            topics.poll.schedule(&mut *tx, &[id], Some(now + FIRST_POLL)).await?;
            topics
                .close
                .schedule(&mut *tx, &[Close { order_id: order.id }], Some(order.pay_by))
                .await?;
        }
        Ok(tx.commit().await?)
    }

    async fn find_open(
        &self,
        provider: &Provider,
        payer: &Payer<'_>,
    ) -> Result<Option<OpenCheckout>> {
        let open = sqlx::query_as!(
            OpenCheckout,
            r#"select id, session, url, expires_at, url_expires_at, return_url = $4 and device = $5 as "fits!"
               from checkouts where order_id = $1 and method = $2 and open and amount = $3"#,
            payer.order.id.0,
            provider.kind().method(),
            payer.order.total,
            payer.return_url.as_str(),
            provider.device_name(payer.device),
        );
        let open = open.fetch_all(&self.orders.db).await?;
        let full = open.len() >= MAX_OPEN_PER_ORDER;
        match open.into_iter().find(|checkout| checkout.fits) {
            None if full => Err(Problem::invalid(
                "/return_url",
                FieldCode::NotAllowed,
                "must be one that this order has used already",
            )),
            found => Ok(found),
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
        let (method, actor) = (kind.method(), kind.method().to_string());
        let Some(KnownSession { id, order, sale }) =
            self.sessions.call((method, session.to_owned())).await?
        else {
            return Ok(());
        };
        let declined = matches!(state, CheckoutState::Declined);
        let settled = match state {
            CheckoutState::Open => return Ok(()),
            CheckoutState::Processing => false,
            CheckoutState::Declined | CheckoutState::Expired => true,
            CheckoutState::Paid(money) => {
                return self
                    .charges
                    .record(sale, ChargeNotice { order, method, money, checkout: Some(id), actor })
                    .await;
            }
        };
        let mut tx = Transaction::begin(&self.orders.db).await?;
        let update = sqlx::query!(
            "update checkouts set open = false, settled = $2 where id = $1 and not settled",
            id.0,
            settled
        );
        if update.execute(&mut *tx).await?.rows_affected() > 0 && declined {
            record_history(&mut *tx, &[order], &actor, "payment_declined", None).await?;
        }
        Ok(tx.commit().await?)
    }
}

/// What a buyer is told when a provider fails them.
fn refusal(failure: Failure) -> Problem {
    match failure {
        Failure::Outage(outage) => outage.into(),
        Failure::Busy => Reason::WaitingToPay.into(),
        Failure::Refused { .. } | Failure::KeyRefused(_) | Failure::NotGenuine => {
            tracing::error!("cannot open a checkout: {failure}");
            Reason::ProviderRefused.into()
        }
    }
}
