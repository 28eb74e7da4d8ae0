//! The job that brings a charge's refund into step with Stripe. It reads what Stripe has before it
//! asks for anything, and Stripe never returns more than was charged, so it is safe to repeat.

use std::collections::HashMap;

use reqwest::Method;
use serde::Deserialize;

use super::client::Failure;
use super::watch::ask_again;
use super::{ACTOR, REFUND, Stripe, amounts};
use crate::engine::ledger::{Cause, OrderStatus};
use crate::infra::outbox::Job;
use crate::orders::{RefundStatus, history};
use crate::payments::Payments;
use crate::types::{ChargeId, Currency, OrderId, Timestamp};

struct Charge {
    id: ChargeId,
    order_id: OrderId,
    reference: String,
    amount: i64,
    currency: Currency,
    refund_status: Option<RefundStatus>,
    refund_round: i32,
}

#[derive(Deserialize)]
struct Refund {
    amount: i64,
    created: i64,
    status: Option<String>,
    failure_reason: Option<String>,
    metadata: Option<HashMap<String, String>>,
}

enum Progress {
    Returned,
    UnderWay { since: Timestamp },
    Failed(String),
    NotAsked,
}

impl Charge {
    fn progress(&self, refunds: &[Refund]) -> Progress {
        let with = |statuses: &'static [&str]| {
            refunds
                .iter()
                .filter(|refund| statuses.contains(&refund.status.as_deref().unwrap_or("pending")))
        };
        let returned: i64 = with(&["succeeded"]).map(|refund| refund.amount).sum();
        if returned >= amounts::to_stripe(self.amount, &self.currency) {
            return Progress::Returned;
        }
        if let Some(refund) = with(&["pending", "requires_action"]).next() {
            return Progress::UnderWay {
                since: Timestamp::from_millis(refund.created.saturating_mul(1000)),
            };
        }
        // A bank can turn down a refund that had succeeded. Failures of earlier rounds are old news.
        let round = self.refund_round.to_string();
        let failed = with(&["failed", "canceled"]).find(|refund| {
            self.refund_status == Some(RefundStatus::Succeeded)
                || refund.metadata.as_ref().and_then(|tags| tags.get("round")) == Some(&round)
        });
        failed.map_or(Progress::NotAsked, |refund| {
            Progress::Failed(refund.failure_reason.clone().unwrap_or("canceled".to_owned()))
        })
    }
}

impl Stripe {
    /// Asks for a refund if one is owed and Stripe has none, and says how it stands.
    async fn pursue(&self, charge: &Charge) -> Result<Progress, Failure> {
        #[derive(Deserialize)]
        struct List {
            data: Vec<Refund>,
        }

        let payment = ("payment_intent", charge.reference.as_str());
        let list = self.request(Method::GET, "/refunds").query(&[payment, ("limit", "100")]);
        let List { data: mut refunds } = self.send("list_refunds", list).await?;
        if matches!(charge.progress(&refunds), Progress::NotAsked)
            && charge.refund_status == Some(RefundStatus::Pending)
        {
            // With no amount, Stripe returns all that is left.
            let form = [payment, ("metadata[round]", &charge.refund_round.to_string())];
            let create = self.request(Method::POST, "/refunds").form(&form);
            match self.send("create_refund", create).await {
                Err(Failure::Refused(refusal))
                    if refusal.code.as_deref() != Some("charge_already_refunded") =>
                {
                    return Ok(Progress::Failed(refusal.message));
                }
                made => refunds.push(made?),
            }
        }
        Ok(charge.progress(&refunds))
    }
}

pub async fn follow(
    (payments, stripe): (Payments, Stripe),
    job: Job<ChargeId>,
) -> anyhow::Result<()> {
    let charge = sqlx::query_as!(
        Charge,
        "select id, order_id, reference, amount, currency, refund_status, refund_round from charges where id = $1",
        job.payload.0
    );
    let charge = charge.fetch_one(&payments.orders.db).await?;
    let owed = charge.refund_status == Some(RefundStatus::Pending);
    let progress = match stripe.pursue(&charge).await {
        // Giving up must leave the refund where the merchant sees it.
        Err(failure) if owed && job.attempt >= REFUND.max_attempts => {
            Progress::Failed(failure.to_string())
        }
        progress => progress?,
    };
    match (progress, charge.refund_status) {
        (Progress::UnderWay { since }, _) => Err(ask_again(since)),
        (Progress::Returned, known) if known != Some(RefundStatus::Succeeded) => {
            payments.conclude(&charge, RefundStatus::Succeeded, None).await
        }
        (Progress::Failed(why), Some(RefundStatus::Pending | RefundStatus::Succeeded)) => {
            payments.conclude(&charge, RefundStatus::Failed, Some(&why)).await
        }
        _ => Ok(()),
    }
}

impl Payments {
    /// Records how a refund ended. One made in Stripe's dashboard refunds the order too, without restock.
    async fn conclude(
        &self,
        charge: &Charge,
        to: RefundStatus,
        error: Option<&str>,
    ) -> anyhow::Result<()> {
        let (mut lock, order) =
            self.orders.lock(&self.orders.order(charge.order_id).await?).await?;
        let changed = sqlx::query!(
            "update charges set refund_status = $2, refund_error = $3
             where id = $1 and refund_status is not distinct from $4 and refund_round = $5",
            charge.id.0,
            to,
            error,
            charge.refund_status,
            charge.refund_round,
        );
        let changed = changed.execute(lock.db()).await?.rows_affected() > 0;
        anyhow::ensure!(changed, "the charge changed while Stripe was being asked");
        if charge.refund_status.is_none() {
            lock.move_orders(&[order.id], OrderStatus::Refunded, Cause::by(ACTOR)).await?;
        }
        let note = error.unwrap_or(&charge.reference);
        history::record(lock.db(), order.id, ACTOR, &format!("refund_{to}"), Some(note)).await?;
        Ok(lock.commit().await?)
    }

    /// Has a payment's refunds looked at again, if the payment is ours.
    pub(super) async fn review_refunds(&self, payment: &str) -> sqlx::Result<()> {
        let charges = sqlx::query_scalar!(
            "select id from charges where reference = $1 and method = 'stripe'",
            payment
        );
        REFUND.enqueue(&self.orders.db, &charges.fetch_all(&self.orders.db).await?).await
    }
}
