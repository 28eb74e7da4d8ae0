//! Whether a service answered when it was last asked. Callers that see it down fail at once,
//! instead of each waiting for a time-out of its own.

use std::sync::LazyLock;

use prometheus_client::metrics::gauge::Gauge;

use super::Outage;
use super::telemetry::{Labelled, register};

static UP: LazyLock<Labelled<1, Gauge>> =
    LazyLock::new(|| register("service_up", "1 while a service is answering", Labelled::default()));

#[derive(Clone)]
pub struct ServiceHealth {
    service: &'static str,
    up: Gauge,
}

impl ServiceHealth {
    /// For a service that has just answered.
    pub fn new(service: &'static str) -> Self {
        let health = Self { service, up: UP.get_or_create_owned(&[("service", service)]) };
        health.set(true);
        health
    }

    pub fn set(&self, up: bool) {
        self.up.set(up.into());
    }

    pub fn check(&self) -> Result<(), Outage> {
        if self.up.get() == 1 { Ok(()) } else { Err(Outage::new(self.service, "not answering")) }
    }
}
