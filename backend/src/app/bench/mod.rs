//! Rehearsing a sale: a [`Rig`] of throwaway services and real nodes, and people who use it over HTTP
//! with real sessions. The [`visitors`] do all that the storefront does, and a [`Crowd`] only buys.

mod client;
mod cpu;
mod crowd;
mod html;
mod proxy;
mod report;
mod rig;
pub mod visitors;

pub use self::client::Connection;
pub use self::crowd::Crowd;
pub use self::report::{Latency, Report};
pub use self::rig::Rig;
