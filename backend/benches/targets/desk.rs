//! What follows the buy, for 100,000 orders: addresses, payments, and the merchant's work on them all.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, ensure};
use flashsale::app::bench::{Crowd, Rig};
use flashsale::types::SaleId;
use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::baselines;
use crate::load::{Call, buyers, buying, repeat, run as run_crowd};
use crate::notices::Stripe;
use crate::orders::{BUYERS, assert_clean_audit};
use crate::sheet::{Sheet, per_second};

/// As many buyers pay or save an address at once.
const AT_ONCE: usize = 1000;

pub async fn run(sheet: &mut Sheet, rig: &mut Rig) -> anyhow::Result<()> {
    let pgbench = baselines::one_transaction_per_order(&crate::load::rig().await?).await?;
    let terms = json!({"requires_shipping": true, "payment_window_seconds": 86_400});
    let (sale, tokens) = (rig.sale(BUYERS as u32, &terms).await?, buyers(rig, BUYERS).await?);
    run_crowd(rig, buying(&[sale], &tokens)).await?;
    let owned =
        "select orders.id::text, token_hash from orders join sessions on account_id = buyer_id";
    let mut by_session: HashMap<Vec<u8>, String> = sqlx::query_as(owned)
        .fetch_all(&rig.db)
        .await?
        .into_iter()
        .map(|(id, hash)| (hash, id))
        .collect();
    let hash = |token: &String| Sha256::digest(token).to_vec();
    let orders: Option<Vec<_>> =
        tokens.iter().map(|token| by_session.remove(&hash(token))).collect();
    let orders = orders.context("a buyer has no order")?;

    let saved = repeat(rig, (BUYERS, AT_ONCE), &[200], |n| Call {
        method: "PUT",
        path: format!("/orders/{}/address", orders[n]),
        token: &tokens[n],
        json: json!({"name": format!("Buyer {n}"), "phone": "+49 40 1234567", "country": "DE",
            "city": "Hamburg", "postal_code": "20359", "line1": format!("Beispielweg {n}")})
        .to_string(),
    });
    let rate = saved.await?.rate;
    sheet.goal("Addresses saved", per_second(rate), "5,000/s", rate >= 5000.0);

    let (by_route, by_notice) = orders.split_at(BUYERS / 2);
    let paying = repeat(rig, (by_route.len(), AT_ONCE), &[200], |n| Call {
        method: "POST",
        path: format!("/admin/orders/{}/payments", by_route[n]),
        token: &rig.token,
        json: json!({"reference": format!("bank {n}"), "amount": 9900, "currency": "USD"})
            .to_string(),
    });
    let (paid, p99) = beside_a_sale(rig, paying).await?;
    let by_route = ("the admin route", paid.rate, p99);
    let stripe = Stripe::with_checkouts_for(rig, by_notice).await?;
    let (rate, p99) = beside_a_sale(rig, stripe.report_payments(rig, by_notice, AT_ONCE)).await?;
    for (way, rate, p99) in [by_route, ("Stripe's notices", rate, p99)] {
        sheet.ratio(&format!("Payments in one sale, by {way}"), rate, ("pgbench", pgbench), 2.0);
        sheet.goal("Another sale meanwhile", format!("p99 {p99:.0} ms"), "p99 100 ms", p99 < 100.0);
    }

    shipments(sheet, rig, sale).await?;
    for path in [
        format!("/admin/orders.xlsx?sale_id={sale}"),
        format!("/admin/sales/{sale}/summary"),
        format!("/admin/order-ids?sale_id={sale}"),
        "/admin/orders?q=buyer+99999".to_owned(),
        "/admin/events?limit=100".to_owned(),
    ] {
        let (_, seconds) = timed(rig, Method::GET, &path, Vec::new()).await?;
        let route = path.replace(&sale.to_string(), "{}");
        sheet.figure(
            &format!("`GET {route}`, 100,000 orders"),
            format!("{:.0} ms", seconds * 1000.0),
        );
    }
    let started = Instant::now();
    for ids in orders[..10_000].chunks(500) {
        rig.call("POST", "/admin/order-batches/refund", &json!({"order_ids": ids})).await?;
    }
    sheet.figure(
        "Orders refunded, 500 a call",
        per_second(10_000.0 / started.elapsed().as_secs_f64()),
    );
    assert_clean_audit(rig).await
}

/// The outcome of `work`, and the p99 of click to verdict in another sale that sells 500 a second for its first 4 s.
async fn beside_a_sale<T>(
    rig: &Rig,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<(T, f64)> {
    let (other, tokens) = ([rig.sale(2000, &Value::Null).await?], buyers(rig, 2000).await?);
    let selling = Crowd {
        rate: Some(500.0),
        connections: 100,
        passes_first: false,
        polls: true,
        ..buying(&other, &tokens)
    };
    let (outcome, meanwhile) = tokio::try_join!(work, run_crowd(rig, selling))?;
    Ok((outcome, meanwhile.click_to_verdict_ms.p99))
}

async fn timed(
    rig: &Rig,
    method: Method,
    path: &str,
    body: Vec<u8>,
) -> anyhow::Result<(Vec<u8>, f64)> {
    let url = format!("http://{}/api/v1{path}", rig.nodes[0].address);
    let request = reqwest::Client::builder().no_proxy().build()?.request(method, url);
    let started = Instant::now();
    let answer = request
        .bearer_auth(&rig.token)
        .body(body)
        .send()
        .await?
        .error_for_status()?
        .bytes()
        .await?;
    let seconds = started.elapsed().as_secs_f64();
    Ok((answer.into(), seconds))
}

/// A workbook ships every order, and a CSV file then corrects each tracking number.
async fn shipments(sheet: &mut Sheet, rig: &mut Rig, sale: SaleId) -> anyhow::Result<()> {
    // A new node's peak memory is the import's.
    rig.start_nodes(1, &[]).await?;
    let (export, _) = timed(
        rig,
        Method::GET,
        &format!("/admin/orders.csv?sale_id={sale}&plain=true"),
        Vec::new(),
    )
    .await?;
    let mut export = csv::Reader::from_reader(&export[..]);
    let column =
        export.headers()?.iter().position(|name| name == "order_number").context("no numbers")?;
    let numbers: Vec<_> = export.records().map_ok(|row| row[column].to_owned()).try_collect()?;
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let rows =
        workbook.add_worksheet().write_row(0, 0, ["Order number", "Carrier", "Tracking number"])?;
    for (row, number) in (1..).zip(&numbers) {
        rows.write_row(row, 0, [number, "DHL", &format!("JJD{number}")])?;
    }
    let csv = numbers.iter().map(|number| format!("{number};1Z{number}")).join("\n");
    for (kind, file) in
        [(".xlsx", workbook.save_to_buffer()?), ("CSV", format!("Order;Tracking\n{csv}").into())]
    {
        let ((report, seconds), p99) =
            beside_a_sale(rig, timed(rig, Method::POST, "/admin/imports/shipments", file)).await?;
        let report: Value = serde_json::from_slice(&report)?;
        ensure!(report["count"] == BUYERS, "the import changed {} orders", report["count"]);
        sheet.seconds(&format!("100,000 shipments imported from {kind}"), seconds, 30.0);
        sheet.figure("Another sale meanwhile", format!("p99 {p99:.0} ms"));
    }
    let peak = rig.nodes[0].peak_memory_mb().context("no memory figure")?;
    sheet.goal(
        "Memory of the node in those imports",
        format!("{peak:.0} MB"),
        "300 MB",
        peak < 300.0,
    );
    Ok(())
}
