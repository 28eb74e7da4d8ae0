use sqlx::{PgExecutor, PgPool};

use crate::types::AccountId;

pub async fn save(
    db: &PgPool,
    name: &str,
    content: &[u8],
    avatar_of: Option<AccountId>,
) -> sqlx::Result<()> {
    let insert = match avatar_of {
        None => sqlx::query!(
            "insert into pictures (name, content) values ($1, $2) on conflict do nothing",
            name,
            content
        ),
        Some(account) => sqlx::query!(
            "insert into pictures (name, content, avatar_of) values ($1, $2, $3)
             on conflict (avatar_of) do update set name = $1, content = $2, created_at = now()",
            name,
            content,
            account.0
        ),
    };
    insert.execute(db).await.map(drop)
}

pub async fn load(db: &PgPool, name: &str) -> sqlx::Result<Option<Vec<u8>>> {
    sqlx::query_scalar!("select content from pictures where name = $1", name)
        .fetch_optional(db)
        .await
}

/// Nodes and browsers that have a copy may go on showing it to whoever knows its URL.
pub async fn delete_avatar(db: impl PgExecutor<'_>, account: AccountId) -> sqlx::Result<()> {
    sqlx::query!("delete from pictures where avatar_of = $1", account.0).execute(db).await.map(drop)
}
