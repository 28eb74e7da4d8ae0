//! Refunds. Stripe's are read before one is asked for, and Stripe never returns more than was
//! charged, so asking is safe to repeat.

use std::collections::HashMap;

use reqwest::Method;
use serde::Deserialize;

use super::{Stripe, amounts};
use crate::payments::protocol::{Failure, RefundQuery, RefundState};
use crate::types::Timestamp;

#[derive(Deserialize)]
struct Refund {
    amount: i64,
    created: i64,
    status: Option<String>,
    failure_reason: Option<String>,
    metadata: Option<HashMap<String, String>>,
}

#[derive(Deserialize)]
struct Refunds {
    data: Vec<Refund>,
}

impl Stripe {
    pub async fn refund(&self, query: &RefundQuery) -> Result<RefundState, Failure> {
        let payment = ("payment_intent", query.money.reference.as_str());
        let list = self.request(Method::GET, "/refunds").query(&[payment, ("limit", "100")]);
        let Refunds { data: mut refunds } = self.send("list_refunds", list).await?;
        if query.owed && matches!(state(query, &refunds), RefundState::NotMade) {
            // With no amount, Stripe returns all that is left.
            let form = [payment, ("metadata[round]", &query.round.to_string())];
            let create = self.request(Method::POST, "/refunds").form(&form);
            match self.send("create_refund", create).await {
                Err(Failure::Refused { code, message })
                    if code.as_deref() != Some("charge_already_refunded") =>
                {
                    return Ok(RefundState::Failed(message));
                }
                made => refunds.push(made?),
            }
        }
        Ok(state(query, &refunds))
    }
}

fn state(query: &RefundQuery, refunds: &[Refund]) -> RefundState {
    let with = |statuses: &'static [&str]| {
        refunds
            .iter()
            .filter(|refund| statuses.contains(&refund.status.as_deref().unwrap_or("pending")))
    };
    let returned: i64 = with(&["succeeded"]).map(|refund| refund.amount).sum();
    if returned >= amounts::to_stripe(query.money.amount, &query.money.currency) {
        return RefundState::Returned;
    }
    if let Some(refund) = with(&["pending", "requires_action"]).next() {
        return RefundState::UnderWay {
            since: Timestamp::from_millis(refund.created.saturating_mul(1000)),
        };
    }
    // A bank can turn down a refund that had succeeded. Otherwise only this round's failure counts.
    let round = query.round.to_string();
    let failed = with(&["failed", "canceled"]).find(|refund| {
        query.had_succeeded
            || refund.metadata.as_ref().and_then(|tags| tags.get("round")) == Some(&round)
    });
    failed.map_or(RefundState::NotMade, |refund| {
        RefundState::Failed(refund.failure_reason.clone().unwrap_or("canceled".to_owned()))
    })
}
