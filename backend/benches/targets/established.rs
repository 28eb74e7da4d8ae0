//! The order rate of a shop as it really is: a million old orders, and mail and webhooks on.

use flashsale::app::bench::Rig;
use flashsale::types::AccountId;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::load::{answering, buyers, buying, rig, run as run_crowd};
use crate::orders::{BUYERS, assert_clean_audit};
use crate::sheet::Sheet;
use crate::{baselines, newcomers};

const SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";
const TURNS: usize = 3;

pub async fn run(sheet: &mut Sheet, shop: &mut Rig) -> anyhow::Result<()> {
    let (terms, old_buyers) =
        (json!({"payment_window_seconds": 86_400}), buyers(shop, BUYERS).await?);
    for _ in 0..10 {
        run_crowd(shop, buying(&[shop.sale(BUYERS as u32, &terms).await?], &old_buyers)).await?;
    }
    sqlx::raw_sql("vacuum analyze").execute(&shop.db).await?;

    let mail = TcpListener::bind("127.0.0.1:0").await?;
    let smtp = format!("smtp://{}", mail.local_addr()?);
    let _mail =
        AbortOnDropHandle::new(tokio::spawn(newcomers::take_mail(mail, Default::default())));
    let (_hooks, http) = answering("").await?;
    let flags = [
        ["--smtp-url", &smtp],
        ["--mail-from", "shop@example.com"],
        ["--webhook-url", &http],
        ["--webhook-secret", SECRET],
    ];

    let mut turns = Vec::new();
    for _ in 0..TURNS {
        // With no node, the last turn's mail and webhooks cannot slow the baseline.
        shop.start_nodes(0, &[]).await?;
        let pgbench = baselines::one_transaction_per_order(&rig().await?).await?;
        shop.start_nodes(1, flags.as_flattened()).await?;
        let (tokens, sales) =
            (buyers_with_mail(shop).await?, [shop.sale(BUYERS as u32, &terms).await?]);
        turns.push((
            run_crowd(shop, buying(&sales, &tokens)).await?.durable_orders_per_second,
            pgbench,
        ));
    }
    sheet.median_ratio(
        "Durable orders after a million, with mail and webhooks",
        turns,
        "pgbench",
        10.0,
    );
    assert_clean_audit(shop).await
}

async fn buyers_with_mail(shop: &Rig) -> anyhow::Result<Vec<String>> {
    let mut tokens = Vec::new();
    while tokens.len() < BUYERS {
        let new = std::iter::repeat_with(AccountId::generate).take(1000);
        let new: Value = new
            .map(|id| json!({"external_id": id, "email": format!("{id}@example.com")}))
            .collect();
        let made = shop.call("POST", "/admin/buyer-sessions", &json!({"buyers": new})).await?;
        let made = made["items"].as_array().into_iter().flatten();
        tokens.extend(made.filter_map(|session| session["token"].as_str().map(str::to_owned)));
    }
    Ok(tokens)
}
