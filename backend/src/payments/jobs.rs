//! The jobs that see each checkout and each refund to its end by asking the provider, since the
//! provider's notices may never come.

use std::time::Duration;

use super::Payments;
use super::charges::Close;
use super::checkouts::FIRST_POLL;
use super::protocol::{CheckoutState, Money, RefundQuery, RefundState};
use super::provider::Provider;
use super::refunds::RefundOutcome;
use crate::infra::Services;
use crate::infra::outbox::{Job, RunAgainAfter};
use crate::orders::RefundStatus;
use crate::types::{ChargeId, PaymentId, Timestamp};

const SLOWEST_POLL: Duration = Duration::from_secs(3600);
/// Longer than any bank debit takes. A notice that comes later still counts.
const MAX_POLLED_FOR: Duration = Duration::from_secs(30 * 86_400);

impl Payments {
    pub fn start_jobs(&self, Services { db, tasks, .. }: &Services) {
        for provider in self.providers.iter() {
            let (topics, state) = (provider.kind().topics(), (self.clone(), provider.clone()));
            topics.close.run(db.clone(), tasks, state.clone(), close);
            topics.poll.run(db.clone(), tasks, state.clone(), poll);
            topics.refund.run(db.clone(), tasks, state, refund);
        }
    }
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
        "select session, created_at from checkouts where id = $1 and not settled",
        job.payload.0
    );
    let Some(checkout) = checkout.fetch_optional(&payments.orders.db).await? else { return Ok(()) };
    let state = provider.read_checkout(&checkout.session).await?;
    let undecided = matches!(state, CheckoutState::Open | CheckoutState::Processing);
    payments.update_checkout(provider.kind(), &checkout.session, state).await?;
    if undecided && Timestamp::now() < checkout.created_at + MAX_POLLED_FOR {
        return Err(ask_again(checkout.created_at));
    }
    Ok(())
}

/// Closes the order's checkouts at this provider, except those that could still pay it.
async fn close((payments, provider): (Payments, Provider), job: Job<Close>) -> anyhow::Result<()> {
    let open = sqlx::query_scalar!(
        "select session from checkouts
         where order_id = $1 and method = $2 and open and (
             select status <> 'unpaid' or pay_by <= now() or unit_price * quantity + shipping_fee <> amount
             from orders where id = $1)",
        job.payload.order_id.0,
        provider.kind().method(),
    );
    for session in open.fetch_all(&payments.orders.db).await? {
        let state = provider.close_checkout(&session).await?;
        anyhow::ensure!(
            !matches!(state, CheckoutState::Open),
            "the provider would not close {session}"
        );
        payments.update_checkout(provider.kind(), &session, state).await?;
    }
    Ok(())
}

/// Brings a charge's refund into step with the provider.
async fn refund(
    (payments, provider): (Payments, Provider),
    job: Job<ChargeId>,
) -> anyhow::Result<()> {
    let charge = sqlx::query!(
        "select order_id, reference, amount, currency, refund_status, refund_round from charges where id = $1",
        job.payload.0
    );
    let charge = charge.fetch_one(&payments.orders.db).await?;
    let query = RefundQuery {
        money: Money {
            reference: charge.reference,
            amount: charge.amount,
            currency: charge.currency,
        },
        owed: charge.refund_status == Some(RefundStatus::Pending),
        had_succeeded: charge.refund_status == Some(RefundStatus::Succeeded),
        round: charge.refund_round,
    };
    let state = match provider.refund(&query).await {
        // Giving up must leave the refund where the merchant sees it.
        Err(failure)
            if query.owed && job.attempt >= provider.kind().topics().refund.max_attempts =>
        {
            RefundState::Failed(failure.to_string())
        }
        state => state?,
    };
    let error = match state {
        RefundState::UnderWay { since } => return Err(ask_again(since)),
        RefundState::Returned if !query.had_succeeded => None,
        RefundState::Failed(why) if query.owed || query.had_succeeded => Some(why),
        RefundState::NotMade | RefundState::Returned | RefundState::Failed(_) => return Ok(()),
    };
    let outcome = RefundOutcome {
        charge: job.payload,
        order: charge.order_id,
        was: charge.refund_status,
        query,
        error,
    };
    payments.conclude_refund(provider.kind(), outcome).await
}
