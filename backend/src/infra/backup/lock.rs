//! Keeps nodes and a restore apart. A node's memory holds copies of the data that a restore takes
//! away, so every node stops before the restore begins, and starts afresh once it has ended.
//!
//! Nodes share the advisory lock `IN_USE`. A restore takes `WANTED`, which tells them to let go, and
//! then `IN_USE` for itself.

use std::time::Duration;

use anyhow::{Context, Result};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Executor, PgConnection};
use tokio::time::{sleep, timeout};

/// Both start with the bytes of "restore".
const IN_USE: i64 = 0x7265_7374_6f72_6501;
const WANTED: i64 = 0x7265_7374_6f72_6502;
const LOOK_EVERY: Duration = Duration::from_millis(500);
const LOOK_TIMEOUT: Duration = Duration::from_secs(4);
/// Longer than a node takes to finish its requests and jobs.
const NODES_STOP_TIMEOUT: Duration = Duration::from_secs(120);
/// The lock of a node or a restore that has vanished ends within a minute.
const KEEP_ALIVE: &str =
    "set tcp_keepalives_idle = 20; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 3";

async fn connect(url: &str) -> sqlx::Result<PgConnection> {
    let mut connection =
        url.parse::<PgConnectOptions>()?.disable_statement_logging().connect().await?;
    connection.execute(KEEP_ALIVE).await?;
    Ok(connection)
}

/// No node serves this database until it is dropped.
pub struct Exclusive {
    _connection: PgConnection,
}

impl Exclusive {
    pub async fn take(url: &str) -> Result<Self> {
        let mut connection = connect(url).await?;
        let waiting = async {
            for lock in [WANTED, IN_USE] {
                sqlx::query!("select from pg_advisory_lock($1)", lock)
                    .execute(&mut connection)
                    .await?;
            }
            anyhow::Ok(())
        };
        let taken = timeout(NODES_STOP_TIMEOUT, waiting).await;
        taken.context("a node has not stopped for the restore; stop it and try again")??;
        Ok(Self { _connection: connection })
    }
}

/// A node's share of the database.
pub struct Share {
    url: String,
    /// Holds `IN_USE`. It is absent while PostgreSQL is out of reach.
    connection: Option<PgConnection>,
    /// The id of the table `shop`, which a restore makes anew.
    table: Option<i64>,
}

impl Share {
    /// Waits for a restore that is under way. A database that cannot be reached is left for the
    /// node's start to report.
    pub async fn take(url: &str) -> Self {
        let mut share = Self { url: url.to_owned(), connection: None, table: None };
        if share.must_leave().await {
            tracing::info!("waiting for a restore to end");
            while share.must_leave().await {
                (share.connection, share.table) = (None, None);
                sleep(LOOK_EVERY).await;
            }
        }
        share
    }

    /// Resolves when a restore asks for the database, or has replaced it while this node was cut off.
    pub async fn until_wanted(&mut self) {
        while !self.must_leave().await {
            sleep(LOOK_EVERY).await;
        }
    }

    async fn must_leave(&mut self) -> bool {
        matches!(timeout(LOOK_TIMEOUT, self.look()).await, Ok(Ok(true)))
    }

    async fn look(&mut self) -> sqlx::Result<bool> {
        let (mut connection, holding) = match self.connection.take() {
            Some(connection) => (connection, true),
            None => (connect(&self.url).await?, false),
        };
        let seen = sqlx::query!(
            r#"select pg_try_advisory_xact_lock_shared($1) and ($3 or pg_try_advisory_lock_shared($2)) as "free!",
                   to_regclass('shop')::oid::bigint as "table""#,
            WANTED,
            IN_USE,
            holding,
        );
        let seen = seen.fetch_one(&mut connection).await?;
        self.connection = Some(connection);
        let replaced = self.table.is_some() && seen.table != self.table;
        self.table = seen.table;
        Ok(!seen.free || replaced)
    }
}
