//! Messages about an entry to a draw, or a place in line.

use super::kinds::Kind;
use super::texts::Content;
use super::{Message, Messenger};
use crate::engine::ledger::{LossReason, PurchaseStatus};
use crate::types::{PurchaseKey, Timestamp};

/// `moved_to` is the time of the draw that the message is to announce.
pub async fn compose(
    messenger: &Messenger,
    kind: Kind,
    key: PurchaseKey,
    moved_to: Option<Timestamp>,
) -> sqlx::Result<Option<Message>> {
    // A sale that has no time for its draw ranks its entries at the start.
    let row = sqlx::query!(
        r#"select buyer_id, purchases.sale_id, status, reason, ends_at, drawn_at,
               coalesce(draw_at, starts_at) as "draw_at!", products.name || ' ' || variants.name as "product!"
           from (select sale_id, buyer_id, variant_id, status, reason from purchases where id = $1 limit 1) as purchases
               join variants on variants.id = variant_id
               join sales on sales.id = purchases.sale_id
               join products on products.id = product_id"#,
        key.0,
    );
    let Some(row) = row.fetch_optional(&messenger.db).await? else { return Ok(None) };
    let Some(to) = messenger.recipient(row.buyer_id).await? else { return Ok(None) };
    let waits = row.status == PurchaseStatus::Waiting;
    let in_line = waits && Timestamp::now() < row.ends_at;
    let awaits_draw = in_line && row.drawn_at.is_none();
    let content = match kind {
        Kind::Entered if awaits_draw => Content::Entered { draw_at: to.time(row.draw_at) },
        Kind::DrawMoved if awaits_draw && moved_to == Some(row.draw_at) => {
            Content::DrawMoved { draw_at: to.time(row.draw_at) }
        }
        Kind::JoinedLine if in_line => Content::JoinedLine { ends_at: to.time(row.ends_at) },
        Kind::NotDrawn if waits || row.reason == Some(LossReason::Ended) => {
            Content::NotDrawn { ends_at: in_line.then(|| to.time(row.ends_at)) }
        }
        Kind::LineClosed => Content::LineClosed,
        Kind::DrawCalledOff => Content::DrawCalledOff,
        _ => return Ok(None),
    };
    Ok(Some(messenger.message(to, &row.product, &format!("/sales/{}", row.sale_id), content)))
}
