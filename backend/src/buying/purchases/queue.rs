//! The JetStream stream between the gate and the workers.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{
    self, DiscardPolicy, RawMessageErrorKind, RetentionPolicy, Stream,
};
use async_nats::jetstream::{self, Context};
use prometheus_client::metrics::gauge::Gauge;

use super::message::Message;
use crate::engine::ledger::Admission;
use crate::infra::faults::Fault;
use crate::infra::nats::Nats;
use crate::infra::telemetry::register;
use crate::infra::{Outage, Services, within};
use crate::types::{SaleId, Timestamp};

const TOPIC: &str = "purchases";
const CONSUMER: &str = "workers";
/// One and a half million purchases. A full stream refuses new ones and drops none.
const MAX_STREAM_BYTES: i64 = 128 * 1024 * 1024;
/// All that a full stream holds, so that one stuck sale's messages never keep another's back.
const MAX_UNACKNOWLEDGED: i64 = 1_500_000;
/// A buyer waits this long for the queue before the purchase goes straight to the ledger.
const PUBLISH_TIMEOUT: Duration = Duration::from_millis(1000);
const PROBE_EVERY: Duration = Duration::from_millis(500);
/// After this many probes in a row have failed, an empty stream is made anew.
const MAX_FAILED_PROBES: u32 = 3;
/// How many messages one call of [`Queue::search`] reads.
const MAX_MESSAGES_SEARCHED: usize = 2000;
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

#[derive(Clone)]
pub struct Queue {
    nats: Nats,
    jetstream: Context,
    replicas: u8,
}

/// The result of one call of [`Queue::search`].
pub(super) struct Found {
    pub admissions: Vec<Admission>,
    /// The number of the last message that was read.
    pub last: u64,
    /// False if the search has to go on.
    pub is_all: bool,
}

fn outage(error: impl std::fmt::Display) -> Outage {
    Outage::new("NATS", error)
}

fn from_nanos(nanos: i128) -> Timestamp {
    Timestamp::from_millis((nanos / 1_000_000) as i64)
}

/// A server that is killed can bring acknowledged messages back into the stream. They must not be
/// purged, because on NATS 2.9 any purge makes the consumer forget what it has to deliver again.
async fn is_all_acknowledged(stream: &Stream) -> bool {
    let workers = stream.consumer_info(CONSUMER).await;
    workers.is_ok_and(|workers| workers.num_pending == 0 && workers.num_ack_pending == 0)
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

        services.tasks.every("watch the queue", WATCH_EVERY, queue.clone(), Self::measure);
        services.tasks.every(
            "probe the queue",
            PROBE_EVERY,
            (queue.clone(), Arc::default()),
            Self::probe,
        );
        Ok(queue)
    }

    async fn measure(self) -> anyhow::Result<()> {
        let stream = self.open_stream().await?;
        let state = &stream.cached_info().state;
        let oldest = from_nanos(state.first_timestamp.unix_timestamp_nanos());
        let age = if state.messages > 0 { Timestamp::now().since(oldest) } else { Duration::ZERO };
        let is_empty = age > ACK_WAIT && is_all_acknowledged(&stream).await;
        DEPTH.set(if is_empty { 0 } else { state.messages as i64 });
        AGE.set(if is_empty { 0 } else { age.as_millis() as i64 });
        Ok(())
    }

    /// Buys keep away from a queue that has failed, so an empty message finds out when it works again.
    async fn probe((queue, failures): (Self, Arc<AtomicU32>)) -> anyhow::Result<()> {
        let suspect = Fault::QueueRefusing.is_present() && queue.nats.health.check().is_ok();
        if !suspect || queue.publish(&[]).await {
            failures.store(0, Relaxed);
        } else if failures.fetch_add(1, Relaxed) + 1 >= MAX_FAILED_PROBES {
            failures.store(0, Relaxed);
            // This runs apart from the probes, so that the fault stays reported meanwhile.
            tokio::spawn(async move { queue.renew().await });
        }
        Ok(())
    }

    /// Newer NATS servers never write to a stream again once a write has failed, as on a full disk.
    /// A stream that still holds purchases is left until the workers have taken them.
    async fn renew(&self) -> Result<(), Outage> {
        let mut stream = self.open_stream().await?;
        // The earlier probes may have failed only because the server was out of reach.
        if self.publish(&[]).await {
            return Ok(());
        }
        // A stream that has lost its files goes on counting messages that nobody can read.
        let first = stream.cached_info().state.first_sequence;
        let is_unreadable = matches!(
            stream.get_raw_message(first).await,
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound
        );
        let stream::Info { config, state, .. } = stream.info().await.map_err(outage)?.clone();
        let is_lost = is_unreadable && state.first_sequence == first;
        if state.messages == 0 || is_lost || is_all_acknowledged(&stream).await {
            self.jetstream.delete_stream(&config.name).await.map_err(outage)?;
            let config = stream::Config { num_replicas: config.num_replicas, ..self.config() };
            self.jetstream.create_stream(config).await.map_err(outage)?;
        }
        Ok(())
    }

    /// True once JetStream has acknowledged the admissions.
    pub(super) async fn push(&self, admissions: &[(SaleId, Admission)]) -> bool {
        let works = self.nats.health.check().is_ok() && !Fault::QueueRefusing.is_present();
        admissions.is_empty() || works && self.publish(admissions).await
    }

    async fn publish(&self, admissions: &[(SaleId, Admission)]) -> bool {
        let publishing = async {
            let message = Message::pack(admissions).into();
            let sending = self.jetstream.publish(self.nats.subject(TOPIC), message);
            sending.await.map_err(outage)?.await.map_err(outage)
        };
        let report = |why: &Outage| {
            Fault::QueueRefusing.report(format_args!(
                "The queue takes no messages, so purchases go straight to PostgreSQL ({why})"
            ));
        };
        within(PUBLISH_TIMEOUT, "NATS", publishing).await.inspect_err(report).is_ok()
    }

    /// Reads on from the message numbered `after`, for what this sale admitted until `until`.
    pub(super) async fn search(
        &self,
        sale: SaleId,
        until: Timestamp,
        after: u64,
    ) -> Result<Found, Outage> {
        self.nats.health.check()?;
        let (stream, subject) = (self.open_stream().await?, self.nats.subject(TOPIC));
        // A stream that has been made again counts from 1 again.
        let after = if after > stream.cached_info().state.last_sequence { 0 } else { after };
        let mut found = Found { admissions: Vec::new(), last: after, is_all: false };
        for _ in 0..MAX_MESSAGES_SEARCHED {
            let next = stream.get_first_raw_message_by_subject(&subject, found.last + 1);
            let message = match next.await {
                Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => None,
                next => Some(next.map_err(outage)?),
            };
            let Some(message) =
                message.filter(|message| from_nanos(message.time.unix_timestamp_nanos()) <= until)
            else {
                return Ok(Found { is_all: true, ..found });
            };
            match Message::parse(&message.payload) {
                Message::Admissions(all) => found.admissions.extend(
                    all.into_iter().filter(|(other, _)| *other == sale).map(|(_, one)| one),
                ),
                // Only a newer node can tell whose these are.
                Message::Newer => break,
                Message::Malformed => {}
            }
            found.last = message.sequence;
        }
        Ok(found)
    }

    /// Makes the workers' consumer, or gives the one that exists these settings.
    pub(super) async fn consumer(&self) -> Result<PullConsumer, Outage> {
        let config = pull::Config {
            durable_name: Some(CONSUMER.to_owned()),
            ack_wait: ACK_WAIT,
            max_ack_pending: MAX_UNACKNOWLEDGED,
            ..Default::default()
        };
        self.open_stream().await?.create_consumer(config).await.map_err(outage)
    }

    async fn open_stream(&self) -> Result<Stream, Outage> {
        self.jetstream.get_or_create_stream(self.config()).await.map_err(outage)
    }

    fn config(&self) -> stream::Config {
        stream::Config {
            name: format!("{}_{TOPIC}", self.nats.namespace()),
            subjects: vec![self.nats.subject(TOPIC)],
            retention: RetentionPolicy::WorkQueue,
            discard: DiscardPolicy::New,
            max_bytes: MAX_STREAM_BYTES,
            num_replicas: self.replicas.into(),
            ..Default::default()
        }
    }
}
