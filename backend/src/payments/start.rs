//! Sending a buyer to where an order is paid.

use poem_openapi::Object;

use super::Payments;
use super::charges::check_payable;
use super::protocol::{Device, Payer, PaymentAction};
use super::provider::Holder;
use crate::orders::{Order, PaymentMethod};
use crate::types::PaymentId;
use crate::web::{Code, Problem, Reason, Result};

/// An attempt to pay. Asking again for one that is still open gives the same `id`.
#[derive(Object)]
pub struct Payment {
    id: PaymentId,
    method: PaymentMethod,
    action: PaymentAction,
}

/// A way to pay one order.
#[derive(Object)]
pub struct PaymentOption {
    method: PaymentMethod,
    /// False if it needs another browser, as Alipay does inside WeChat.
    works_here: bool,
    /// The provider is in test mode, so paying takes no real money.
    test_mode: bool,
}

/// What the sale and the account say of how an order is paid.
pub struct Setting {
    own_checkout: Option<String>,
    pub email: Option<String>,
}

impl Payments {
    pub(super) async fn setting(&self, order: &Order) -> sqlx::Result<Setting> {
        let setting = sqlx::query_as!(
            Setting,
            "select checkout_url as own_checkout,
                 (select case when login like '%@%' then login else email end from accounts where id = $2) as email
             from sales where id = $1",
            order.sale_id.0,
            order.buyer_id.0,
        );
        setting.fetch_one(&self.orders.db).await
    }

    /// Those that take the order's currency, in the order that they are offered.
    pub(super) fn options(
        &self,
        order: &Order,
        setting: &Setting,
        device: Device,
    ) -> Vec<PaymentOption> {
        let plain = |method| PaymentOption { method, works_here: true, test_mode: false };
        if setting.own_checkout.is_some() {
            return vec![plain(PaymentMethod::External)];
        }
        let providers = self.providers.iter().filter_map(|provider| {
            let (method, obstacle) = (provider.kind().method(), provider.obstacle(order, device));
            let option = PaymentOption {
                method,
                works_here: obstacle.is_none(),
                test_mode: provider.is_in_test_mode(),
            };
            (obstacle != Some(Reason::NotInThisCurrency)).then_some(option)
        });
        providers.chain(self.demo.then(|| plain(PaymentMethod::Demo))).collect()
    }

    pub(super) async fn start(
        &self,
        payer: &Payer<'_>,
        setting: Setting,
        asked: Option<PaymentMethod>,
    ) -> Result<Payment> {
        let order = payer.order;
        check_payable(order)?;
        let usable = self
            .options(order, &setting, payer.device)
            .into_iter()
            .find(|option| option.works_here);
        let default = usable.map(|option| option.method).or(self.methods().first().copied());
        let method = asked.or(default).ok_or(Code::PaymentsNotConfigured)?;

        let link = |page: &str, query: &[(&str, &str)]| {
            let mut url = payer.shop.join(page).map_err(Problem::internal)?;
            url.query_pairs_mut()
                .extend_pairs(query)
                .append_pair("return_url", payer.return_url.as_str());
            Result::<_>::Ok((PaymentId(order.id.0), PaymentAction::redirect(url)))
        };
        let (id, action) = match (Holder::of(method), setting.own_checkout) {
            (Holder::Merchant, Some(page)) => link(&page, &[("order_id", &order.id.to_string())])?,
            (Holder::Provider(_), None) => {
                let provider = self.providers.get(method).ok_or(Code::PaymentsNotConfigured)?;
                provider.obstacle(order, payer.device).map_or(Ok(()), Err)?;
                match provider.detour(payer) {
                    Some(detour) => (PaymentId(order.id.0), detour),
                    None => {
                        let (id, url) = self.checkout(provider, payer).await?;
                        (id, provider.action(url, payer)?)
                    }
                }
            }
            (Holder::Nobody, _) if self.demo => {
                link(&format!("/orders/{}/demo-pay", order.id), &[])?
            }
            _ => return Err(Code::PaymentsNotConfigured.into()),
        };
        Ok(Payment { id, method, action })
    }
}
