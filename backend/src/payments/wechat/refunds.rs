//! Refunds. WeChat Pay makes one refund for each `out_refund_no`, however often it is asked.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::WechatPay;
use crate::payments::protocol::{Failure, Money, ProviderRefund, RefundState};

const PATH: &str = "/v3/refund/domestic/refunds";

fn state(refund: &Value) -> RefundState {
    match refund["status"].as_str().unwrap_or_default() {
        "SUCCESS" => RefundState::Returned,
        "CLOSED" => RefundState::Failed("WeChat Pay closed the refund".to_owned()),
        "ABNORMAL" => RefundState::Failed(
            "The buyer's bank did not take it; finish it at the merchant platform".to_owned(),
        ),
        _ => RefundState::UnderWay,
    }
}

impl WechatPay {
    pub async fn read_refund(&self, name: &str) -> Result<Option<ProviderRefund>, Failure> {
        match self
            .call(&format!("{PATH}/{}", utf8_percent_encode(name, NON_ALPHANUMERIC)), Value::Null)
            .await
        {
            Err(failure) if failure.has_code(&["RESOURCE_NOT_EXISTS"]) => Ok(None),
            Err(failure) => Err(failure),
            Ok(refund) => Ok(refund["amount"]["refund"].as_i64().map(|amount| ProviderRefund {
                name: name.to_owned(),
                amount,
                state: state(&refund),
            })),
        }
    }

    pub async fn make_refund(
        &self,
        payment: &Money,
        name: &str,
        amount: i64,
    ) -> Result<RefundState, Failure> {
        let amount =
            json!({ "refund": amount, "total": payment.amount, "currency": payment.currency });
        Ok(state(&self.call(PATH, json!({ "transaction_id": payment.reference, "out_refund_no": name, "amount": amount })).await?))
    }
}
