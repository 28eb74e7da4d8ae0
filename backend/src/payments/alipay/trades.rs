//! Trades. The shop only signs a link. The trade does not exist until the buyer signs in or scans, so
//! a link whose trade Alipay does not know can be paid until it expires.

use std::time::Duration;

use serde_json::{Value, json};

use super::Alipay;
use super::client::beijing_time;
use crate::infra::Outage;
use crate::payments::protocol::{
    CheckoutState, Device, Failure, Money, NewCheckout, OpenedCheckout, Payer,
};
use crate::types::{Currency, PaymentId, Timestamp};

pub(super) const NO_TRADE: &[&str] = &["ACQ.TRADE_NOT_EXIST"];
/// Alipay counts 256 bytes.
const MAX_SUBJECT_BYTES: usize = 240;
/// For the difference between Alipay's clock and the shop's.
const CLOCK_MARGIN: Duration = Duration::from_secs(5);

pub(super) fn yuan(fen: i64) -> String {
    Currency::yuan().in_major_units(fen)
}

pub(super) fn fen(yuan: &Value) -> Result<i64, Outage> {
    let parse = || {
        let (whole, part) = yuan.as_str()?.split_once('.').unwrap_or((yuan.as_str()?, ""));
        format!("{whole}{part:0<2}").parse().ok().filter(|_| part.len() <= 2)
    };
    parse().ok_or_else(|| Outage::new("Alipay", format_args!("{yuan} is not an amount")))
}

impl Alipay {
    pub fn open_trade(&self, new: NewCheckout, payer: &Payer) -> Result<OpenedCheckout, Failure> {
        let (order, session, back) =
            (payer.order, new.id.0.simple().to_string(), payer.web_return_url());
        let subject =
            format!("#{} {}", order.number, payer.item_name()).replace(['/', '=', '&'], " ");
        let mut content = json!({
            "out_trade_no": session,
            "total_amount": yuan(order.total),
            "subject": subject[..subject.floor_char_boundary(MAX_SUBJECT_BYTES)],
            "time_expire": beijing_time(new.expires_at),
            "product_code": "FAST_INSTANT_TRADE_PAY",
        });
        let mut method = "alipay.trade.page.pay";
        if payer.device != Device::Desktop {
            (method, content["product_code"], content["quit_url"]) =
                ("alipay.trade.wap.pay", "QUICK_WAP_WAY".into(), payer.order_page().into());
        }
        let notices = format!("{}api/v1/alipay/notices", payer.shop);
        let url =
            self.link(method, &content, &[("notify_url", &notices), ("return_url", &back)])?;
        Ok(OpenedCheckout { session, url: url.into(), url_lasts: None })
    }

    /// Of a trade in an answer or in a notice.
    pub(super) fn state(&self, trade: &Value) -> Result<CheckoutState, Outage> {
        Ok(match trade["trade_status"].as_str().unwrap_or_default() {
            "TRADE_SUCCESS" | "TRADE_FINISHED" => CheckoutState::Paid(Money {
                reference: trade["trade_no"]
                    .as_str()
                    .ok_or_else(|| Outage::new("Alipay", "a paid trade has no number"))?
                    .to_owned(),
                amount: fen(&trade["total_amount"])?,
                currency: Currency::yuan(),
                test: self.is_in_test_mode(),
            }),
            "TRADE_CLOSED" => CheckoutState::Expired,
            _ => CheckoutState::Open,
        })
    }

    pub async fn read_trade(
        &self,
        session: &str,
        expires_at: Timestamp,
    ) -> Result<CheckoutState, Failure> {
        let has_expired = expires_at + CLOCK_MARGIN < Timestamp::now();
        match self.call("alipay.trade.query", json!({ "out_trade_no": session })).await {
            Err(failure) if failure.has_code(NO_TRADE) => {
                Ok(if has_expired { CheckoutState::Expired } else { CheckoutState::Open })
            }
            trade => Ok(self.state(&trade?)?),
        }
    }

    pub async fn close_trade(
        &self,
        session: &str,
        expires_at: Timestamp,
    ) -> Result<CheckoutState, Failure> {
        match self.call("alipay.trade.close", json!({ "out_trade_no": session })).await {
            Err(Failure::Refused { .. }) => self.read_trade(session, expires_at).await,
            closed => closed.map(|_| CheckoutState::Expired),
        }
    }

    /// A signed answer about a trade that does not exist proves both keys.
    pub async fn check(&self) -> Result<(), Failure> {
        self.read_trade(&PaymentId::generate().0.simple().to_string(), Timestamp::now())
            .await
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_in_yuan_is_exact() {
        for amount in (0..300).chain([1999, 10_000_000_000]) {
            assert_eq!(fen(&yuan(amount).into()).unwrap(), amount);
        }
        assert_eq!(
            [fen(&"7".into()).ok(), fen(&"7.5".into()).ok(), fen(&"7.505".into()).ok()],
            [Some(700), Some(750), None]
        );
    }
}
