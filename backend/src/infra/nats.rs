//! The NATS connection, and broadcasts between nodes. A broadcast is a hint that may be lost:
//! whatever it announces, a timer also finds.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, ServerAddr};
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt};
use percent_encoding::percent_decode_str;

use super::health::ServiceHealth;
use super::panics;
use super::tasks::Tasks;

/// The client gives up on a silent server after a few unanswered pings.
const PING_EVERY: Duration = Duration::from_secs(1);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const RECONNECT_EVERY: Duration = Duration::from_millis(200);
const WATCH_EVERY: Duration = Duration::from_millis(100);
const MAX_UNREAD_BROADCASTS: usize = 8192;

#[derive(Clone)]
pub struct Nats {
    pub client: Client,
    pub health: ServiceHealth,
    namespace: Arc<str>,
}

impl Nats {
    pub async fn connect(
        urls: &str,
        credentials: Option<&Path>,
        namespace: &str,
        tasks: &Tasks,
    ) -> anyhow::Result<Self> {
        let servers: Vec<ServerAddr> =
            urls.split(',').map(|url| url.trim().parse()).collect::<Result<_, _>>()?;
        let options = ConnectOptions::new()
            .no_echo()
            .ping_interval(PING_EVERY)
            .connection_timeout(CONNECT_TIMEOUT)
            .subscription_capacity(MAX_UNREAD_BROADCASTS)
            .reconnect_delay_callback(|attempt| RECONNECT_EVERY * u32::from(attempt > 1));

        // The client does not use the credentials in a URL by itself.
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match (servers[0].username(), servers[0].password()) {
            (Some(user), Some(password)) => {
                options.user_and_password(decode(user), decode(password))
            }
            (Some(token), None) => options.token(decode(token)),
            (None, _) => options,
        };
        let options = match credentials {
            Some(file) => options
                .credentials_file(file)
                .await
                .with_context(|| format!("cannot read the credentials in {}", file.display()))?,
            None => options,
        };
        // The client logs its addresses, so they must not hold a password.
        let addresses = servers.into_iter().map(|server| {
            let mut url = server.into_inner();
            let _ = (url.set_username(""), url.set_password(None));
            ServerAddr::from_url(url)
        });
        let client = options.connect(addresses.collect::<Result<Vec<_>, _>>()?).await?;
        let nats = Self { client, health: ServiceHealth::new("NATS"), namespace: namespace.into() };
        tasks.every("watch NATS", WATCH_EVERY, nats.clone(), |nats| async move {
            nats.health.set(nats.client.connection_state() == State::Connected);
            Ok(nats.health.check()?)
        });
        Ok(nats)
    }

    /// The prefix of this shop's subjects and streams.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    pub fn subject(&self, topic: &str) -> String {
        format!("{}.{topic}", self.namespace)
    }

    /// Tells every other node. It never waits: a full buffer drops the hint.
    pub fn broadcast(&self, topic: &str, payload: Bytes) {
        let sending = self.client.publish(self.subject(topic), payload);
        tokio::task::unconstrained(sending).now_or_never();
    }

    pub async fn listen(
        &self,
        topic: &'static str,
        hear: impl Fn(Bytes) + Send + Sync + 'static,
    ) -> anyhow::Result<()> {
        let mut messages = self.client.subscribe(self.subject(topic)).await?;
        tokio::spawn(async move {
            while let Some(message) = messages.next().await {
                let _ = panics::catch(topic, async { hear(message.payload) }).await;
            }
        });
        Ok(())
    }
}
