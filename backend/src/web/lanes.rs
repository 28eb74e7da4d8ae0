//! Bounds on the requests in progress. Each kind has its own, so that a flood of one kind sheds
//! only that kind, and a read that is answered from memory needs no room at all.

use std::sync::LazyLock;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;

use super::{Code, Result, Settings};
use crate::infra::telemetry::{Labelled, register};

const MAX_UPLOAD_BYTES_IN_FLIGHT: usize = 512 << 20;

static USED: LazyLock<Labelled<1, Gauge>> = LazyLock::new(|| {
    register("in_flight", "Requests in progress by lane; for uploads, bytes", Labelled::default())
});
static SHED: LazyLock<Labelled<1>> = LazyLock::new(|| {
    register("shed", "Requests refused because their lane was full", Labelled::default())
});

pub struct Lanes {
    pub reads: Lane,
    pub polls: Lane,
    pub writes: Lane,
    /// Requests with a large body, counted in bytes.
    pub uploads: Lane,
}

impl Lanes {
    pub fn new(settings: &Settings) -> Self {
        Self {
            reads: Lane::new("reads", settings.max_in_flight.get()),
            polls: Lane::new("polls", settings.max_polls.get()),
            writes: Lane::new("writes", settings.max_in_flight.get()),
            uploads: Lane::new("uploads", MAX_UPLOAD_BYTES_IN_FLIGHT),
        }
    }
}

pub struct Lane {
    used: Gauge,
    capacity: i64,
    shed: Counter,
}

/// Room in a lane, given back when this is dropped.
pub struct Place<'a> {
    lane: &'a Lane,
    size: i64,
}

impl Lane {
    fn new(name: &'static str, capacity: usize) -> Self {
        let label = [("lane", name)];
        let (used, shed) = (USED.get_or_create_owned(&label), SHED.get_or_create_owned(&label));
        Self { used, capacity: capacity.try_into().unwrap_or(i64::MAX), shed }
    }

    pub fn enter(&self, size: usize) -> Result<Place<'_>> {
        let place = Place { lane: self, size: size as i64 };
        if self.used.inc_by(place.size) + place.size > self.capacity {
            self.shed.inc();
            return Err(Code::Unavailable.into());
        }
        Ok(place)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.lane.used.dec_by(self.size);
    }
}
