//! The jobs that see each checkout, refund and dispute to its end by asking the provider, since the
//! provider's notices may never come.

use std::time::Duration;

use itertools::Itertools;

use super::Payments;
use super::charges::Close;
use super::checkouts::FIRST_POLL;
use super::protocol::{CheckoutState, Failure, ProviderRefund, RefundState};
use super::provider::{Provider, ProviderKind};
use super::refunding::Charge;
use super::stripe::{Listed, Stripe};
use super::watch::{REVIEWS, Review};
use crate::infra::Services;
use crate::infra::outbox::{Job, RunAgainAfter};
use crate::orders::{DisputeStatus, PaymentMethod, RefundStatus};
use crate::types::{ChargeId, PaymentId, Timestamp};

const SLOWEST_POLL: Duration = Duration::from_secs(3600);
/// Longer than any bank debit takes. A notice that comes later still counts.
const MAX_POLLED_FOR: Duration = Duration::from_secs(30 * 86_400);
const PLAN_REVIEW_EVERY: Duration = Duration::from_secs(5);
const ASK_OF_DISPUTE_EVERY: Duration = Duration::from_secs(6 * 3600);
const TRY_BUSY_AFTER: Duration = Duration::from_secs(2);

impl Payments {
    pub fn start_jobs(&self, Services { db, tasks, .. }: &Services) {
        for provider in self.providers.iter() {
            let (topics, state) = (provider.kind().topics(), (self.clone(), provider.clone()));
            topics
                .close
                .run(db.clone(), tasks, state.clone(), |state, job| patiently(close(state, job)));
            topics
                .poll
                .run(db.clone(), tasks, state.clone(), |state, job| patiently(poll(state, job)));
            topics.refund.run(db.clone(), tasks, state, |state, job| patiently(refund(state, job)));
            if let Some(stripe) = provider.as_stripe() {
                REVIEWS.run(db.clone(), tasks, (self.clone(), stripe.clone()), |state, job| {
                    patiently(review(state, job))
                });
                tasks.every(
                    "plan a review at Stripe",
                    PLAN_REVIEW_EVERY,
                    self.clone(),
                    Self::plan_review,
                );
            }
        }
    }
}

/// Waiting for a busy provider uses up none of a job's attempts.
async fn patiently(job: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    job.await.map_err(|error| match error.downcast_ref() {
        Some(Failure::Busy) => RunAgainAfter(TRY_BUSY_AFTER).into(),
        _ => error,
    })
}

/// The longer a provider has taken over something, the less often it is asked.
fn ask_again(since: Timestamp) -> anyhow::Error {
    RunAgainAfter((Timestamp::now().since(since) / 2).clamp(FIRST_POLL, SLOWEST_POLL)).into()
}

/// Finds a payment whose notice never came.
async fn poll(
    (payments, provider): (Payments, Provider),
    job: Job<PaymentId>,
) -> anyhow::Result<()> {
    let checkout = sqlx::query!(
        "select session, created_at, expires_at from checkouts where id = $1 and not settled",
        job.payload.0
    );
    let Some(checkout) = checkout.fetch_optional(&payments.orders.db).await? else { return Ok(()) };
    let state = provider.read_checkout(&checkout.session, checkout.expires_at).await?;
    let undecided = matches!(state, CheckoutState::Open | CheckoutState::Processing);
    payments.update_checkout(provider.kind(), &checkout.session, state).await?;
    if undecided && Timestamp::now() < checkout.created_at + MAX_POLLED_FOR {
        return Err(ask_again(checkout.created_at));
    }
    Ok(())
}

/// Closes the order's checkouts at this provider that can no longer pay it, and comes back for the
/// others when its time is up.
async fn close((payments, provider): (Payments, Provider), job: Job<Close>) -> anyhow::Result<()> {
    let open = sqlx::query!(
        r#"select session, expires_at, pay_by,
               status <> 'unpaid' or pay_by <= now() or unit_price * quantity + shipping_fee <> amount as "is_due!"
           from checkouts join orders on orders.id = $1 where order_id = $1 and method = $2 and open"#,
        job.payload.order_id.0,
        provider.kind().method(),
    );
    let mut waits = Vec::new();
    for checkout in open.fetch_all(&payments.orders.db).await? {
        if !checkout.is_due {
            waits.push(checkout.pay_by.since(Timestamp::now()));
            continue;
        }
        match provider.close_checkout(&checkout.session, checkout.expires_at).await? {
            CheckoutState::Open => {
                waits.push(checkout.expires_at.since(Timestamp::now()).max(TRY_BUSY_AFTER))
            }
            state => payments.update_checkout(provider.kind(), &checkout.session, state).await?,
        }
    }
    waits.into_iter().min().map_or(Ok(()), |wait| Err(RunAgainAfter(wait).into()))
}

/// Brings a charge's refunds into step with the provider, and makes those that are owed.
async fn refund(
    (payments, provider): (Payments, Provider),
    job: Job<ChargeId>,
) -> anyhow::Result<()> {
    let (orders, db) = (&payments.orders, &payments.orders.db);
    let charge = Charge::read(db, job.payload).await?;
    let is_last_try = job.attempt >= provider.kind().topics().refund.max_attempts;
    let known = charge.refunds(db).await?;
    let names = known.iter().map(|refund| &*refund.name).collect_vec();
    let theirs = match provider.read_refunds(&charge.money, &names).await {
        // Giving up must leave the refunds where the merchant sees them.
        Err(failure) if is_last_try => {
            let owed = known.iter().filter(|refund| refund.status == RefundStatus::Pending);
            let state = RefundState::Unanswered(failure.to_string());
            owed.map(|owed| ProviderRefund {
                name: owed.name.clone(),
                amount: owed.amount,
                state: state.clone(),
            })
            .collect()
        }
        theirs => theirs?,
    };
    charge.follow(orders, &known, &theirs).await?;

    let known = charge.refunds(db).await?;
    let mut pending = known.iter().filter(|refund| refund.status == RefundStatus::Pending);
    // Providers ask for a pause between the refunds of one payment, so each run makes one.
    if let Some(owed) = pending.find(|owed| theirs.iter().all(|made| made.name != owed.name)) {
        let state = match provider.make_refund(&charge.money, &owed.name, owed.amount).await {
            Err(Failure::Refused { message, .. }) => RefundState::Failed(message),
            Err(failure) if is_last_try => RefundState::Unanswered(failure.to_string()),
            state => state?,
        };
        charge
            .follow(
                orders,
                &known,
                &[ProviderRefund { name: owed.name.clone(), amount: owed.amount, state }],
            )
            .await?;
    }
    let pending = charge
        .refunds(db)
        .await?
        .into_iter()
        .filter(|refund| refund.status == RefundStatus::Pending);
    pending.map(|refund| refund.created_at).max().map_or(Ok(()), |since| Err(ask_again(since)))
}

async fn review((payments, stripe): (Payments, Stripe), job: Job<Review>) -> anyhow::Result<()> {
    let db = &payments.orders.db;
    match job.payload {
        Review::Dispute(charge) => {
            let charge = Charge::read(db, charge).await?;
            let Some(status) = stripe.read_dispute(&charge.money).await? else { return Ok(()) };
            payments.follow_dispute(&charge, status).await?;
            if status == DisputeStatus::Open {
                return Err(RunAgainAfter(ASK_OF_DISPUTE_EVERY).into());
            }
        }
        Review::List { of, since, after } => {
            let (references, last) = stripe.list_since(of, since, after.as_deref()).await?;
            for reference in references {
                match (Charge::find(db, PaymentMethod::Stripe, &reference).await?, of) {
                    (Some(charge), Listed::Refunds) => {
                        ProviderKind::Stripe.topics().refund.enqueue(db, &[charge]).await?
                    }
                    (Some(charge), Listed::Disputes) => {
                        REVIEWS.enqueue(db, &[Review::Dispute(charge)]).await?
                    }
                    (None, _) => {}
                }
            }
            if last.is_some() {
                REVIEWS.enqueue(db, &[Review::List { of, since, after: last }]).await?;
            }
        }
    }
    Ok(())
}
