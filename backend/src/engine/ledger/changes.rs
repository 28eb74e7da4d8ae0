//! Reading the ledger for those who keep a copy of it.

use sqlx::PgPool;

use super::{
    Head, LossReason, MAX_STAMPED, Purchase, PurchaseStatus, SaleState, StoredPurchase, Ticket,
    state,
};
use crate::types::{AccountId, OrderId, PurchaseKey, SaleId, Timestamp, VariantId};

/// This is more than one version can stamp, so a change set always holds at least one whole version.
const MAX_ROWS: usize = 2 * MAX_STAMPED;

/// A sale as it stands, and its purchases stamped in `from < version <= to`.
pub struct ChangeSet {
    pub state: SaleState,
    pub from: i64,
    pub to: i64,
    pub rows: Vec<PurchaseRow>,
}

pub struct PurchaseRow {
    pub id: PurchaseKey,
    pub buyer_id: AccountId,
    pub variant_id: VariantId,
    pub quantity: i32,
    pub status: PurchaseStatus,
    pub reason: Option<LossReason>,
    pub order_id: Option<OrderId>,
    pub ticket: Option<Ticket>,
    pub holds: bool,
    pub lapsed: bool,
    pub version: i64,
}

/// The heads of the published sales that end after the given time.
pub async fn heads(db: &PgPool, ending_after: Timestamp) -> sqlx::Result<Vec<(SaleId, Head)>> {
    let sales = sqlx::query!(
        r#"select id, version, ledger_epoch() as "epoch!" from sales where ends_at > $1 and published"#,
        ending_after
    )
    .fetch_all(db)
    .await?;
    Ok(sales
        .into_iter()
        .map(|sale| (sale.id, Head { epoch: sale.epoch, version: sale.version }))
        .collect())
}

/// The next changes for a copy that is at `copy`, read in one snapshot. It starts from 0 if the copy
/// is of another history.
pub async fn after(db: &PgPool, sale: SaleId, copy: &Head) -> sqlx::Result<Option<ChangeSet>> {
    let begin = "begin isolation level repeatable read read only; set local plan_cache_mode = force_generic_plan";
    let mut tx = db.begin_with(begin).await?;
    let Some(state) = state::read(&mut tx, &[sale]).await?.pop() else { return Ok(None) };
    let head = &state.head;
    let from =
        if copy.epoch == head.epoch && copy.version <= head.version { copy.version } else { 0 };

    let mut rows = sqlx::query_as!(
        PurchaseRow,
        r#"select id, buyer_id, variant_id, quantity, status, reason, order_id, ticket as "ticket: Ticket",
               holds, lapsed, version
           from purchases where sale_id = $1 and version > $2 and version > 0 order by version limit $3"#,
        sale.0,
        from,
        MAX_ROWS as i64 + 1,
    )
    .fetch_all(&mut *tx)
    .await?;
    tx.commit().await?;

    let to = rows.get(MAX_ROWS).map_or(head.version, |beyond| beyond.version - 1);
    rows.retain(|row| row.version <= to);
    Ok(Some(ChangeSet { state, from, to, rows }))
}

/// All the decided purchases that these buyers have in a sale.
pub async fn purchases_of(
    db: &PgPool,
    sale: SaleId,
    buyers: &[AccountId],
) -> sqlx::Result<Vec<(AccountId, Purchase)>> {
    let rows = sqlx::query_as!(
        StoredPurchase,
        r#"select id, sale_id, buyer_id, variant_id, quantity, status, order_id, reason,
               (select line_ended_in from sales where id = $2) is not null as "line_ended!"
           from purchases where buyer_id = any($1) and sale_id = $2"#,
        buyers as &[AccountId],
        sale.0
    )
    .fetch_all(db)
    .await?;
    Ok(rows.into_iter().map(|row| (row.buyer_id, row.into())).collect())
}
