//! Orders as CSV for a spreadsheet. It is read a page at a time as the client takes it, so neither
//! memory nor a connection is held for a slow download.

use std::io;

use futures_util::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use sqlx::PgPool;

use super::search::Filter;
use super::{Address, Order, store};
use crate::engine::ledger::OrderStatus;
use crate::types::OrderId;
use crate::web::Result;
use crate::web::spreadsheet::{self, optional, rows, text};

const PAGE_ROWS: usize = 1000;
/// One page is written while the next is read.
const PAGES_AT_ONCE: usize = 2;
/// A search by text costs the same whatever its limit, so it is run once for many pages.
const IDS_PER_SEARCH: i64 = 50_000;

type Column = (&'static str, fn(&Order) -> String);

const COLUMNS: &[Column] = &[
    ("order_id", |order| order.id.to_string()),
    ("created_at", |order| order.created_at.to_string()),
    ("status", |order| order.status.to_string()),
    ("status_at", |order| order.status_at.to_string()),
    ("sale_id", |order| order.sale_id.to_string()),
    ("product_name", |order| text(&order.product_name)),
    ("variant_name", |order| text(&order.variant_name)),
    ("sku", |order| optional(&order.sku)),
    ("quantity", |order| order.quantity.to_string()),
    ("unit_price", |order| order.currency.in_major_units(order.unit_price)),
    ("shipping_fee", |order| order.currency.in_major_units(order.shipping_fee)),
    ("total", |order| order.currency.in_major_units(order.total)),
    ("currency", |order| order.currency.to_string()),
    ("payment_method", |order| order.payment_method.iter().join("")),
    ("payment_reference", |order| optional(&order.payment_reference)),
    ("refund_status", |order| order.refund_status.iter().join("")),
    ("channel", |order| order.channel.to_string()),
    ("buyer_id", |order| order.buyer_id.to_string()),
    ("buyer_external_id", |order| optional(&order.buyer_external_id)),
    ("buyer_login", |order| optional(&order.buyer_login)),
    ("buyer_nickname", |order| text(&order.buyer_nickname)),
    ("name", |order| address(order, |to| text(&to.name))),
    ("phone", |order| address(order, |to| text(&to.phone))),
    ("country", |order| address(order, |to| text(&to.country))),
    ("region", |order| address(order, |to| optional(&to.region))),
    ("city", |order| address(order, |to| text(&to.city))),
    ("line1", |order| address(order, |to| text(&to.line1))),
    ("line2", |order| address(order, |to| optional(&to.line2))),
    ("postal_code", |order| address(order, |to| optional(&to.postal_code))),
    ("carrier", |order| optional(&order.carrier)),
    ("tracking_number", |order| optional(&order.tracking_number)),
    ("order_number", |order| order.number.to_string()),
    ("district", |order| address(order, |to| optional(&to.district))),
    ("address_confirmed", |order| address(order, |to| to.confirmed.iter().join(""))),
];

/// The first search is made at once, so that an outage is a 503. A later one breaks the download
/// off, and a part never passes for the whole.
pub async fn csv(db: PgPool, filter: Filter) -> Result<poem::Body> {
    let found = filter.find(&db, None, IDS_PER_SEARCH).await?;
    let head = spreadsheet::head(COLUMNS.iter().map(|(name, _)| name))?;
    let (status, reader) = (filter.status, db.clone());
    let pages = stream::try_unfold(Search { db, filter, found }, Search::next_ids)
        .map_ok(move |ids| {
            let writing = tokio::spawn(page(reader.clone(), ids, status));
            async { writing.await? }
        })
        .try_buffered(PAGES_AT_ONCE);
    Ok(poem::Body::from_bytes_stream(stream::iter([Ok(head)]).chain(pages)))
}

struct Search {
    db: PgPool,
    filter: Filter,
    found: Vec<OrderId>,
}

impl Search {
    async fn next_ids(mut self) -> io::Result<Option<(Vec<OrderId>, Self)>> {
        let ids: Vec<_> = self.found.drain(..self.found.len().min(PAGE_ROWS)).collect();
        let Some(&last) = ids.last() else { return Ok(None) };
        if self.found.is_empty() {
            // Apart from the download, whose pauses would leave its transaction idle.
            let searching = tokio::spawn(async move {
                let found = self.filter.find(&self.db, Some(last), IDS_PER_SEARCH).await;
                found.map(|found| Self { found, ..self }).map_err(io::Error::other)
            });
            self = searching.await??;
        }
        Ok(Some((ids, self)))
    }
}

async fn page(db: PgPool, ids: Vec<OrderId>, status: Option<OrderStatus>) -> io::Result<Vec<u8>> {
    let mut orders = store::load_for_export(&db, &ids).await.map_err(io::Error::other)?;
    // A packing list must not hold an order that was refunded since it was found.
    orders.retain(|order| status.is_none_or(|status| order.status == status));
    rows(orders.iter().map(|order| COLUMNS.iter().map(|(_, cell)| cell(order))))
}

fn address(order: &Order, cell: fn(&Address) -> String) -> String {
    order.address.as_ref().map(cell).unwrap_or_default()
}
