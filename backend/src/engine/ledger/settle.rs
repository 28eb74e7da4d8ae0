//! Deciding admissions: one transaction of a few statements, however many there are and however
//! many sales they are for. It frees no units, so it never has the line to serve.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;
use sqlx::PgConnection;

use super::buyers::Buyers;
use super::changes::{ChangeSet, PurchaseRow};
use super::new_orders::NewOrder;
use super::row_locks::Wait;
use super::rules::{Decision, Holdings};
use super::{
    Admission, Ledger, LossReason, MAX_STAMPED, News, PurchaseStatus, SaleState, Ticket, state,
};
use crate::infra::Transaction;
use crate::types::{PurchaseId, SaleId, Timestamp};

/// Admissions in one transaction, over all of its sales.
const MAX_SETTLED: usize = 4 * MAX_STAMPED;

/// Admissions by sale, each sale's in order.
pub type Unsettled = HashMap<SaleId, VecDeque<Admission>>;

/// What to do about an admission that the ledger has already decided.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    Ignore,
    /// Stamp it again, because the gate still thinks it pending.
    Stamp,
}

/// A transaction that holds the locks of some sales, to decide their admissions.
pub struct Settlement {
    ledger: Ledger,
    tx: Transaction,
    states: Vec<SaleState>,
}

struct Verdict {
    sale: SaleId,
    admission: Admission,
    row: PurchaseRow,
}

impl Ledger {
    /// Locks those of `sales` that nobody holds, without waiting. `None` if there are none.
    pub async fn settlement_of_free(&self, sales: &[SaleId]) -> sqlx::Result<Option<Settlement>> {
        let (tx, locked) = self.row_locks.lock_free(sales).await?;
        if locked.is_empty() { Ok(None) } else { self.settlement(tx, &locked).await.map(Some) }
    }

    /// Waits for one sale's lock. No transaction waits for a sale while it holds another, so there is
    /// no deadlock. `None` if there is no such sale.
    pub async fn settlement_of(&self, sale: SaleId) -> sqlx::Result<Option<Settlement>> {
        let Some(tx) = self.row_locks.lock(sale, Wait::Long).await? else { return Ok(None) };
        self.settlement(tx, &[sale]).await.map(Some)
    }

    async fn settlement(&self, mut tx: Transaction, locked: &[SaleId]) -> sqlx::Result<Settlement> {
        let states = state::read(&mut tx, locked).await?;
        Ok(Settlement { ledger: self.clone(), tx, states })
    }
}

impl Settlement {
    /// Decides as many of each locked sale's admissions as fit, and once that is committed takes
    /// them out of `unsettled`. Returns the status of each new one, and when it was admitted.
    pub async fn settle(
        self,
        unsettled: &mut Unsettled,
        repeats: Repeats,
    ) -> sqlx::Result<Vec<(PurchaseStatus, Timestamp)>> {
        let Self { ledger, mut tx, mut states } = self;
        let share = (MAX_SETTLED / states.len().max(1)).clamp(1, MAX_STAMPED);
        let share_of = |sale| unsettled.get(&sale).into_iter().flatten().take(share);
        let asked = states.iter().flat_map(|state| {
            share_of(state.id).map(|admission| (admission.request.buyer, state.id))
        });
        let mut buyers = Buyers::read(&mut tx, asked.collect()).await?;

        let (mut verdicts, mut orders, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
        for state in &mut states {
            for (place, admission) in share_of(state.id).enumerate() {
                if buyers.add(admission.request.key) {
                    let holdings = buyers.holdings(admission.request.buyer, state.id);
                    let admission =
                        Admission { request: state.priced(admission.request), ..*admission };
                    let row = state.decide(&admission, place, holdings, &mut orders);
                    verdicts.push(Verdict { sale: state.id, admission, row });
                } else if repeats == Repeats::Stamp {
                    repeated.push(admission.request.key.0);
                }
            }
        }
        insert_purchases(&mut tx, &verdicts).await?;
        ledger.create_orders(&mut tx, &states, &orders).await?;
        let news = News::of_waiters(verdicts.iter().map(|verdict| &verdict.row));
        ledger.announce(&mut tx, news).await?;
        if !repeated.is_empty() {
            sqlx::query!(
                "update purchases set version = (select version from sales where id = sale_id) where id = any($1)",
                &repeated,
            )
            .execute(&mut *tx)
            .await?;
        }
        state::write_stock(&mut tx, &states).await?;
        tx.commit().await?;

        let decided =
            verdicts.iter().map(|verdict| (verdict.row.status, verdict.admission.admitted_at));
        let decided = decided.collect();
        let mut rows =
            verdicts.into_iter().map(|verdict| (verdict.sale, verdict.row)).into_group_map();
        for state in states {
            let SaleState { id: sale, head: super::Head { version, .. }, .. } = state;
            if let Some(admissions) = unsettled.get_mut(&sale) {
                admissions.drain(..share.min(admissions.len()));
            }
            let rows = rows.remove(&sale).unwrap_or_default();
            // Repeats are not in memory, so a version that stamped any has to be read back.
            let page = repeated.is_empty().then(|| ChangeSet {
                state,
                from: version - 1,
                to: version,
                rows,
            });
            (ledger.follower)(sale, page);
        }
        unsettled.retain(|_, admissions| !admissions.is_empty());
        Ok(decided)
    }
}

impl SaleState {
    /// Decides one admission, and counts it against the stock and the buyer for those that follow.
    fn decide(
        &mut self,
        admission: &Admission,
        place: usize,
        holdings: Option<&mut Holdings>,
        orders: &mut Vec<NewOrder>,
    ) -> PurchaseRow {
        let mut row = PurchaseRow {
            id: admission.request.key,
            buyer_id: admission.request.buyer,
            variant_id: admission.request.variant,
            quantity: admission.request.quantity,
            status: PurchaseStatus::Lost,
            reason: None,
            order_id: None,
            ticket: None,
            holds: false,
            lapsed: false,
            version: self.head.version,
        };
        let stock = self.stock.iter_mut().find(|stock| stock.id == admission.request.variant);
        let Some((holdings, stock)) = holdings.zip(stock) else {
            return PurchaseRow { reason: Some(LossReason::NotEligible), ..row };
        };
        let free = stock.free - stock.owed_to_line(&self.rules);
        match self.rules.decide(admission, *holdings, free) {
            Decision::Lose(reason) => return PurchaseRow { reason: Some(reason), ..row },
            Decision::Win => {
                let order = self.award(admission.request, self.terms.payment_window_seconds);
                (row.status, row.order_id) = (PurchaseStatus::Won, Some(order.id));
                orders.push(order);
            }
            waits @ (Decision::Enter | Decision::Join) => {
                stock.waiters += 1;
                row.status = PurchaseStatus::Waiting;
                row.ticket = Some(if waits == Decision::Enter {
                    Ticket::drawn(
                        &self.draw_seed,
                        PurchaseId { sale: self.id, key: admission.request.key },
                    )
                } else {
                    Ticket::on_arrival(self.head.version, place)
                });
            }
        }
        holdings.units += admission.request.quantity;
        PurchaseRow { holds: true, ..row }
    }
}

async fn insert_purchases(tx: &mut PgConnection, verdicts: &[Verdict]) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into purchases (sale_id, id, buyer_id, variant_id, quantity, unit_price, channel, admitted_at,
             status, reason, order_id, ticket, holds, version)
         select unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::uuid[]), unnest($4::uuid[]), unnest($5::int[]),
             unnest($6::bigint[]), unnest($7::channel[]), unnest($8::timestamptz[]), unnest($9::purchase_status[]),
             unnest($10::loss_reason[]), unnest($11::uuid[]), unnest($12::bytea[]), unnest($13::bool[]),
             unnest($14::bigint[])",
        column_of!(verdicts, |verdict| verdict.sale.0),
        column_of!(verdicts, |verdict| verdict.row.id.0),
        column_of!(verdicts, |verdict| verdict.row.buyer_id.0),
        column_of!(verdicts, |verdict| verdict.row.variant_id.0),
        column_of!(verdicts, |verdict| verdict.row.quantity),
        column_of!(verdicts, |verdict| verdict.admission.request.unit_price),
        column_of!(verdicts, |verdict| verdict.admission.request.channel) as _,
        column_of!(verdicts, |verdict| verdict.admission.admitted_at) as _,
        column_of!(verdicts, |verdict| verdict.row.status) as _,
        column_of!(verdicts, |verdict| verdict.row.reason) as _,
        column_of!(verdicts, |verdict| verdict.row.order_id) as _,
        column_of!(verdicts, |verdict| verdict.row.ticket) as _,
        column_of!(verdicts, |verdict| verdict.row.holds),
        column_of!(verdicts, |verdict| verdict.row.version),
    )
    .execute(tx)
    .await
    .map(drop)
}
