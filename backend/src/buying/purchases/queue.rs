//! The JetStream stream between the gate and the workers. One message carries a whole batch of
//! admissions: a format byte, and then for each its sale's id and its entry.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{self, DiscardPolicy, RetentionPolicy, Stream};
use async_nats::jetstream::{self, Context};
use prometheus_client::metrics::gauge::Gauge;
use uuid::Uuid;

use crate::engine::gate::record;
use crate::engine::ledger::Admission;
use crate::infra::nats::Nats;
use crate::infra::telemetry::register;
use crate::infra::{Outage, Services};
use crate::types::{SaleId, Timestamp};

const FORMAT: u8 = 1;
const ITEM_BYTES: usize = record::ID_BYTES + record::ENTRY_BYTES;
const TOPIC: &str = "purchases";
const CONSUMER: &str = "workers";
/// One and a half million purchases. A full stream refuses new ones and drops none.
const MAX_STREAM_BYTES: i64 = 128 * 1024 * 1024;
const MAX_UNACKNOWLEDGED: i64 = 10_000;
const ACK_WAIT: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_millis(1500);
const WATCH_EVERY: Duration = Duration::from_secs(1);
/// A cluster that has just started is still choosing its leader.
const START_TIMEOUT: Duration = Duration::from_secs(15);
/// The fewest copies that outlive the loss of a server.
const CLUSTER_REPLICAS: u8 = 3;

static DEPTH: LazyLock<Gauge> = LazyLock::new(|| {
    register("queue_messages", "Batches of purchases in the queue", Gauge::default())
});
static AGE: LazyLock<Gauge> = LazyLock::new(|| {
    register("queue_age_milliseconds", "Age of the oldest batch in the queue", Gauge::default())
});

#[derive(Clone, Debug, clap::Args)]
pub struct QueueSettings {
    /// Copies of the queue that NATS keeps, set when it is made [default: 3 on a cluster, else 1]
    #[arg(long, env = "FLASHSALE_QUEUE_REPLICAS", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=5))]
    pub queue_replicas: Option<u8>,
}

pub struct Backlog {
    pub messages: u64,
    pub oldest: Option<Timestamp>,
}

#[derive(Clone)]
pub struct Queue {
    nats: Nats,
    jetstream: Context,
    replicas: u8,
}

fn outage(error: impl std::fmt::Display) -> Outage {
    Outage::new("NATS", error)
}

impl Queue {
    /// Makes the stream, and makes it again whenever NATS has lost it.
    pub async fn open(services: &Services, settings: &QueueSettings) -> anyhow::Result<Self> {
        let mut jetstream = jetstream::new(services.nats.client.clone());
        jetstream.set_timeout(REQUEST_TIMEOUT);
        let server = services.nats.client.server_info();
        anyhow::ensure!(server.jetstream, "NATS has JetStream off; start it with nats-server -js");
        let safe = if server.cluster.is_some() { CLUSTER_REPLICAS } else { 1 };
        let replicas = settings.queue_replicas.unwrap_or(safe);
        let queue = Self { nats: services.nats.clone(), jetstream, replicas };
        let started = Instant::now();
        while let Err(outage) = queue.open_stream().await {
            anyhow::ensure!(
                server.cluster.is_some() && started.elapsed() < START_TIMEOUT,
                "cannot make the queue with --queue-replicas {replicas}: {outage}"
            );
            tokio::time::sleep(WATCH_EVERY).await;
        }

        services.tasks.every("watch the queue", WATCH_EVERY, queue.clone(), |queue| async move {
            let Backlog { messages, oldest } = queue.backlog().await?;
            DEPTH.set(messages as i64);
            AGE.set(oldest.map_or(0, |at| Timestamp::now().since(at).as_millis() as i64));
            Ok(())
        });
        Ok(queue)
    }

    pub fn check_up(&self) -> Result<(), Outage> {
        self.nats.health.check()
    }

    /// Returns once JetStream has acknowledged the admissions.
    pub async fn push(&self, admissions: &[(SaleId, Admission)]) -> Result<(), Outage> {
        if admissions.is_empty() {
            return Ok(());
        }
        let message = Message::pack(admissions).into();
        let sending = self.jetstream.publish(self.nats.subject(TOPIC), message);
        sending.await.map_err(outage)?.await.map(drop).map_err(outage)
    }

    pub async fn backlog(&self) -> Result<Backlog, Outage> {
        let stream = self.open_stream().await?;
        let state = &stream.cached_info().state;
        let oldest = Timestamp::from_millis(
            (state.first_timestamp.unix_timestamp_nanos() / 1_000_000) as i64,
        );
        Ok(Backlog { messages: state.messages, oldest: (state.messages > 0).then_some(oldest) })
    }

    pub(super) async fn consumer(&self) -> Result<PullConsumer, Outage> {
        let config = pull::Config {
            durable_name: Some(CONSUMER.to_owned()),
            ack_wait: ACK_WAIT,
            max_ack_pending: MAX_UNACKNOWLEDGED,
            ..Default::default()
        };
        self.open_stream().await?.get_or_create_consumer(CONSUMER, config).await.map_err(outage)
    }

    async fn open_stream(&self) -> Result<Stream, Outage> {
        let config = stream::Config {
            name: format!("{}_{TOPIC}", self.nats.namespace()),
            subjects: vec![self.nats.subject(TOPIC)],
            retention: RetentionPolicy::WorkQueue,
            discard: DiscardPolicy::New,
            max_bytes: MAX_STREAM_BYTES,
            num_replicas: self.replicas.into(),
            ..Default::default()
        };
        self.jetstream.get_or_create_stream(config).await.map_err(outage)
    }
}

pub enum Message {
    Admissions(Vec<(SaleId, Admission)>),
    /// Written by a later release, and left for a worker of that release.
    Newer,
    Malformed,
}

impl Message {
    fn pack(admissions: &[(SaleId, Admission)]) -> Vec<u8> {
        let mut payload = Vec::with_capacity(1 + admissions.len() * ITEM_BYTES);
        payload.push(FORMAT);
        for (sale, admission) in admissions {
            payload.extend(sale.0.as_bytes());
            payload.extend(record::pack_admission(admission));
        }
        payload
    }

    pub fn parse(payload: &[u8]) -> Self {
        let unpack = |item: &[u8]| {
            let (sale, entry) = item.split_first_chunk()?;
            Some((SaleId(Uuid::from_bytes(*sale)), record::unpack_admissions(entry).next()?))
        };
        match payload.split_first() {
            Some((&FORMAT, items)) => {
                let admissions: Option<_> = items.chunks(ITEM_BYTES).map(unpack).collect();
                admissions.map_or(Self::Malformed, Self::Admissions)
            }
            // Formats stay below the printable characters, so stray text is not taken for one.
            Some((format, _)) if (FORMAT..b' ').contains(format) => Self::Newer,
            _ => Self::Malformed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::{AccountId, Channel, PurchaseKey, VariantId};

    #[test]
    fn a_message_is_read_whole_or_not_at_all() {
        let admissions = [1, 2, 3].map(|quantity| {
            let admission = Admission {
                key: PurchaseKey::generate(),
                buyer: AccountId::generate(),
                variant: VariantId::generate(),
                quantity,
                unit_price: 999,
                channel: Channel::Ios,
                join_line: false,
                at: Timestamp::now(),
            };
            (SaleId::generate(), admission)
        });
        let payload = Message::pack(&admissions);
        assert!(
            matches!(Message::parse(&payload), Message::Admissions(read) if read == admissions)
        );
        assert!(matches!(Message::parse(&payload[..payload.len() - 1]), Message::Malformed));
        assert!(matches!(Message::parse(b"stray text"), Message::Malformed));
        assert!(matches!(Message::parse(&[FORMAT + 1, 0]), Message::Newer));
    }
}
