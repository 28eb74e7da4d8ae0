use poem_openapi::OpenApi;
use poem_openapi::payload::Json;
use sqlx::PgPool;

use super::store::{self, Activity};
use crate::access::Owner;
use crate::web::{Limit, Page, Query, Result, Tag};

pub struct Api {
    pub db: PgPool,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// List what staff and tokens have done
    ///
    /// Every change and every export of the last 400 days, the latest first.
    #[oai(path = "/admin/activity", method = "get", operation_id = "listActivity")]
    async fn list(
        &self,
        _owner: Owner,
        /// Only the entries of `account:<id>` or `token:<id>`.
        #[oai(validator(max_length = 100))]
        actor: Query<Option<String>>,
        cursor: Query<Option<i64>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Activity>>> {
        let entries = store::page(&self.db, actor.as_deref(), cursor.0, limit.0).await?;
        Ok(Json(Page::new(entries, limit.0, |entry| entry.id.clone())))
    }
}
