//! The only module that talks to the Redis client. All work is done by Lua scripts, each of which
//! must be safe to run twice or late.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use arc_swap::ArcSwap;
use fred::error::{Error, ErrorKind};
use fred::prelude::{Builder, Client, ClientLike, Config, LuaInterface, ReconnectPolicy};
use fred::types::InfoKind;
pub use fred::types::scripts::Script;
pub use fred::types::{FromValue, Value};
use tokio_util::task::AbortOnDropHandle;

use super::Outage;
use super::faults::{self, Fault};
use super::health::ServiceHealth;
use super::tasks::Tasks;
use crate::types::Timestamp;

const COMMAND_TIMEOUT: Duration = Duration::from_secs(1);
const PING_EVERY: Duration = Duration::from_millis(200);
const RECONNECT_EVERY_MS: u32 = 200;
const MAX_QUEUED_COMMANDS: usize = 10_000;

static PROBE: LazyLock<Script> = LazyLock::new(|| Script::from_lua(include_str!("probe.lua")));

#[derive(Clone)]
pub struct Redis {
    link: Arc<ArcSwap<Link>>,
    namespace: Arc<str>,
    pub health: ServiceHealth,
}

/// The client reconnects after an error. But it cannot tell that a connection has gone silent, or
/// that its server has become a replica, so such a link is marked as broken and replaced.
struct Link {
    client: Client,
    broken: AtomicBool,
    _driver: AbortOnDropHandle<Result<(), Error>>,
}

impl Link {
    async fn open(config: Config) -> Result<Self, Error> {
        let client = Builder::from_config(config)
            .set_policy(ReconnectPolicy::new_constant(0, RECONNECT_EVERY_MS))
            .with_performance_config(|config| config.default_command_timeout = COMMAND_TIMEOUT)
            .with_connection_config(|config| {
                config.tcp.nodelay = Some(true);
                config.connection_timeout = 2 * COMMAND_TIMEOUT;
                config.internal_command_timeout = 2 * COMMAND_TIMEOUT;
                config.max_command_buffer_len = MAX_QUEUED_COMMANDS;
            })
            .build()?;
        let _driver = AbortOnDropHandle::new(client.init().await?);
        Ok(Self { client, broken: false.into(), _driver })
    }

    fn note<T>(&self, reply: Result<T, Error>) -> Result<T, Outage> {
        reply.map_err(|error| {
            let demoted = error.details().contains("READONLY");
            if demoted {
                Fault::RedisReadOnly.report("Redis is a replica, and takes no writes");
            } else if error.details().contains("OOM") {
                Fault::RedisFull.report("Redis has reached its maxmemory, and takes no writes");
            }
            self.broken.fetch_or(demoted || *error.kind() == ErrorKind::Timeout, Relaxed);
            Outage::new("Redis", error)
        })
    }

    async fn run<R: FromValue>(
        &self,
        script: &Script,
        keys: Vec<String>,
        args: Vec<Value>,
    ) -> Result<R, Outage> {
        let mut reply =
            self.client.evalsha(script.sha1().clone(), keys.clone(), args.clone()).await;
        // Sending the text teaches only the server that asked, so a cluster need not be whole.
        if let Some(lua) = script.lua()
            && reply.as_ref().is_err_and(|error| error.details().starts_with("NOSCRIPT"))
        {
            reply = self.client.eval(lua.clone(), keys, args).await;
        }
        self.note(reply)
    }
}

impl Redis {
    pub async fn connect(url: &str, namespace: &str, tasks: &Tasks) -> anyhow::Result<Self> {
        let link = Link::open(Config::from_url(url)?).await?;
        let memory: String = link.client.info(Some(InfoKind::Memory)).await.unwrap_or_default();
        if may_evict(&memory) {
            tracing::warn!(
                "Redis may evict keys of a running sale; set maxmemory-policy noeviction"
            );
        }
        let link = Arc::new(ArcSwap::from_pointee(link));
        let redis = Self { link, namespace: namespace.into(), health: ServiceHealth::new("Redis") };
        // The node must have the gate's time before it serves.
        redis.clone().watch().await?;
        tasks.every("watch Redis", PING_EVERY, redis.clone(), Self::watch);
        Ok(redis)
    }

    async fn watch(self) -> anyhow::Result<()> {
        let mut link = self.link.load_full();
        if link.broken.load(Relaxed) {
            self.health.set(false);
            link = Arc::new(Link::open(link.client.client_config()).await?);
            self.link.store(link.clone());
        }
        let answer = link.note(link.client.ping::<()>(None).await);
        self.health.set(answer.is_ok());
        answer?;
        // A failure here is one shard's at most, or a fault that the link has reported.
        let asked = Timestamp::now();
        if let Ok(millis) = link.run(&PROBE, vec![self.key("probe", "write")], vec![]).await {
            let correction =
                Timestamp::correct_clock(Timestamp::from_millis(millis).lead_since(asked));
            faults::check_skew("This node's", -correction);
        }
        Ok(())
    }

    /// Keys of one `group` share a hash tag, so one script can use them all on a Redis Cluster.
    pub fn key(&self, group: impl std::fmt::Display, name: impl std::fmt::Display) -> String {
        format!("{}:{{{group}}}:{name}", self.namespace)
    }

    pub fn is_clustered(&self) -> bool {
        self.link.load().client.is_clustered()
    }

    /// Fails at once while Redis is known to be down.
    pub async fn run<R: FromValue>(
        &self,
        script: &Script,
        keys: Vec<String>,
        args: Vec<Value>,
    ) -> Result<R, Outage> {
        self.health.check()?;
        let link = self.link.load_full();
        if link.broken.load(Relaxed) {
            return Err(Outage::new("Redis", "not answering"));
        }
        link.run(script, keys, args).await
    }
}

fn may_evict(memory_info: &str) -> bool {
    let says = |line| memory_info.lines().any(|other| other == line);
    !memory_info.is_empty() && !says("maxmemory:0") && !says("maxmemory_policy:noeviction")
}

/// A lazily hashed script made of the given files, which sit beside the caller.
macro_rules! script {
    ($($file:literal),+) => {
        std::sync::LazyLock::new(|| {
            $crate::infra::redis::Script::from_lua(concat!($(include_str!($file)),+))
        })
    };
}
pub(crate) use script;
