//! Moves reminders to the outbox as their sale draws near, and words them.

use std::sync::Arc;
use std::time::Duration;

use crate::accounts::Login;
use crate::infra::outbox::Topic;
use crate::infra::tasks::Tasks;
use crate::notifications::messages::lanes::topic;
use crate::notifications::messages::texts::Content;
use crate::notifications::messages::{Message, Messenger};
use crate::types::{AccountId, SaleId};

pub const UNSORTED: Topic = topic("reminder_message");
const QUEUE_EVERY: Duration = Duration::from_secs(1);
const MAX_QUEUED_PER_ROUND: i64 = 2000;

pub fn keep_queueing(messenger: &Arc<Messenger>, tasks: &Tasks) {
    tasks.every("queue reminders", QUEUE_EVERY, messenger.clone(), queue_due);
}

async fn queue_due(messenger: Arc<Messenger>) -> anyhow::Result<()> {
    let mut tx = messenger.db.begin().await?;
    let due = sqlx::query!(
        "update reminders set sent = true, expires_at = (select ends_at from sales where id = sale_id)
         where ctid = any(array(
             select ctid from reminders
             where wanted and not sent and sale_id = any(array(
                 select id from sales
                 where ends_at > now() and published and starts_at < now() + make_interval(secs => $1)))
             limit $2 for update skip locked))
         returning account_id, sale_id",
        f64::from(messenger.settings.reminder_lead_seconds),
        MAX_QUEUED_PER_ROUND,
    );
    let jobs: Vec<_> = due
        .fetch_all(&mut *tx)
        .await?
        .into_iter()
        .map(|row| (row.account_id, row.sale_id))
        .collect();
    if !jobs.is_empty() {
        UNSORTED.enqueue(&mut *tx, &jobs).await?;
    }
    Ok(tx.commit().await?)
}

pub async fn compose(
    messenger: &Messenger,
    account: AccountId,
    sale: SaleId,
) -> sqlx::Result<Option<Message>> {
    let row = sqlx::query!(
        r#"select login as "login!", nickname, language, products.name, local_time(starts_at, $3) as "starts_at!"
           from reminders
               join accounts on accounts.id = account_id
               join sales on sales.id = sale_id
               join products on products.id = product_id
           where account_id = $1 and sale_id = $2 and wanted and published and ends_at > now()
               and login is not null and verified and not blocked"#,
        account.0,
        sale.0,
        messenger.shop.identity().time_zone.clone(),
    );
    let Some(row) = row.fetch_optional(&messenger.db).await? else { return Ok(None) };
    let url = format!("{}/sales/{sale}", messenger.shop.identity().origin);
    let (to, content) = (
        Login::from_stored(row.login),
        Content::Reminder { product: row.name, starts_at: row.starts_at, url },
    );
    Ok(Some(Message { to, language: row.language, nickname: Some(row.nickname), content }))
}
