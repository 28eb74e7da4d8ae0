//! Keeps the gate in step with the ledger, by applying the ledger's changes since the gate's version.
//!
//! Verdicts, expiry and restock all reach the gate this way, and so does recovery: an empty Redis is
//! a gate at version 0, and an old snapshot is a gate at an old version.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use prometheus_client::metrics::gauge::Gauge;
use sqlx::PgPool;
use tokio::task::JoinHandle;
use uuid::Uuid;

use super::{Gate, Listeners, RETENTION, Scripts, Status, Syncs, binary, read, record};
use crate::engine::ledger;
use crate::engine::ledger::changes::ChangeSet;
use crate::engine::ledger::{Head, Mode, Purchase, SaleState};
use crate::infra::batcher::Batcher;
use crate::infra::nats::Nats;
use crate::infra::redis::{Script, Value, script};
use crate::infra::telemetry::register;
use crate::infra::{Outage, Services, within};
use crate::types::{SaleId, Timestamp};

const TOPIC: &str = record::LAYOUT;
const MAX_SALES_AT_ONCE: usize = 4;
const QUERY_TIMEOUT: Duration = Duration::from_secs(2);

static SYNC: LazyLock<Script> = script!("layout.lua", "sync.lua");
static LAG: LazyLock<Gauge> = LazyLock::new(|| {
    register(
        "gate_lag_versions",
        "Ledger versions that the gates have yet to apply",
        Gauge::default(),
    )
});

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    CaughtUp,
    Behind,
}

impl Gate {
    /// Brings a sale's gate up to the ledger, in a task of its own. If that fails, the next
    /// [`Gate::sync_lagging`] tries again. Given the `changes` of a commit, it need not read them back.
    pub fn follow(&self, sale: SaleId, changes: Option<ChangeSet>) -> JoinHandle<()> {
        // Queued here and not in the task, so that change sets keep the order of their commits.
        let (mut step, syncs) = (self.syncs.call((sale, changes)), self.syncs.clone());
        tokio::spawn(async move {
            loop {
                match step.await.flatten() {
                    Ok(Progress::Behind) => step = syncs.call((sale, None)),
                    Ok(Progress::CaughtUp) => break,
                    Err(outage) => break tracing::debug!(%sale, "cannot sync the gate: {outage}"),
                }
            }
        })
    }

    /// Starts a sync for each current sale whose gate is behind, which covers a writer that died
    /// after its commit and a Redis that lost data. Returns what it found.
    pub async fn sync_lagging(&self, db: &PgPool) -> Result<Vec<(SaleId, Status)>, Outage> {
        let reading = async { Ok(ledger::changes::heads(db, Timestamp::now() - RETENTION).await?) };
        let heads = within(QUERY_TIMEOUT, "PostgreSQL", reading).await?;
        let gates = try_join_all(heads.iter().map(|(sale, _)| self.status(*sale))).await?;
        let mut lag = 0;
        for ((sale, head), gate) in heads.iter().zip(&gates) {
            if gate.head != *head || !gate.ready {
                lag += (head.version - gate.head.version).max(0);
                self.follow(*sale, None);
            }
        }
        LAG.set(lag);
        Ok(heads.into_iter().map(|(sale, _)| sale).zip(gates).collect())
    }
}

#[derive(Clone)]
struct Syncer {
    db: PgPool,
    nats: Nats,
    scripts: Scripts,
    listeners: Listeners,
}

/// All who want a sale synced while one sync is in flight share the next.
pub(super) async fn start(
    services: &Services,
    scripts: &Scripts,
    listeners: &Listeners,
) -> anyhow::Result<Syncs> {
    let syncer = Syncer {
        db: services.db.clone(),
        nats: services.nats.clone(),
        scripts: scripts.clone(),
        listeners: listeners.clone(),
    };
    let receiver = syncer.clone();
    services.nats.listen(TOPIC, move |message| receiver.tell_listeners(&message)).await?;

    Ok(Batcher::new(
        "sync",
        syncer,
        |syncer, requests: Vec<(SaleId, Option<ChangeSet>)>| async move {
            let syncer = &syncer;
            let sales: Vec<_> = requests.iter().map(|(sale, _)| *sale).collect();
            let offers = requests.into_iter().into_group_map().into_iter();
            let offers = offers.map(|(sale, sets)| async move { (sale, syncer.offer(sets).await) });
            let mut outcomes: HashMap<_, _> = join_all(offers).await.into_iter().collect();

            let behind =
                outcomes.iter().filter(|(_, outcome)| matches!(outcome, Ok(Progress::Behind)));
            let sets = stream::iter(behind.map(|(sale, _)| *sale).collect_vec())
                .map(|sale| async move { (sale, syncer.read_and_apply(sale).await) })
                .buffer_unordered(MAX_SALES_AT_ONCE);
            outcomes.extend(sets.collect::<Vec<_>>().await);
            Ok(sales.iter().map(|sale| outcomes[sale].clone()).collect())
        },
    ))
}

impl Syncer {
    /// The gate takes a commit's own changes if it has every version before that one.
    async fn offer(&self, sets: Vec<Option<ChangeSet>>) -> Result<Progress, Outage> {
        let mut progress = Progress::CaughtUp;
        for changes in sets {
            let taken = match changes {
                Some(changes) => {
                    let before = Head { version: changes.from, ..changes.state.head.clone() };
                    self.apply(&changes, before, true).await?
                }
                None => false,
            };
            progress = if taken { progress } else { Progress::Behind };
        }
        Ok(progress)
    }

    async fn read_and_apply(&self, sale: SaleId) -> Result<Progress, Outage> {
        let gate = read::status(&self.scripts, sale).await?;
        let Some(changes) = ledger::changes::after(&self.db, sale, &gate.head).await? else {
            return Ok(Progress::CaughtUp);
        };
        let SaleState { head, terms, .. } = &changes.state;
        if terms.ends_at + RETENTION <= Timestamp::now() || gate.ready && gate.head == *head {
            return Ok(Progress::CaughtUp);
        }
        // A rebuild does not broadcast old verdicts, because no poll is waiting for them.
        let caught_up =
            self.apply(&changes, gate.head, gate.ready).await? && changes.to == head.version;
        Ok(if caught_up { Progress::CaughtUp } else { Progress::Behind })
    }

    /// False if the gate is no longer where it was `seen`.
    async fn apply(
        &self,
        changes: &ChangeSet,
        seen: Head,
        broadcast_verdicts: bool,
    ) -> Result<bool, Outage> {
        let ChangeSet { state, from, to, rows } = changes;
        let entries = rows.iter().map(record::pack_row).collect_vec().into_flattened();
        let message =
            [&state.id.0.as_bytes()[..], if broadcast_verdicts { &entries[..] } else { &[] }]
                .concat();
        let mut args: Vec<Value> = vec![
            seen.epoch.into(),
            seen.version.into(),
            state.head.epoch.as_str().into(),
            state.head.version.into(),
            (*from).into(),
            (*to).into(),
            (state.terms.ends_at + RETENTION).millis().into(),
            binary(entries),
        ];
        args.extend(state_fields(state, *to).flat_map(|(field, value)| [field, value]));
        let applied = self.scripts.run(&SYNC, state.id, args).await?;
        if applied {
            self.tell_listeners(&message);
            self.nats.broadcast(TOPIC, message.into());
        }
        Ok(applied)
    }

    /// `message` is a sale's id and then the entries of its changed purchases.
    fn tell_listeners(&self, message: &[u8]) {
        let Some((sale, entries)) = message.split_first_chunk() else { return };
        let sale = SaleId(Uuid::from_bytes(*sale));
        let records =
            entries.chunks_exact(record::ENTRY_BYTES).map(|entry| &entry[record::ID_BYTES..]);
        let changed: Vec<Purchase> =
            records.filter_map(|record| record::unpack_purchase(sale, record, None)).collect();
        for listener in self.listeners.read().iter() {
            listener(sale, &changed);
        }
    }
}

/// For a gate that has the purchases up to `version`.
fn state_fields(state: &SaleState, version: i64) -> impl Iterator<Item = (Value, Value)> {
    let rules = &state.rules;
    let flag = |on: bool| Value::from(i64::from(on));
    // A gate that lacks an earlier version may still hold a winner as waiting.
    let line_ended = state.line_ended_in.is_some_and(|ended_in| ended_in <= version);

    let sale = [
        ("published", flag(state.terms.published)),
        ("paused", flag(state.terms.paused)),
        ("opens_at", state.terms.opens_at().millis().into()),
        ("ends_at", state.terms.ends_at.millis().into()),
        ("per_buyer_limit", rules.per_buyer_limit.into()),
        ("waiting_list", flag(rules.waiting_list)),
        ("fair_start", flag(rules.mode == Mode::FairStart)),
        ("draw_at", rules.draw_at.map_or("".into(), |at| at.millis().into())),
        ("drawn", flag(rules.drawn)),
        ("line_ended", flag(line_ended)),
    ];
    let variants = state.stock.iter().flat_map(move |stock| {
        let owed_to_line = stock.owed_to_line(rules);
        let counts = [
            ("free:", stock.free - owed_to_line),
            ("unpaid:", stock.unpaid + owed_to_line),
            ("waiters:", if line_ended { 0 } else { stock.waiters }),
        ];
        counts.map(|(name, count)| {
            (binary([name.as_bytes(), stock.id.0.as_bytes()].concat()), count.into())
        })
    });
    sale.into_iter().map(|(field, value)| (field.into(), value)).chain(variants)
}
