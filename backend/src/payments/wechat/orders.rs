//! Orders at WeChat Pay. Placing one again with the same number and terms gives a new link to it.

use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::WechatPay;
use super::client::nonce;
use crate::infra::Outage;
use crate::payments::protocol::{
    CheckoutState, Device, Failure, Money, NewCheckout, OpenedCheckout, Payer, PaymentAction,
    PaymentActionType, WechatParameters,
};
use crate::types::{Currency, PaymentId, TimeZone, Timestamp, qr_code};
use crate::web::{Problem, Result};

const MAX_DESCRIPTION_BYTES: usize = 127;
/// An H5 link lasts five minutes, and the others two hours. The buyer needs some of that to pay.
const H5_LINK_LASTS: Duration = Duration::from_secs(120);
const OTHER_LINKS_LAST: Duration = Duration::from_secs(3600);

/// Of an order in an answer or in a notice. One that has been refunded since was paid too.
pub(super) fn state(order: &Value) -> Result<CheckoutState, Outage> {
    let money = || {
        let currency = order["amount"]["currency"]
            .as_str()
            .map_or(Some(Currency::yuan()), |code| code.parse().ok())?;
        Some(Money {
            reference: order["transaction_id"].as_str()?.to_owned(),
            amount: order["amount"]["total"].as_i64()?,
            currency,
            test: false,
        })
    };
    Ok(match order["trade_state"].as_str().unwrap_or_default() {
        "SUCCESS" | "REFUND" => CheckoutState::Paid(
            money().ok_or_else(|| Outage::new("WeChat Pay", "a paid order has no payment"))?,
        ),
        "CLOSED" | "REVOKED" => CheckoutState::Expired,
        _ => CheckoutState::Open,
    })
}

impl WechatPay {
    fn terms(&self, new: NewCheckout, description: &str, total: i64, shop: &str) -> Value {
        // WeChat Pay refuses characters of four bytes, such as emoji.
        let description = description.replace(|sign: char| sign.len_utf8() > 3, "");
        json!({
            "appid": self.app_id,
            "mchid": self.merchant_id,
            "out_trade_no": new.id.0.simple().to_string(),
            "description": description[..description.floor_char_boundary(MAX_DESCRIPTION_BYTES)],
            "time_expire": TimeZone::BEIJING.clock(new.expires_at).format("%Y-%m-%dT%H:%M:%S+08:00").to_string(),
            "notify_url": format!("{shop}api/v1/wechat-pay/notices"),
            "amount": { "total": total, "currency": "CNY" },
        })
    }

    pub async fn open_order(
        &self,
        new: NewCheckout,
        payer: &Payer<'_>,
    ) -> Result<OpenedCheckout, Failure> {
        let description = format!("#{} {}", payer.order.number, payer.item_name());
        let mut terms = self.terms(new, &description, payer.order.total, payer.shop.as_str());
        let (kind, field, lasts) = match payer.device {
            Device::Desktop => ("native", "code_url", OTHER_LINKS_LAST),
            Device::Phone => {
                terms["scene_info"] =
                    json!({ "payer_client_ip": payer.address.ip(), "h5_info": { "type": "Wap" } });
                ("h5", "h5_url", H5_LINK_LASTS)
            }
            Device::Wechat => {
                terms["payer"] =
                    json!({ "openid": self.user_of(payer.wechat_code.unwrap_or_default()).await? });
                ("jsapi", "prepay_id", OTHER_LINKS_LAST)
            }
        };
        let placed = self.call(&format!("/v3/pay/transactions/{kind}"), terms).await?;
        let url = placed[field]
            .as_str()
            .ok_or_else(|| Outage::new("WeChat Pay", format_args!("a new order has no {field}")))?;
        Ok(OpenedCheckout {
            session: new.id.0.simple().to_string(),
            url: url.to_owned(),
            url_lasts: Some(lasts),
        })
    }

    /// Inside WeChat, `url` is the order's `prepay_id`.
    pub fn action(&self, url: String, payer: &Payer) -> Result<PaymentAction> {
        Ok(match payer.device {
            Device::Desktop => PaymentAction {
                kind: PaymentActionType::QrCode,
                qr_code: Some(qr_code(&url).map_err(Problem::internal)?),
                ..PaymentAction::redirect(url)
            },
            Device::Phone => PaymentAction::redirect(
                Url::parse_with_params(&url, [("redirect_url", payer.web_return_url())])
                    .map_err(Problem::internal)?,
            ),
            Device::Wechat => {
                let (app_id, time_stamp) =
                    (self.app_id.clone(), Timestamp::now().0.timestamp().to_string());
                let (nonce_str, package) = (nonce(), format!("prepay_id={url}"));
                let pay_sign =
                    self.key.sign(&format!("{app_id}\n{time_stamp}\n{nonce_str}\n{package}\n"))?;
                PaymentAction {
                    kind: PaymentActionType::WechatJsapi,
                    parameters: Some(WechatParameters {
                        app_id,
                        time_stamp,
                        nonce_str,
                        package,
                        sign_type: "RSA".to_owned(),
                        pay_sign,
                    }),
                    ..PaymentAction::redirect(payer.return_url.as_str())
                }
            }
        })
    }

    pub async fn read_order(&self, session: &str) -> Result<CheckoutState, Failure> {
        match self
            .call(
                &format!("/v3/pay/transactions/out-trade-no/{session}?mchid={}", self.merchant_id),
                Value::Null,
            )
            .await
        {
            Err(failure) if failure.has_code(&["ORDER_NOT_EXIST"]) => Ok(CheckoutState::Expired),
            order => Ok(state(&order?)?),
        }
    }

    /// An order that has expired stays unpaid and open until it is closed.
    pub async fn close_order(&self, session: &str) -> Result<CheckoutState, Failure> {
        match self
            .call(
                &format!("/v3/pay/transactions/out-trade-no/{session}/close"),
                json!({ "mchid": self.merchant_id }),
            )
            .await
        {
            Err(Failure::Refused { .. }) => self.read_order(session).await,
            closed => closed.map(|_| CheckoutState::Expired),
        }
    }

    /// Places an order of one fen that nobody sees, and closes it. That proves both keys, and that the
    /// app is bound to the merchant.
    pub async fn check(&self) -> Result<(), Failure> {
        let new =
            NewCheckout { id: PaymentId::generate(), expires_at: Timestamp::now() + H5_LINK_LASTS };
        self.call(
            "/v3/pay/transactions/native",
            self.terms(new, "Check of the settings", 1, "https://example.com/"),
        )
        .await?;
        self.close_order(&new.id.0.simple().to_string()).await.map(drop)
    }
}
