//! Checks the promises against what is stored. It shares no logic with the code that writes: each
//! rule is a query of its own that recounts from the rows, and returns those that break it.

pub mod api;

use poem_openapi::Object;
use sqlx::PgPool;

use crate::types::SaleId;

const MAX_VIOLATIONS_PER_RULE: usize = 20;

/// Each query takes a sale's id, or null for all, and returns `sale_id` and `detail`.
macro_rules! rules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, concat!("select * from (", include_str!(concat!("rules/", $name, ".sql")), ") as found limit $2"))),*]
    };
}

const RULES: &[(&str, &str)] = rules![
    "stock_adds_up",
    "within_buyer_limit",
    "one_order_per_win",
    "holds_follow_status",
    "line_is_served",
    "line_is_in_order",
    "draw_follows_seed",
    "exclusions_are_public",
    "money_matches_goods",
    "fee_follows_address",
    "refunds_are_made",
    "holds_end_on_time",
];

#[derive(Object)]
pub struct Audit {
    pub ok: bool,
    /// At most 20 for each rule.
    pub violations: Vec<Violation>,
}

#[derive(Object)]
pub struct Violation {
    pub rule: String,
    pub sale_id: SaleId,
    pub detail: String,
}

/// Audits one sale or all, in one snapshot, so it can run during a rush.
pub async fn run(db: &PgPool, sale: Option<SaleId>) -> sqlx::Result<Audit> {
    let begin = "begin isolation level repeatable read read only;
        set local statement_timeout = '10min';
        set local plan_cache_mode = force_custom_plan;
        set local enable_seqscan = on;
        set local enable_nestloop = off;
        set local work_mem = '64MB'";
    let mut tx = db.begin_with(begin).await?;
    let mut violations = Vec::new();
    for (rule, query) in RULES {
        let query = sqlx::query_as(*query).bind(sale).bind(MAX_VIOLATIONS_PER_RULE as i64);
        let found: Vec<(SaleId, String)> = query.fetch_all(&mut *tx).await?;
        violations.extend(found.into_iter().map(|(sale_id, detail)| Violation {
            rule: rule.to_string(),
            sale_id,
            detail,
        }));
    }
    tx.commit().await?;
    Ok(Audit { ok: violations.is_empty(), violations })
}
