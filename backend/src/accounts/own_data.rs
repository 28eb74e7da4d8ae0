//! A copy of all that is stored about one account. Rows are given whole but for the columns named
//! here, so a new column is included by itself. A test fails until a new table is accounted for.

use serde_json::{Map, Value};
use sqlx::{AssertSqlSafe, PgPool};

use crate::types::AccountId;

struct Source {
    table: &'static str,
    /// Picks the account's rows. `$1` is its id.
    condition: &'static str,
    /// Secrets, and what belongs to someone else.
    withheld: &'static [&'static str],
}

const fn rows(
    table: &'static str,
    condition: &'static str,
    withheld: &'static [&'static str],
) -> Source {
    Source { table, condition, withheld }
}

/// Orders are found through the purchases, which have an index by buyer.
const OWN_ORDERS: &str = "id = any(array(select order_id from purchases where buyer_id = $1))";
const OF_OWN_ORDERS: &str =
    "order_id = any(array(select order_id from purchases where buyer_id = $1))";
const BY_THE_ACCOUNT: &str = "actor = 'account:' || $1";

const SOURCES: &[Source] = &[
    rows("accounts", "id = $1", &["password_hash", "search_text"]),
    rows("second_factors", "account_id = $1", &["secret", "recovery_hashes"]),
    rows("pictures", "avatar_of = $1", &["content", "small"]),
    rows("sessions", "account_id = $1", &["token_hash"]),
    rows("links", "account_id = $1", &["token_hash"]),
    rows(
        "codes",
        "login = (select login collate \"default\" from accounts where id = $1)",
        &["id", "digits"],
    ),
    rows("former_inboxes", "account_id = $1", &[]),
    rows("invitees", "account_id = $1", &[]),
    rows("reminders", "account_id = $1", &[]),
    rows("remembered_addresses", "buyer_id = $1", &[]),
    // A ticket would tell its holder how a draw will go before it is held.
    rows("purchases", "buyer_id = $1", &["ticket"]),
    rows("orders", OWN_ORDERS, &[]),
    rows("order_history", OF_OWN_ORDERS, &["actor", "note"]),
    rows(
        "deliveries",
        "not hidden and order_id = any(array(select order_id from purchases where buyer_id = $1))",
        &[],
    ),
    rows("charges", OF_OWN_ORDERS, &[]),
    rows(
        "refunds",
        "charge_id = any(array(select id from charges where order_id = any(array(select order_id from purchases where buyer_id = $1))))",
        &[],
    ),
    rows("checkout_turns", OF_OWN_ORDERS, &[]),
    rows("checkouts", OF_OWN_ORDERS, &["url"]),
    rows("idempotency_records", BY_THE_ACCOUNT, &["id", "record"]),
    rows("sale_history", BY_THE_ACCOUNT, &[]),
    rows("activity", BY_THE_ACCOUNT, &[]),
];

/// Each table's name, with the account's rows in it, as they were at one instant.
pub async fn collect(db: &PgPool, account: AccountId) -> sqlx::Result<Map<String, Value>> {
    let mut tx = db.begin_with("begin isolation level repeatable read, read only").await?;
    let mut tables = Map::new();
    for Source { table, condition, withheld } in SOURCES {
        let query = format!(
            "select coalesce(jsonb_agg(to_jsonb({table}) - $2::text[]), '[]') from {table} where {condition}"
        );
        // A plan that is made afresh suits the table's present size.
        let rows = sqlx::query_scalar(AssertSqlSafe(query)).persistent(false);
        let rows = rows.bind(account).bind(withheld).fetch_one(&mut *tx).await?;
        tables.insert(table.to_string(), rows);
    }
    Ok(tables)
}
