use sqlx::{PgConnection, PgExecutor, PgPool};

use super::{Latest, LegalPage, LegalPageKind};
use crate::types::markup::markdown_to_html;
use crate::types::{AccountId, OrderId};

pub(super) async fn latest(db: &PgPool) -> sqlx::Result<Vec<Latest>> {
    sqlx::query_as!(
        Latest,
        r#"select distinct on (kind) kind, version, markdown is not null as "is_shown!"
           from legal_pages order by kind, version desc"#
    )
    .fetch_all(db)
    .await
}

/// This version, or else the newest. Nothing if it is one that took the page down.
pub async fn find(
    db: impl PgExecutor<'_>,
    kind: LegalPageKind,
    version: Option<i32>,
) -> sqlx::Result<Option<LegalPage>> {
    let row = sqlx::query!(
        "select version, markdown, published_at from legal_pages
         where kind = $1 and version = coalesce($2, version) order by version desc limit 1",
        kind,
        version,
    );
    Ok(row.fetch_optional(db).await?.and_then(|row| {
        let (version, published_at, markdown) = (row.version, row.published_at, row.markdown?);
        Some(LegalPage { kind, version, published_at, html: markdown_to_html(&markdown), markdown })
    }))
}

/// Editors take turns. Readers do not wait.
pub async fn lock(tx: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::raw_sql("lock table legal_pages in exclusive mode").execute(tx).await.map(drop)
}

/// The time is cut to the millisecond, as a purchase's is.
pub async fn add_version(
    tx: &mut PgConnection,
    kind: LegalPageKind,
    markdown: Option<&str>,
) -> sqlx::Result<()> {
    let insert = sqlx::query!(
        "insert into legal_pages (kind, version, markdown, published_at)
         select $1, coalesce(max(version), 0) + 1, $2, date_trunc('milliseconds', clock_timestamp())
         from legal_pages where kind = $1",
        kind,
        markdown,
    );
    insert.execute(tx).await.map(drop)
}

/// Nothing if there is no such order, or if it is not that buyer's.
pub async fn terms_version(
    db: &PgPool,
    order: OrderId,
    buyer: Option<AccountId>,
) -> sqlx::Result<Option<Option<i32>>> {
    sqlx::query_scalar!(
        "select terms_version(purchase_id) from orders where id = $1 and buyer_id = coalesce($2, buyer_id)",
        order.0,
        buyer.map(|buyer| buyer.0),
    )
    .fetch_optional(db)
    .await
}
