use std::cmp::Reverse;

use itertools::Itertools;
use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use super::delivery::Post;
use super::endpoints;
use crate::access::OrdersAdmin;
use crate::infra::Transaction;
use crate::infra::outbox::{FailingJob, Topic};
use crate::types::{EndpointId, EventId, JobId, OrderId, SaleId, Timestamp};
use crate::web::{Accepted, Code, Limit, Page, Path, Problem, Query, Result, Tag};

/// An event that the receiver has not accepted.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct FailedWebhook {
    /// For `FLASHSALE_WEBHOOK_URL` it is the same as `event_id`.
    id: JobId,
    /// The `webhook-id` header.
    event_id: EventId,
    /// Absent for `FLASHSALE_WEBHOOK_URL`.
    endpoint_id: Option<EndpointId>,
    /// Such as `order.paid`.
    #[oai(rename = "type")]
    kind: String,
    order_id: Option<OrderId>,
    /// In place of `order_id`, for a sale's event.
    sale_id: Option<SaleId>,
    timestamp: Timestamp,
    attempts: i32,
    /// Why the last attempt failed.
    error: String,
    /// Absent once it has been given up.
    next_attempt_at: Option<Timestamp>,
}

#[derive(Object)]
struct Resent {
    /// How many events will be sent again.
    count: u64,
}

pub struct Api {
    pub db: PgPool,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// List failed webhooks
    ///
    /// Those still being retried and those given up, the newest first. One that is given up is kept
    /// for 30 days.
    #[oai(path = "/admin/failed-webhooks", method = "get", operation_id = "listFailedWebhooks")]
    async fn list(
        &self,
        _admin: OrdersAdmin,
        cursor: Query<Option<JobId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<FailedWebhook>>> {
        let mut jobs = Vec::new();
        for topic in self.topics().await? {
            jobs.extend(topic.failing(&self.db, cursor.0, limit.fetch()).await?);
        }
        jobs.sort_by_key(|job| Reverse(job.id));
        let describe = |FailingJob { id, payload, attempts, error, next_attempt_at }| {
            let Post { event, endpoint } =
                serde_json::from_value(payload).map_err(Problem::internal)?;
            let of_sale = event.kind.is_of_sale();
            Ok(FailedWebhook {
                id,
                event_id: event.id,
                endpoint_id: endpoint,
                kind: event.kind.name().to_owned(),
                order_id: (!of_sale).then_some(OrderId(event.subject)),
                sale_id: of_sale.then_some(SaleId(event.subject)),
                timestamp: event.at,
                attempts,
                error,
                next_attempt_at,
            })
        };
        let failed = jobs.into_iter().map(describe).collect::<Result<_>>()?;
        Ok(Json(Page::new(failed, limit.0, |webhook| webhook.id)))
    }

    /// Send a failed webhook again
    ///
    /// It leaves the list once the receiver accepts it.
    #[oai(
        path = "/admin/failed-webhooks/:id/resend",
        method = "post",
        operation_id = "resendWebhook"
    )]
    async fn resend(&self, _admin: OrdersAdmin, id: Path<JobId>) -> Result<Accepted<Resent>> {
        match self.retry(Some(id.0)).await? {
            0 => Err(Code::NotFound.into()),
            count => Ok(Accepted::new(Resent { count })),
        }
    }

    /// Send every failed webhook again
    ///
    /// Like sending one again, this also resumes events that a 410 or a `Retry-After` has stopped.
    #[oai(
        path = "/admin/failed-webhooks/resend",
        method = "post",
        operation_id = "resendAllWebhooks"
    )]
    async fn resend_all(&self, _admin: OrdersAdmin) -> Result<Accepted<Resent>> {
        Ok(Accepted::new(Resent { count: self.retry(None).await? }))
    }
}

impl Api {
    /// The operator's topic may have jobs from before it had an endpoint.
    async fn topics(&self) -> sqlx::Result<Vec<Topic>> {
        let slots = endpoints::all(&self.db).await?.into_iter().map(|endpoint| endpoint.slot);
        Ok(slots.chain([0]).unique().map(endpoints::topic).collect())
    }

    async fn retry(&self, only: Option<JobId>) -> sqlx::Result<u64> {
        let (topics, mut count) = (self.topics().await?, 0);
        let mut tx = Transaction::begin(&self.db).await?;
        for topic in topics {
            count += topic.retry(&mut tx, only).await?;
        }
        tx.commit().await.map(|()| count)
    }
}
