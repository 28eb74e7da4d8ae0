//! Refunds. Each of the shop's carries its name, as metadata and as its idempotency key.

use std::collections::HashMap;

use reqwest::Method;
use serde::Deserialize;

use super::client::Lane;
use super::{Stripe, amounts};
use crate::payments::protocol::{Failure, Money, ProviderRefund, RefundState};

#[derive(Deserialize)]
struct Refund {
    id: String,
    amount: i64,
    status: Option<String>,
    failure_reason: Option<String>,
    metadata: Option<HashMap<String, String>>,
}

impl Refund {
    /// The refunds that release 0.1.0 made have the number of their try instead of a name.
    fn name(&self) -> String {
        let tag = |key: &str| self.metadata.as_ref()?.get(key).cloned();
        tag("refund")
            .or_else(|| Some(format!("round {}", tag("round")?)))
            .unwrap_or_else(|| self.id.clone())
    }

    fn state(&self) -> RefundState {
        match self.status.as_deref() {
            Some("succeeded") => RefundState::Returned,
            Some(end @ ("failed" | "canceled")) => {
                RefundState::Failed(self.failure_reason.clone().unwrap_or_else(|| end.to_owned()))
            }
            _ => RefundState::UnderWay,
        }
    }
}

impl Stripe {
    /// The oldest comes first.
    pub async fn list_refunds(&self, payment: &Money) -> Result<Vec<ProviderRefund>, Failure> {
        let refunds = self.of_payment::<Refund>("/refunds", payment).await?;
        let convert = |refund: &Refund| ProviderRefund {
            name: refund.name(),
            amount: amounts::from_stripe(refund.amount, &payment.currency),
            state: refund.state(),
        };
        Ok(refunds.iter().rev().map(convert).collect())
    }

    pub async fn make_refund(
        &self,
        payment: &Money,
        name: &str,
        amount: i64,
    ) -> Result<RefundState, Failure> {
        if amount % amounts::step(&payment.currency) != 0 {
            return Ok(RefundState::Failed(
                "Stripe has no unit small enough for this amount".to_owned(),
            ));
        }
        let amount = amounts::to_stripe(amount, &payment.currency).to_string();
        let form = [
            ("payment_intent", &*payment.reference),
            ("amount", &amount),
            ("metadata[refund]", name),
        ];
        let key = format!("{} {name} {amount}", payment.reference);
        let create =
            self.request(Method::POST, "/refunds").header("Idempotency-Key", key).form(&form);
        Ok(self.send_in_turn::<Refund>(Lane::Other, create).await?.state())
    }
}
