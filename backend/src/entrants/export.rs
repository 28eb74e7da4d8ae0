//! Entrants as CSV, read a page at a time as the client takes it.

use std::io;

use futures_util::{StreamExt, stream};
use itertools::Itertools;
use sqlx::PgPool;

use super::Entrant;
use super::store::{self, Filter};
use crate::web::Result;
use crate::web::spreadsheet::{self, optional, rows, text};

const PAGE_ROWS: usize = 1000;

type Column = (&'static str, fn(&Entrant) -> String);

const COLUMNS: &[Column] = &[
    ("purchase_id", |entrant| entrant.purchase_id.to_string()),
    ("entered_at", |entrant| entrant.entered_at.to_string()),
    ("in_draw", |entrant| entrant.in_draw.to_string()),
    ("status", |entrant| entrant.status.to_string()),
    ("reason", |entrant| entrant.reason.iter().join("")),
    ("excluded", |entrant| entrant.excluded.iter().join("")),
    ("variant_name", |entrant| text(&entrant.variant_name)),
    ("quantity", |entrant| entrant.quantity.to_string()),
    ("order_id", |entrant| entrant.order_id.iter().join("")),
    ("order_status", |entrant| entrant.order_status.iter().join("")),
    ("buyer_id", |entrant| entrant.buyer_id.to_string()),
    ("buyer_external_id", |entrant| optional(&entrant.buyer_external_id)),
    ("buyer_login", |entrant| optional(&entrant.buyer_login)),
    ("buyer_nickname", |entrant| text(&entrant.buyer_nickname)),
];

pub async fn csv(db: PgPool, filter: Filter) -> Result<poem::Body> {
    let (keys, sale) = (filter.find(&db, None, None).await?, filter.sale);
    let head = spreadsheet::head(COLUMNS.iter().map(|(name, _)| name))?;
    let pages = stream::iter(keys).chunks(PAGE_ROWS).then(move |keys| {
        let db = db.clone();
        // The query runs apart from the download, so that a client's pause holds no connection.
        let loading = tokio::spawn(async move { store::load(&db, sale, &keys).await });
        async {
            let entrants = loading.await?.map_err(io::Error::other)?;
            rows(entrants.iter().map(|entrant| COLUMNS.iter().map(|(_, cell)| cell(entrant))))
        }
    });
    Ok(poem::Body::from_bytes_stream(stream::iter([Ok(head)]).chain(pages)))
}
