//! Stands in for a person's eyes, by reading a challenge's answer where the rehearsal's nodes keep it.

use std::sync::LazyLock;
use std::time::Duration;

use tokio_util::sync::DropGuard;

use crate::infra::Outage;
use crate::infra::batcher::Batcher;
use crate::infra::redis::{Redis, Script, script};
use crate::infra::tasks::Tasks;
use crate::types::SaleId;

/// A read can time out while the crowd has the whole machine.
const MAX_TRIES: usize = 30;
const RETRY_AFTER: Duration = Duration::from_secs(1);

static READ: LazyLock<Script> = script!("answers.lua");

pub struct Answers {
    redis: Redis,
    reading: Batcher<String, u32>,
    _watching: DropGuard,
}

impl Answers {
    pub async fn connect(url: &str, namespace: &str) -> anyhow::Result<Self> {
        let tasks = Tasks::default();
        let redis = Redis::connect(url, namespace, &tasks).await?;
        let _watching = tasks.stopping().clone().drop_guard();
        let read = |redis: Redis, keys| async move { redis.run(&READ, keys, vec![]).await };
        Ok(Self { reading: Batcher::new("answers", redis.clone(), read), redis, _watching })
    }

    pub async fn to(&self, sale: SaleId, buyer: &str, challenge: &str) -> Result<u32, Outage> {
        let key = self.redis.key("challenges", format_args!("{sale}:{buyer}:{challenge}"));
        for _ in 1..MAX_TRIES {
            if let Ok(answer) = self.reading.call(key.clone()).await {
                return Ok(answer);
            }
            tokio::time::sleep(RETRY_AFTER).await;
        }
        self.reading.call(key).await
    }
}
