//! Everything again at a million: orders, the gate's rebuild, the back office, a draw,
//! and each route beside its time in a new shop.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use flashsale::app::bench::{Connection, Crowd, Rig};
use flashsale::infra::stack::Service;
use flashsale::types::{SaleId, Timestamp};
use serde_json::{Value, json};

use crate::load::{buyers, buying, get, repeat, run as run_crowd, seconds_until};
use crate::orders::{BUYERS, assert_clean_audit};
use crate::sheet::{Sheet, per_second};
use crate::tour;

pub const MILLION: usize = 1_000_000;

pub async fn run(sheet: &mut Sheet, rig: &mut Rig) -> anyhow::Result<()> {
    let few = rig.sale(1, &draw_terms()).await?;
    in_rounds(rig, few, &buyers(rig, 10).await?).await?;
    hold_draw(rig, few, 1).await?;
    let when_new = tour::run(rig, rig.sale(100, &Value::Null).await?, few).await?;

    let tokens = buyers(rig, MILLION).await?;
    let sale = rig.sale(MILLION as u32 + 1, &json!({"payment_window_seconds": 86_400})).await?;
    let rates = in_rounds(rig, sale, &tokens).await?;
    let overall = rates.len() as f64 / rates.iter().map(|rate| 1.0 / rate).sum::<f64>();
    sheet.ratio(
        "Durable orders, a million in one sale",
        overall,
        ("the first 100,000", rates[0]),
        0.8,
    );
    sheet.figure("The last 100,000 of them", per_second(rates[rates.len() - 1]));

    rebuild(sheet, rig, sale).await?;
    back_office(sheet, rig, sale, &tokens).await?;
    expiry(sheet, rig, sale).await?;
    let many = draw(sheet, rig, &tokens).await?;
    for (route, millis) in tour::run(rig, sale, many).await? {
        let measured = format!("{millis:.1} ms; {:.1} ms in a new shop", when_new[&route]);
        sheet.figure(&format!("`{route}`"), measured);
    }
    let peak = rig.nodes[0].peak_memory_mb().context("no memory figure")?;
    sheet.figure("Peak memory of the node through all of this", format!("{peak:.0} MB"));

    let started = Instant::now();
    rig.start_nodes(1, &[]).await?;
    sheet.figure(
        "Start of a node on all that data",
        format!("{:.2} s", started.elapsed().as_secs_f64()),
    );
    assert_clean_audit(rig).await
}

/// A pass lasts a minute, so a million buyers come in rounds. Returns each round's order rate.
pub async fn in_rounds(rig: &Rig, sale: SaleId, tokens: &[String]) -> anyhow::Result<Vec<f64>> {
    let mut rates = Vec::new();
    for round in tokens.chunks(BUYERS) {
        let report = run_crowd(rig, buying(&[sale], round)).await?;
        ensure!(
            report.outcomes.get("queued") == Some(&(round.len() as u64)),
            "{:?}",
            report.outcomes
        );
        rates.push(report.durable_orders_per_second);
    }
    Ok(rates)
}

async fn rebuild(sheet: &mut Sheet, rig: &Rig, sale: SaleId) -> anyhow::Result<()> {
    let newcomer = buyers(rig, 1).await?.remove(0);
    let mut connection = Connection::open(rig.nodes[0].address).await?;
    rig.stack.halt(Service::Redis).await;
    rig.stack.resume(Service::Redis).await?;
    let passes = format!("/sales/{sale}/passes");
    let seconds = seconds_until(async || {
        tokio::time::sleep(Duration::from_millis(50)).await;
        let (status, _) =
            connection.call("GET", &format!("/purchases?sale_id={sale}"), &newcomer, "").await?;
        Ok(status == 200)
    });
    let seconds = seconds.await?;
    ensure!(
        connection.call("POST", &passes, &newcomer, "").await?.0 == 201,
        "the sale is not selling"
    );
    sheet.seconds("That sale's gate rebuilt in an empty Redis", seconds, 10.0);
    Ok(())
}

async fn back_office(
    sheet: &mut Sheet,
    rig: &Rig,
    sale: SaleId,
    tokens: &[String],
) -> anyhow::Result<()> {
    let own = repeat(rig, (10_000, 16), &[200], |n| get("/orders", &tokens[n * 97])).await?;
    sheet.figure("A buyer's orders, among a million", own);

    let started = Instant::now();
    let url = format!("http://{}/api/v1/admin/orders.csv?sale_id={sale}", rig.nodes[0].address);
    let request = reqwest::Client::builder().no_proxy().build()?.get(url).bearer_auth(&rig.token);
    let (mut export, mut lines) = (request.send().await?.error_for_status()?, 0);
    while let Some(chunk) = export.chunk().await? {
        lines += chunk.iter().filter(|byte| **byte == b'\n').count();
    }
    ensure!(lines == MILLION + 1, "the export has {lines} lines");
    sheet.figure("Export of a million orders", format!("{:.1} s", started.elapsed().as_secs_f64()));

    let started = Instant::now();
    assert_clean_audit(rig).await?;
    sheet.figure("Audit of a million orders", format!("{:.1} s", started.elapsed().as_secs_f64()));
    Ok(())
}

async fn expiry(sheet: &mut Sheet, rig: &Rig, sale: SaleId) -> anyhow::Result<()> {
    let (sold, _) = rig.taken(&[sale]).await?;
    let falling_due = "update orders set pay_by = now()
        where id in (select id from orders where sale_id = $2 order by id limit $1)";
    sqlx::query(falling_due).bind(BUYERS as i64).bind(sale).execute(&rig.db).await?;
    let seconds =
        seconds_until(async || Ok(rig.taken(&[sale]).await?.0 == sold - BUYERS as i64)).await?;
    sheet.figure("100,000 orders expiring together", format!("{seconds:.1} s"));
    Ok(())
}

pub fn draw_terms() -> Value {
    json!({"mode": "draw", "draw_at": Timestamp::now() + Duration::from_secs(3600)})
}

/// Brings the draw forward to now. Returns the seconds until its `units` have been given.
pub async fn hold_draw(rig: &Rig, sale: SaleId, units: i64) -> anyhow::Result<f64> {
    let now = json!({"draw_at": Timestamp::now()});
    rig.call("PATCH", &format!("/admin/sales/{sale}"), &now).await?;
    seconds_until(async || Ok(rig.taken(&[sale]).await?.0 == units)).await
}

async fn draw(sheet: &mut Sheet, rig: &Rig, tokens: &[String]) -> anyhow::Result<SaleId> {
    let sale = rig.sale(1000, &draw_terms()).await?;
    in_rounds(rig, sale, tokens).await?;

    let other = [rig.sale(BUYERS as u32, &Value::Null).await?];
    let selling = Crowd {
        rate: Some(2000.0),
        passes_first: false,
        polls: true,
        ..buying(&other, &tokens[..10_000])
    };
    let (seconds, meanwhile) =
        tokio::try_join!(hold_draw(rig, sale, 1000), run_crowd(rig, selling))?;
    sheet.seconds("A million entries ranked and 1,000 units given, from draw_at", seconds, 30.0);
    let p99 = meanwhile.click_to_verdict_ms.p99;
    sheet.figure(
        "Another sale meanwhile",
        format!("{}, p99 {p99:.0} ms", per_second(meanwhile.answers_per_second)),
    );

    let path = format!("/purchases?sale_id={sale}");
    let places =
        repeat(rig, (BUYERS, 256), &[200], |n| get(&path, &tokens[MILLION - 1 - n])).await?;
    sheet.figure("Reads of one's place in that line", places);
    Ok(sale)
}
