//! The answers of challenges that have been shown. A key names the sale and the buyer, so nobody
//! else can use a challenge, or use it up.

use std::sync::LazyLock;

use super::LIFETIME;
use crate::infra::Outage;
use crate::infra::batcher::Batcher;
use crate::infra::redis::{Redis, Script, Value, script};
use crate::types::{AccountId, ChallengeId, SaleId};

static KEEP: LazyLock<Script> = script!("keep.lua");
static TAKE: LazyLock<Script> = script!("take.lua");

#[derive(Clone)]
pub struct Answers {
    redis: Redis,
    keeping: Batcher<(String, u32), ()>,
    taking: Batcher<String, u32>,
}

impl Answers {
    pub fn new(redis: &Redis) -> Self {
        let keep = |redis: Redis, batch: Vec<(String, u32)>| async move {
            let (keys, answers): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            let mut args = vec![Value::from(LIFETIME.as_millis() as i64)];
            args.extend(answers.iter().copied().map(Value::from));
            redis.run::<()>(&KEEP, keys, args).await?;
            Ok(vec![(); answers.len()])
        };
        let take = |redis: Redis, keys| async move { redis.run(&TAKE, keys, vec![]).await };
        Self {
            redis: redis.clone(),
            keeping: Batcher::new("challenge", redis.clone(), keep),
            taking: Batcher::new("guess", redis.clone(), take),
        }
    }

    fn key(&self, sale: SaleId, buyer: AccountId, id: ChallengeId) -> String {
        self.redis.key("challenges", format_args!("{sale}:{buyer}:{id}"))
    }

    /// `answer` is not 0.
    pub async fn keep(
        &self,
        sale: SaleId,
        buyer: AccountId,
        id: ChallengeId,
        answer: u32,
    ) -> Result<(), Outage> {
        self.keeping.call((self.key(sale, buyer, id), answer)).await
    }

    /// Gives the answer to the first who asks, and to nobody after.
    pub async fn take(
        &self,
        sale: SaleId,
        buyer: AccountId,
        id: ChallengeId,
    ) -> Result<Option<u32>, Outage> {
        let answer = self.taking.call(self.key(sale, buyer, id)).await?;
        Ok((answer != 0).then_some(answer))
    }
}
