//! The jobs that release 0.1.0 leaves in the outbox, which are moved to their lanes.

use std::sync::Arc;

use uuid::Uuid;

use super::Messenger;
use super::crowds::{Crowd, Members, Work};
use super::kinds::Kind;
use super::lanes::{Urgency, lane, topic};
use crate::engine::ledger::OrderStatus;
use crate::infra::Transaction;
use crate::infra::outbox::{Job, Topic};
use crate::infra::tasks::Tasks;
use crate::types::{CodeId, OrderId};

const CODES: Topic = topic("code_message");
const ORDERS: Topic = topic("order_message");
const REMINDERS: Topic = topic("reminder_message");

/// With no status, the order is new.
#[derive(serde::Deserialize)]
struct OrderJob {
    order_id: OrderId,
    status: Option<OrderStatus>,
}

pub fn keep_converting(messenger: &Arc<Messenger>, tasks: &Tasks) {
    let db = || messenger.db.clone();
    CODES.run(db(), tasks, messenger.clone(), convert_code);
    ORDERS.run(db(), tasks, messenger.clone(), |messenger, job: Job<OrderJob>| {
        let kind = if job.payload.status.is_none() { Kind::Won } else { Kind::Shipped };
        convert(messenger, ORDERS, job.id, kind, Members::Orders(vec![job.payload.order_id]))
    });
    REMINDERS.run(db(), tasks, messenger.clone(), |messenger, job| {
        let (account, sale) = job.payload;
        let members = Members::Reminders { accounts: vec![account], sale, starts_at: None };
        convert(messenger, REMINDERS, job.id, Kind::Reminder, members)
    });
}

async fn convert_code(messenger: Arc<Messenger>, job: Job<CodeId>) -> anyhow::Result<()> {
    let Some(message) = messenger.codes.compose(job.payload).await? else { return Ok(()) };
    let lane = lane(message.to.kind(), Urgency::Code);
    Ok(lane.enqueue(&messenger.db, &[Work::Code(job.payload)]).await?)
}

async fn convert(
    messenger: Arc<Messenger>,
    from: Topic,
    job: Uuid,
    kind: Kind,
    members: Members,
) -> anyhow::Result<()> {
    let mut tx = Transaction::begin(&messenger.db).await?;
    if let Some(due_at) = from.finish(&mut *tx, job).await? {
        messenger.enqueue(&mut tx, Crowd { kind, members, due_at }).await?;
    }
    Ok(tx.commit().await?)
}
