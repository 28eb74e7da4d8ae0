//! The JetStream stream between the gate and the workers. One message carries a whole batch of one
//! sale's admissions: a format byte, the sale's id, and then their entries.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{self, DiscardPolicy, RetentionPolicy, Stream};
use async_nats::jetstream::{self, Context};
use prometheus_client::metrics::gauge::Gauge;
use uuid::Uuid;

use crate::gate::record;
use crate::ids::SaleId;
use crate::infra::batcher::{Batcher, by_group};
use crate::infra::nats::Nats;
use crate::infra::telemetry::register;
use crate::infra::{Outage, Services};
use crate::ledger::Admission;
use crate::time::Timestamp;

const FORMAT: u8 = 1;
const TOPIC: &str = "purchases";
const CONSUMER: &str = "workers";
/// Nearly two million purchases. A full stream refuses new ones and drops none.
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
    stream: Link,
    pushes: Batcher<(SaleId, Admission), Result<(), Outage>>,
}

#[derive(Clone)]
struct Link {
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
        let stream = Link { nats: services.nats.clone(), jetstream, replicas };
        let started = Instant::now();
        while let Err(outage) = stream.open().await {
            anyhow::ensure!(
                server.cluster.is_some() && started.elapsed() < START_TIMEOUT,
                "cannot make the queue with --queue-replicas {replicas}: {outage}"
            );
            tokio::time::sleep(WATCH_EVERY).await;
        }

        let pushes = Batcher::new("queue", stream.clone(), |stream, batch| async move {
            let pushed = by_group(batch, |sale, admissions| stream.publish(sale, admissions)).await;
            // Failing the batch as a whole spares those behind it a second time-out.
            match pushed.first() {
                Some(Err(outage)) if pushed.iter().all(Result::is_err) => Err(outage.clone()),
                _ => Ok(pushed),
            }
        });
        let queue = Self { stream, pushes };
        services.tasks.every("watch the queue", WATCH_EVERY, queue.clone(), |queue| async move {
            let Backlog { messages, oldest } = queue.backlog().await?;
            DEPTH.set(messages as i64);
            AGE.set(oldest.map_or(0, |at| Timestamp::now().since(at).as_millis() as i64));
            Ok(())
        });
        Ok(queue)
    }

    pub fn check_up(&self) -> Result<(), Outage> {
        self.stream.nats.pulse.check()
    }

    /// Returns once JetStream has acknowledged the admission.
    pub async fn push(&self, sale: SaleId, admission: Admission) -> Result<(), Outage> {
        self.pushes.call((sale, admission)).await?
    }

    pub async fn backlog(&self) -> Result<Backlog, Outage> {
        let stream = self.stream.open().await?;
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
        self.stream.open().await?.get_or_create_consumer(CONSUMER, config).await.map_err(outage)
    }
}

impl Link {
    async fn open(&self) -> Result<Stream, Outage> {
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

    async fn publish(&self, sale: SaleId, admissions: Vec<Admission>) -> Result<Vec<()>, Outage> {
        let entries: Vec<_> = admissions.iter().map(record::pack_admission).collect();
        let message = [&[FORMAT][..], sale.0.as_bytes(), entries.as_flattened()].concat();
        let acknowledgement = self
            .jetstream
            .publish(self.nats.subject(TOPIC), message.into())
            .await
            .map_err(outage)?;
        acknowledgement.await.map_err(outage)?;
        Ok(vec![(); admissions.len()])
    }
}

pub enum Message {
    Admissions(SaleId, Vec<Admission>),
    /// Written by a later release, and left for a worker of that release.
    Newer,
    Malformed,
}

impl Message {
    pub fn parse(payload: &[u8]) -> Self {
        match payload.split_first().map(|(format, rest)| (*format, rest.split_first_chunk())) {
            Some((FORMAT, Some((sale, entries)))) => Self::Admissions(
                SaleId(Uuid::from_bytes(*sale)),
                record::unpack_admissions(entries).collect(),
            ),
            // Formats stay below the printable characters, so stray text is not taken for one.
            Some((format, Some(_))) if (FORMAT..b' ').contains(&format) => Self::Newer,
            _ => Self::Malformed,
        }
    }
}
