//! The jobs that see each checkout to its end.

use std::time::Duration;

use reqwest::Method;

use super::checkouts::Session;
use super::client::Failure;
use super::{Close, Stripe};
use crate::infra::outbox::{Job, RunAgainAfter};
use crate::payments::Payments;
use crate::types::{PaymentId, Timestamp};

pub const FIRST_POLL: Duration = Duration::from_secs(5);
const SLOWEST_POLL: Duration = Duration::from_secs(3600);
/// Longer than any bank debit takes. An event that comes later still counts.
const MAX_POLLED_FOR: Duration = Duration::from_secs(30 * 86_400);

/// The longer Stripe has taken over something, the less often it is asked.
pub fn ask_again(since: Timestamp) -> anyhow::Error {
    RunAgainAfter((Timestamp::now().since(since) / 2).clamp(FIRST_POLL, SLOWEST_POLL)).into()
}

impl Stripe {
    async fn session(&self, id: &str) -> Result<Session, Failure> {
        self.send("read_session", self.request(Method::GET, &format!("/checkout/sessions/{id}")))
            .await
    }
}

/// Finds a payment whose event never came.
pub async fn poll(
    (payments, stripe): (Payments, Stripe),
    job: Job<PaymentId>,
) -> anyhow::Result<()> {
    let checkout = sqlx::query!(
        "select session, created_at from checkouts where id = $1 and not settled",
        job.payload.0
    );
    let Some(checkout) = checkout.fetch_optional(&payments.orders.db).await? else { return Ok(()) };
    let session = stripe.session(&checkout.session).await?;
    payments.apply_session(&session).await?;
    if session.is_settled() || checkout.created_at + MAX_POLLED_FOR < Timestamp::now() {
        return Ok(());
    }
    Err(ask_again(checkout.created_at))
}

/// Stops an order from being paid any more. Stripe refuses to expire a session that is no longer
/// open, which may mean that it has just been paid.
pub async fn close((payments, stripe): (Payments, Stripe), job: Job<Close>) -> anyhow::Result<()> {
    let open = sqlx::query_scalar!(
        "select session from checkouts where order_id = $1 and open",
        job.payload.order_id.0
    );
    for id in open.fetch_all(&payments.orders.db).await? {
        let expire =
            stripe.request(Method::POST, &format!("/checkout/sessions/{id}/expire")).body("");
        let session: Session = match stripe.send("expire_session", expire).await {
            Err(Failure::Refused(_)) => stripe.session(&id).await?,
            expired => expired?,
        };
        anyhow::ensure!(!session.is_open(), "Stripe would not close {id}");
        payments.apply_session(&session).await?;
    }
    Ok(())
}
