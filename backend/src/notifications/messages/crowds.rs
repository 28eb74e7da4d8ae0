//! One job that stands for the same message to many buyers.
//!
//! A crowd waits in the lane of its messages. When its turn comes it puts a page of them at the head
//! of that lane, so the next page is read only once those have gone. A crowd of any size therefore
//! costs the database no more than the mail server or the gateway can take.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use uuid::Uuid;

use super::Messenger;
use super::kinds::{About, Kind};
use super::lanes::lane;
use super::sms::Share;
use crate::accounts::LoginKind;
use crate::engine::ledger::{OrderRange, Ticket};
use crate::infra::Transaction;
use crate::infra::outbox::Remedy;
use crate::types::{
    AccountId, ChargeId, CodeId, OrderId, PurchaseKey, RefundId, SaleId, Timestamp,
};

const ENTRIES_PER_PAGE: usize = 1000;
/// A lane is worked through in the order of its jobs' times.
const AHEAD: Duration = Duration::from_millis(1);

/// What a lane holds.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Code(CodeId),
    Message(Kind, About),
    Crowd(Crowd),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Crowd {
    pub kind: Kind,
    pub members: Members,
    /// Its place in the lane, by the database's clock.
    pub due_at: Timestamp,
}

/// All but a draw's entries come from one transaction, and so make one page.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Members {
    NewOrders(OrderRange),
    Orders(Vec<OrderId>),
    Charge(ChargeId),
    Refund(RefundId),
    Purchases(Vec<PurchaseKey>),
    Entries(Entries),
    Reminders { accounts: Vec<AccountId>, sale: SaleId, starts_at: Option<Timestamp> },
}

/// The entries to a sale's draw that have neither won nor withdrawn.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entries {
    pub sale: SaleId,
    pub moved: Option<Move>,
    pub after_ticket: Vec<u8>,
}

/// A change to the time of a draw, which is news only to those who had entered by then.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Move {
    pub to: Timestamp,
    pub at: Timestamp,
}

struct Page {
    members: Vec<(AccountId, About)>,
    rest: Option<Members>,
}

impl Messenger {
    /// Puts the crowd in the lane of each channel that carries its kind of message.
    pub(super) async fn enqueue(&self, tx: &mut PgConnection, crowd: Crowd) -> sqlx::Result<()> {
        let (kind, due_at, work) = (crowd.kind, crowd.due_at, [Work::Crowd(crowd)]);
        for channel in self.reaches() {
            if channel == LoginKind::Email || self.settings.sms.carries(kind) {
                lane(channel, kind.urgency()).schedule(&mut *tx, &work, Some(due_at)).await?;
            }
        }
        Ok(())
    }

    /// Replaces the crowd's job with the messages of its next page, and a job for the rest.
    pub(super) async fn fan_out(
        &self,
        channel: LoginKind,
        job: Uuid,
        crowd: Crowd,
    ) -> anyhow::Result<()> {
        let Crowd { kind, due_at, .. } = crowd;
        let lane = lane(channel, kind.urgency());
        let mut tx = Transaction::begin(&self.db).await?;
        if lane.finish(&mut *tx, job).await?.is_none() {
            return Ok(());
        }
        let Page { mut members, rest } = crowd.members.page(&mut tx, kind).await?;
        let accounts = members.iter().map(|(account, _)| *account).collect_vec();
        let recipients = self.recipients(&mut *tx, &accounts).await?;
        members.retain(|(account, _)| {
            recipients.get(account).is_some_and(|recipient| recipient.address.kind() == channel)
        });

        if let Some(sms) =
            self.sms.as_ref().filter(|_| channel == LoginKind::Phone && !members.is_empty())
        {
            let share = if kind == Kind::Won { Share::Account } else { Share::News };
            match sms.count(&mut tx, share, members.len()).await? {
                Ok(allowed) => members.truncate(allowed),
                Err(reached) => {
                    return Err(Remedy::GiveUp.because(reached));
                }
            }
        }
        let messages =
            members.into_iter().map(|(_, about)| Work::Message(kind, about)).collect_vec();
        if !messages.is_empty() {
            lane.schedule(&mut *tx, &messages, Some(due_at - AHEAD)).await?;
        }
        if let Some(members) = rest {
            let rest = Work::Crowd(Crowd { kind, members, due_at });
            lane.schedule(&mut *tx, &[rest], Some(due_at)).await?;
        }
        Ok(tx.commit().await?)
    }
}

impl Members {
    /// It leaves out most of those for whom the news is stale. Each message is checked again when it is sent.
    async fn page(self, tx: &mut PgConnection, kind: Kind) -> sqlx::Result<Page> {
        let members = match self {
            Self::NewOrders(range) => {
                let rows = sqlx::query!(
                    "select id, buyer_id from orders
                     where id between $1 and $2 and (sale_id = any($3) and created_at = $4 and pay_by = $5
                         and (status = 'unpaid' and pay_by > now() or not $6 and status = 'paid')) is true",
                    range.first.0,
                    range.last.0,
                    &range.sales as &[SaleId],
                    range.created_at,
                    range.pay_by,
                    kind == Kind::Lapsing,
                );
                let rows = rows.fetch_all(tx).await?;
                rows.into_iter().map(|row| (row.buyer_id, About::Order(row.id))).collect()
            }
            Self::Orders(ids) => {
                let rows = sqlx::query!(
                    "select id, buyer_id from orders where id = any($1)",
                    &ids as &[OrderId]
                );
                let rows = rows.fetch_all(tx).await?;
                rows.into_iter().map(|row| (row.buyer_id, About::Order(row.id))).collect()
            }
            Self::Charge(id) => {
                let buyers = sqlx::query_scalar!(
                    "select buyer_id from orders where id = (select order_id from charges where id = $1)",
                    id.0
                );
                buyers
                    .fetch_all(tx)
                    .await?
                    .into_iter()
                    .map(|buyer| (buyer, About::Charge(id)))
                    .collect()
            }
            Self::Refund(id) => {
                let buyers = sqlx::query_scalar!(
                    "select buyer_id from orders where id = (select order_id from refunds where id = $1)",
                    id.0
                );
                buyers
                    .fetch_all(tx)
                    .await?
                    .into_iter()
                    .map(|buyer| (buyer, About::Refund(id)))
                    .collect()
            }
            // An entry that was drawn has had its verdict, and the end of the line adds nothing to it.
            Self::Purchases(keys) => {
                let rows = sqlx::query!(
                    r#"select id, buyer_id from purchases
                       where id = any($1) and (status = 'waiting' or $2 and coalesce(ticket >= '\x01', true)) is true"#,
                    &keys as &[PurchaseKey],
                    matches!(kind, Kind::LineClosed | Kind::DrawCalledOff),
                );
                let rows = rows.fetch_all(tx).await?;
                rows.into_iter().map(|row| (row.buyer_id, About::Purchase(row.id))).collect()
            }
            Self::Entries(entries) => return entries.page(tx).await,
            Self::Reminders { accounts, sale, starts_at } => {
                let about = |account| (account, About::Reminder { account, sale, starts_at });
                accounts.into_iter().map(about).collect()
            }
        };
        Ok(Page { members, rest: None })
    }
}

impl Entries {
    async fn page(self, tx: &mut PgConnection) -> sqlx::Result<Page> {
        let rows = sqlx::query!(
            r#"select id, buyer_id, ticket as "ticket!: Ticket",
                   (coalesce(admitted_at <= $4, true) and (status = 'waiting' or reason = 'ended')) is true as "concerned!"
               from purchases where sale_id = $1 and ticket < '\x01' and ticket > $2 order by ticket limit $3"#,
            self.sale.0,
            self.after_ticket,
            ENTRIES_PER_PAGE as i64,
            self.moved.map(|moved| moved.at),
        );
        let rows = rows.fetch_all(tx).await?;
        let about = |purchase| match self.moved {
            Some(moved) => About::Entry { purchase, draw_at: moved.to },
            None => About::Purchase(purchase),
        };
        let concerned = rows.iter().filter(|row| row.concerned);
        let members = concerned.map(|row| (row.buyer_id, about(row.id))).collect();
        let last = rows.get(ENTRIES_PER_PAGE - 1);
        let rest = last.map(|row| Self { after_ticket: row.ticket.0.to_vec(), ..self });
        Ok(Page { members, rest: rest.map(Members::Entries) })
    }
}
