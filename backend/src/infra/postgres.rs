//! Opening the database: migrations, the pool and its time-outs, and the shop's identity.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool, Row};
use tokio::sync::Mutex;
use tokio::time::timeout;
use uuid::Uuid;

use super::faults::{self, Fault};
use super::health::ServiceHealth;
use super::tasks::Tasks;
use crate::types::Timestamp;

const MAX_CONNECTIONS: u32 = 16;
/// Signing in costs tens of milliseconds of CPU, which a node has least of when a rush begins. These
/// are opened in the background, where no caller's time-out throws one away half made.
const MIN_CONNECTIONS: u32 = 6;
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(4);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_millis(200);
const PING_TIMEOUT: Duration = Duration::from_millis(1200);
/// A connection that answered a ping on its way into the pool needs no second one this soon.
const TRUSTED_FOR: Duration = Duration::from_millis(50);

/// A frozen node loses its locks after 3 s, and whoever waits for them outlasts that. A plan made
/// while a table is empty is still in use when a rush has filled it, so plans go by index. The
/// sessions of a node that has vanished end within a minute.
const SESSION_SETTINGS: &str = "set lock_timeout = '4s';
    set idle_in_transaction_session_timeout = '3s';
    set statement_timeout = '30s';
    set tcp_keepalives_idle = 20;
    set tcp_keepalives_interval = 10;
    set tcp_keepalives_count = 3;
    set enable_seqscan = off;
    set jit = off";

/// Brings the schema up to date and returns the pool.
pub async fn open(url: &str) -> anyhow::Result<PgPool> {
    const ADVICE: &str = "cannot use PostgreSQL; check FLASHSALE_DATABASE_URL";
    let options = url.parse::<PgConnectOptions>().context(ADVICE)?;
    // PgBouncer refuses a connection that asks for extra digits, and PostgreSQL 12 and later need none.
    let options = options.disable_statement_logging().extra_float_digits(None);
    let connect =
        async || timeout(CONNECT_TIMEOUT, options.connect()).await.context(ADVICE)?.context(ADVICE);

    // A failed migration keeps its advisory lock, so it gets a connection of its own.
    let mut connection = connect().await?;
    ensure!(
        has_own_session(&mut connection, connect().await?).await.context(ADVICE)?,
        "FLASHSALE_DATABASE_URL leads to a pooler that shares sessions between its clients; \
         set its pool_mode to session, or connect to PostgreSQL directly"
    );
    let mut migrator = sqlx::migrate!();
    // During a rolling upgrade an older node restarts against the newer schema.
    migrator.set_ignore_missing(true);
    migrator.run(&mut connection).await.context("cannot migrate the database")?;
    connection.close().await?;

    Ok(PgPoolOptions::new()
        .max_connections(MAX_CONNECTIONS)
        .min_connections(MIN_CONNECTIONS)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .after_connect(|connection, _| {
            Box::pin(async move {
                connection.execute(SESSION_SETTINGS).await?;
                check_writable(connection).await.map(drop)
            })
        })
        .test_before_acquire(false)
        .before_acquire(|connection, age| {
            Box::pin(async move {
                if age.idle_for < TRUSTED_FOR { Ok(true) } else { ping(connection).await }
            })
        })
        // The pool's own ping has no time-out, so a silent link would keep the place for good.
        .after_release(|connection, _| Box::pin(ping(connection)))
        .connect_lazy_with(options))
}

/// Settings and prepared statements belong to a session. A pooler in transaction mode gives a client
/// another one from time to time, or gives two clients the same.
async fn has_own_session(own: &mut PgConnection, mut other: PgConnection) -> sqlx::Result<bool> {
    let session = async |connection: &mut PgConnection| {
        connection.fetch_one("select pg_backend_pid()").await?.try_get::<i32, _>(0)
    };
    let (first, others, second) =
        (session(own).await?, session(&mut other).await?, session(own).await?);
    other.close().await?;
    Ok(first == second && first != others)
}

/// Fails on a standby, so that no connection to one is kept after the address has moved on. Returns
/// the server's time.
async fn check_writable(connection: &mut PgConnection) -> sqlx::Result<Timestamp> {
    let server = sqlx::query!(
        r#"select current_setting('transaction_read_only')::bool as "read_only!", date_trunc('milliseconds', now()) as "now!""#
    );
    let server = server.fetch_one(connection).await?;
    if server.read_only {
        const WHAT: &str = "PostgreSQL is a standby or is read-only, and takes no writes";
        Fault::PostgresReadOnly.report(WHAT);
        return Err(io::Error::other(WHAT).into());
    }
    Ok(server.now)
}

async fn ping(connection: &mut PgConnection) -> sqlx::Result<bool> {
    timeout(PING_TIMEOUT, connection.ping()).await.map_err(io::Error::from)?.map(|()| true)
}

/// Asks on a connection of its own, so that a busy pool is not taken for an outage.
pub fn watch(db: &PgPool, tasks: &Tasks) -> ServiceHealth {
    let health = ServiceHealth::new("PostgreSQL");
    let state = (health.clone(), db.connect_options(), Arc::new(Mutex::new(None)));
    tasks.every("watch PostgreSQL", PING_EVERY, state, |(health, options, kept)| async move {
        let mut kept = kept.lock().await;
        let asking = async {
            let mut connection = match kept.take() {
                Some(connection) => connection,
                None => timeout(ACQUIRE_TIMEOUT, options.connect()).await??,
            };
            let asked = Timestamp::now();
            let time = timeout(PING_TIMEOUT, check_writable(&mut connection)).await??;
            faults::check_skew("PostgreSQL's", time.lead_since(asked));
            *kept = Some(connection);
            anyhow::Ok(())
        };
        let answer = asking.await;
        health.set(answer.is_ok());
        answer
    });
    health
}

pub struct Shop {
    pub id: Uuid,
    pub signing_key: Vec<u8>,
    pub epoch: String,
}

/// Reads the shop's identity, which the first node to start makes.
pub async fn shop(db: &PgPool) -> sqlx::Result<Shop> {
    let key: [u8; 32] = rand::random();
    sqlx::query!(
        "insert into shop (id, signing_key) values (gen_random_uuid(), $1) on conflict do nothing",
        &key
    )
    .execute(db)
    .await?;
    sqlx::query_as!(Shop, r#"select id, signing_key, ledger_epoch() as "epoch!" from shop"#)
        .fetch_one(db)
        .await
}

/// Whether the same statement may well succeed a moment later.
pub fn is_transient(error: &sqlx::Error) -> bool {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
    // Connection, session time-out, rollback, resources, lock time-out, operator or shutdown.
    const CLASSES: [&str; 6] = ["08", "25", "40", "53", "55", "57"];
    match error {
        Database(error) => {
            error.code().is_some_and(|code| CLASSES.iter().any(|class| code.starts_with(class)))
        }
        other => matches!(other, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed),
    }
}

/// Whether the connection ended without saying what became of the statement.
pub fn is_cut_off(error: &sqlx::Error) -> bool {
    match error {
        sqlx::Error::Database(error) => {
            error.code().is_some_and(|code| ["57P01", "57P02"].contains(&&*code))
        }
        other => matches!(other, sqlx::Error::Io(_) | sqlx::Error::Protocol(_)),
    }
}

/// Whether `error` is the named constraint refusing a write.
pub fn violates(error: &sqlx::Error, constraint: &str) -> bool {
    error.as_database_error().and_then(|error| error.constraint()) == Some(constraint)
}
