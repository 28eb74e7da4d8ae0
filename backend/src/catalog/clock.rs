//! The server's time, which pages count down by. No cacheable response holds a clock reading.

use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use crate::types::Timestamp;
use crate::web::{Result, Tag};

#[derive(Object)]
struct ServerTime {
    now: Timestamp,
}

pub struct Api;

#[OpenApi(tag = "Tag::Browsing")]
impl Api {
    /// Read the server's clock
    ///
    /// Count down to a sale by this clock, not the device's.
    #[oai(path = "/time", method = "get", operation_id = "getTime")]
    async fn time(&self) -> Result<Json<ServerTime>> {
        Ok(Json(ServerTime { now: Timestamp::now() }))
    }
}
