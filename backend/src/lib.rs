//! A flash-sale server. `docs/architecture.md` maps these modules and follows a purchase through them.

pub mod access;
pub mod accounts;
pub mod app;
pub mod audit;
pub mod bench;
pub mod catalog;
pub mod cli;
pub mod clock;
pub mod config;
pub mod gate;
pub mod home;
pub mod ids;
pub mod infra;
pub mod ledger;
pub mod limits;
pub mod line;
pub mod money;
pub mod pictures;
pub mod purchases;
pub mod sales;
pub mod shop;
pub mod stack;
pub mod time;
pub mod web;
mod wire;
