use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::PgPool;

use crate::infra::Transaction;
use crate::infra::cache::{Cached, Policy};
use crate::types::AccountId;

/// Which names exist. Every write here invalidates the names that it touches.
pub const PICTURES: Policy = Policy {
    name: "picture",
    capacity: 100_000,
    fresh: Duration::from_secs(600),
    max_age: Duration::from_secs(1800),
};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Avatar,
    WithSmallCopy,
    WithoutSmallCopy,
}

impl Cached for Kind {}

pub struct Avatar {
    pub(super) account: AccountId,
    pub(super) name: String,
    pub(super) file: Vec<u8>,
}

pub async fn kinds(db: PgPool, names: Vec<String>) -> sqlx::Result<HashMap<String, Kind>> {
    let rows = sqlx::query!(
        r#"select name, avatar_of, small is not null as "has_small!" from pictures where name = any($1)"#,
        &names
    );
    let kinds =
        rows.fetch_all(&db).await?.into_iter().map(|row| match (row.avatar_of, row.has_small) {
            (Some(_), _) => (row.name, Kind::Avatar),
            (None, true) => (row.name, Kind::WithSmallCopy),
            (None, false) => (row.name, Kind::WithoutSmallCopy),
        });
    Ok(kinds.collect())
}

pub async fn load(db: &PgPool, name: &str, small: bool) -> sqlx::Result<Option<Vec<u8>>> {
    let file = sqlx::query_scalar!(
        "select case when $2 then small else content end from pictures where name = $1",
        name,
        small
    );
    Ok(file.fetch_optional(db).await?.flatten())
}

pub async fn save(tx: &mut Transaction, name: &str, file: &[u8], small: &[u8]) -> sqlx::Result<()> {
    PICTURES.invalidate(tx, [name]);
    let insert = sqlx::query!(
        "insert into pictures (name, content, small) values ($1, $2, $3)
         on conflict (name) do update set unused_since = null",
        name,
        file,
        small
    );
    insert.execute(&mut **tx).await.map(drop)
}

/// The name and the file of one such picture.
pub async fn without_small_copy(db: &PgPool) -> sqlx::Result<Option<(String, Vec<u8>)>> {
    let row = sqlx::query!(
        "select name, content from pictures where small is null and avatar_of is null limit 1"
    );
    Ok(row.fetch_optional(db).await?.map(|row| (row.name, row.content)))
}

pub async fn save_small_copy(tx: &mut Transaction, name: &str, small: &[u8]) -> sqlx::Result<()> {
    PICTURES.invalidate(tx, [name]);
    let update = sqlx::query!(
        "update pictures set small = $2 where name = $1 and small is null",
        name,
        small
    );
    update.execute(&mut **tx).await.map(drop)
}

/// Puts it in the place of the account's earlier one. `tx` must hold the account's lock.
pub async fn save_avatar(tx: &mut Transaction, avatar: &Avatar) -> sqlx::Result<()> {
    delete_avatar(tx, avatar.account).await?;
    PICTURES.invalidate(tx, [&avatar.name]);
    let insert = sqlx::query!(
        "insert into pictures (name, content, avatar_of) values ($1, $2, $3)",
        avatar.name,
        avatar.file,
        avatar.account.0
    );
    insert.execute(&mut **tx).await.map(drop)
}

/// `tx` must hold the account's lock.
pub async fn delete_avatar(tx: &mut Transaction, account: AccountId) -> sqlx::Result<()> {
    let deleted =
        sqlx::query_scalar!("delete from pictures where avatar_of = $1 returning name", account.0);
    let name = deleted.fetch_optional(&mut **tx).await?;
    PICTURES.invalidate(tx, name);
    Ok(())
}
