use itertools::Itertools;
use poem_openapi::Object;
use sqlx::PgPool;
use uuid::Uuid;

use crate::infra::Outage;
use crate::types::Timestamp;
use crate::web::Limit;

#[derive(Debug)]
pub struct NewEntry {
    pub at: Timestamp,
    pub actor: String,
    pub operation: &'static str,
    pub subject: Option<Uuid>,
    pub count: Option<i64>,
    pub finished: bool,
}

/// One thing that a member of staff or a token did.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct Activity {
    pub id: String,
    at: Timestamp,
    /// `account:<id>` or `token:<id>`.
    actor: String,
    actor_name: Option<String>,
    /// The `operationId` of the request, such as `refundOrder`.
    operation: String,
    /// The id of what it changed or made. For an export, the sale that it was limited to.
    subject: Option<String>,
    /// How many things a request for many changed.
    count: Option<i64>,
    /// False if the request was cut off, and so may or may not have taken effect.
    finished: bool,
}

/// Entries that cannot be stored go to the node's own log instead.
pub async fn record(db: PgPool, entries: Vec<NewEntry>) -> Result<Vec<()>, Outage> {
    let insert = sqlx::query!(
        "insert into activity (at, actor, operation, subject, count, finished)
         select unnest($1::timestamptz[]), unnest($2::text[]), unnest($3::text[]), unnest($4::uuid[]),
             unnest($5::bigint[]), unnest($6::bool[])",
        entries.iter().map(|entry| entry.at).collect_vec() as _,
        entries.iter().map(|entry| &*entry.actor).collect_vec() as _,
        entries.iter().map(|entry| entry.operation).collect_vec() as _,
        entries.iter().map(|entry| entry.subject).collect_vec() as _,
        entries.iter().map(|entry| entry.count).collect_vec() as _,
        &entries.iter().map(|entry| entry.finished).collect_vec(),
    );
    let stored = insert.execute(&db).await;
    stored.inspect_err(|error| {
        tracing::warn!(?entries, "cannot log the staff's activity: {error}")
    })?;
    Ok(vec![(); entries.len()])
}

/// The latest comes first.
pub async fn page(
    db: &PgPool,
    actor: Option<&str>,
    before: Option<i64>,
    limit: Limit,
) -> sqlx::Result<Vec<Activity>> {
    sqlx::query_as!(
        Activity,
        r#"select id::text as "id!", at as "at!", actor as "actor!", actor_name(actor), operation as "operation!",
               subject::text, count, finished as "finished!"
           from ((select * from activity where $1::text is null and id < $2 order by id desc limit $3)
               union all (select * from activity where actor = $1 and id < $2 order by id desc limit $3)) as found
           order by found.id desc"#,
        actor,
        before.unwrap_or(i64::MAX),
        limit.fetch(),
    )
    .fetch_all(db)
    .await
}
