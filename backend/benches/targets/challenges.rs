//! Challenge pictures: from the pool at the opening, and drawn on demand after that.

use std::time::Duration;

use flashsale::app::bench::Rig;
use flashsale::types::Timestamp;
use serde_json::json;

use crate::baselines::{Nginx, Scheduling, wrk};
use crate::load::{CONNECTIONS, Call, buyers, cpu_seconds_for, repeat, server_cpu_seconds};
use crate::sheet::{Sheet, median_by, per_second};

const POOL: usize = 50_000;
const TURNS: usize = 3;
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
        cpu_seconds_for(rig, repeat(rig, (SUSTAINED, 16), &[201], |n| ask(POOL + n))).await?;
    let per_core = SUSTAINED as f64 / (server_cpu_seconds()? - cpu);
    let measured =
        format!("{} per core, {} in all", per_second(per_core), per_second(sustained.rate));
    sheet.goal("Challenges with the pool empty", measured, "2,000/s per core", per_core >= 2000.0);

    // A visitor has loaded the page by then, so the node knows their session.
    let nginx = Nginx::start(rig, Scheduling::Batch, 200, "{}").await?;
    let mut turns = Vec::new();
    for _ in 0..TURNS {
        let theirs = wrk(rig, nginx.address, "GET", "/time", 200).await?;
        let (cpu, ours) =
            cpu_seconds_for(rig, repeat(rig, (POOL, CONNECTIONS), &[201], ask)).await?;
        turns.push((theirs, ours.rate, cpu / POOL as f64));
    }
    let (theirs, ours, warm) = median_by(turns, |(theirs, ours, _)| theirs / ours);
    let in_units = |rate: f64, cpu: f64| {
        let (units, micros) = (theirs / rate, cpu * 1e6);
        let rates = format!("{} beside nginx's {}", per_second(rate), per_second(theirs));
        format!("{units:.1} units: {rates}, and {micros:.0} µs of the servers' CPU")
    };
    sheet.goal(
        "A challenge drawn on demand",
        in_units(ours, warm),
        "8 units",
        theirs / ours <= 8.0,
    );
    let cold = in_units(sustained.rate, cold / SUSTAINED as f64);
    sheet.figure("The same with a cold session, on 16 connections", cold);
    Ok(())
}
