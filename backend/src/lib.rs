//! A flash-sale server. `docs/architecture.md` follows a purchase through these modules.
//!
//! They are listed from the lowest layer to the highest, and each imports only those before it.

pub mod types;

pub mod infra;

mod web;

mod access;

mod shop;

pub mod engine;

mod catalog;

mod accounts;

pub mod buying;

mod orders;

mod payments;

mod entrants;

mod imports;

mod notifications;

pub mod app;
