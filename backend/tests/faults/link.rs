//! A proxy between one node and one service, which can break the link or stop it at a chosen message.

use std::sync::Arc;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{oneshot, watch};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

/// How long both ends of a swallowed connection are kept from learning of it.
const SILENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Break {
    /// Connections are closed, and so are new ones.
    Cut,
    /// Connections stay open and carry nothing, even after the link is mended.
    BlackHole,
    /// Everything arrives once the link is mended, long after its sender gave up.
    Stall,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Request,
    Reply,
}

/// Holds back the message that completes `pattern` on one connection. An empty needle matches any.
pub struct Trap {
    pub pattern: Vec<(Way, Vec<u8>)>,
    pub sprung: oneshot::Sender<Held>,
}

/// A message on its way to or from `node`. It is delivered if `release` is used, and else lost.
pub struct Held {
    pub node: usize,
    pub release: oneshot::Sender<()>,
}

/// Shared by the links of one service, since either node may be the one to do a step.
pub type Traps = Arc<Mutex<Option<Trap>>>;

pub struct Link {
    pub url: String,
    state: watch::Sender<Option<Break>>,
    service_port: u16,
    /// Where new connections lead.
    port: Arc<AtomicU16>,
    _accepting: AbortOnDropHandle<()>,
}

impl Link {
    pub async fn to(service_url: &str, node: usize, traps: &Traps) -> Self {
        let mut url = Url::parse(service_url).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let service_port = url.port().unwrap();
        let port = Arc::new(AtomicU16::new(service_port));
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let (state, watching) = watch::channel(None);
        let (traps, target) = (traps.clone(), port.clone());
        let accepting = tokio::spawn(async move {
            let mut connections = tokio::task::JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                let relay = Relay { node, traps: traps.clone(), state: watching.clone() };
                connections.spawn(relay.run(client, target.load(Relaxed)));
                while connections.try_join_next().is_some() {}
            }
        });
        Self {
            url: url.into(),
            state,
            service_port,
            port,
            _accepting: AbortOnDropHandle::new(accepting),
        }
    }

    /// Leads new connections to another server or, given none, to the service again. Open ones stay.
    pub fn redirect(&self, port: Option<u16>) {
        self.port.store(port.unwrap_or(self.service_port), Relaxed);
    }

    pub fn set(&self, state: Option<Break>) {
        self.state.send_replace(state);
    }
}

struct Relay {
    node: usize,
    traps: Traps,
    state: watch::Receiver<Option<Break>>,
}

impl Relay {
    async fn run(self, mut client: TcpStream, port: u16) -> std::io::Result<()> {
        let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
        client.set_nodelay(true).and(server.set_nodelay(true))?;
        let mut state = self.state.clone();
        let broken = async {
            let fatal =
                state.wait_for(|state| matches!(state, Some(Break::Cut | Break::BlackHole)));
            fatal.await.ok().and_then(|state| *state)
        };
        let matched = Mutex::new(Vec::new());
        let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
        let broken = tokio::select! {
            biased;
            broken = broken => broken,
            _ = self.carry(Way::Request, from_client, to_server, &matched) => None,
            _ = self.carry(Way::Reply, from_server, to_client, &matched) => None,
        };
        if broken == Some(Break::BlackHole) {
            tokio::time::sleep(SILENCE).await;
        }
        Ok(())
    }

    async fn carry(
        &self,
        way: Way,
        mut from: impl AsyncReadExt + Unpin,
        mut to: impl AsyncWriteExt + Unpin,
        matched: &Mutex<Vec<(Way, Vec<u8>)>>,
    ) -> Option<()> {
        let (mut buffer, mut state) = (vec![0; 64 << 10], self.state.clone());
        loop {
            let length = from.read(&mut buffer).await.ok()?;
            state.wait_for(Option::is_none).await.ok()?;
            let message = Some(&buffer[..length]).filter(|message| !message.is_empty())?;
            let trap = self.spring(way, message, &mut matched.lock());
            if let Some(trap) = trap {
                let (release, released) = oneshot::channel();
                trap.sprung.send(Held { node: self.node, release }).ok()?;
                released.await.ok()?;
            }
            to.write_all(message).await.ok()?;
        }
    }

    /// `matched` is as much of a pattern as this connection has seen.
    fn spring(&self, way: Way, message: &[u8], matched: &mut Vec<(Way, Vec<u8>)>) -> Option<Trap> {
        self.traps.lock().take_if(|Trap { pattern, .. }| {
            if !pattern.starts_with(matched) {
                matched.clear();
            }
            let Some(next @ (wanted, needle)) = pattern.get(matched.len()) else { return false };
            let found = || message.windows(needle.len()).any(|window| window == needle);
            if *wanted == way && (needle.is_empty() || found()) {
                matched.push(next.clone());
            }
            matched.len() == pattern.len()
        })
    }
}
