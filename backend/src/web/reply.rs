//! Successful answers other than a plain 200.

use poem::http::StatusCode;
use poem::{IntoResponse, Response};
use poem_openapi::ApiResponse;
use poem_openapi::payload::Json;
use poem_openapi::registry::{MetaResponses, Registry};
use poem_openapi::types::ToJSON;

pub type Created<T> = Reply<201, T>;
pub type Accepted<T> = Reply<202, T>;

/// `T` as JSON, with the given status.
pub struct Reply<const STATUS: u16, T>(T);

impl<const STATUS: u16, T> Reply<STATUS, T> {
    pub fn new(body: T) -> Self {
        Self(body)
    }
}

impl<const STATUS: u16, T: ToJSON> IntoResponse for Reply<STATUS, T> {
    fn into_response(self) -> Response {
        let mut response = Json(self.0).into_response();
        response.set_status(StatusCode::from_u16(STATUS).unwrap_or_default());

        response
    }
}

impl<const STATUS: u16, T: ToJSON> ApiResponse for Reply<STATUS, T> {
    fn meta() -> MetaResponses {
        let mut meta = Json::<T>::meta();
        meta.responses[0].status = Some(STATUS);
        meta
    }

    fn register(registry: &mut Registry) {
        T::register(registry);
    }
}

#[derive(ApiResponse)]
pub enum NoContent {
    /// Done.
    #[oai(status = 204)]
    Done,
}
