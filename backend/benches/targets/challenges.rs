//! Challenge pictures: from the pool at the opening, and drawn on demand after that.

use std::time::Duration;

use flashsale::app::bench::Rig;
use flashsale::types::Timestamp;
use serde_json::json;

use crate::load::{Call, buyers, repeat, server_cpu_seconds};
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
    let sustained = repeat(rig, (SUSTAINED, 16), &[201], |n| ask(POOL + n)).await?;
    let per_core = SUSTAINED as f64 / (server_cpu_seconds()? - cpu);
    let measured =
        format!("{} per core, {} in all", per_second(per_core), per_second(sustained.rate));
    sheet.goal("Challenges with the pool empty", measured, "2,000/s per core", per_core >= 2000.0);
    Ok(())
}
