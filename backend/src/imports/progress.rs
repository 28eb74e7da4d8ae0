//! How far an import has come, while its request is still being answered.

use std::sync::LazyLock;

use poem_openapi::Object;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::infra::Outage;
use crate::infra::redis::{Redis, Script, script};
use crate::types::ImportId;

static PROGRESS: LazyLock<Script> = script!("progress.lua");

#[derive(Object, Serialize, Deserialize)]
pub struct ImportProgress {
    /// Rows. None of them counts until the import's own answer has come.
    done: u32,
    total: u32,
}

pub struct Reporter<'a>(pub &'a Redis, pub Option<ImportId>);

impl Reporter<'_> {
    /// It does not wait, so a slow Redis leaves no transaction idle.
    pub fn report(&self, done: usize, total: usize) {
        let Self(redis, Some(id)) = *self else { return };
        let (redis, progress) = (
            redis.clone(),
            json!(ImportProgress { done: done as u32, total: total as u32 }).to_string(),
        );
        tokio::spawn(async move {
            redis
                .run::<Option<String>>(
                    &PROGRESS,
                    vec![redis.key("import", id)],
                    vec![progress.into()],
                )
                .await
        });
    }
}

pub async fn read(redis: &Redis, id: ImportId) -> Result<Option<ImportProgress>, Outage> {
    let stored: Option<String> =
        redis.run(&PROGRESS, vec![redis.key("import", id)], Vec::new()).await?;
    Ok(stored.and_then(|text| serde_json::from_str(&text).ok()))
}
