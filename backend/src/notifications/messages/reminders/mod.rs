//! Reminders before a sale. A crowd reads them from the cache, and its requests are written in
//! batches.

mod sending;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, PgPool};

pub(super) use self::sending::{UNSORTED, compose, keep_queueing};
use super::Messenger;
use crate::accounts::LoginKind;
use crate::infra::Outage;
use crate::infra::batcher::Batcher;
use crate::infra::cache::{Cache, Cached, Caches, Policy};
use crate::types::{AccountId, SaleId};
use crate::web::Result;

const WANTED: Policy = Policy {
    name: "reminders",
    capacity: 200_000,
    fresh: Duration::from_secs(300),
    max_age: Duration::from_secs(900),
};

#[derive(Serialize, Deserialize)]
struct Wanted(Vec<SaleId>);

impl Cached for Wanted {}

type Wish = (AccountId, SaleId, bool);

#[derive(Clone)]
pub struct Reminders {
    cache: Cache<AccountId, Wanted>,
    writer: Batcher<Wish, bool>,
}

impl Reminders {
    pub fn new(messenger: &Arc<Messenger>, caches: &Caches) -> Self {
        let cache = caches.stored(WANTED, load);
        let state = (messenger.clone(), cache.clone());
        let writer =
            Batcher::new("reminders", state, |(messenger, cache), wishes: Vec<Wish>| async move {
                let written = write(&messenger, &wishes).await?;
                written.iter().for_each(|(account, _)| cache.forget(*account));
                Ok(wishes
                    .into_iter()
                    .map(|(account, sale, _)| written.contains(&(account, sale)))
                    .collect())
            });
        Self { cache, writer }
    }

    pub(super) async fn is_wanted(&self, account: AccountId, sale: SaleId) -> Result<bool, Outage> {
        Ok(self.cache.get(&account).await?.is_some_and(|wanted| wanted.0.contains(&sale)))
    }

    /// False if the account asks for a reminder that could not be sent to it.
    pub(super) async fn set(
        &self,
        account: AccountId,
        sale: SaleId,
        wanted: bool,
    ) -> Result<bool, Outage> {
        self.writer.call((account, sale, wanted)).await
    }
}

async fn load(db: PgPool, accounts: Vec<AccountId>) -> sqlx::Result<HashMap<AccountId, Wanted>> {
    let rows = sqlx::query!(
        "select account_id, sale_id from reminders where account_id = any($1) and wanted",
        &accounts as &[AccountId]
    );
    let rows = rows.fetch_all(&db).await?.into_iter().map(|row| (row.account_id, row.sale_id));
    Ok(rows.into_group_map().into_iter().map(|(account, sales)| (account, Wanted(sales))).collect())
}

async fn write(
    messenger: &Messenger,
    wishes: &[Wish],
) -> sqlx::Result<HashSet<(AccountId, SaleId)>> {
    let latest = wishes.iter().rev().copied().unique_by(|(account, sale, _)| (*account, *sale));
    let (accounts, sales, wanted): (Vec<_>, Vec<_>, Vec<_>) = latest.multiunzip();
    let reaches = messenger.reaches();
    let mut tx = messenger.db.begin().await?;
    // The year allows for a sale that is put off. The order keeps two nodes from deadlocking.
    let rows = sqlx::query!(
        "insert into reminders (account_id, sale_id, wanted, expires_at)
         select account_id, sale_id, wanted, (select ends_at from sales where id = sale_id) + interval '1 year'
         from unnest($1::uuid[], $2::uuid[], $3::bool[]) as new (account_id, sale_id, wanted)
         where not wanted or (
             select case when login like '%@%' then $4 else login is not null and $5 end
             from accounts where id = account_id)
         order by account_id, sale_id
         on conflict (account_id, sale_id) do update set wanted = excluded.wanted
         returning account_id, sale_id",
        &accounts as _,
        &sales as _,
        &wanted,
        reaches.contains(&LoginKind::Email),
        reaches.contains(&LoginKind::Phone),
    )
    .fetch_all(&mut *tx)
    .await?;
    WANTED.invalidate_in(&mut tx, &accounts).await?;
    tx.commit().await?;
    Ok(rows.into_iter().map(|row| (row.account_id, row.sale_id)).collect())
}

pub async fn forget_account(tx: &mut PgConnection, account: AccountId) -> Result<()> {
    sqlx::query!("delete from reminders where account_id = $1", account.0).execute(tx).await?;
    Ok(())
}
