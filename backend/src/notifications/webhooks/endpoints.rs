//! Where events are posted. Each endpoint has a slot, and each slot an outbox topic of its own.

use anyhow::{Context, anyhow};
use poem_openapi::Object;
use sqlx::{PgExecutor, PgPool};

use super::Settings;
use crate::engine::ledger::{EventType, feed};
use crate::infra::Transaction;
use crate::infra::outbox::{Remedy, Topic};
use crate::infra::webhook::{self, Sender};
use crate::types::{EndpointId, Timestamp};
use crate::web::{Code, Reason, Result};

/// The first is that of `FLASHSALE_WEBHOOK_URL`.
const TOPICS: [&str; 11] = [
    "webhook",
    "webhook_1",
    "webhook_2",
    "webhook_3",
    "webhook_4",
    "webhook_5",
    "webhook_6",
    "webhook_7",
    "webhook_8",
    "webhook_9",
    "webhook_10",
];

/// The attempts span nearly three days.
pub fn topic(slot: i32) -> Topic {
    Topic { name: TOPICS[slot as usize % TOPICS.len()], concurrency: 32, max_attempts: 25 }
}

#[derive(Clone, PartialEq)]
pub struct Endpoint {
    pub id: EndpointId,
    pub slot: i32,
    url: Option<String>,
    secret: Option<String>,
    event_types: Option<Vec<String>>,
    created_at: Timestamp,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct WebhookEndpoint {
    id: EndpointId,
    url: String,
    /// Absent if it gets every type.
    event_types: Option<Vec<EventType>>,
    created_at: Timestamp,
    /// The key that signs its posts. It is shown only when the endpoint is made.
    secret: Option<String>,
}

impl Endpoint {
    pub fn wants(&self, kind: EventType) -> bool {
        self.event_types.as_ref().is_none_or(|types| types.iter().any(|name| name == kind.name()))
    }

    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// `None` for the operator's.
    pub fn shown(self, with_secret: bool) -> Option<WebhookEndpoint> {
        let event_types =
            self.event_types.map(|names| names.iter().flat_map(|name| name.parse()).collect());
        let secret = self.secret.filter(|_| with_secret);
        Some(WebhookEndpoint {
            id: self.id,
            url: self.url?,
            event_types,
            created_at: self.created_at,
            secret,
        })
    }

    pub fn sender(&self, settings: &Settings) -> anyhow::Result<Sender> {
        let (Some(url), Some(secret)) = (&self.url, &self.secret) else {
            let own = settings.webhook_url.as_ref().zip(settings.webhook_secret.as_ref());
            let (url, secret) = own.context("FLASHSALE_WEBHOOK_URL is not set")?;
            return Sender::new(url, secret, Remedy::CloseTopic);
        };
        let sender = Sender::new(
            &url.parse()?,
            &secret.parse().map_err(|why: &str| anyhow!(why.to_owned()))?,
            Remedy::CloseTopic,
        )?;
        if settings.allow_private_webhooks { Ok(sender) } else { sender.public_only() }
    }
}

pub async fn all(db: impl PgExecutor<'_>) -> sqlx::Result<Vec<Endpoint>> {
    sqlx::query_as!(
        Endpoint,
        "select id, slot, url, secret, event_types, created_at from webhook_endpoints order by id"
    )
    .fetch_all(db)
    .await
}

/// One of the owner's.
pub async fn find(db: impl PgExecutor<'_>, id: EndpointId) -> Result<Endpoint> {
    Ok(all(db)
        .await?
        .into_iter()
        .find(|one| one.id == id && one.url.is_some())
        .ok_or(Code::NotFound)?)
}

/// The operator's endpoint gets the events from its first start on.
pub async fn add_operators(db: &PgPool) -> sqlx::Result<()> {
    let insert = sqlx::query!(
        "insert into webhook_endpoints (id, slot, cursor) values ($1, 0, $2) on conflict do nothing",
        EndpointId::generate().0,
        feed::end(db).await?.to_string(),
    );
    insert.execute(db).await.map(drop)
}

/// No types stand for all of them.
fn names(types: &[EventType]) -> Option<Vec<String>> {
    (!types.is_empty()).then(|| types.iter().map(|kind| kind.name().to_owned()).collect())
}

pub async fn add(db: &PgPool, url: &str, types: &[EventType]) -> Result<Endpoint> {
    let (id, cursor, names) =
        (EndpointId::generate(), feed::end(db).await?.to_string(), names(types));
    let mut tx = Transaction::begin(db).await?;
    let slot = sqlx::query_scalar!(
        "insert into webhook_endpoints (id, slot, url, secret, event_types, cursor)
         select $1, free, $2, $3, $4, $5 from generate_series(1, $6::int) as free
         where free not in (select slot from webhook_endpoints) order by free limit 1
         on conflict do nothing returning slot",
        id.0,
        url,
        webhook::new_secret(),
        names.as_deref(),
        cursor,
        TOPICS.len() as i32 - 1,
    );
    topic(slot.fetch_optional(&mut *tx).await?.ok_or(Reason::TooManyEndpoints)?)
        .clear(&mut tx)
        .await?;
    tx.commit().await?;
    find(db, id).await
}

pub async fn edit(
    db: &PgPool,
    id: EndpointId,
    url: Option<&str>,
    types: Option<&[EventType]>,
) -> Result<Endpoint> {
    let (mut tx, names) = (Transaction::begin(db).await?, types.and_then(names));
    let old = find(&mut *tx, id).await?;
    sqlx::query!(
        "update webhook_endpoints set url = coalesce($2, url), event_types = case when $3 then $4 else event_types end where id = $1",
        id.0,
        url,
        types.is_some(),
        names.as_deref(),
    )
    .execute(&mut *tx)
    .await?;
    // What the old address refused is owed to the new one.
    if url.is_some() && url != old.url() {
        topic(old.slot).retry(&mut tx, None).await?;
    }
    tx.commit().await?;
    find(db, id).await
}

pub async fn remove(db: &PgPool, id: EndpointId) -> Result<()> {
    let mut tx = Transaction::begin(db).await?;
    let slot = sqlx::query_scalar!(
        "delete from webhook_endpoints where id = $1 and slot > 0 returning slot",
        id.0
    );
    topic(slot.fetch_optional(&mut *tx).await?.ok_or(Code::NotFound)?).clear(&mut tx).await?;
    Ok(tx.commit().await?)
}
