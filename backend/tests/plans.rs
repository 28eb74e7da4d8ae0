//! Query plans. A connection keeps a plan that it made while the tables were empty, so every query
//! must find its rows in the large tables by an index even then.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value;
use sqlx::{AssertSqlSafe, PgConnection, Row};

use crate::harness::{ROOT, Shop, text};

/// These grow with the crowd.
const LARGE_TABLES: &[&str] = &[
    "activity",
    "events",
    "refunds",
    "invitations",
    "invitees",
    "accounts",
    "charges",
    "checkouts",
    "codes",
    "deliveries",
    "idempotency_records",
    "invalidations",
    "links",
    "order_history",
    "orders",
    "outbox",
    "purchases",
    "remembered_addresses",
    "reminders",
    "sessions",
];

/// The starts of queries that need no condition on an index, and why.
const EXEMPT: &[(&str, &str)] = &[
    (
        "select exists (select from accounts as qualified",
        "a merchant asks it once, before publishing a sale",
    ),
    ("with details as", "it is planned anew for each sale, and reads all of it"),
    ("with allowed as not materialized", "it is planned anew for each search's filters"),
    ("with recursive holding", "it reads the first row of a partial index, and hops on from there"),
];

/// The scans in a plan that would read all of a large table or of one of its indexes.
async fn whole_scans(db: &mut PgConnection, plan: &Value) -> Vec<String> {
    let (mut nodes, mut found) = (vec![plan], Vec::new());
    while let Some(node) = nodes.pop() {
        nodes.extend(node["Plans"].as_array().into_iter().flatten());
        let (table, scan) = if let Some(index) = node["Index Name"].as_str() {
            let about =
                "select indrelid::regclass::text, pg_get_indexdef(indexrelid, 1, true), indnkeyatts
                         from pg_index where indexrelid = $1::regclass";
            let (table, first, columns): (String, String, i16) =
                sqlx::query_as(about).bind(index).fetch_one(&mut *db).await.unwrap();
            let condition = node["Index Cond"].as_str().unwrap_or_default();
            let is_expression = first.contains('(');
            // A plan spells out an inlined function, so an index with no other column needs no match.
            let is_matched = columns == 1 && !condition.is_empty() || condition.contains(&first);
            if condition.contains(&format!("({first} ")) || is_expression && is_matched {
                continue;
            }
            (table, format!("{index} by {condition:?}"))
        } else if node["Node Type"] == "Seq Scan" {
            (text(&node["Relation Name"]), "no index".to_owned())
        } else {
            continue;
        };
        found.extend(LARGE_TABLES.contains(&&*table).then(|| format!("{table}: {scan}")));
    }
    found
}

async fn judge(db: &mut PgConnection, query: &str, types: &[String]) -> Vec<String> {
    let list = |items: Vec<&str>| {
        if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) }
    };
    let (nulls, types) =
        (list(vec!["null"; types.len()]), list(types.iter().map(String::as_str).collect()));
    let statements = format!(
        "deallocate prepare judged; prepare judged{types} as {query}; explain (format json) execute judged{nulls}"
    );
    let row = sqlx::raw_sql(AssertSqlSafe(statements)).fetch_one(&mut *db).await.expect(query);
    whole_scans(db, &row.get::<Value, _>(0)[0]["Plan"]).await
}

/// A parameter's type, from sqlx's description of it.
fn type_name(described: &Value) -> String {
    match described.as_str() {
        Some(builtin) => builtin.to_lowercase().replace("array", "[]"),
        None => text(&described["Custom"]["name"]),
    }
}

#[tokio::test]
async fn no_query_reads_the_whole_of_a_large_table() {
    let shop = Shop::build().nodes(&[]).start().await;
    let db = &mut shop.db.acquire().await.unwrap();
    let settings = "set enable_seqscan = off; set plan_cache_mode = force_generic_plan; prepare judged as select";
    sqlx::raw_sql(settings).execute(&mut **db).await.unwrap();
    assert!(!judge(db, "select id from purchases where quantity = 2", &[]).await.is_empty());

    let mut faults = Vec::new();
    for state in ["select", "vacuum analyze"] {
        shop.sql(state).await;
        for file in Path::new(ROOT).join(".sqlx").read_dir().unwrap() {
            let checked: Value =
                serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
            let query = text(&checked["query"]);
            if query.starts_with("set ") || EXEMPT.iter().any(|(start, _)| query.starts_with(start))
            {
                continue;
            }
            let types =
                checked["describe"]["parameters"]["Left"].as_array().unwrap().iter().map(type_name);
            let scans = judge(db, &query, &types.collect_vec()).await;
            let start = query.split_whitespace().take(16).join(" ");
            faults.extend(scans.iter().map(|scan| format!("after {state}: {scan}: {start}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
