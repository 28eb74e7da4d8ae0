use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use serde_json::json;
use sqlx::PgPool;

use super::Settings;
use super::endpoints::{self, WebhookEndpoint};
use crate::access::Owner;
use crate::access::limits::{Limiter, Rule};
use crate::engine::ledger::EventType;
use crate::infra::public::{self, PrivateAddress};
use crate::types::{EndpointId, EventId, Timestamp};
use crate::web::{
    Body, Code, Created, FieldCode, NoContent, Page, Path, Problem, Result, Tag, parse_http_url,
};

#[derive(Object)]
struct NewWebhookEndpoint {
    /// It may not lead to a private address, unless the operator allows that.
    #[oai(validator(min_length = 1, max_length = 2000))]
    url: String,
    /// By default, or if it is empty, every type.
    #[oai(default, validator(max_items = 100))]
    event_types: Vec<EventType>,
}

/// Fields left out stay as they are.
#[derive(Object)]
struct WebhookEndpointChanges {
    /// The events that have failed are sent to the new address.
    #[oai(validator(min_length = 1, max_length = 2000))]
    url: Option<String>,
    #[oai(validator(max_items = 100))]
    event_types: Option<Vec<EventType>>,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct WebhookTest {
    /// Of the endpoint's answer. Absent if none came.
    status: Option<u16>,
    /// Nothing was sent, because the URL leads to a private address.
    private_address: bool,
}

pub struct Api {
    pub db: PgPool,
    pub settings: Settings,
    pub limiter: Limiter,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// List the webhook endpoints
    ///
    /// `FLASHSALE_WEBHOOK_URL` is not among them.
    #[oai(path = "/admin/webhook-endpoints", method = "get", operation_id = "listWebhookEndpoints")]
    async fn list(&self, _owner: Owner) -> Result<Json<Page<WebhookEndpoint>>> {
        Ok(Json(Page::whole(
            endpoints::all(&self.db)
                .await?
                .into_iter()
                .filter_map(|one| one.shown(false))
                .collect(),
        )))
    }

    /// Add a webhook endpoint
    ///
    /// From now on it is posted each `Event` of its types, signed as Standard Webhooks specifies. A
    /// shop can have ten.
    #[oai(
        path = "/admin/webhook-endpoints",
        method = "post",
        operation_id = "createWebhookEndpoint"
    )]
    async fn create(
        &self,
        _owner: Owner,
        new: Body<NewWebhookEndpoint>,
    ) -> Result<Created<WebhookEndpoint>> {
        let endpoint =
            endpoints::add(&self.db, &self.checked(&new.0.url)?, &new.0.event_types).await?;
        Ok(Created::new(endpoint.shown(true).ok_or(Code::NotFound)?))
    }

    /// Change a webhook endpoint
    #[oai(
        path = "/admin/webhook-endpoints/:id",
        method = "patch",
        operation_id = "editWebhookEndpoint"
    )]
    async fn edit(
        &self,
        _owner: Owner,
        id: Path<EndpointId>,
        changes: Body<WebhookEndpointChanges>,
    ) -> Result<Json<WebhookEndpoint>> {
        let url = changes.0.url.map(|url| self.checked(&url)).transpose()?;
        let endpoint =
            endpoints::edit(&self.db, id.0, url.as_deref(), changes.0.event_types.as_deref())
                .await?;
        Ok(Json(endpoint.shown(false).ok_or(Code::NotFound)?))
    }

    /// Remove a webhook endpoint
    ///
    /// The events that it has not accepted are dropped.
    #[oai(
        path = "/admin/webhook-endpoints/:id",
        method = "delete",
        operation_id = "deleteWebhookEndpoint"
    )]
    async fn remove(&self, _owner: Owner, id: Path<EndpointId>) -> Result<NoContent> {
        endpoints::remove(&self.db, id.0).await?;
        Ok(NoContent::Done)
    }

    /// Send a webhook endpoint a test
    ///
    /// The post has the type `webhook.test` and empty `data`. Only the answer's status is shown.
    #[oai(
        path = "/admin/webhook-endpoints/:id/test",
        method = "post",
        operation_id = "testWebhookEndpoint"
    )]
    async fn test(&self, owner: Owner, id: Path<EndpointId>) -> Result<Json<WebhookTest>> {
        let endpoint = endpoints::find(&self.db, id.0).await?;
        self.limiter.check(Rule::TestMessage, &owner.actor).await?;
        let posting = async {
            endpoint
                .sender(&self.settings)?
                .post(EventId::generate(), "webhook.test", Timestamp::now(), json!({}))
                .await
        };
        let answer = posting.await;
        let private_address = answer
            .as_ref()
            .is_err_and(|error| error.chain().any(|cause| cause.is::<PrivateAddress>()));
        Ok(Json(WebhookTest {
            status: answer.ok().map(|answer| answer.status().as_u16()),
            private_address,
        }))
    }
}

impl Api {
    fn checked(&self, text: &str) -> Result<String> {
        let url = parse_http_url(text)
            .map_err(|why| Problem::invalid("/url", FieldCode::InvalidUrl, why))?;
        match public::check(&url) {
            Err(why) if !self.settings.allow_private_webhooks => {
                Err(Problem::invalid("/url", FieldCode::PrivateAddress, why))
            }
            _ => Ok(url.into()),
        }
    }
}
