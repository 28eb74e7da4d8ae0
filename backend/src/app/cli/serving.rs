//! What `up` and `serve` share: a node gives way to a restore, and then starts again.

use std::os::unix::process::CommandExt;
use std::pin::pin;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::app::node::App;
use crate::infra::backup::lock::Share;

pub enum Ending {
    Stopped,
    Restored,
}

/// Cancelled at the first Ctrl-C or SIGTERM after this call.
pub fn stop_signal() -> Result<CancellationToken> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let stop = CancellationToken::new();
    let stopping = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        stopping.cancel();
    });
    Ok(stop)
}

/// Serves until `stop`, or until a restore has asked for the database and is done with it.
pub async fn serve(
    app: App,
    mut share: Share,
    database_url: &str,
    stop: &CancellationToken,
) -> Result<Ending> {
    let leave = stop.child_token();
    let mut serving = pin!(app.serve(leave.clone().cancelled_owned()));
    tokio::select! {
        served = &mut serving => return served.map(|()| Ending::Stopped),
        () = share.until_wanted() => {}
    }
    tracing::info!("the database is being restored; this node will start again afterwards");
    leave.cancel();
    serving.await?;
    drop(share);
    let restored = stop.run_until_cancelled(Share::take(database_url)).await;
    Ok(restored.map_or(Ending::Stopped, |_| Ending::Restored))
}

impl Ending {
    /// After a restore the program runs again in this process, with nothing left in its memory.
    pub fn follow(self) -> Result<()> {
        if let Self::Stopped = self {
            return Ok(());
        }
        let mut args = std::env::args_os();
        let program = args.next().context("the program has no name")?;
        Err(std::process::Command::new(program).args(args).exec()).context("cannot start again")
    }
}
