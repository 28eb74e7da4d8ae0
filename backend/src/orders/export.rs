//! Orders as CSV, and as a workbook.

use std::io;

use futures_util::{Stream, TryStreamExt, stream};
use sqlx::PgPool;

use super::search::Filter;
use super::{Address, Order, store};
use crate::engine::ledger::OrderStatus;
use crate::types::{OrderId, TimeZone, Timestamp};
use crate::web::Result;
use crate::web::spreadsheet::{self, Cell, Column, Csv, Workbook};

const PAGE_ROWS: usize = 1000;
/// One page is written while the next is read.
const PAGES_AT_ONCE: usize = 2;
/// A search by text costs the same whatever its limit, so it is run once for many pages.
const IDS_PER_SEARCH: i64 = 50_000;

const COLUMNS: &[Column<Order>] = &[
    ("order_id", |order| Cell::code(order.id)),
    ("created_at", |order| Cell::Time(order.created_at)),
    ("status", |order| Cell::code(order.status)),
    ("status_at", |order| Cell::Time(order.status_at)),
    ("sale_id", |order| Cell::code(order.sale_id)),
    ("product_name", |order| Cell::text(&order.product_name)),
    ("variant_name", |order| Cell::text(&order.variant_name)),
    ("sku", |order| Cell::optional(&order.sku)),
    ("quantity", |order| Cell::Count(order.quantity)),
    ("unit_price", |order| Cell::Money(order.unit_price, order.currency.clone())),
    ("shipping_fee", |order| Cell::Money(order.shipping_fee, order.currency.clone())),
    ("total", |order| Cell::Money(order.total, order.currency.clone())),
    ("currency", |order| Cell::code(&order.currency)),
    ("payment_method", |order| Cell::optional_code(order.payment_method)),
    ("payment_reference", |order| Cell::optional(&order.payment_reference)),
    ("refund_status", |order| Cell::optional_code(order.refund_status)),
    ("channel", |order| Cell::code(order.channel)),
    ("buyer_id", |order| Cell::code(order.buyer_id)),
    ("buyer_external_id", |order| Cell::optional(&order.buyer_external_id)),
    ("buyer_login", |order| Cell::optional(&order.buyer_login)),
    ("buyer_nickname", |order| Cell::text(&order.buyer_nickname)),
    ("name", |order| address(order, |to| Cell::text(&to.name))),
    ("phone", |order| address(order, |to| Cell::text(&to.phone))),
    ("country", |order| address(order, |to| Cell::text(&to.country))),
    ("region", |order| address(order, |to| Cell::optional(&to.region))),
    ("city", |order| address(order, |to| Cell::text(&to.city))),
    ("line1", |order| address(order, |to| Cell::text(&to.line1))),
    ("line2", |order| address(order, |to| Cell::optional(&to.line2))),
    ("postal_code", |order| address(order, |to| Cell::optional(&to.postal_code))),
    ("carrier", |order| Cell::optional(&order.carrier)),
    ("tracking_number", |order| Cell::optional(&order.tracking_number)),
    ("order_number", |order| Cell::code(order.number)),
    ("district", |order| address(order, |to| Cell::optional(&to.district))),
    ("address_confirmed", |order| address(order, |to| Cell::optional_code(to.confirmed))),
    ("refunded_amount", |order| Cell::Money(order.refunded_amount, order.currency.clone())),
    ("test_payment", |order| Cell::code(order.test_payment)),
    ("dispute_status", |order| Cell::optional_code(order.dispute_status)),
];

pub async fn csv(db: PgPool, filter: Filter, plain: bool) -> Result<Csv> {
    Ok(spreadsheet::csv("orders", COLUMNS, pages(db, filter).await?, plain))
}

/// It is named for its sale, if it has one, and for the day.
pub async fn workbook(db: PgPool, filter: Filter, zone: TimeZone) -> Result<Workbook> {
    let product = sqlx::query_scalar!(
        "select name from products where id = (select product_id from sales where id = $1)",
        filter.sale as _
    );
    let product = product.fetch_optional(&db).await?.unwrap_or_default();
    let day = zone.clock(Timestamp::now()).date().to_string();
    let columns = (COLUMNS, &["carrier", "tracking_number"][..]);
    spreadsheet::workbook(&["orders", &product, &day], columns, pages(db, filter).await?, zone)
}

/// The first search is made at once, so that an outage is a 503. A later one breaks the download
/// off, and a part never passes for the whole.
async fn pages(db: PgPool, filter: Filter) -> Result<impl Stream<Item = io::Result<Vec<Order>>>> {
    let found = filter.find(&db, None, IDS_PER_SEARCH).await?;
    let (status, reader) = (filter.status, db.clone());
    let pages = stream::try_unfold(Search { db, filter, found }, Search::next_ids)
        .map_ok(move |ids| {
            let writing = tokio::spawn(page(reader.clone(), ids, status));
            async { writing.await? }
        })
        .try_buffered(PAGES_AT_ONCE);
    Ok(pages)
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

async fn page(
    db: PgPool,
    ids: Vec<OrderId>,
    status: Option<OrderStatus>,
) -> io::Result<Vec<Order>> {
    let mut orders = store::load_for_export(&db, &ids).await.map_err(io::Error::other)?;
    // A packing list must not hold an order that was refunded since it was found.
    orders.retain(|order| status.is_none_or(|status| order.status == status));
    Ok(orders)
}

fn address(order: &Order, cell: fn(&Address) -> Cell) -> Cell {
    order.address.as_ref().map_or(Cell::Empty, cell)
}
