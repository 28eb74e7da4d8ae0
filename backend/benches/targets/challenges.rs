//! Challenge pictures: from the pool at the opening, and drawn on demand after that.

use std::time::Duration;

use flashsale::app::bench::Rig;
use flashsale::types::Timestamp;
use serde_json::json;

use crate::baselines::{Scheduling, unit};
use crate::load::{CONNECTIONS, Call, buyers, cpu_seconds_for, repeat, server_cpu_seconds};
use crate::sheet::{Sheet, per_second};

const POOL: usize = 50_000;
const SUSTAINED: usize = 20_000;
/// Time for the pool to fill, which a real sale has had for minutes.
const LEAD: Duration = Duration::from_secs(60);

pub async fn run(sheet: &mut Sheet, rig: &Rig) -> anyhow::Result<()> {
    let terms = json!({"challenge_policy": "always", "starts_at": Timestamp::now() + LEAD});
    let path = format!("/sales/{}/challenges", rig.sale(1000, &terms).await?);
    let tokens = buyers(rig, POOL + SUSTAINED).await?;
    tokio::time::sleep(LEAD).await;
    let ask = |buyer: usize| Call {
        method: "POST",
        path: path.clone(),
        token: &tokens[buyer],
        json: String::new(),
    };

    let burst = repeat(rig, (POOL, 1000), &[201], ask).await?;
    let seconds = POOL as f64 / burst.rate;
    sheet.figure(
        "50,000 challenges at once, from the pool",
        format!("{seconds:.1} s, none refused"),
    );

    let cpu = server_cpu_seconds()?;
    let (cold, sustained) =
        cpu_seconds_for(repeat(rig, (SUSTAINED, 16), &[201], |n| ask(POOL + n))).await?;
    let per_core = SUSTAINED as f64 / (server_cpu_seconds()? - cpu);
    let measured =
        format!("{} per core, {} in all", per_second(per_core), per_second(sustained.rate));
    sheet.goal("Challenges with the pool empty", measured, "2,000/s per core", per_core >= 2000.0);

    // A visitor has loaded the page by then, so the node knows their session.
    let (warm, _) = cpu_seconds_for(repeat(rig, (POOL, CONNECTIONS), &[201], ask)).await?;
    let (warm, cold) = (warm / POOL as f64, cold / SUSTAINED as f64);
    let (unit, plain_unit) =
        (unit(rig, Scheduling::Batch).await?, unit(rig, Scheduling::Other).await?);
    let measured =
        format!("{:.1} µs; {:.1} µs without `SCHED_BATCH`", unit * 1e6, plain_unit * 1e6);
    sheet.figure("A unit: one constant answer from nginx on a kept connection", measured);
    let in_units = |seconds: f64| format!("{:.1} units, {:.0} µs", seconds / unit, seconds * 1e6);
    sheet.goal("A challenge drawn on demand", in_units(warm), "8 units", warm / unit <= 8.0);
    sheet.figure("The same with a cold session, on 16 connections", in_units(cold));
    Ok(())
}
