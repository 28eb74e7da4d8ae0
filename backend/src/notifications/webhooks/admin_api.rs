use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use super::{EVENTS, type_of};
use crate::access::OrdersAdmin;
use crate::engine::ledger::OrderEvent;
use crate::infra::outbox::FailingJob;
use crate::types::{JobId, OrderId, Timestamp};
use crate::web::{Accepted, Code, Limit, Page, Path, Problem, Query, Result, Tag};

/// An event that the receiver has not accepted.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct FailedWebhook {
    /// The `webhook-id` header.
    id: JobId,
    /// Such as `order.paid`.
    #[oai(rename = "type")]
    kind: String,
    order_id: OrderId,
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
        let jobs = EVENTS.failing(&self.db, cursor.0, limit.fetch()).await?;
        let describe = |FailingJob { id, payload, attempts, error, next_attempt_at }| {
            let event: OrderEvent = serde_json::from_value(payload).map_err(Problem::internal)?;
            let (kind, order_id, timestamp) = (type_of(&event), event.order_id, event.at);
            Ok(FailedWebhook { id, kind, order_id, timestamp, attempts, error, next_attempt_at })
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
        match EVENTS.retry(&self.db, Some(id.0)).await? {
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
        Ok(Accepted::new(Resent { count: EVENTS.retry(&self.db, None).await? }))
    }
}
