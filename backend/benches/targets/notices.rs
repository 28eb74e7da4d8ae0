//! Stripe's notices of payments, for checkouts that are put straight into the database.

use std::time::Instant;

use flashsale::app::bench::Rig;
use flashsale::types::Timestamp;
use futures_util::future::try_join_all;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;
use sha2::Sha256;

use crate::load::{Answering, answering};

const SECRET: &str = "whsec_of_the_benchmark";

pub struct Stripe {
    /// It has no refunds or disputes to list, and a signed notice needs no other call.
    _api: Answering,
}

impl Stripe {
    pub async fn with_checkouts_for(rig: &mut Rig, orders: &[String]) -> anyhow::Result<Self> {
        let (_api, url) = answering(r#"{"data": [], "has_more": false}"#).await?;
        let flags = [
            ["--stripe-api-url", &url],
            ["--stripe-secret-key", "sk_live_none"],
            ["--stripe-webhook-secret", SECRET],
        ];
        rig.start_nodes(1, flags.as_flattened()).await?;
        let checkouts = "insert into checkouts (id, order_id, method, session, url, return_url, expires_at, amount)
            select id, id, 'stripe', 'cs_' || id, '', '', pay_by, unit_price from orders where id = any($1::text[]::uuid[])";
        sqlx::query(checkouts).bind(orders).execute(&rig.db).await?;
        Ok(Self { _api })
    }

    /// Gives the notices that were answered in a second.
    pub async fn report_payments(
        &self,
        rig: &Rig,
        orders: &[String],
        at_once: usize,
    ) -> anyhow::Result<f64> {
        let client = reqwest::Client::builder().no_proxy().build()?;
        let url: reqwest::Url =
            format!("http://{}/api/v1/stripe/events", rig.nodes[0].address).parse()?;
        let (key, started) = (Hmac::<Sha256>::new_from_slice(SECRET.as_bytes())?, Instant::now());
        let posting = (0..at_once).map(async |first| {
            for order in orders.iter().skip(first).step_by(at_once) {
                let session = json!({
                    "id": format!("cs_{order}"), "payment_intent": format!("pi_{order}"), "livemode": true,
                    "status": "complete", "payment_status": "paid", "amount_total": 9900, "currency": "usd",
                });
                let event = json!({"type": "checkout.session.completed", "data": {"object": session}}).to_string();
                let now = Timestamp::now().millis() / 1000;
                let tag = hex::encode(key.clone().chain_update(format!("{now}.{event}")).finalize().into_bytes());
                let request = client.post(url.clone()).header("stripe-signature", format!("t={now},v1={tag}"));
                request.body(event).send().await?.error_for_status()?;
            }
            anyhow::Ok(())
        });
        try_join_all(posting).await?;
        Ok(orders.len() as f64 / started.elapsed().as_secs_f64())
    }
}
