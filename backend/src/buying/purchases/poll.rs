//! Finding purchases, and waiting for their verdicts. The gate answers; the ledger is asked, in
//! batches, only when the gate cannot.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::catalog::sales::SaleCache;
use crate::engine::gate::{self, Gate};
use crate::engine::ledger::{Purchase, PurchaseStatus, changes};
use crate::infra::batcher::{Batcher, by_group};
use crate::infra::{Outage, Services};
use crate::types::{AccountId, PurchaseId, PurchaseKey, SaleId, Timestamp};
use crate::web::{Code, Result};

/// A waiting poll looks again this often, in case the broadcast was lost.
const RECHECK_EVERY: Duration = Duration::from_secs(1);

type Waiting = Arc<Mutex<HashMap<PurchaseKey, Arc<Signal>>>>;

/// What the polls of one purchase have heard.
#[derive(Default)]
struct Signal {
    changed: Notify,
    /// It is final, so whoever hears it need not look again.
    verdict: OnceLock<Purchase>,
}

#[derive(Clone)]
pub struct Verdicts {
    gate: Gate,
    sale_cache: SaleCache,
    ledger: Batcher<(SaleId, AccountId), Result<Vec<Purchase>, Outage>>,
    waiting: Waiting,
    closing: CancellationToken,
}

impl Verdicts {
    pub fn new(
        services: &Services,
        gate: &Gate,
        sale_cache: &SaleCache,
        closing: &CancellationToken,
    ) -> Self {
        let ledger = Batcher::new("ledger_poll", services.db.clone(), |db, batch| async move {
            let db = &db;
            let reading = by_group(batch, |sale, buyers: Vec<AccountId>| async move {
                let found =
                    changes::purchases_of(db, sale, &buyers).await?.into_iter().into_group_map();
                Ok(buyers
                    .iter()
                    .map(|buyer| found.get(buyer).cloned().unwrap_or_default())
                    .collect())
            });
            Ok(reading.await)
        });
        let waiting = Waiting::default();
        gate.on_change({
            let waiting = waiting.clone();
            move |_, changed| {
                let waiting = waiting.lock();
                for purchase in changed {
                    let Some(signal) = waiting.get(&purchase.id.key) else { continue };
                    if purchase.status.is_final() {
                        signal.verdict.get_or_init(|| purchase.clone());
                    }
                    signal.changed.notify_waiters();
                }
            }
        });
        Self {
            gate: gate.clone(),
            sale_cache: sale_cache.clone(),
            ledger,
            waiting,
            closing: closing.clone(),
        }
    }

    /// A buyer's purchases in a sale, or only the one with `key`.
    pub async fn in_sale(
        &self,
        sale: SaleId,
        buyer: AccountId,
        key: Option<PurchaseKey>,
    ) -> Result<Vec<Purchase>> {
        let outage = match self.gate.purchases(sale, buyer, key).await {
            Ok(Some(purchases)) if self.gate.is_current() => return Ok(purchases),
            Ok(Some(purchases)) => return Ok(self.updated(sale, buyer, purchases).await),
            Ok(None) => Outage::new("the gate", "is being built"),
            Err(outage) => outage,
        };
        let long_over = self.sale_cache.listing(sale).await?.sale.terms.ends_at + gate::RETENTION
            <= Timestamp::now();
        let mut decided = self.ledger.call((sale, buyer)).await??;
        decided.retain(|purchase| key.is_none_or(|key| key == purchase.id.key));
        // Without the gate there is no telling whether something is still queued.
        if decided.is_empty() && !long_over { Err(outage.into()) } else { Ok(decided) }
    }

    /// Brings purchases from a gate that cannot follow the ledger up to date, if the ledger answers.
    async fn updated(
        &self,
        sale: SaleId,
        buyer: AccountId,
        mut purchases: Vec<Purchase>,
    ) -> Vec<Purchase> {
        if purchases.iter().all(|purchase| purchase.status.is_final()) {
            return purchases;
        }
        for stored in self.ledger.call((sale, buyer)).await.flatten().unwrap_or_default() {
            let outdated = |old: &&mut Purchase| old.id == stored.id && old.status != stored.status;
            if let Some(old) = purchases.iter_mut().find(outdated) {
                *old = stored;
            }
        }
        purchases
    }

    pub async fn in_ledger(&self, buyer: AccountId, id: PurchaseId) -> Result<Option<Purchase>> {
        let decided = self.ledger.call((id.sale, buyer)).await??;
        Ok(decided.into_iter().find(|purchase| purchase.id == id))
    }

    pub async fn find(&self, buyer: AccountId, id: PurchaseId) -> Result<Purchase> {
        let found = self.in_sale(id.sale, buyer, Some(id.key)).await?;
        Ok(found.into_iter().find(|purchase| purchase.id == id).ok_or(Code::NotFound)?)
    }

    /// Waits up to `max_wait` for a queued purchase to become anything else.
    pub async fn wait(
        &self,
        buyer: AccountId,
        id: PurchaseId,
        max_wait: Duration,
    ) -> Result<Purchase> {
        if max_wait.is_zero() {
            return self.find(buyer, id).await;
        }
        let deadline = Instant::now() + max_wait;
        let watch = Watch::new(&self.waiting, id.key);
        loop {
            // Listening starts before the look, so a verdict between the two is not missed.
            let woken = watch.signal.changed.notified();
            let purchase = self.find(buyer, id).await?;
            let now = Instant::now();
            if purchase.status != PurchaseStatus::Queued
                || now >= deadline
                || self.closing.is_cancelled()
            {
                return Ok(purchase);
            }
            let _ = tokio::time::timeout_at(deadline.min(now + RECHECK_EVERY), woken).await;
            // The look above has shown that the purchase is this buyer's.
            if let Some(verdict) = watch.signal.verdict.get() {
                return Ok(verdict.clone());
            }
        }
    }
}

/// Keeps a purchase among those being waited for, until its last poll ends.
struct Watch<'a> {
    waiting: &'a Waiting,
    key: PurchaseKey,
    signal: Arc<Signal>,
}

impl<'a> Watch<'a> {
    fn new(waiting: &'a Waiting, key: PurchaseKey) -> Self {
        Self { waiting, key, signal: waiting.lock().entry(key).or_default().clone() }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let mut waiting = self.waiting.lock();
        // The reference is dropped under the lock, so exactly one poll finds that it was the last.
        drop(std::mem::take(&mut self.signal));
        if waiting.get(&self.key).is_some_and(|signal| Arc::strong_count(signal) == 1) {
            waiting.remove(&self.key);
        }
    }
}
