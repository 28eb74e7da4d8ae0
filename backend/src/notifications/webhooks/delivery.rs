//! Turning the feed into each endpoint's jobs, and running those.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use itertools::Itertools;
use parking_lot::Mutex;
use poem_openapi::types::ToJSON;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Settings;
use super::endpoints::{self, Endpoint, topic};
use crate::engine::ledger::feed;
use crate::infra::batcher::Batcher;
use crate::infra::outbox::{Job, RunAgainAfter};
use crate::infra::webhook::Sender;
use crate::infra::{Services, Transaction};
use crate::notifications::feed::{Event, render};
use crate::types::EndpointId;

const FOLLOW_EVERY: Duration = Duration::from_millis(250);
/// An endpoint gets this many more jobs once fewer than this are due.
const PAGE: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct Post {
    #[serde(flatten)]
    pub event: feed::Event,
    /// Absent for the operator's endpoint.
    pub endpoint: Option<EndpointId>,
}

type Senders = HashMap<Option<EndpointId>, (Endpoint, Result<Sender, String>)>;

#[derive(Clone)]
pub struct Delivery {
    services: Services,
    settings: Settings,
    renderer: Batcher<feed::Event, Event>,
    senders: Arc<Mutex<Senders>>,
    /// The slots whose topics this node runs.
    running: Arc<Mutex<HashSet<i32>>>,
}

fn key(endpoint: &Endpoint) -> Option<EndpointId> {
    endpoint.url().map(|_| endpoint.id)
}

impl Delivery {
    /// Every node does this before it serves, so that no event comes before the endpoint that is owed it.
    pub async fn prepare(services: &Services, settings: &Settings) -> sqlx::Result<()> {
        if settings.webhook_url.is_some() {
            endpoints::add_operators(&services.db).await
        } else {
            Ok(())
        }
    }

    pub fn start(services: &Services, settings: &Settings) {
        let renderer =
            Batcher::new("webhook", services.db.clone(), |db, events: Vec<_>| async move {
                Ok(render(&db, &events).await?)
            });
        let delivery = Self {
            services: services.clone(),
            settings: settings.clone(),
            renderer,
            senders: Arc::default(),
            running: Arc::default(),
        };
        services.tasks.every("follow the feed", FOLLOW_EVERY, delivery, Self::round);
    }

    async fn round(self) -> anyhow::Result<()> {
        let Services { db, tasks, .. } = &self.services;
        feed::catch_up(db).await?;
        let mut all = endpoints::all(db).await?;
        all.retain(|endpoint| endpoint.url().is_some() || self.settings.webhook_url.is_some());
        self.renew_senders(&all);
        for endpoint in &all {
            if self.running.lock().insert(endpoint.slot) {
                topic(endpoint.slot).run(db.clone(), tasks, self.clone(), Self::deliver);
            }
            self.follow(endpoint).await?;
        }
        Ok(())
    }

    /// An endpoint that has not changed keeps its connections.
    fn renew_senders(&self, all: &[Endpoint]) {
        let mut senders = self.senders.lock();
        senders.retain(|_, (known, _)| all.contains(known));
        for endpoint in all {
            let make = || {
                (
                    endpoint.clone(),
                    endpoint
                        .sender(&self.settings)
                        .map_err(|error| format!("the endpoint {error}")),
                )
            };
            senders.entry(key(endpoint)).or_insert_with(make);
        }
    }

    async fn follow(&self, endpoint: &Endpoint) -> anyhow::Result<()> {
        let (db, topic) = (&self.services.db, topic(endpoint.slot));
        let stored = sqlx::query_scalar!(
            "select cursor from webhook_endpoints where id = $1",
            endpoint.id.0
        );
        let Some(stored) = stored.fetch_optional(db).await? else { return Ok(()) };
        if topic.has_due(db, PAGE as i64).await? {
            return Ok(());
        }
        let (events, next) =
            feed::read(db, stored.parse().ok().context("an endpoint's cursor is damaged")?, PAGE)
                .await?;
        if events.is_empty() {
            return Ok(());
        }
        let mut tx = Transaction::begin(db).await?;
        // Of the nodes that read the same page, one moves the cursor and makes its jobs.
        let moved = sqlx::query!(
            "update webhook_endpoints set cursor = $3 where id = $1 and cursor = $2",
            endpoint.id.0,
            stored,
            next.to_string()
        );
        if moved.execute(&mut *tx).await?.rows_affected() > 0 {
            let wanted = events.into_iter().filter(|event| endpoint.wants(event.kind));
            let posts = wanted.map(|event| Post { event, endpoint: key(endpoint) }).collect_vec();
            // A job for the operator's endpoint has its event's id, which is the `webhook-id` header.
            let ids = posts
                .iter()
                .map(|post| post.endpoint.map_or(post.event.id.0, |_| Uuid::now_v7()))
                .collect_vec();
            topic.schedule_as(&mut *tx, &ids, &posts, None).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn deliver(self, job: Job<Post>) -> anyhow::Result<()> {
        let sender =
            self.senders.lock().get(&job.payload.endpoint).map(|(_, sender)| sender.clone());
        // The endpoint is newer than this node's list, or has just been removed with all its jobs.
        let sender = sender.ok_or(RunAgainAfter(FOLLOW_EVERY))?.map_err(|why| anyhow!(why))?;
        let Event { id, kind, timestamp, data } = self.renderer.call(job.payload.event).await?;
        sender.send(id, kind.name(), timestamp, data.to_json().unwrap_or_default()).await
    }
}
