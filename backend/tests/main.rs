//! The integration tests: one binary, on real PostgreSQL, Redis and NATS.

#![allow(clippy::unwrap_used)]

pub mod harness;

mod accounts;
mod backups;
mod bench;
mod buying;
mod caching;
mod catalog;
mod challenges;
mod desk;
mod fairness;
mod faults;
mod integrity;
mod isolation;
mod line;
mod live;
mod many_sales;
mod money;
mod operating;
mod overload;
mod pictures;
mod plans;
mod prices;
mod rules;
mod sales;
mod shop;
mod spec;
mod stack;
mod structure;
mod told;
mod up;
mod upgrade;
