//! The end of a sale with a million in its line.

use std::time::Instant;

use anyhow::ensure;
use flashsale::app::bench::{Connection, Rig};
use serde_json::Value;

use crate::large::{MILLION, draw_terms, hold_draw, in_rounds};
use crate::load::{buyers, seconds_until};
use crate::orders::assert_clean_audit;
use crate::sheet::Sheet;

const UNITS: u32 = 1000;
/// The draw has shuffled the buyers, so these are from all over the line.
const WATCHED: usize = 1000;

pub async fn run(sheet: &mut Sheet, rig: &Rig) -> anyhow::Result<()> {
    let (tokens, sale) = (buyers(rig, MILLION).await?, rig.sale(UNITS, &draw_terms()).await?);
    in_rounds(rig, sale, &tokens).await?;
    hold_draw(rig, sale, UNITS.into()).await?;

    let (path, mut connection) =
        (format!("/purchases?sale_id={sale}"), Connection::open(rig.nodes[0].address).await?);
    let ended = Instant::now();
    rig.call("POST", &format!("/admin/sales/{sale}/end"), &Value::Null).await?;
    for token in tokens.iter().step_by(MILLION / WATCHED) {
        seconds_until(async || {
            let (status, body) = connection.call("GET", &path, token, "").await?;
            ensure!(status == 200, "a waiter got {status}");
            let purchase = &serde_json::from_slice::<Value>(body)?["items"][0];
            Ok(purchase["reason"] == "ended" || purchase["status"] == "won")
        })
        .await?;
    }
    let seconds = ended.elapsed().as_secs_f64();
    sheet.seconds(
        "Ending a line of a million, until every waiter reads their verdict",
        seconds,
        5.0,
    );

    seconds_until(async || Ok(rig.taken(&[sale]).await?.1 == 0)).await?;
    let seconds = ended.elapsed().as_secs_f64();
    sheet.figure("Until each one's own row says so too", format!("{seconds:.1} s"));
    assert_clean_audit(rig).await
}
