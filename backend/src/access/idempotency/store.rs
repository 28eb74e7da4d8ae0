//! Keeps a record in PostgreSQL or, for a pass, in Redis.

use std::sync::LazyLock;

use bytes::Bytes;

use super::Idempotency;
use super::claims::{self, Held, Progress, Slot};
use crate::infra::Outage;
use crate::infra::redis::{Script, script};

static SWAP: LazyLock<Script> = script!("swap.lua");

impl Idempotency {
    /// Returns what the slot then holds.
    pub(super) async fn put_if_free(&self, slot: &Slot, claim: &[u8]) -> Result<Held, Outage> {
        if slot.in_redis {
            let record = self.swap(slot, b"", claim).await?.into();
            return Ok(Held { record, progress: Progress::Running });
        }
        Ok(claims::put_if_free(&self.db, slot, claim).await?)
    }

    /// Exchanges a claim for its answer or, given none, frees the slot.
    pub(super) async fn replace(
        &self,
        slot: &Slot,
        claim: &[u8],
        answer: Option<Vec<u8>>,
    ) -> Result<(), Outage> {
        if slot.in_redis {
            return self.swap(slot, claim, &answer.unwrap_or_default()).await.map(drop);
        }
        Ok(claims::replace(&self.db, &slot.id, claim, answer).await?)
    }

    async fn swap(&self, slot: &Slot, old: &[u8], new: &[u8]) -> Result<Bytes, Outage> {
        let key = self.redis.key(hex::encode(slot.id), "idempotency");
        let [old, new] = [old, new].map(|record| Bytes::copy_from_slice(record).into());
        self.redis
            .run(&SWAP, vec![key], vec![old, new, (slot.lifetime.as_millis() as i64).into()])
            .await
    }
}
