//! Deciding a batch of admissions: a few statements, however many there are.

use std::collections::{HashMap, HashSet};

use super::orders::NewOrder;
use super::rules::{Decision, Standing};
use super::{Admission, LossReason, PurchaseStatus, SaleLock, Ticket};
use crate::access::Channel;
use crate::ids::{AccountId, OrderId, PurchaseId, PurchaseKey};
use crate::time::Timestamp;

/// What to do about an admission that the ledger has already decided.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    Ignore,
    /// Stamp it again, because the gate still thinks it pending.
    Stamp,
}

/// What some buyers have in the locked sale.
pub(super) struct Buyers {
    /// Has no entry for an account that is blocked or gone.
    pub standings: HashMap<AccountId, Standing>,
    purchases: HashSet<PurchaseKey>,
}

struct Verdict<'a> {
    admission: &'a Admission,
    status: PurchaseStatus,
    reason: Option<LossReason>,
    order: Option<OrderId>,
    ticket: Option<Ticket>,
}

impl SaleLock {
    /// Decides up to [`super::MAX_STAMPED`] admissions in order. Returns the status of each new one,
    /// and when it was admitted.
    pub async fn settle(
        &mut self,
        admissions: &[Admission],
        repeats: Repeats,
    ) -> sqlx::Result<Vec<(PurchaseStatus, Timestamp)>> {
        let mut buyers =
            self.buyers(admissions.iter().map(|admission| admission.buyer).collect()).await?;
        let (mut verdicts, mut orders, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
        for (place, admission) in admissions.iter().enumerate() {
            if !buyers.purchases.insert(admission.key) {
                repeated.push(admission.key.0);
                continue;
            }
            let mut verdict = Verdict {
                admission,
                status: PurchaseStatus::Waiting,
                reason: None,
                order: None,
                ticket: None,
            };
            match self.decide(admission, buyers.standings.get_mut(&admission.buyer)) {
                Decision::Win => {
                    let order = NewOrder::of(admission);
                    (verdict.status, verdict.order) = (PurchaseStatus::Won, Some(order.id));
                    orders.push(order);
                }
                Decision::Enter => {
                    let id = PurchaseId { sale: self.sale.id, key: admission.key };
                    verdict.ticket = Some(Ticket::drawn(&self.sale.draw_seed, id));
                }
                Decision::Join => {
                    verdict.ticket = Some(Ticket::on_arrival(self.sale.version, place))
                }
                Decision::Lose(reason) => {
                    (verdict.status, verdict.reason) = (PurchaseStatus::Lost, Some(reason))
                }
            }
            verdicts.push(verdict);
        }

        self.insert_purchases(&verdicts).await?;
        self.create_orders(&orders, self.sale.payment_window).await?;
        self.stamped += verdicts.len();
        if repeats == Repeats::Stamp && !repeated.is_empty() {
            sqlx::query!(
                "update purchases set version = $2 where id = any($1)",
                &repeated,
                self.sale.version
            )
            .execute(&mut *self.tx)
            .await?;
            self.stamped += repeated.len();
        }
        Ok(verdicts.iter().map(|verdict| (verdict.status, verdict.admission.at)).collect())
    }

    /// Decides one admission, and counts it against the stock and the buyer for those that follow.
    fn decide(&mut self, admission: &Admission, standing: Option<&mut Standing>) -> Decision {
        let stock = self.stock.iter_mut().find(|stock| stock.id == admission.variant);
        let Some((standing, stock)) = standing.zip(stock) else {
            return Decision::Lose(LossReason::NotEligible);
        };
        let owed_to_line = self.sale.rules.line_due && stock.waiters > 0;
        let decision =
            self.sale.rules.decide(admission, *standing, if owed_to_line { 0 } else { stock.free });
        match decision {
            Decision::Lose(_) => return decision,
            Decision::Win => stock.free -= admission.quantity,
            Decision::Enter | Decision::Join => stock.waiters += 1,
        }
        standing.units += admission.quantity;
        decision
    }

    pub(super) async fn buyers(&mut self, ids: Vec<AccountId>) -> sqlx::Result<Buyers> {
        let in_good_standing = sqlx::query_scalar!(
            "select id from accounts where id = any($1) and not blocked and deleted_at is null",
            &ids as &[AccountId]
        )
        .fetch_all(&mut *self.tx)
        .await?;
        let earlier = sqlx::query!(
            "select id, buyer_id, quantity, holds, lapsed from purchases where buyer_id = any($1) and sale_id = $2",
            &ids as &[AccountId],
            self.sale.id.0
        )
        .fetch_all(&mut *self.tx)
        .await?;

        let mut standings: HashMap<_, _> =
            in_good_standing.into_iter().map(|id| (id, Standing::default())).collect();
        for purchase in &earlier {
            if let Some(standing) = standings.get_mut(&purchase.buyer_id) {
                standing.units += if purchase.holds { purchase.quantity } else { 0 };
                standing.lapses += i32::from(purchase.lapsed);
            }
        }
        Ok(Buyers { standings, purchases: earlier.iter().map(|purchase| purchase.id).collect() })
    }

    async fn insert_purchases(&mut self, verdicts: &[Verdict<'_>]) -> sqlx::Result<()> {
        macro_rules! column {
            ($($field:ident).+) => {
                &verdicts.iter().map(|verdict| verdict.$($field).+).collect::<Vec<_>>()
            };
        }
        sqlx::query!(
            "insert into purchases (sale_id, version, holds, id, buyer_id, variant_id, quantity, unit_price,
                 channel, admitted_at, status, reason, order_id, ticket)
             select $1, $2, status <> 'lost', new.*
             from unnest($3::uuid[], $4::uuid[], $5::uuid[], $6::int[], $7::bigint[], $8::channel[],
                     $9::timestamptz[], $10::purchase_status[], $11::loss_reason[], $12::uuid[], $13::bytea[])
                 as new (id, buyer_id, variant_id, quantity, unit_price, channel, admitted_at, status)",
            self.sale.id.0,
            self.sale.version,
            column!(admission.key) as _,
            column!(admission.buyer) as _,
            column!(admission.variant) as _,
            column!(admission.quantity),
            column!(admission.unit_price),
            column!(admission.channel) as &[Channel],
            column!(admission.at) as _,
            column!(status) as _,
            column!(reason) as _,
            column!(order) as _,
            column!(ticket) as _,
        )
        .execute(&mut *self.tx)
        .await
        .map(drop)
    }
}
