use std::time::Duration;

use sqlx::PgPool;

use crate::engine::ledger::{Exclusion, Ticket};
use crate::types::{PurchaseKey, SaleId, Timestamp};

/// A sale whose line is to be drawn, served or closed.
pub struct DueLine {
    pub id: SaleId,
    /// Set while its draw is due.
    pub draw_at: Option<Timestamp>,
    pub ended: bool,
}

pub async fn due_lines(db: &PgPool, draw_grace: Duration) -> sqlx::Result<Vec<DueLine>> {
    sqlx::query_as!(
        DueLine,
        r#"select id as "id!: SaleId", draw_at, ended as "ended!" from (
               select id, line_due and not paused as owed, ends_at <= now() as ended,
                   case when drawn_at is null and draw_at < ends_at then draw_at end as draw_at
               from sales where waiting_list and not line_closed and published
           ) as open
           where case when draw_at is null then owed or ended else draw_at <= now() - make_interval(secs => $1) end"#,
 draw_grace.as_secs_f64()
    )
    .fetch_all(db)
    .await
}

pub struct Seed {
    pub id: SaleId,
    pub draw_seed: String,
    pub drawn_at: Option<Timestamp>,
}

pub async fn seeds(db: &PgPool, sales: &[SaleId]) -> sqlx::Result<Vec<Seed>> {
    sqlx::query_as!(
        Seed,
        "select id, draw_seed, drawn_at from sales where id = any($1)",
        sales as &[SaleId]
    )
    .fetch_all(db)
    .await
}

pub struct Entry {
    pub id: PurchaseKey,
    pub ticket: Ticket,
    pub excluded: Option<Exclusion>,
}

/// A draw's entries in the order of their ranks.
pub async fn entries(
    db: &PgPool,
    sale: SaleId,
    after: &[u8],
    most: i64,
) -> sqlx::Result<Vec<Entry>> {
    sqlx::query_as!(
        Entry,
        r#"select id, ticket as "ticket!: Ticket", excluded from purchases
           where sale_id = $1 and ticket < '\x01' and ticket > $2 order by ticket limit $3"#,
        sale.0,
        after,
        most
    )
    .fetch_all(db)
    .await
}
