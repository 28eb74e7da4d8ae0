//! A fair start with a full lobby.

use std::time::Duration;

use anyhow::ensure;
use flashsale::app::bench::{Connection, Rig};
use flashsale::types::Timestamp;
use serde_json::{Value, json};

use crate::load::{buyers, buying, get, repeat, run as run_crowd, seconds_until};
use crate::orders::{BUYERS, assert_clean_audit};
use crate::sheet::Sheet;

const UNITS: u32 = 1000;
/// Long enough for the whole crowd to enter.
const LOBBY: Duration = Duration::from_secs(20);

pub async fn run(sheet: &mut Sheet, rig: &Rig) -> anyhow::Result<()> {
    let tokens = buyers(rig, BUYERS).await?;
    let starts_at = Timestamp::now() + LOBBY;
    let sale = rig.sale(UNITS, &json!({"mode": "fair_start", "starts_at": starts_at})).await?;
    run_crowd(rig, buying(&[sale], &tokens)).await?;
    ensure!(
        rig.taken(&[sale]).await? == (0, BUYERS as i64),
        "not everyone was in the lobby in time"
    );
    tokio::time::sleep(starts_at.since(Timestamp::now())).await;

    // The gate takes the winners and everyone's place in one step, so one buyer's answer shows it.
    let (path, mut connection) =
        (format!("/purchases?sale_id={sale}"), Connection::open(rig.nodes[0].address).await?);
    let seconds = seconds_until(async || {
        let (_, body) = connection.call("GET", &path, &tokens[0], "").await?;
        let purchase = &serde_json::from_slice::<Value>(body)?["items"][0];
        let told = purchase["order_id"].is_string() || purchase["position"].is_number();
        Ok(told && rig.taken(&[sale]).await?.0 == i64::from(UNITS))
    });
    sheet.seconds(
        "100,000 in a lobby have their orders or places, from the start",
        seconds.await?,
        3.0,
    );
    repeat(rig, (BUYERS, 256), &[200], |n| get(&path, &tokens[n])).await?;
    let seconds = Timestamp::now().since(starts_at).as_secs_f64();
    sheet.figure("All of them have read theirs, from the start", format!("{seconds:.1} s"));

    for route in ["entrants", "entrants?q=nobody", "entrant-groups"] {
        let started = Timestamp::now();
        rig.call("GET", &format!("/admin/sales/{sale}/{route}"), &Value::Null).await?;
        let millis = Timestamp::now().since(started).as_millis();
        sheet.figure(
            &format!("`GET /admin/sales/{{id}}/{route}` of that sale"),
            format!("{millis} ms"),
        );
    }
    assert_clean_audit(rig).await
}
