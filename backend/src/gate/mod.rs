//! The gate: a copy in Redis of a sale's ledger, plus the purchases on their way to it.
//!
//! It turns away those who cannot win and answers polls, so neither reaches PostgreSQL. It decides
//! nothing for good and can be lost at any moment: [`sync`] builds it again from the ledger.

mod admit;
mod read;
pub mod record;
mod sync;

use std::time::Duration;

use parking_lot::RwLock;

pub use self::admit::Outcome;
pub use self::read::{Status, Stock};
use self::record::Entry;
use crate::ids::{AccountId, PurchaseKey, SaleId};
use crate::infra::batcher::{Batcher, by_group};
use crate::infra::redis::{FromValue, Redis, Script, Value};
use crate::infra::{Outage, Services};
use crate::ledger::Purchase;
use crate::ledger::changes::Page;

/// How long after a sale's end its gate is kept. Later questions go to the ledger.
pub const RETENTION: Duration = Duration::from_secs(24 * 3600);

type Listener = Box<dyn Fn(SaleId, &[Purchase]) + Send + Sync>;
type Listeners = std::sync::Arc<RwLock<Vec<Listener>>>;
type PerSale<I, O> = Batcher<(SaleId, I), Result<O, Outage>>;

#[derive(Clone)]
pub struct Gate {
    scripts: Scripts,
    checks: PerSale<Entry, bytes::Bytes>,
    look_ups: PerSale<(AccountId, Option<PurchaseKey>), Option<bytes::Bytes>>,
    syncs: PerSale<Option<Page>, sync::Progress>,
    listeners: Listeners,
}

impl Gate {
    pub async fn new(services: &Services) -> anyhow::Result<Self> {
        let scripts = Scripts(services.redis.clone());
        let listeners = Listeners::default();
        Ok(Self {
            checks: Batcher::new("check", scripts.clone(), |scripts, batch| async move {
                Ok(by_group(batch, |sale, entries| admit::run(&scripts, sale, entries)).await)
            }),
            look_ups: Batcher::new("poll", scripts.clone(), |scripts, batch| async move {
                Ok(by_group(batch, |sale, questions| read::look_up(&scripts, sale, questions))
                    .await)
            }),
            syncs: sync::start(services, &scripts, &listeners).await?,
            scripts,
            listeners,
        })
    }

    /// Calls `listener` when any node has brought a sale's gate forward, with the purchases that
    /// changed as they were committed. It is a hint: a call may be missed.
    pub fn on_change(&self, listener: impl Fn(SaleId, &[Purchase]) + Send + Sync + 'static) {
        self.listeners.write().push(Box::new(listener));
    }
}

/// Runs scripts on a sale's keys.
#[derive(Clone)]
struct Scripts(Redis);

impl Scripts {
    async fn run<R: FromValue>(
        &self,
        script: &Script,
        sale: SaleId,
        args: Vec<Value>,
    ) -> Result<R, Outage> {
        let keys = ["state", "buyers", "pending", "line"].map(|name| self.0.key(sale, name));
        self.0.run(script, keys.into(), args).await
    }
}

fn binary(bytes: impl Into<Vec<u8>>) -> Value {
    Value::Bytes(bytes.into().into())
}
