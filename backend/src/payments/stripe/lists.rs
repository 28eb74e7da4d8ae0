//! Stripe's lists, which come newest first and a hundred at a time.

use reqwest::Method;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Stripe;
use super::client::Lane;
use crate::payments::protocol::{Failure, Money};
use crate::types::Timestamp;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listed {
    Refunds,
    Disputes,
}

#[derive(Deserialize)]
struct List<T> {
    data: Vec<T>,
    has_more: bool,
}

#[derive(Deserialize)]
struct Item {
    id: String,
    payment_intent: Option<String>,
    #[serde(default)]
    metadata: Value,
}

impl Stripe {
    async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        filters: &[(&str, &str)],
    ) -> Result<List<T>, Failure> {
        self.send_in_turn(
            Lane::Other,
            self.request(Method::GET, path).query(filters).query(&[("limit", 100)]),
        )
        .await
    }

    pub(super) async fn of_payment<T: DeserializeOwned>(
        &self,
        path: &str,
        payment: &Money,
    ) -> Result<Vec<T>, Failure> {
        Ok(self.list(path, &[("payment_intent", &payment.reference)]).await?.data)
    }

    /// The payments that have had a dispute, or a refund that the shop did not make, since then.
    /// If there is another page, it also gives the id that this one ends with.
    pub async fn list_since(
        &self,
        of: Listed,
        since: Timestamp,
        after: Option<&str>,
    ) -> Result<(Vec<String>, Option<String>), Failure> {
        let path = match of {
            Listed::Refunds => "/refunds",
            Listed::Disputes => "/disputes",
        };
        let since = since.0.timestamp().to_string();
        let filters = [Some(("created[gte]", &*since)), after.map(|id| ("starting_after", id))];
        let List::<Item> { data, has_more } =
            self.list(path, &Vec::from_iter(filters.into_iter().flatten())).await?;
        let last = data.last().filter(|_| has_more).map(|item| item.id.clone());
        let others = data.into_iter().filter(|item| item.metadata["refund"].is_null());
        Ok((others.filter_map(|item| item.payment_intent).collect(), last))
    }

    /// A restricted key must be allowed each of these.
    pub async fn check(&self) -> Result<(), Failure> {
        for path in ["/checkout/sessions", "/refunds", "/disputes"] {
            self.list::<IgnoredAny>(path, &[]).await?;
        }
        Ok(())
    }
}
