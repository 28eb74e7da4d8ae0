//! The gate follows the ledger. This one mechanism does settling, expiry, restock, warm-up and
//! recovery: an empty Redis is a gate at version 0, and an old snapshot is one at an old version.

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
use crate::engine::ledger::changes::{self, ChangeSet};
use crate::engine::ledger::{Head, Mode, Purchase, SaleState};
use crate::infra::batcher::Batcher;
use crate::infra::nats::Nats;
use crate::infra::redis::{Script, Value, script};
use crate::infra::telemetry::register;
use crate::infra::{Outage, Services, within};
use crate::types::{SaleId, Timestamp};

const TOPIC: &str = "gate";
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
    /// [`Gate::sync_lagging`] tries again. A `page` that was just committed spares reading it back.
    pub fn follow(&self, sale: SaleId, page: Option<ChangeSet>) -> JoinHandle<()> {
        // Queued here and not in the task, so that pages keep the order of their commits.
        let (mut step, syncs) = (self.syncs.call((sale, page)), self.syncs.clone());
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
        let reading = async { Ok(changes::heads(db, Timestamp::now() - RETENTION).await?) };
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

/// All who want a sale synced while a page is in flight share the next page.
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
    let hearing = syncer.clone();
    services.nats.listen(TOPIC, move |news| hearing.tell_listeners(&news)).await?;

    Ok(Batcher::new(
        "sync",
        syncer,
        |syncer, wishes: Vec<(SaleId, Option<ChangeSet>)>| async move {
            let syncer = &syncer;
            let sales: Vec<_> = wishes.iter().map(|(sale, _)| *sale).collect();
            let offers = wishes.into_iter().into_group_map().into_iter();
            let offers =
                offers.map(|(sale, pages)| async move { (sale, syncer.offer(pages).await) });
            let mut outcomes: HashMap<_, _> = join_all(offers).await.into_iter().collect();

            let behind =
                outcomes.iter().filter(|(_, outcome)| matches!(outcome, Ok(Progress::Behind)));
            let pages = stream::iter(behind.map(|(sale, _)| *sale).collect_vec())
                .map(|sale| async move { (sale, syncer.read_next_page(sale).await) })
                .buffer_unordered(MAX_SALES_AT_ONCE);
            outcomes.extend(pages.collect::<Vec<_>>().await);
            Ok(sales.iter().map(|sale| outcomes[sale].clone()).collect())
        },
    ))
}

impl Syncer {
    /// The gate takes a commit's own page if it has every version before that one.
    async fn offer(&self, pages: Vec<Option<ChangeSet>>) -> Result<Progress, Outage> {
        let mut progress = Progress::CaughtUp;
        for page in pages {
            let taken = match page {
                Some(page) => {
                    let before = Head { version: page.from, ..page.state.head.clone() };
                    self.apply(&page, before, true).await?
                }
                None => false,
            };
            progress = if taken { progress } else { Progress::Behind };
        }
        Ok(progress)
    }

    async fn read_next_page(&self, sale: SaleId) -> Result<Progress, Outage> {
        let gate = read::status(&self.scripts, sale).await?;
        let Some(page) = changes::after(&self.db, sale, &gate.head).await? else {
            return Ok(Progress::CaughtUp);
        };
        let SaleState { head, ends_at, .. } = &page.state;
        if *ends_at + RETENTION <= Timestamp::now() || gate.ready && gate.head == *head {
            return Ok(Progress::CaughtUp);
        }
        // Nobody is waiting on the old news in a rebuild.
        let caught_up = self.apply(&page, gate.head, gate.ready).await? && page.to == head.version;
        Ok(if caught_up { Progress::CaughtUp } else { Progress::Behind })
    }

    /// False if the gate is no longer where it was `seen`.
    async fn apply(&self, page: &ChangeSet, seen: Head, is_news: bool) -> Result<bool, Outage> {
        let ChangeSet { state, from, to, rows } = page;
        let entries = rows.iter().map(record::pack_row).collect_vec().into_flattened();
        let news = [&state.id.0.as_bytes()[..], if is_news { &entries[..] } else { &[] }].concat();
        let mut args: Vec<Value> = vec![
            seen.epoch.into(),
            seen.version.into(),
            state.head.epoch.as_str().into(),
            state.head.version.into(),
            (*from).into(),
            (*to).into(),
            (state.ends_at + RETENTION).millis().into(),
            binary(entries),
        ];
        args.extend(state_fields(state).flat_map(|(field, value)| [field, value]));
        let applied = self.scripts.run(&SYNC, state.id, args).await?;
        if applied {
            self.tell_listeners(&news);
            self.nats.broadcast(TOPIC, news.into());
        }
        Ok(applied)
    }

    /// `news` is a sale's id and then the entries of its changed purchases.
    fn tell_listeners(&self, news: &[u8]) {
        let Some((sale, entries)) = news.split_first_chunk() else { return };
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

fn state_fields(state: &SaleState) -> impl Iterator<Item = (Value, Value)> {
    let rules = &state.rules;
    let flag = |on: bool| Value::from(i64::from(on));
    let draw_at = rules.draw_at.filter(|_| rules.mode == Mode::Draw);
    let sale = [
        ("published", flag(state.published)),
        ("paused", flag(state.paused)),
        ("starts_at", state.starts_at.millis().into()),
        ("ends_at", state.ends_at.millis().into()),
        ("per_buyer_limit", rules.per_buyer_limit.into()),
        ("waiting_list", flag(rules.waiting_list)),
        ("draw_at", draw_at.map_or("".into(), |at| at.millis().into())),
        ("drawn", flag(rules.drawn)),
    ];
    let variants = state.stock.iter().flat_map(|stock| {
        let owed_to_line = stock.owed_to_line(rules);
        let counts = [
            ("free:", stock.free - owed_to_line),
            ("unpaid:", stock.unpaid + owed_to_line),
            ("waiters:", stock.waiters),
        ];
        counts.map(|(name, count)| {
            (binary([name.as_bytes(), stock.id.0.as_bytes()].concat()), count.into())
        })
    });
    sale.into_iter().map(|(field, value)| (field.into(), value)).chain(variants)
}
