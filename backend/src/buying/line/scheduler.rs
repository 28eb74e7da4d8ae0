//! Holds draws, finishes serving long lines, and closes the lines of ended sales. Every step is one
//! transaction that is safe to repeat, so any number of nodes may do it and any may die.

use std::time::{Duration, Instant};

use sqlx::PgPool;

use super::Draws;
use super::store::{self, DueLine};
use crate::buying::purchases::Queue;
use crate::catalog::sales::SaleCache;
use crate::engine::gate::{self, Gate};
use crate::engine::ledger::Ledger;
use crate::infra::tasks::Tasks;
use crate::types::{SaleId, Timestamp};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A draw waits this long after `draw_at`, and then for as long as an entry is still on its way.
const DRAW_GRACE: Duration = Duration::from_secs(2);
const MAX_ROUND: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct LineScheduler {
    pub db: PgPool,
    pub ledger: Ledger,
    pub gate: Gate,
    pub queue: Queue,
    pub sale_cache: SaleCache,
    pub draws: Draws,
}

impl LineScheduler {
    pub fn start(self, tasks: &Tasks) {
        tasks.every("advance the lines", LOOK_EVERY, self, |scheduler| async move {
            let started = Instant::now();
            while scheduler.step().await? && started.elapsed() < MAX_ROUND {}
            Ok(())
        });
    }

    /// Takes one step for each sale that needs one. False if none could be taken.
    async fn step(&self) -> anyhow::Result<bool> {
        let mut stepped = false;
        for DueLine { id, draw_at, ended } in
            store::due_lines(&self.db, Timestamp::now() - DRAW_GRACE).await?
        {
            if let Some(draw_at) = draw_at
                && !self.all_entries_are_in(id, draw_at).await
            {
                continue;
            }
            let Some(mut lock) = self.ledger.lock(id).await? else { continue };
            if draw_at.is_some() {
                lock.draw().await?;
            } else if ended {
                lock.close_line().await?;
            }
            lock.commit().await?;
            if draw_at.is_some() {
                self.draws.changed(id).await?;
                self.sale_cache.changed(&[id]).await?;
            }
            stepped = true;
        }
        Ok(stepped)
    }

    /// Asks both holders of accepted purchases, since either may have lost its data. The gate must
    /// answer. A queue that does not is passed over, as the gate's word is then the best there is.
    async fn all_entries_are_in(&self, sale: SaleId, draw_at: Timestamp) -> bool {
        let Ok(gate) = self.gate.status(sale).await else { return false };
        let gate_is_clear = if gate.ready {
            gate.entering == 0
        } else {
            draw_at + gate::RETENTION < Timestamp::now()
        };
        let oldest_queued = self.queue.backlog().await.ok().and_then(|backlog| backlog.oldest);
        gate_is_clear && oldest_queued.is_none_or(|oldest| oldest > draw_at + DRAW_GRACE)
    }
}
