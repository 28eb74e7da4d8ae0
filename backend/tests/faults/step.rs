//! The gaps between the steps of a purchase, each known by the message that would close it.

use flashsale::infra::stack::Service;
use flashsale::types::PurchaseId;

use super::link::Way::{self, Reply, Request};

#[derive(Clone, Copy, Debug, strum::VariantArray)]
pub enum Gap {
    BeforeGate,
    AfterGate,
    BeforePublish,
    AfterPublish,
    BeforeDelivery,
    InTransaction,
    BeforeCommit,
    AfterCommit,
    BeforeAcknowledging,
    BeforeSync,
    AfterSync,
}

impl Gap {
    /// Where to watch, and for what. A record starts with its purchase's key and then a status.
    pub fn pattern(self, purchase: PurchaseId) -> (Service, Vec<(Way, Vec<u8>)>) {
        let record = |status: &[u8]| [purchase.key.0.as_bytes(), status].concat();
        let (key, admitting, won) = (record(b""), record(b"A"), record(b"O"));
        let (answer, commit) = ((Reply, vec![]), (Request, b"COMMIT".to_vec()));
        match self {
            Self::BeforeGate => (Service::Redis, vec![(Request, admitting)]),
            Self::AfterGate => (Service::Redis, vec![(Request, admitting), (Reply, key)]),
            Self::BeforePublish => (Service::Nats, vec![(Request, admitting)]),
            Self::AfterPublish => (Service::Nats, vec![(Request, admitting), answer]),
            Self::BeforeDelivery => (Service::Nats, vec![(Reply, admitting)]),
            Self::InTransaction => (Service::Postgres, vec![(Request, key)]),
            Self::BeforeCommit => (Service::Postgres, vec![(Request, key), commit]),
            Self::AfterCommit => (Service::Postgres, vec![(Request, key), commit, answer]),
            Self::BeforeAcknowledging => {
                (Service::Nats, vec![(Reply, admitting), (Request, b"$JS.ACK".to_vec())])
            }
            Self::BeforeSync => (Service::Redis, vec![(Request, won)]),
            Self::AfterSync => (Service::Redis, vec![(Request, won), answer]),
        }
    }
}
