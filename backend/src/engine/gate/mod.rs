//! The gate: a copy in Redis of a sale's ledger, plus the purchases on their way to it.
//!
//! It turns away those who cannot win and answers polls, so neither reaches PostgreSQL. Its decisions
//! are not final, and it can be lost at any moment: [`sync`] builds it again from the ledger.

mod admit;
mod read;
pub mod record;
mod scripts;
mod sync;

use std::time::Duration;

use parking_lot::RwLock;

pub use self::admit::Outcome;
use self::read::Question;
pub use self::read::{Status, Stock};
use self::record::Entry;
pub use self::record::Pass;
use self::scripts::{Reply, Scripts, binary};
use crate::engine::ledger::Purchase;
use crate::engine::ledger::changes::ChangeSet;
use crate::infra::batcher::Batcher;
use crate::infra::faults::Fault;
use crate::infra::{Outage, Services};
use crate::types::SaleId;

/// How long after a sale's end its gate is kept. Later questions go to the ledger.
pub const RETENTION: Duration = Duration::from_secs(24 * 3600);

type Listener = Box<dyn Fn(SaleId, &[Purchase]) + Send + Sync>;
type Listeners = std::sync::Arc<RwLock<Vec<Listener>>>;
type Syncs = Batcher<(SaleId, Option<ChangeSet>), Result<sync::Progress, Outage>>;

#[derive(Clone)]
pub struct Gate {
    scripts: Scripts,
    checks: Batcher<(SaleId, Entry), Reply>,
    look_ups: Batcher<(SaleId, Question), Reply>,
    syncs: Syncs,
    listeners: Listeners,
}

impl Gate {
    pub async fn new(services: &Services) -> anyhow::Result<Self> {
        let scripts = Scripts(services.redis.clone());
        let listeners = Listeners::default();
        Ok(Self {
            checks: Batcher::new("check", scripts.clone(), |scripts, batch| async move {
                Ok(admit::run(&scripts, batch).await)
            }),
            look_ups: Batcher::new("poll", scripts.clone(), |scripts, batch| async move {
                Ok(read::look_up(&scripts, batch).await)
            }),
            syncs: sync::start(services, &scripts, &listeners).await?,
            scripts,
            listeners,
        })
    }

    /// False while Redis is full. The gate then answers, but takes no changes from the ledger.
    pub fn is_current(&self) -> bool {
        !Fault::RedisFull.is_present()
    }

    /// Calls `listener` when any node has brought a sale's gate forward, with the purchases that
    /// changed as they were committed. It is a hint: a call may be missed.
    pub fn on_change(&self, listener: impl Fn(SaleId, &[Purchase]) + Send + Sync + 'static) {
        self.listeners.write().push(Box::new(listener));
    }
}
