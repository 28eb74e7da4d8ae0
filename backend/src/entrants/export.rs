//! Entrants as CSV, read a page at a time as the client takes it.

use std::io;

use futures_util::{StreamExt, stream};
use sqlx::PgPool;

use super::Entrant;
use super::store::{self, Filter};
use crate::web::Result;
use crate::web::spreadsheet::{self, Cell, Column, Csv};

const PAGE_ROWS: usize = 1000;

const COLUMNS: &[Column<Entrant>] = &[
    ("purchase_id", |entrant| Cell::code(entrant.purchase_id)),
    ("entered_at", |entrant| Cell::Time(entrant.entered_at)),
    ("in_draw", |entrant| Cell::code(entrant.in_draw)),
    ("status", |entrant| Cell::code(entrant.status)),
    ("reason", |entrant| Cell::optional_code(entrant.reason)),
    ("excluded", |entrant| Cell::optional_code(entrant.excluded)),
    ("variant_name", |entrant| Cell::text(&entrant.variant_name)),
    ("quantity", |entrant| Cell::Count(entrant.quantity)),
    ("order_id", |entrant| Cell::optional_code(entrant.order_id)),
    ("order_status", |entrant| Cell::optional_code(entrant.order_status)),
    ("buyer_id", |entrant| Cell::code(entrant.buyer_id)),
    ("buyer_external_id", |entrant| Cell::optional(&entrant.buyer_external_id)),
    ("buyer_login", |entrant| Cell::optional(&entrant.buyer_login)),
    ("buyer_nickname", |entrant| Cell::text(&entrant.buyer_nickname)),
];

pub async fn csv(db: PgPool, filter: Filter) -> Result<Csv> {
    let (keys, sale) = (filter.find(&db, None, None).await?, filter.sale);
    let pages = stream::iter(keys).chunks(PAGE_ROWS).then(move |keys| {
        let db = db.clone();
        // The query runs apart from the download, so that a client's pause holds no connection.
        let loading = tokio::spawn(async move { store::load(&db, sale, &keys).await });
        async { loading.await?.map_err(io::Error::other) }
    });
    Ok(spreadsheet::csv("entrants", COLUMNS, pages, false))
}
