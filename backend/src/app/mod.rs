//! The program: its commands, and the node that wires every other module together.

pub mod bench;
pub mod cli;
mod config;
mod demo;
mod node;
mod storefront;

pub use self::node::openapi_yaml;
