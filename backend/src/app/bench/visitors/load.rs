//! The processes that make the load. One may hold only so many connections, so the crowd is dealt
//! out among several. Each is told its share on its input, and answers with its tally.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::task::JoinSet;

use super::browser::GaveUp;
use super::journey::{Arrivals, Journey, Schedule};
use super::stage::Stage;
use super::steps::{Visitor, World};
use super::tally::{Tally, count};
use crate::app::bench::cpu;

/// The hidden command that runs [`serve_share`].
pub const COMMAND: &str = "bench-visitors";

#[derive(Serialize, Deserialize)]
struct Share {
    stage: Stage,
    arrivals: Arrivals,
    /// Each visitor's number and session, in order of arrival.
    visitors: Vec<(u32, String)>,
}

pub(super) async fn run(
    binary: &Path,
    processes: usize,
    (stage, arrivals): (&Stage, Arrivals),
    tokens: &[String],
) -> anyhow::Result<Tally> {
    let running = (0..processes).map(async |first| {
        let visitors = (0..).zip(tokens.iter().cloned()).skip(first).step_by(processes).collect();
        let share = serde_json::to_vec(&Share { stage: stage.clone(), arrivals, visitors })?;
        let mut command = Command::new(binary);
        command.args([COMMAND, "--log", "flashsale=warn"]).env_clear().kill_on_drop(true);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        process.stdin.take().context("no pipe")?.write_all(&share).await?;
        let output = process.wait_with_output().await?;
        ensure!(output.status.success(), "a process of visitors failed");
        Ok(output.stdout)
    });
    let mut tally = Tally::default();
    for output in try_join_all(running).await? {
        tally.add(serde_json::from_slice(&output)?);
    }
    Ok(tally)
}

/// It blocks, and uses one thread: a second would only spend the measured cores on waking the first.
pub fn serve_share() -> anyhow::Result<()> {
    rlimit::increase_nofile_limit(u64::MAX)?;
    let share = serde_json::from_reader(BufReader::new(std::io::stdin()))?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let tally = runtime.block_on(send_visitors(share))?;
    Ok(std::io::stdout().write_all(&serde_json::to_vec(&tally)?)?)
}

async fn send_visitors(Share { stage, arrivals, visitors }: Share) -> anyhow::Result<Tally> {
    // It lives as long as the process.
    let world = &*Box::leak(Box::new(World::new(stage).await?));
    let (schedule, mut journeys) = (Schedule::of(arrivals), JoinSet::new());
    for (number, token) in visitors {
        let arrival = schedule.arrival_of(number);
        tokio::time::sleep_until(arrival).await;
        let journey = Journey::new(Visitor::new(world, number, &token), schedule);
        journeys.spawn(async move {
            let outcome = match journey.run(arrival).await {
                Err(error) if error.is::<GaveUp>() => "gave_up".to_owned(),
                outcome => outcome?,
            };
            count(&mut world.network.tally.lock().outcomes, outcome);
            anyhow::Ok(())
        });
        while let Some(ended) = journeys.try_join_next() {
            ended??;
        }
    }
    while let Some(ended) = journeys.join_next().await {
        ended??;
    }
    let tally = std::mem::take(&mut *world.network.tally.lock());
    Ok(Tally { cpu_seconds: cpu::seconds_of(std::process::id()), ..tally })
}
