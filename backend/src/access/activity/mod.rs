//! The log of who did what. It covers every write and export of the staff's routes, which it finds by
//! their descriptions, so a new one cannot be missed.

pub mod api;
mod routes;
mod store;

pub use self::routes::Logged;
