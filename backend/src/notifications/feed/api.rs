use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use super::Event;
use crate::access::OrdersAdmin;
use crate::engine::ledger::feed::{self, Cursor};
use crate::web::{Limit, Query, Result, Tag};

#[derive(Object)]
struct EventPage {
    items: Vec<Event>,
    /// Keep it, and pass it as `cursor` next time. You have caught up when `items` is empty.
    next_cursor: Cursor,
}

pub struct Api {
    pub db: PgPool,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Read the feed of events
    ///
    /// The oldest comes first. A reader who follows `next_cursor` gets every event once, and an
    /// order's events in the order that they happened. Events are kept for 30 days.
    #[oai(path = "/admin/events", method = "get", operation_id = "listEvents")]
    async fn list(
        &self,
        _admin: OrdersAdmin,
        cursor: Query<Option<Cursor>>,
        limit: Query<Limit>,
    ) -> Result<Json<EventPage>> {
        feed::catch_up(&self.db).await?;
        let (events, next_cursor) =
            feed::read(&self.db, cursor.unwrap_or_default(), limit.size()).await?;
        Ok(Json(EventPage { items: super::render(&self.db, &events).await?, next_cursor }))
    }
}
