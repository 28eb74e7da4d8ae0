use std::sync::Arc;

use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::Messenger;
use super::mail::Verdict;
use crate::access::CatalogAdmin;
use crate::access::limits::{Limiter, Rule};
use crate::accounts::{Language, Login};
use crate::web::{Body, Result, Tag};

#[derive(Object)]
struct TestMessage {
    /// An e-mail address.
    #[oai(validator(min_length = 1, max_length = 254))]
    to: String,
    /// Default `en`.
    language: Option<Language>,
}

pub struct Api {
    pub messenger: Arc<Messenger>,
    pub limiter: Limiter,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Send a test mail
    ///
    /// It is sent now and only once, and the answer is the mail server's verdict, within 20 s. A mail
    /// that was not accepted is also answered with 200. Scope `catalog`.
    #[oai(path = "/admin/shop/test-message", method = "post", operation_id = "sendTestMessage")]
    async fn send_test(
        &self,
        admin: CatalogAdmin,
        test: Body<TestMessage>,
    ) -> Result<Json<Verdict>> {
        let to = Login::email(&test.0.to).map_err(|error| error.at("/to"))?;
        self.limiter.check(Rule::TestMessage, &admin.actor).await?;
        Ok(Json(self.messenger.send_test(to, test.0.language.unwrap_or_default()).await))
    }
}
