//! Clears away rows whose time is up. Readers check the time themselves, so this only frees space.

use std::time::Duration;

use sqlx::AssertSqlSafe;

use super::Services;

const CLEAR_EVERY: Duration = Duration::from_secs(5);
const MAX_ROWS_PER_ROUND: usize = 5000;

/// Each table has an indexed column `expires_at`.
pub fn clear(services: &Services, tables: &'static [&'static str]) {
    services.tasks.every(
        "clear expired rows",
        CLEAR_EVERY,
        services.db.clone(),
        move |db| async move {
            for table in tables {
                let statement = format!(
                    "delete from {table} where ctid = any(array(
                     select ctid from {table} where expires_at < now()
                     order by expires_at limit {MAX_ROWS_PER_ROUND} for update skip locked))"
                );
                sqlx::query(AssertSqlSafe(statement)).execute(&db).await?;
            }
            Ok(())
        },
    );
}
