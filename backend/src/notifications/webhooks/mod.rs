//! Tells the merchant's systems of every change in an order's status or address, at least once and in no
//! particular order. The ledger enqueues each event in the transaction that causes it.

pub mod admin_api;

use anyhow::Context;
use poem_openapi::types::ToJSON;
use url::Url;

use crate::engine::ledger::{OrderChange, OrderEvent, OrderStatus, Subscriber};
use crate::infra::Services;
use crate::infra::batcher::Batcher;
use crate::infra::outbox::{Job, Remedy, Topic};
use crate::infra::webhook::{Secrets, Sender};
use crate::orders::{self, Order};
use crate::types::OrderId;
use crate::web::parse_http_url;

/// The attempts span nearly three days.
const EVENTS: Topic = Topic { name: "webhook", concurrency: 32, max_attempts: 25 };

#[derive(Clone, Debug, clap::Args)]
#[group(id = "webhooks")]
pub struct Settings {
    /// Where order events are posted
    #[arg(long, env = "FLASHSALE_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = parse_http_url, requires = "webhook_secret")]
    pub webhook_url: Option<Url>,
    /// The key that signs webhooks: whsec_ and 24 or more random bytes in base64; commas separate several
    #[arg(long, env = "FLASHSALE_WEBHOOK_SECRET", value_name = "SECRET", hide_env_values = true)]
    pub webhook_secret: Option<Secrets>,
}

impl Settings {
    pub fn subscriber(&self) -> Option<Subscriber> {
        self.webhook_url.as_ref().map(|_| Subscriber { topic: EVENTS, wants: |_| true })
    }

    pub fn start(&self, services: &Services) -> anyhow::Result<()> {
        let (Some(url), Some(secret)) = (&self.webhook_url, &self.webhook_secret) else {
            return Ok(());
        };
        let orders =
            Batcher::new("webhook", services.db.clone(), |db, ids: Vec<OrderId>| async move {
                let found = orders::load(&db, &ids).await?;
                Ok(ids
                    .iter()
                    .map(|id| found.iter().find(|order| order.id == *id).cloned())
                    .collect())
            });
        EVENTS.run(
            services.db.clone(),
            &services.tasks,
            (Sender::new(url, secret, Remedy::CloseTopic)?, orders),
            deliver,
        );
        Ok(())
    }
}

/// The order is read now rather than stored with the event, which keeps a rush's transactions small
/// and an erased address out of the outbox.
async fn deliver(
    (sender, orders): (Sender, Batcher<OrderId, Option<Order>>),
    job: Job<OrderEvent>,
) -> anyhow::Result<()> {
    let event = job.payload;
    let order = orders.call(event.order_id).await?.context("the order is gone")?;
    let (status, status_at) = match event.change {
        OrderChange::Created => (OrderStatus::Unpaid, event.at),
        OrderChange::Became(status) => (status, event.at),
        OrderChange::AddressChanged => (order.status, order.status_at),
    };
    let data = Order { status, status_at, ..order }.to_json().unwrap_or_default();
    sender.send(job.id, &type_of(&event), event.at, data).await
}

fn type_of(event: &OrderEvent) -> String {
    match event.change {
        OrderChange::Created => "order.created".to_owned(),
        OrderChange::Became(status) => format!("order.{status}"),
        OrderChange::AddressChanged => "order.address_changed".to_owned(),
    }
}
