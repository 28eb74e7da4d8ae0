//! Deletes the uploads that nothing shows. The view `shown_pictures` says where they can be shown.

use std::time::Duration;

use sqlx::PgPool;

use super::store::PICTURES;
use crate::infra::Transaction;
use crate::infra::tasks::Tasks;

const SWEEP_EVERY: Duration = Duration::from_secs(3600);
/// Time for an open form to be saved, and for a sent mail or a shared link to be read.
const KEPT_UNUSED_DAYS: i32 = 7;
const MAX_DELETED_PER_SWEEP: i64 = 500;

pub fn keep_deleting_unused(db: &PgPool, tasks: &Tasks) {
    tasks.every("delete unused pictures", SWEEP_EVERY, db.clone(), sweep);
}

async fn sweep(db: PgPool) -> anyhow::Result<()> {
    let mut tx = Transaction::begin(&db).await?;
    sqlx::query!(
        "update pictures set unused_since = case when unused_since is null then now() end
         where avatar_of is null and (unused_since is not null) = (name in (select name from shown_pictures))"
    )
    .execute(&mut *tx)
    .await?;
    let deleted = sqlx::query_scalar!(
        "delete from pictures where name = any(array(
             select name from pictures where unused_since < now() - make_interval(days => $1)
             limit $2 for update skip locked))
         returning name",
        KEPT_UNUSED_DAYS,
        MAX_DELETED_PER_SWEEP,
    );
    let deleted = deleted.fetch_all(&mut *tx).await?;
    PICTURES.invalidate(&mut tx, deleted);
    Ok(tx.commit().await?)
}
