//! Holds draws, finishes serving long lines, and closes the lines of ended sales. Every step is one
//! transaction that is safe to repeat, so any number of nodes may do it and any may die.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::PgPool;

use super::Draws;
use super::store::{self, DueLine};
use crate::buying::purchases::{Drain, Queue, Settler};
use crate::catalog::sales::SaleCache;
use crate::engine::gate::{self, Gate};
use crate::engine::ledger::{self, Ledger};
use crate::infra::tasks::Tasks;
use crate::types::{SaleId, Timestamp};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A draw waits this long after `draw_at`, and then for as long as an entry is still on its way.
const DRAW_GRACE: Duration = Duration::from_millis(500);

/// How long after `draw_at` a draw waits for a queue that does not answer.
const MAX_WAIT_FOR_QUEUE: Duration = Duration::from_secs(30);

pub struct LineScheduler {
    db: PgPool,
    ledger: Ledger,
    gate: Gate,
    queue: Queue,
    settler: Settler,
    /// One for each draw that is due.
    drains: Mutex<HashMap<SaleId, Drain>>,
}

impl LineScheduler {
    pub fn start(
        db: &PgPool,
        ledger: &Ledger,
        gate: &Gate,
        (queue, settler): (&Queue, &Settler),
        tasks: &Tasks,
    ) {
        let (db, ledger, gate, queue) = (db.clone(), ledger.clone(), gate.clone(), queue.clone());
        let scheduler = Arc::new(Self {
            db,
            ledger,
            gate,
            queue,
            settler: settler.clone(),
            drains: Mutex::default(),
        });
        tasks.every("advance the lines", LOOK_EVERY, scheduler, |scheduler| async move {
            let step = |sale, line| scheduler.step(sale, line);
            Ok(ledger::work_through(|| scheduler.due(), step).await?)
        });
    }

    async fn due(&self) -> sqlx::Result<Vec<(SaleId, DueLine)>> {
        let lines = store::due_lines(&self.db, DRAW_GRACE).await?;
        self.drains.lock().retain(|sale, _| lines.iter().any(|line| line.id == *sale));
        Ok(lines.into_iter().map(|line| (line.id, line)).collect())
    }

    /// False if no step can be taken yet.
    async fn step(&self, sale: SaleId, line: DueLine) -> sqlx::Result<bool> {
        if let Some(draw_at) = line.draw_at
            && !self.all_entries_are_in(sale, draw_at).await
        {
            return Ok(false);
        }
        let Some(mut lock) = self.ledger.lock_for_job(sale).await? else { return Ok(false) };
        if line.draw_at.is_some() {
            if lock.draw().await? {
                Draws::invalidate(lock.transaction(), sale);
                SaleCache::invalidate(lock.transaction(), sale);
            }
        } else if line.ended {
            lock.close_line().await?;
        }
        lock.commit().await.map(|()| true)
    }

    /// Asks both the gate and the queue, since either may have lost its data. The gate must answer.
    /// If the queue does not, the draw in the end goes ahead on the gate's answer alone.
    async fn all_entries_are_in(&self, sale: SaleId, draw_at: Timestamp) -> bool {
        // The database found the draw due, but entries close by the gate's clock.
        if Timestamp::now() < draw_at + DRAW_GRACE {
            return false;
        }
        let Ok(gate) = self.gate.status(sale).await else { return false };
        let gate_is_clear = if gate.ready {
            gate.entering == 0
        } else {
            draw_at + gate::RETENTION < Timestamp::now()
        };
        if !gate_is_clear {
            return false;
        }
        let mut drain = self.drains.lock().get(&sale).copied().unwrap_or_default();
        let drained = drain.advance((&self.queue, &self.settler), sale, draw_at + DRAW_GRACE).await;
        self.drains.lock().insert(sale, drain);
        drained.unwrap_or_else(|_| draw_at + MAX_WAIT_FOR_QUEUE < Timestamp::now())
    }
}
