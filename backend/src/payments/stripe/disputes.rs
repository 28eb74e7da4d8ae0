use serde::Deserialize;

use super::Stripe;
use crate::orders::DisputeStatus;
use crate::payments::protocol::{Failure, Money};

#[derive(Deserialize)]
struct Dispute {
    status: String,
}

impl Stripe {
    /// Of several disputes, one that is open counts before one that is lost. An inquiry that closes
    /// counts as won, and a dispute that was prevented by returning the money as lost.
    pub async fn read_dispute(&self, payment: &Money) -> Result<Option<DisputeStatus>, Failure> {
        let disputes = self.of_payment::<Dispute>("/disputes", payment).await?;
        let status = |dispute: &Dispute| match &*dispute.status {
            "won" | "warning_closed" => DisputeStatus::Won,
            "lost" | "prevented" => DisputeStatus::Lost,
            _ => DisputeStatus::Open,
        };
        let by_weight = [DisputeStatus::Open, DisputeStatus::Lost, DisputeStatus::Won];
        Ok(by_weight
            .into_iter()
            .find(|wanted| disputes.iter().any(|dispute| status(dispute) == *wanted)))
    }
}
