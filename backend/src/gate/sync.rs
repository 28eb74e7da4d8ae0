//! The gate follows the ledger. This one mechanism does settling, expiry, restock, warm-up and
//! recovery: an empty Redis is a gate at version 0, and an old snapshot is one at an old version.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use prometheus_client::metrics::gauge::Gauge;
use sqlx::PgPool;
use tokio::task::JoinHandle;
use uuid::Uuid;

use super::{Gate, Listeners, RETENTION, Scripts, Status, binary, read, record};
use crate::ids::{PurchaseKey, SaleId};
use crate::infra::batcher::Batcher;
use crate::infra::nats::Nats;
use crate::infra::redis::{Script, Value, script};
use crate::infra::telemetry::register;
use crate::infra::{Outage, Services, within};
use crate::ledger::Mode;
use crate::ledger::changes::{self, Page};
use crate::time::Timestamp;

const TOPIC: &str = "gate";
const MAX_SALES_AT_ONCE: usize = 4;
const SURVEY_TIMEOUT: Duration = Duration::from_secs(2);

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
    /// [`Gate::survey`] tries again.
    pub fn follow(&self, sale: SaleId) -> JoinHandle<()> {
        let syncs = self.syncs.clone();
        tokio::spawn(async move {
            loop {
                match syncs.call(sale).await.flatten() {
                    Ok(Progress::Behind) => {}
                    Ok(Progress::CaughtUp) => break,
                    Err(outage) => break tracing::debug!(%sale, "cannot sync the gate: {outage}"),
                }
            }
        })
    }

    /// Starts a sync for each current sale whose gate is behind, which covers a writer that died
    /// after its commit and a Redis that lost data. Returns what it found.
    pub async fn survey(&self, db: &PgPool) -> Result<Vec<(SaleId, Status)>, Outage> {
        let reading = async { Ok(changes::heads(db, Timestamp::now() - RETENTION).await?) };
        let heads = within(SURVEY_TIMEOUT, "PostgreSQL", reading).await?;
        let gates = try_join_all(heads.iter().map(|(sale, _)| self.status(*sale))).await?;
        let mut lag = 0;
        for ((sale, head), gate) in heads.iter().zip(&gates) {
            if gate.head != *head || !gate.ready {
                lag += (head.version - gate.head.version).max(0);
                self.follow(*sale);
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
) -> anyhow::Result<Batcher<SaleId, Result<Progress, Outage>>> {
    let syncer = Syncer {
        db: services.db.clone(),
        nats: services.nats.clone(),
        scripts: scripts.clone(),
        listeners: listeners.clone(),
    };
    let hearing = syncer.clone();
    services.nats.listen(TOPIC, move |ids| hearing.tell_listeners(ids.as_chunks().0)).await?;

    Ok(Batcher::new("sync", syncer, |syncer, sales: Vec<SaleId>| async move {
        let syncer = &syncer;
        let pages = stream::iter(sales.clone().into_iter().unique())
            .map(|sale| async move { (sale, syncer.apply_next_page(sale).await) })
            .buffer_unordered(MAX_SALES_AT_ONCE);
        let outcomes: HashMap<_, _> = pages.collect().await;
        Ok(sales.iter().map(|sale| outcomes[sale].clone()).collect())
    }))
}

impl Syncer {
    async fn apply_next_page(&self, sale: SaleId) -> Result<Progress, Outage> {
        let gate = read::status(&self.scripts, sale).await?;
        let Some(page) = changes::after(&self.db, sale, &gate.head).await? else {
            return Ok(Progress::CaughtUp);
        };
        let expires_at = page.terms.ends_at + RETENTION;
        if expires_at <= Timestamp::now() || gate.ready && gate.head == page.head {
            return Ok(Progress::CaughtUp);
        }

        let entries: Vec<_> = page.rows.iter().map(record::pack_row).collect();
        let mut args: Vec<Value> = vec![
            gate.head.epoch.into(),
            gate.head.version.into(),
            page.head.epoch.as_str().into(),
            page.head.version.into(),
            page.from.into(),
            page.to.into(),
            expires_at.millis().into(),
            binary(entries.into_flattened()),
        ];
        args.extend(state_fields(&page).flat_map(|(field, value)| [field, value]));
        if !self.scripts.run::<bool>(&SYNC, sale, args).await? {
            return Ok(Progress::Behind);
        }

        // Nobody is waiting on the old news in a rebuild.
        let news = page.rows.iter().filter(|_| gate.ready).map(|row| row.id.0);
        let ids: Vec<_> = std::iter::once(sale.0).chain(news).map(Uuid::into_bytes).collect();
        self.tell_listeners(&ids);
        self.nats.broadcast(TOPIC, ids.into_flattened().into());
        Ok(if page.to == page.head.version { Progress::CaughtUp } else { Progress::Behind })
    }

    /// `ids` are a sale's and then its changed purchases'.
    fn tell_listeners(&self, ids: &[[u8; record::ID_BYTES]]) {
        let Some((sale, keys)) = ids.split_first() else { return };
        let keys: Vec<_> = keys.iter().map(|key| PurchaseKey(Uuid::from_bytes(*key))).collect();
        for listener in self.listeners.read().iter() {
            listener(SaleId(Uuid::from_bytes(*sale)), &keys);
        }
    }
}

fn state_fields(page: &Page) -> impl Iterator<Item = (Value, Value)> {
    let terms = &page.terms;
    let flag = |on: bool| Value::from(i64::from(on));
    let draw_at = terms.draw_at.filter(|_| terms.mode == Mode::Draw);
    let sale = [
        ("published", flag(terms.published)),
        ("paused", flag(terms.paused)),
        ("starts_at", terms.starts_at.millis().into()),
        ("ends_at", terms.ends_at.millis().into()),
        ("per_buyer_limit", terms.per_buyer_limit.into()),
        ("waiting_list", flag(terms.waiting_list)),
        ("draw_at", draw_at.map_or("".into(), |at| at.millis().into())),
        ("drawn", flag(terms.drawn_at.is_some())),
    ];
    let variants = page.stock.iter().flat_map(|stock| {
        let owed_to_line = if terms.line_due && stock.waiters > 0 { stock.free } else { 0 };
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
