//! Tells those who asked for a reminder that their sale has moved or been called off. Each row
//! holds the start that its buyer knows, so any run of edits ends with everyone knowing the last.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::infra::Transaction;
use crate::infra::outbox::{Job, Topic};
use crate::notifications::messages::Messenger;
use crate::notifications::messages::crowds::{Crowd, Members};
use crate::notifications::messages::kinds::Kind;
use crate::types::{AccountId, SaleId};

pub const TOPIC: Topic = Topic { name: "sale_moved", concurrency: 2, max_attempts: 12 };
const ROWS_PER_PAGE: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct Page {
    sale: SaleId,
    after_account: Uuid,
}

pub async fn follow_start(tx: &mut PgConnection, sale: SaleId) -> sqlx::Result<()> {
    TOPIC.enqueue(tx, &[Page { sale, after_account: Uuid::nil() }]).await
}

pub async fn tell_page(messenger: Arc<Messenger>, job: Job<Page>) -> anyhow::Result<()> {
    let Page { sale, after_account } = job.payload;
    let mut tx = Transaction::begin(&messenger.db).await?;
    let Some(now) = TOPIC.finish(&mut *tx, job.id).await? else { return Ok(()) };
    let rows = sqlx::query!(
        "select account_id, wanted, sent, known_start from reminders
         where sale_id = $1 and account_id > $2 order by account_id limit $3 for update",
        sale.0,
        after_account,
        ROWS_PER_PAGE as i64,
    );
    let rows = rows.fetch_all(&mut *tx).await?;
    // It is read after the rows are locked, so that a slow job never puts back an earlier start.
    let start = sqlx::query_scalar!(
        "select starts_at from sales where id = $1 and published and starts_at < ends_at",
        sale.0
    );
    let start = start.fetch_optional(&mut *tx).await?;

    let lead = Duration::from_secs(messenger.settings.reminder_lead_seconds.into());
    // So near the start one message is enough: the reminder, or the correction of an earlier one.
    let is_near = start.is_some_and(|start| start <= now + lead);
    let reminder_is_due = is_near && start > Some(now);
    let outdated = rows.iter().filter(|row| row.wanted && row.known_start != start);
    let accounts: Vec<_> =
        outdated.filter(|row| row.sent || !reminder_is_due).map(|row| row.account_id).collect();
    if !accounts.is_empty() {
        sqlx::query!(
            "update reminders set known_start = $3, sent = $4,
                 expires_at = (select greatest(ends_at, now()) from sales where id = $2) + interval '1 year'
             where account_id = any($1) and sale_id = $2",
            &accounts as &[AccountId],
            sale.0,
            start,
            is_near,
        )
        .execute(&mut *tx)
        .await?;
        let kind = if start.is_some() { Kind::Moved } else { Kind::CalledOff };
        let members = Members::Reminders { accounts, sale, starts_at: start };
        messenger.enqueue(&mut tx, Crowd { kind, members, due_at: now }).await?;
    }
    if let Some(last) = rows.get(ROWS_PER_PAGE - 1) {
        TOPIC.enqueue(&mut *tx, &[Page { sale, after_account: last.account_id.0 }]).await?;
    }
    Ok(tx.commit().await?)
}
