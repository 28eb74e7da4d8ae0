//! Rehearsing a sale: a [`Rig`] of throwaway services and real nodes, and a [`Crowd`] that buys from
//! it over HTTP with real sessions.

mod client;
mod crowd;
mod html;
mod report;
mod rig;

pub use self::client::Connection;
pub use self::crowd::Crowd;
pub use self::report::{Latency, Report};
pub use self::rig::Rig;
