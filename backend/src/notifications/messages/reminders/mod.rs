//! Reminders before a sale. A crowd reads them from the cache, and its requests are written in
//! batches.

mod moves;
mod sending;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, PgPool};

pub(super) use self::moves::follow_start;
pub(super) use self::sending::{compose, keep_sending};
use super::Messenger;
use crate::accounts::LoginKind;
use crate::infra::batcher::Batcher;
use crate::infra::cache::{Cache, Cached, Caches, Policy};
use crate::infra::{Outage, Transaction};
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
    writer: Batcher<Wish, Result<bool, Outage>>,
}

impl Reminders {
    pub fn new(messenger: &Arc<Messenger>, caches: &Caches) -> Self {
        let cache = caches.stored(WANTED, load);
        let writer = Batcher::new("reminders", messenger.clone(), write);
        Self { cache, writer }
    }

    pub async fn is_wanted(&self, account: AccountId, sale: SaleId) -> Result<bool, Outage> {
        Ok(self.cache.get(&account).await?.is_some_and(|wanted| wanted.0.contains(&sale)))
    }

    /// False if the account asks for a reminder that could not be sent to it.
    pub(super) async fn set(
        &self,
        account: AccountId,
        sale: SaleId,
        wanted: bool,
    ) -> Result<bool, Outage> {
        self.writer.call((account, sale, wanted)).await?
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
    messenger: Arc<Messenger>,
    wishes: Vec<Wish>,
) -> Result<Vec<Result<bool, Outage>>, Outage> {
    let mut tx = Transaction::begin(&messenger.db).await?;
    // The foreign key would make the whole batch wait for a sale whose row someone holds outright.
    let reachable = sqlx::query_scalar!(
        "select id from sales where id = any($1) for key share skip locked",
        &wishes.iter().map(|(_, sale, _)| sale.0).unique().collect_vec(),
    );
    let reachable = reachable.fetch_all(&mut *tx).await?;
    let latest = wishes.iter().rev().copied().unique_by(|(account, sale, _)| (*account, *sale));
    let latest = latest.filter(|(_, sale, _)| reachable.contains(sale));
    let (accounts, sales, wanted): (Vec<_>, Vec<_>, Vec<_>) = latest.multiunzip();
    let reaches = messenger.reaches();
    // The year allows for a sale that is put off. The order keeps two nodes from deadlocking, and the
    // account's lock keeps it from being deleted meanwhile.
    let rows = sqlx::query!(
        "insert into reminders (account_id, sale_id, wanted, known_start, expires_at)
         select account_id, sale_id, wanted, starts_at, ends_at + interval '1 year'
         from unnest($1::uuid[], $2::uuid[], $3::bool[]) as new (account_id, sale_id, wanted),
             lateral (select starts_at, ends_at from sales where id = sale_id limit 1) as sale
         where (select not wanted or case when coalesce(login, email) like '%@%' then $4 else login is not null and $5 end
                from accounts where id = account_id and deleted_at is null for key share)
         order by account_id, sale_id
         on conflict (account_id, sale_id) do update
             set wanted = excluded.wanted, known_start = excluded.known_start, expires_at = excluded.expires_at,
                 sent = reminders.sent and reminders.known_start is not distinct from excluded.known_start
         returning account_id, sale_id",
        &accounts as _,
        &sales as _,
        &wanted,
        reaches.contains(&LoginKind::Email),
        reaches.contains(&LoginKind::Phone),
    )
    .fetch_all(&mut *tx)
    .await?;
    WANTED.invalidate(&mut tx, rows.iter().map(|row| row.account_id));
    tx.commit().await?;
    let written: HashSet<_> = rows.into_iter().map(|row| (row.account_id, row.sale_id)).collect();
    let outcome = |(account, sale, _)| match reachable.contains(&sale) {
        true => Ok(written.contains(&(account, sale))),
        false => Err(Outage::new("the sale", "is locked")),
    };
    Ok(wishes.into_iter().map(outcome).collect())
}

pub(super) async fn cancel_all(db: &PgPool, account: AccountId) -> sqlx::Result<()> {
    let mut tx = Transaction::begin(db).await?;
    // The order is that in which requests lock these rows.
    let cancel = sqlx::query!(
        "update reminders set wanted = false where account_id = $1 and sale_id = any(array(
             select sale_id from reminders where account_id = $1 and wanted order by sale_id for update))",
        account.0
    );
    if cancel.execute(&mut *tx).await?.rows_affected() > 0 {
        WANTED.invalidate(&mut tx, [account]);
    }
    tx.commit().await
}

pub async fn forget_account(tx: &mut PgConnection, account: AccountId) -> Result<()> {
    sqlx::query!("delete from reminders where account_id = $1", account.0).execute(tx).await?;
    Ok(())
}
