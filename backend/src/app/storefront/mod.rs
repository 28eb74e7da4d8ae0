//! What is said of the shop as a whole, which draws on every other layer.

pub mod api;
mod head;
pub mod html;
pub mod readiness;
mod template;
pub mod visit;
