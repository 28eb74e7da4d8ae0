//! The accept loop. It takes a burst of connections, and bounds how many stay open.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Context as _;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::Edge;
use super::connection::Connection;
use super::host::Host;

const BACKLOG: u32 = 65_535;
pub const MAX_CONNECTIONS: u64 = 50_000;
/// File descriptors kept back for the services and for calls to the outside.
const SPARE_FILES: u64 = 200;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// `flag` is the option that chose the address.
pub fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    let listener = socket.bind(address).and_then(|()| socket.listen(BACKLOG));
    listener
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

/// Serves until `closing` is cancelled, then lets the requests in progress finish.
pub async fn serve(
    listener: TcpListener,
    edge: Edge,
    closing: CancellationToken,
) -> anyhow::Result<()> {
    // A connection touches a fraction of its buffers, and huge pages would make all of them resident.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_thp_disable(true);
    let files = rlimit::increase_nofile_limit(MAX_CONNECTIONS + SPARE_FILES)?;
    let capacity = files.saturating_sub(SPARE_FILES).clamp(1, MAX_CONNECTIONS) as u32;
    let slots = Arc::new(Semaphore::new(capacity as usize));
    // It lives as long as the process, so no request has a count of references to contend for.
    let local = listener.local_addr()?;
    let host = &*Box::leak(Box::new(Host { edge, local, closing: false.into() }));

    let accepting = async {
        // With every slot taken, newcomers wait in the kernel's backlog.
        while let Ok(slot) = slots.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    let mut connection = Connection::new(stream, peer, host, closing.child_token());
                    tokio::spawn(async move {
                        connection.serve().await;
                        drop(connection);
                        drop(slot);
                    });
                }
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            }
        }
    };
    closing.run_until_cancelled(accepting).await;
    drop(listener);
    host.closing.store(true, Relaxed);
    if tokio::time::timeout(DRAIN_TIMEOUT, slots.acquire_many(capacity)).await.is_err() {
        tracing::warn!("stopping with requests unanswered");
    }
    Ok(())
}
