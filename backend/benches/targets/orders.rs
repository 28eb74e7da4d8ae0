//! The path of a purchase: how many orders a second, how soon a verdict, and a whole rush.

use std::time::Instant;

use anyhow::{Context, ensure};
use flashsale::app::bench::{Crowd, Latency, Report, Rig};
use flashsale::types::SaleId;
use serde_json::{Value, json};

use crate::baselines;
use crate::load::{Call, buyers, buying, get, repeat, rig, run, server_cpu_seconds};
use crate::sheet::{Sheet, median, median_by, per_second};

pub const BUYERS: usize = 100_000;
const TURNS: usize = 3;

pub async fn assert_clean_audit(rig: &Rig) -> anyhow::Result<()> {
    ensure!(flashsale::engine::audit::run(&rig.db, None).await?.ok, "the audit failed");
    Ok(())
}

/// A new shop, with sales that have a unit for everyone, and everyone signed in.
struct Shop {
    rig: Rig,
    sales: Vec<SaleId>,
    tokens: Vec<String>,
}

impl Shop {
    async fn open(sale_count: usize, buyer_count: usize) -> anyhow::Result<Self> {
        let (rig, mut sales) = (rig().await?, Vec::new());
        for _ in 0..sale_count {
            sales.push(rig.sale(buyer_count as u32, &Value::Null).await?);
        }
        Ok(Self { tokens: buyers(&rig, buyer_count).await?, rig, sales })
    }

    fn crowd(&self) -> Crowd<'_> {
        buying(&self.sales, &self.tokens)
    }

    async fn sell_to(&self, crowd: Crowd<'_>) -> anyhow::Result<Report> {
        let report = run(&self.rig, crowd).await?;
        ensure!(report.orders == self.tokens.len() as u64, "{} orders were made", report.orders);
        assert_clean_audit(&self.rig).await?;
        Ok(report)
    }

    async fn order_rate(&self) -> anyhow::Result<f64> {
        Ok(self.sell_to(self.crowd()).await?.durable_orders_per_second)
    }
}

pub async fn throughput(sheet: &mut Sheet) -> anyhow::Result<()> {
    let (mut one_sale, mut many_sales) = (Vec::new(), Vec::new());
    let (mut steady, mut in_a_storm) = (Vec::new(), Vec::new());
    for _ in 0..TURNS {
        let pgbench = baselines::one_transaction_per_order(&rig().await?).await?;
        let rate = Shop::open(1, BUYERS).await?.order_rate().await?;
        one_sale.push((rate, pgbench));
        many_sales.push((Shop::open(100, BUYERS).await?.order_rate().await?, rate));
        steady.push((open_loop(rate / 2.0).await?, rate / 2.0));
        in_a_storm.push(during_a_sign_in_storm().await?);
    }
    sheet.median_ratio("Durable orders, one sale, 100,000 buyers", one_sale, "pgbench", 10.0);
    sheet.median_ratio("Durable orders, 100 sales at once", many_sales, "one sale", 0.8);
    sheet.figure("Durable orders during a sign-in storm", per_second(median(in_a_storm)));
    let (took, half) = median_by(steady, |(took, _)| took.p99);
    sheet.goal(
        "Click to verdict, open loop at half the order rate: buy and poll",
        format!("p50 {:.0} ms, p99 {:.0} ms at {}", took.p50, took.p99, per_second(half)),
        "p99 100 ms",
        took.p99 < 100.0,
    );
    alone(sheet).await?;
    whole_journeys(sheet).await
}

async fn open_loop(rate: f64) -> anyhow::Result<Latency> {
    let shop = Shop::open(1, BUYERS).await?;
    let crowd = Crowd { rate: Some(rate), polls: true, ..shop.crowd() };
    Ok(shop.sell_to(crowd).await?.click_to_verdict_ms)
}

async fn during_a_sign_in_storm() -> anyhow::Result<f64> {
    let shop = Shop::open(1, BUYERS).await?;
    // Each call is a new login, so that no limit per login spares the password hash.
    let storm = repeat(&shop.rig, (1_000_000, 16), &[401, 429, 503], |n| Call {
        method: "POST",
        path: "/sessions".into(),
        token: "",
        json: json!({"login": format!("buyer{n}@example.com"), "password": "not the password"})
            .to_string(),
    });
    tokio::select! {
        rate = shop.order_rate() => rate,
        storm = storm => storm.and(Err(anyhow::anyhow!("the storm ended too soon"))),
    }
}

async fn alone(sheet: &mut Sheet) -> anyhow::Result<()> {
    let shop = Shop::open(1, 500).await?;
    let one_by_one = Crowd { connections: 1, passes_first: false, polls: true, ..shop.crowd() };
    let took = shop.sell_to(one_by_one).await?.click_to_verdict_ms;
    sheet.goal(
        "Click to verdict, a lone buyer: pass, buy and poll",
        format!("p50 {:.1} ms, p99 {:.1} ms", took.p50, took.p99),
        "p50 10 ms",
        took.p50 < 10.0,
    );
    Ok(())
}

async fn whole_journeys(sheet: &mut Sheet) -> anyhow::Result<()> {
    let shop = Shop::open(1, BUYERS).await?;
    let cpu = server_cpu_seconds()?;
    let whole = run(&shop.rig, Crowd { passes_first: false, polls: true, ..shop.crowd() }).await?;
    let micros = (server_cpu_seconds()? - cpu) * 1e6 / BUYERS as f64;
    let measured = format!("{}, {micros:.0} µs of CPU each", per_second(whole.answers_per_second));
    sheet.figure("Whole winning journeys: cold session, pass, buy and poll", measured);
    assert_clean_audit(&shop.rig).await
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
