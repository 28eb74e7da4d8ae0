//! Making up for notices that never come or cannot be trusted, by asking the provider.

use std::time::Duration;

use poem_openapi::Object;
use serde::{Deserialize, Serialize};

use super::Payments;
use super::provider::ProviderKind;
use super::refunding::Charge;
use super::stripe::Listed;
use crate::access::limits::Rule;
use crate::infra::Transaction;
use crate::infra::outbox::Topic;
use crate::orders::PaymentMethod;
use crate::types::{ChargeId, Timestamp};
use crate::web::Result;

pub const REVIEWS: Topic = Topic { name: "stripe_review", concurrency: 2, max_attempts: 25 };
const ASK_EVERY: Duration = Duration::from_secs(600);
/// After a wrongly signed notice the shop asks sooner, but anyone can send one, so not at once each time.
const ASK_AFTER_BAD_NOTICE: Duration = Duration::from_secs(30);
/// For the provider's clock, and for what it was still writing.
const OVERLAP: Duration = Duration::from_secs(300);
const WARN_FOR: Duration = Duration::from_secs(3 * 86_400);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Review {
    Dispute(ChargeId),
    /// One page of what the provider has made since then.
    List {
        of: Listed,
        since: Timestamp,
        after: Option<String>,
    },
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct ProviderStatus {
    method: PaymentMethod,
    /// Its keys are for testing, so its payments bring no money.
    test_mode: bool,
    /// When a notice last came with a wrong signature, if in the last three days. The shop may have
    /// the wrong secret, though anyone can send such a notice.
    bad_notice_at: Option<Timestamp>,
}

impl Payments {
    pub(super) async fn statuses(&self) -> sqlx::Result<Vec<ProviderStatus>> {
        let bad = sqlx::query!(
            "select method, bad_notice_at from provider_watch where bad_notice_at > $1",
            Timestamp::now() - WARN_FOR
        );
        let bad = bad.fetch_all(&self.orders.db).await?;
        let statuses = self.providers.iter().map(|provider| {
            let method = provider.kind().method();
            let bad_notice_at =
                bad.iter().find(|row| row.method == method).and_then(|row| row.bad_notice_at);
            ProviderStatus { method, test_mode: provider.is_in_test_mode(), bad_notice_at }
        });
        Ok(statuses.collect())
    }

    /// Nothing in the notice is believed. If it names one of the shop's payments, the provider is asked about that.
    pub(super) async fn note_bad_notice(
        &self,
        kind: ProviderKind,
        reference: Option<&str>,
    ) -> Result<()> {
        let (db, method) = (&self.orders.db, kind.method());
        if self.limiter.count(Rule::BadNotice, method).await?.is_some() {
            return Ok(());
        }
        tracing::warn!(%method, "a notice came with a wrong signature; check the secret or the public key of this provider");
        let note = sqlx::query!(
            "insert into provider_watch (method, bad_notice_at) values ($1, now())
             on conflict (method) do update set bad_notice_at = now()",
            method
        );
        note.execute(db).await?;
        if let Some(reference) = reference.filter(|reference| !reference.contains('\0'))
            && let Some(charge) = Charge::find(db, method, reference).await?
        {
            kind.topics().refund.enqueue(db, &[charge]).await?;
            if kind == ProviderKind::Stripe {
                REVIEWS.enqueue(db, &[Review::Dispute(charge)]).await?;
            }
        }
        Ok(())
    }

    /// Has Stripe's recent refunds and disputes listed, if that is due.
    pub(super) async fn plan_review(self) -> anyhow::Result<()> {
        let mut tx = Transaction::begin(&self.orders.db).await?;
        let since = sqlx::query_scalar!(
            "with first as (insert into provider_watch (method) values ('stripe') on conflict do nothing)
             update provider_watch set asked_at = now()
             from (select asked_at from provider_watch
                   where method = 'stripe'
                       and asked_at < now() - make_interval(secs => case when bad_notice_at > asked_at then $2::float8 else $1 end)
                   for update skip locked) as last
             where method = 'stripe' returning last.asked_at",
            ASK_EVERY.as_secs_f64(),
            ASK_AFTER_BAD_NOTICE.as_secs_f64(),
        );
        if let Some(since) = since.fetch_optional(&mut *tx).await? {
            let lists = [Listed::Refunds, Listed::Disputes].map(|of| Review::List {
                of,
                since: since - OVERLAP,
                after: None,
            });
            REVIEWS.enqueue(&mut *tx, &lists).await?;
        }
        Ok(tx.commit().await?)
    }
}
