//! Telling others what has happened: buyers by mail and SMS, and the merchant's systems by webhook.

pub mod feed;
pub mod messages;
pub mod webhooks;
