//! Sends reminders as their sale draws near, and words them and their corrections.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::moves;
use crate::infra::Transaction;
use crate::infra::tasks::Tasks;
use crate::notifications::messages::crowds::{Crowd, Members};
use crate::notifications::messages::kinds::Kind;
use crate::notifications::messages::texts::Content;
use crate::notifications::messages::{Message, Messenger, unsubscribe};
use crate::types::{AccountId, SaleId, Timestamp};

const QUEUE_EVERY: Duration = Duration::from_secs(1);
const MAX_QUEUED_PER_ROUND: i64 = 2000;

pub fn keep_sending(messenger: &Arc<Messenger>, tasks: &Tasks) {
    tasks.every("queue reminders", QUEUE_EVERY, messenger.clone(), queue_due);
    moves::TOPIC.run(messenger.db.clone(), tasks, messenger.clone(), moves::tell_page);
}

async fn queue_due(messenger: Arc<Messenger>) -> anyhow::Result<()> {
    let mut tx = Transaction::begin(&messenger.db).await?;
    let due = sqlx::query!(
        r#"update reminders set sent = true,
               (known_start, expires_at) = (select starts_at, ends_at from sales where id = sale_id)
           where ctid = any(array(
               select ctid from reminders
               where wanted and not sent and sale_id = any(array(
                   select id from sales
                   where ends_at > now() and published
                       and starts_at between now() and now() + make_interval(secs => $1)))
               limit $2 for update skip locked))
           returning account_id, sale_id, known_start, now() as "now!""#,
        f64::from(messenger.settings.reminder_lead_seconds),
        MAX_QUEUED_PER_ROUND,
    );
    let due = due.fetch_all(&mut *tx).await?.into_iter();
    let by_sale = due.map(|row| ((row.sale_id, row.known_start, row.now), row.account_id));
    for ((sale, starts_at, due_at), accounts) in by_sale.into_group_map() {
        let members = Members::Reminders { accounts, sale, starts_at };
        messenger.enqueue(&mut tx, Crowd { kind: Kind::Reminder, members, due_at }).await?;
    }
    Ok(tx.commit().await?)
}

/// `announced` is the start that the message is to give, where that is known.
pub async fn compose(
    messenger: &Messenger,
    kind: Kind,
    account: AccountId,
    sale: SaleId,
    announced: Option<Timestamp>,
) -> sqlx::Result<Option<Message>> {
    let row = sqlx::query!(
        r#"select products.name, starts_at, ends_at, published and starts_at < ends_at as "is_on!"
           from sales join products on products.id = product_id
           where sales.id = $2 and (select wanted from reminders where account_id = $1 and sale_id = $2)"#,
        account.0,
        sale.0,
    );
    let Some(row) = row.fetch_optional(&messenger.db).await? else { return Ok(None) };
    let Some(to) = messenger.recipient(account).await? else { return Ok(None) };
    let now = Timestamp::now();
    let stands =
        row.is_on && now < row.ends_at && announced.is_none_or(|start| start == row.starts_at);
    let upcoming = (now < row.starts_at).then(|| to.time(row.starts_at));
    let (content, path) = match (kind, upcoming) {
        (Kind::Reminder, Some(starts_at)) if stands => {
            (Content::Reminder { starts_at }, format!("/sales/{sale}"))
        }
        (Kind::Moved, starts_at) if stands => {
            (Content::Moved { starts_at }, format!("/sales/{sale}"))
        }
        // A sale that is a draft again has no page.
        (Kind::CalledOff, _) if !row.is_on => (Content::CalledOff, "/".to_owned()),
        _ => return Ok(None),
    };
    let unsubscribe = Some(unsubscribe::token(&messenger.signer, account));
    Ok(Some(Message { unsubscribe, ..messenger.message(to, &row.name, &path, content) }))
}
