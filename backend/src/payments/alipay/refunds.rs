//! Refunds. Alipay makes one refund for each `out_request_no`, however often it is asked.

use serde_json::json;

use super::Alipay;
use super::trades::{NO_TRADE, fen, yuan};
use crate::payments::protocol::{Failure, Money, ProviderRefund, RefundState};

impl Alipay {
    /// Alipay knows only of refunds that have succeeded. Any other may be asked for again.
    pub async fn read_refund(
        &self,
        payment: &Money,
        name: &str,
    ) -> Result<Option<ProviderRefund>, Failure> {
        let asked = json!({ "trade_no": payment.reference, "out_request_no": name });
        match self.call("alipay.trade.fastpay.refund.query", asked).await {
            Ok(refund) if refund["refund_status"] == "REFUND_SUCCESS" => Ok(Some(ProviderRefund {
                name: name.to_owned(),
                amount: fen(&refund["refund_amount"])?,
                state: RefundState::Returned,
            })),
            Err(failure) if !failure.has_code(NO_TRADE) => Err(failure),
            _ => Ok(None),
        }
    }

    pub async fn make_refund(
        &self,
        payment: &Money,
        name: &str,
        amount: i64,
    ) -> Result<RefundState, Failure> {
        let asked = json!({ "trade_no": payment.reference, "out_request_no": name, "refund_amount": yuan(amount) });
        let refund = self.call("alipay.trade.refund", asked).await?;
        Ok(if refund["fund_change"] == "Y" { RefundState::Returned } else { RefundState::UnderWay })
    }
}
