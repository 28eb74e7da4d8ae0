use std::sync::LazyLock;
use std::time::Duration;

use bytes::Bytes;
use sqlx::PgConnection;

use super::Idempotency;
use super::record::Digest;
use crate::access::account_actor;
use crate::infra::Outage;
use crate::infra::redis::{Script, script};
use crate::types::AccountId;
use crate::web::Result;

static SWAP: LazyLock<Script> = script!("swap.lua");

/// Where one key's record is kept.
pub struct Slot {
    pub id: Digest,
    pub actor: String,
    pub lifetime: Duration,
    pub in_redis: bool,
}

impl Idempotency {
    /// Returns the record that the slot then holds.
    pub(super) async fn put_if_free(&self, slot: &Slot, record: &[u8]) -> Result<Vec<u8>, Outage> {
        if slot.in_redis {
            return Ok(self.swap(slot, b"", record).await?.into());
        }
        let held = sqlx::query_scalar!(
            "insert into idempotency_records as old (id, actor, record, expires_at)
             values ($1, $2, $3, now() + make_interval(secs => $4))
             on conflict (id) do update set
                 record = case when old.expires_at > now() then old.record else excluded.record end,
                 expires_at = case when old.expires_at > now() then old.expires_at else excluded.expires_at end
             returning record",
            &slot.id,
            slot.actor,
            record,
            slot.lifetime.as_secs_f64(),
        );
        Ok(held.fetch_one(&self.db).await?)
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
        let statement = match answer {
            Some(answer) => sqlx::query!(
                "update idempotency_records set record = $3 where id = $1 and record = $2",
                &slot.id,
                claim,
                answer,
            ),
            None => sqlx::query!(
                "delete from idempotency_records where id = $1 and record = $2",
                &slot.id,
                claim
            ),
        };
        Ok(statement.execute(&self.db).await.map(drop)?)
    }

    async fn swap(&self, slot: &Slot, old: &[u8], new: &[u8]) -> Result<Bytes, Outage> {
        let key = self.redis.key(hex::encode(slot.id), "idempotency");
        let [old, new] = [old, new].map(|record| Bytes::copy_from_slice(record).into());
        self.redis
            .run(&SWAP, vec![key], vec![old, new, (slot.lifetime.as_millis() as i64).into()])
            .await
    }
}

pub async fn forget_account(tx: &mut PgConnection, account: AccountId) -> Result<()> {
    sqlx::query!("delete from idempotency_records where actor = $1", account_actor(account))
        .execute(tx)
        .await?;
    Ok(())
}
