//! Everything that is made to go wrong, and how it is put right.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use flashsale::infra::nats::Nats;
use flashsale::infra::stack::Service;
use flashsale::infra::tasks::Tasks;
use fred::prelude::{Builder, ClientLike, Config};
use futures_util::StreamExt;
use itertools::iproduct;
use nix::sys::signal::Signal;
use strum::VariantArray;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::crowd::Crowd;
use super::link::{Break, Held, Trap};
use super::rig::{Rig, SERVICES};
use super::step::Gap;
use crate::harness::{PATIENCE, eventually};

const SNAPSHOT_AGE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    KillNode(Gap),
    FreezeNode(Gap),
    /// Redis saves nothing, so it comes back empty.
    Kill(Service),
    FlushRedis,
    RollBackRedis,
    LoseNatsStore,
    RepeatStream,
    /// For the first node alone, or for both.
    Link(Service, Break, usize),
}

/// What a fault leaves to be undone.
pub enum Damage {
    Dead(usize),
    Frozen(usize),
    Halted(Service),
    Broken(Service),
    Repeating(AbortOnDropHandle<()>),
    Nothing,
}

impl Fault {
    pub fn every_kind() -> Vec<Self> {
        let frozen = [Gap::InTransaction, Gap::AfterCommit].map(Self::FreezeNode);
        let links = iproduct!(SERVICES, [Break::BlackHole, Break::Cut, Break::Stall]);
        let mut faults = Vec::from(frozen);
        faults.extend(links.map(|(service, how)| Self::Link(service, how, 2)));
        faults.extend(SERVICES.map(Self::Kill));
        faults.extend([
            Self::FlushRedis,
            Self::RollBackRedis,
            Self::LoseNatsStore,
            Self::RepeatStream,
        ]);
        faults.extend(Gap::VARIANTS.iter().copied().map(Self::KillNode));
        faults
    }

    pub fn random(rng: &mut Rng) -> Self {
        match rng.choice(Self::every_kind()).unwrap() {
            Self::FreezeNode(_) => Self::FreezeNode(*rng.choice(Gap::VARIANTS).unwrap()),
            Self::Link(service, how, _) => Self::Link(service, how, rng.usize(1..=2)),
            other => other,
        }
    }

    pub fn loses_gate(self) -> bool {
        matches!(self, Self::Kill(Service::Redis) | Self::FlushRedis | Self::RollBackRedis)
    }

    /// Needs a purchase to get through, or a service to take a command.
    pub fn must_come_first(self) -> bool {
        !matches!(self, Self::Kill(_) | Self::LoseNatsStore | Self::Link(..))
    }

    /// `bait` is a crowd whose sale has units to spare.
    pub async fn strike(self, rig: &mut Rig, bait: &Arc<Crowd>) -> Damage {
        match self {
            Self::KillNode(gap) => {
                let held = catch(rig, bait, gap).await;
                rig.shop.nodes[held.node].stop(Signal::SIGKILL).await;
                Damage::Dead(held.node)
            }
            Self::FreezeNode(gap) => {
                let held = catch(rig, bait, gap).await;
                rig.shop.nodes[held.node].signal(Signal::SIGSTOP);
                let _ = held.release.send(());
                Damage::Frozen(held.node)
            }
            Self::Kill(service) => halt(rig, service).await,
            Self::FlushRedis => {
                rig.shop.empty_redis().await;
                Damage::Nothing
            }
            Self::RollBackRedis => {
                snapshot_redis(&rig.stack.urls().redis).await;
                sleep(SNAPSHOT_AGE).await;
                halt(rig, Service::Redis).await
            }
            Self::LoseNatsStore => {
                let damage = halt(rig, Service::Nats).await;
                let _ = std::fs::remove_dir_all(rig.stack.data_dir(Service::Nats));
                damage
            }
            Self::RepeatStream => Damage::Repeating(repeat_stream(rig).await),
            Self::Link(service, how, nodes) => {
                rig.links[..nodes].iter().for_each(|links| links[service as usize].set(Some(how)));
                Damage::Broken(service)
            }
        }
    }
}

impl Damage {
    pub async fn mend(self, rig: &mut Rig) {
        match self {
            Self::Dead(node) => rig.shop.nodes[node] = rig.start_node(node).await,
            Self::Frozen(node) => rig.shop.nodes[node].signal(Signal::SIGCONT),
            Self::Halted(service) => {
                rig.stack.resume(service).await.unwrap();
                let _ = std::fs::remove_file(rig.stack.data_dir(Service::Redis).join("dump.rdb"));
            }
            Self::Broken(service) => {
                rig.links.iter().for_each(|links| links[service as usize].set(None))
            }
            Self::Repeating(task) => drop(task),
            Self::Nothing => {}
        }
    }
}

async fn halt(rig: &Rig, service: Service) -> Damage {
    rig.stack.halt(service).await;
    Damage::Halted(service)
}

pub async fn snapshot_redis(url: &str) {
    let redis = Builder::from_config(Config::from_url(url).unwrap()).build().unwrap();
    redis.init().await.unwrap();
    let () = redis.custom(fred::cmd!("SAVE"), Vec::<&str>::new()).await.unwrap();
    redis.quit().await.unwrap();
}

/// Sends a purchase on its way, and stops it in `gap`.
async fn catch(rig: &Rig, bait: &Arc<Crowd>, gap: Gap) -> Held {
    eventually(&format!("a purchase is caught {gap:?}"), async || {
        let ticket = bait.pass(0).await?;
        let (service, pattern) = gap.pattern(ticket.id.parse().unwrap());
        let (sprung, held) = oneshot::channel();
        *rig.traps[service as usize].lock() = Some(Trap { pattern, sprung });
        // The purchase may be refused, or get its verdict by a way that does not pass the trap.
        tokio::select! {
            biased;
            held = held => held.ok(),
            _ = timeout(PATIENCE, bait.send(ticket)) => None,
        }
    })
    .await
}

/// Publishes each message of the queue a second time, as soon as it is seen.
async fn repeat_stream(rig: &Rig) -> AbortOnDropHandle<()> {
    let namespace = rig.shop.namespace().await;
    let nats = Nats::connect(&rig.stack.urls().nats, &namespace, &Tasks::default()).await.unwrap();
    let mut messages = nats.client.subscribe(nats.subject("purchases")).await.unwrap();
    AbortOnDropHandle::new(tokio::spawn(async move {
        while let Some(message) = messages.next().await {
            nats.client.publish(message.subject, message.payload).await.unwrap();
        }
    }))
}
