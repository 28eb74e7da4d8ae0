//! The path of a purchase: how many orders a second, how soon a verdict, and a whole rush.

use std::time::Instant;

use anyhow::{Context, ensure};
use flashsale::bench::{Crowd, Rig};
use serde_json::{Value, json};

use crate::baselines;
use crate::load::{Call, buyers, buying, get, repeat, run, server_cpu_seconds};
use crate::sheet::{Sheet, per_second};

pub const BUYERS: usize = 100_000;

pub async fn assert_clean_audit(rig: &Rig) -> anyhow::Result<()> {
    ensure!(flashsale::audit::run(&rig.db, None).await?.ok, "the audit failed");
    Ok(())
}

/// Durable orders per second over `sales` new sales with a unit for everyone.
async fn order_rate(rig: &Rig, tokens: &[String], sales: usize) -> anyhow::Result<f64> {
    let mut ids = Vec::new();
    for _ in 0..sales {
        ids.push(rig.sale(tokens.len() as u32, &Value::Null).await?);
    }
    let report = run(rig, buying(&ids, tokens)).await?;
    ensure!(report.orders == tokens.len() as u64, "only {} orders were made", report.orders);
    Ok(report.durable_orders_per_second)
}

pub async fn throughput(sheet: &mut Sheet, rig: &Rig) -> anyhow::Result<()> {
    let (sales, tokens) = ([rig.sale(BUYERS as u32, &Value::Null).await?], buyers(rig, 500).await?);
    let alone = run(
        rig,
        Crowd { connections: 1, passes_first: false, polls: true, ..buying(&sales, &tokens) },
    )
    .await?;
    let took = alone.click_to_verdict_ms;
    let measured = format!("p50 {:.1} ms, p99 {:.1} ms", took.p50, took.p99);
    sheet.goal(
        "Click to verdict, a lone buyer: pass, buy and poll",
        measured,
        "p50 10 ms",
        took.p50 < 10.0,
    );

    let pgbench = baselines::one_transaction_per_order(rig).await?;
    let rate = order_rate(rig, &buyers(rig, BUYERS).await?, 1).await?;
    sheet.ratio("Durable orders, one sale, 100,000 buyers", rate, ("pgbench", pgbench), 10.0);
    let spread = order_rate(rig, &buyers(rig, BUYERS).await?, 100).await?;
    sheet.ratio("Durable orders, 100 sales at once", spread, ("one sale", rate), 0.8);

    let (sales, tokens) =
        ([rig.sale(BUYERS as u32, &Value::Null).await?], buyers(rig, BUYERS).await?);
    let steady =
        run(rig, Crowd { rate: Some(rate / 2.0), polls: true, ..buying(&sales, &tokens) }).await?;
    let took = steady.click_to_verdict_ms;
    let measured =
        format!("p50 {:.0} ms, p99 {:.0} ms at {}", took.p50, took.p99, per_second(rate / 2.0));
    sheet.goal(
        "Click to verdict, open loop at half that rate: buy and poll",
        measured,
        "p99 100 ms",
        took.p99 < 100.0,
    );

    let (sales, tokens) =
        ([rig.sale(BUYERS as u32, &Value::Null).await?], buyers(rig, BUYERS).await?);
    let cpu = server_cpu_seconds()?;
    let whole =
        run(rig, Crowd { passes_first: false, polls: true, ..buying(&sales, &tokens) }).await?;
    let micros = (server_cpu_seconds()? - cpu) * 1e6 / BUYERS as f64;
    let measured = format!("{}, {micros:.0} µs of CPU each", per_second(whole.answers_per_second));
    sheet.figure("Whole winning journeys: cold session, pass, buy and poll", measured);

    during_a_sign_in_storm(sheet, rig, rate).await?;
    assert_clean_audit(rig).await
}

async fn during_a_sign_in_storm(sheet: &mut Sheet, rig: &Rig, calm: f64) -> anyhow::Result<()> {
    let tokens = buyers(rig, BUYERS).await?;
    // Each call is a new login, so that no limit per login spares the password hash.
    let storm = repeat(rig, (1_000_000, 16), &[401, 429, 503], |n| Call {
        method: "POST",
        path: "/sessions".into(),
        token: "",
        json: json!({"login": format!("buyer{n}@example.com"), "password": "not the password"})
            .to_string(),
    });
    let rate = tokio::select! {
        rate = order_rate(rig, &tokens, 1) => rate?,
        storm = storm => return storm.and(Err(anyhow::anyhow!("the storm ended too soon"))),
    };
    sheet.figure(
        "Durable orders during a sign-in storm",
        format!("{}, {:.2}x the calm rate", per_second(rate), rate / calm),
    );
    Ok(())
}

pub async fn rush(sheet: &mut Sheet, rig: &Rig) -> anyhow::Result<()> {
    let sales = [rig.sale(1000, &Value::Null).await?];
    let idle = rig.nodes[0].peak_memory_mb().context("no memory figure")?;
    sheet.goal("Memory of an idle node", format!("{idle:.0} MB"), "50 MB", idle < 50.0);

    let started = Instant::now();
    let tokens = buyers(rig, BUYERS).await?;
    sheet.figure(
        "Buyer sessions made, 1,000 a call",
        per_second(BUYERS as f64 / started.elapsed().as_secs_f64()),
    );

    let rush =
        run(rig, Crowd { passes_first: false, polls: true, ..buying(&sales, &tokens) }).await?;
    ensure!(rush.orders == 1000 && rush.outcomes["won"] == 1000, "{:?}", rush.outcomes);
    sheet.seconds(
        "100,000 buyers on 1,000 connections for 1,000 units, all answered",
        rush.seconds,
        5.0,
    );
    let peak = rush.peak_node_memory_mb.context("no memory figure")?;
    sheet.goal("Memory of the node in that rush", format!("{peak:.0} MB"), "300 MB", peak < 300.0);

    let path = format!("/purchases?sale_id={}", sales[0]);
    for sessions in ["cold", "warm"] {
        let cpu = server_cpu_seconds()?;
        let polls = repeat(rig, (BUYERS, 256), &[200], |n| get(&path, &tokens[n])).await?;
        let micros = (server_cpu_seconds()? - cpu) * 1e6 / BUYERS as f64;
        sheet.figure(
            &format!("Polls, {sessions} sessions"),
            format!("{polls}, {micros:.0} µs of CPU each"),
        );
    }
    assert_clean_audit(rig).await
}
