//! Inside WeChat an order names the user who will pay it. WeChat says who that is by sending the
//! browser back to the shop with a code, and asks the user nothing.

use serde_json::Value;

use super::WechatPay;
use crate::infra::Outage;
use crate::payments::protocol::{Device, Failure, Payer, PaymentAction};

impl WechatPay {
    pub fn knows_users(&self) -> bool {
        self.settings.wechat_app_secret.is_some()
    }

    /// WeChat requires the parameters in this order.
    pub fn detour(&self, payer: &Payer) -> Option<PaymentAction> {
        let mut url = self.settings.wechat_open_url.clone();
        url.set_path("/connect/oauth2/authorize");
        url.set_fragment(Some("wechat_redirect"));
        url.query_pairs_mut().extend_pairs([
            ("appid", &*self.app_id),
            ("redirect_uri", &payer.order_page()),
            ("response_type", "code"),
            ("scope", "snsapi_base"),
            ("state", "pay"),
        ]);
        (payer.device == Device::Wechat && payer.wechat_code.is_none())
            .then(|| PaymentAction::redirect(url))
    }

    /// The `openid` of the user whom this code was given to. A code works once.
    pub(super) async fn user_of(&self, code: &str) -> Result<String, Failure> {
        let mut url = self.settings.wechat_api_url.clone();
        url.set_path("/sns/oauth2/access_token");
        let secret = self.settings.wechat_app_secret.as_deref().unwrap_or_default().trim();
        let query = [
            ("appid", &*self.app_id),
            ("secret", secret),
            ("code", code),
            ("grant_type", "authorization_code"),
        ];
        let asking = async { self.http.get(url).query(&query).send().await?.json::<Value>().await };
        let answer = asking.await.map_err(|error| Failure::unreachable("WeChat", error))?;
        let message =
            format!("{} ({})", answer["errmsg"].as_str().unwrap_or_default(), answer["errcode"]);
        match answer["openid"].as_str() {
            Some(user) => Ok(user.to_owned()),
            None if answer["errcode"] == -1 => Err(Outage::new("WeChat", message).into()),
            None => Err(Failure::Refused { code: None, message }),
        }
    }
}
