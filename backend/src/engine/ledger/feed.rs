//! Reading events in one order, so that a reader misses none.
//!
//! Transactions commit in another order than they write, so an event gets its position only after it
//! has committed, from one caller at a time. Readers see only events that have one. Positions keep
//! up with the clock, so a database that is restored from a backup gives out none a second time.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sqlx::{PgExecutor, PgPool};
use uuid::Uuid;

use super::EventType;
use crate::types::wire::string_on_the_wire;
use crate::types::{EventId, Timestamp};

/// The advisory lock of whoever gives out positions.
const POSITIONS: i64 = 0x6665_6564;

/// An event as it is stored, and as a webhook's job holds it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Event {
    pub id: EventId,
    #[serde(rename = "type")]
    pub kind: EventType,
    pub at: Timestamp,
    /// The id of the order or the sale.
    pub subject: Uuid,
}

/// The row that a reader has come to, and how many of that row's events it has had.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cursor(i64, u32);

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.0, self.1)
    }
}

impl FromStr for Cursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let parsed = text
            .split_once('-')
            .and_then(|(row, had)| Some(Self(row.parse().ok()?, had.parse().ok()?)));
        parsed.ok_or("is not from this feed")
    }
}

string_on_the_wire!(Cursor, "cursor");

/// Gives the events that have been committed their positions.
pub async fn catch_up(db: &PgPool) -> sqlx::Result<()> {
    let waiting = sqlx::query_scalar!("select id from events where position is null limit 1");
    if waiting.fetch_optional(db).await?.is_none() {
        return Ok(());
    }
    let mut tx = db.begin().await?;
    sqlx::query!("select pg_advisory_xact_lock($1)", POSITIONS).execute(&mut *tx).await?;
    sqlx::query!(
        "update events set position = 1 + number - (select min(number) from events where position is null)
             + greatest(
                 (select position from events where position > 0 order by position desc limit 1),
                 (extract(epoch from now()) * 1000000)::bigint)
         where position is null")
    .execute(&mut *tx)
    .await?;
    tx.commit().await
}

/// The cursor after all that has happened so far.
pub async fn end(db: &PgPool) -> sqlx::Result<Cursor> {
    catch_up(db).await?;
    let last = sqlx::query_scalar!(
        "select position from events where position > 0 order by position desc limit 1"
    );
    let last = last.fetch_optional(db).await?.flatten();
    Ok(Cursor(last.map_or(0, |last| last + 1), 0))
}

/// Up to `most` events after `cursor`, and the cursor after them.
pub async fn read(
    db: impl PgExecutor<'_>,
    mut cursor: Cursor,
    most: usize,
) -> sqlx::Result<(Vec<Event>, Cursor)> {
    let Cursor(start, had) = cursor;
    let rows = sqlx::query!(
        r#"select position as "position!", id, type as kind, at, subjects
           from (select position, id, type, at, subjects, sum(count) over (order by position) - count as earlier
                 from events where position >= $1 order by position limit $2::bigint + 1) as page
           where earlier < $2 + $3::bigint order by position"#,
        start,
        most as i64,
        i64::from(had),
    );
    let mut events = Vec::new();
    for row in rows.fetch_all(db).await? {
        // Only a newer node can read this one, and a reader must not pass it by.
        let Ok(kind) = row.kind.parse() else { break };
        let skipped = if row.position == start { had as usize } else { 0 };
        for (place, subject) in (0u32..).zip(row.subjects).skip(skipped).take(most - events.len()) {
            let id = EventId(Uuid::from_u128(row.id.as_u128().wrapping_add(place.into())));
            events.push(Event { id, kind, at: row.at, subject });
            cursor = Cursor(row.position, place + 1);
        }
    }
    Ok((events, cursor))
}
