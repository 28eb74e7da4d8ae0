//! Sending a buyer to where an order is paid.

use poem_openapi::{Enum, Object};
use url::Url;

use super::Payments;
use super::charges::check_payable;
use super::provider::Holder;
use crate::orders::{Order, PaymentMethod};
use crate::types::PaymentId;
use crate::web::{Code, Problem, Result};

/// An attempt to pay. Asking again for one that is still open gives the same `id`.
#[derive(Object)]
pub struct Payment {
    id: PaymentId,
    method: PaymentMethod,
    action: PaymentAction,
}

/// What the client does next.
#[derive(Object)]
struct PaymentAction {
    #[oai(rename = "type")]
    kind: PaymentActionType,
    url: String,
}

#[derive(Enum)]
#[oai(rename_all = "snake_case")]
enum PaymentActionType {
    Redirect,
}

impl Payments {
    pub(super) async fn start(
        &self,
        order: &Order,
        asked: Option<PaymentMethod>,
        shop: &Url,
        return_url: &Url,
    ) -> Result<Payment> {
        check_payable(order)?;
        let own_checkout =
            sqlx::query_scalar!("select checkout_url from sales where id = $1", order.sale_id.0);
        let own_checkout = own_checkout.fetch_one(&self.orders.db).await?;
        let default = own_checkout
            .as_ref()
            .map(|_| PaymentMethod::External)
            .or(self.methods().first().copied());
        let method = asked.or(default).ok_or(Code::PaymentsNotConfigured)?;

        let link = |page: &str, query: &[(&str, &str)]| {
            let mut url = shop.join(page).map_err(Problem::internal)?;
            url.query_pairs_mut()
                .extend_pairs(query)
                .append_pair("return_url", return_url.as_str());
            Result::<_>::Ok((PaymentId(order.id.0), url.into()))
        };
        let (id, url) = match (Holder::of(method), own_checkout) {
            (Holder::Merchant, Some(page)) => link(&page, &[("order_id", &order.id.to_string())])?,
            (Holder::Provider(kind), None) => {
                let provider = self.providers.get(kind).ok_or(Code::PaymentsNotConfigured)?;
                self.checkout(provider, order, return_url).await?
            }
            (Holder::Nobody, _) if self.demo => {
                link(&format!("/orders/{}/demo-pay", order.id), &[])?
            }
            _ => return Err(Code::PaymentsNotConfigured.into()),
        };
        Ok(Payment { id, method, action: PaymentAction { kind: PaymentActionType::Redirect, url } })
    }
}
