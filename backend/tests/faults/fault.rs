//! Everything that is made to go wrong, and how it is put right.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use flashsale::infra::stack::Service;
use futures_util::StreamExt;
use itertools::iproduct;
use nix::sys::signal::Signal;
use sqlx::PgTransaction;
use strum::VariantArray;
use tokio::process::Command;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::crowd::Crowd;
use super::link::{Break, Held, Trap};
use super::rig::{Rig, SERVICES};
use super::spares::{Spare, fail_over, tell_redis};
use super::step::Gap;
use crate::harness::{PATIENCE, eventually};

const SNAPSHOT_AGE: Duration = Duration::from_millis(150);

const SPOIL_EVERY: Duration = Duration::from_millis(300);
const CUT_FOR: Duration = Duration::from_millis(100);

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
    /// The primary becomes a replica and keeps its connections, while the address moves on.
    DemoteRedis,
    /// The address leads to a standby for a while.
    PostgresStandby,
    FillRedis,
    /// NATS answers, but its stream takes nothing.
    RefuseMessages,
    /// The first node's clock is this many seconds ahead.
    SkewClock(i32),
    /// Somebody holds the row of the sale that has the rush.
    HoldSale,
}

/// What a fault leaves to be undone.
pub enum Damage {
    Dead(usize),
    Frozen(usize),
    Halted(Service),
    Broken(Service),
    Repeating(AbortOnDropHandle<()>),
    Demoted,
    Misdirected,
    Full,
    Skewed,
    Held(PgTransaction<'static>),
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
            Self::DemoteRedis,
            Self::PostgresStandby,
            Self::FillRedis,
            Self::RefuseMessages,
            Self::SkewClock(-65),
            Self::HoldSale,
        ]);
        faults.extend(Gap::VARIANTS.iter().copied().map(Self::KillNode));
        faults
    }

    pub fn random(rng: &mut Rng) -> Self {
        match rng.choice(Self::every_kind()).unwrap() {
            Self::FreezeNode(_) => Self::FreezeNode(*rng.choice(Gap::VARIANTS).unwrap()),
            Self::Link(service, how, _) => Self::Link(service, how, rng.usize(1..=2)),
            Self::SkewClock(_) => Self::SkewClock(rng.i32(-120..120)),
            other => other,
        }
    }

    pub fn loses_gate(self) -> bool {
        matches!(
            self,
            Self::Kill(Service::Redis) | Self::FlushRedis | Self::RollBackRedis | Self::DemoteRedis
        )
    }

    /// The fault that the first node must report while this lasts, if it lasts long enough to be seen.
    pub fn reported_as(self) -> Option<&'static str> {
        match self {
            Self::DemoteRedis => Some("redis_read_only"),
            Self::PostgresStandby => Some("postgres_read_only"),
            Self::FillRedis => Some("redis_full"),
            Self::RefuseMessages => Some("queue_refusing"),
            Self::SkewClock(_) => Some("clock_skew"),
            _ => None,
        }
    }

    /// Whether buyers of the plentiful sale go on winning at both nodes while it lasts.
    pub fn lets_selling_go_on(self) -> bool {
        matches!(
            self,
            Self::DemoteRedis
                | Self::RefuseMessages
                | Self::SkewClock(_)
                | Self::HoldSale
                | Self::Kill(Service::Nats)
        )
    }

    /// Needs a purchase to get through, or a service to take a command.
    pub fn must_come_first(self) -> bool {
        !matches!(self, Self::Kill(_) | Self::LoseNatsStore | Self::Link(..))
    }

    /// `bait` is a crowd whose sale has units to spare.
    pub async fn strike(self, rig: &mut Rig, rush: &Crowd, bait: &Arc<Crowd>) -> Damage {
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
                tell_redis(&rig.stack.urls().redis, "SAVE").await.unwrap();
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
            Self::DemoteRedis => {
                let primary = &rig.stack.urls().redis;
                let spare = rig.spare_redis.get_or_init(|| Spare::redis(primary)).await;
                fail_over(primary, &spare.url).await;
                rig.redirect(Service::Redis, Some(spare.port.number));
                Damage::Demoted
            }
            Self::PostgresStandby => {
                let standby =
                    rig.standby.get_or_init(|| Spare::postgres(&rig.stack.urls().database)).await;
                rig.redirect(Service::Postgres, Some(standby.port.number));
                let links = || rig.links.iter().map(|links| &links[Service::Postgres as usize]);
                links().for_each(|link| link.set(Some(Break::Cut)));
                sleep(CUT_FOR).await;
                links().for_each(|link| link.set(None));
                Damage::Misdirected
            }
            Self::FillRedis => {
                tell_redis(&rig.stack.urls().redis, "CONFIG SET maxmemory 1").await.unwrap();
                Damage::Full
            }
            Self::RefuseMessages => Damage::Repeating(spoil_stream(rig).await),
            Self::SkewClock(seconds) => {
                skew_clock(rig, seconds).await;
                Damage::Skewed
            }
            Self::HoldSale => Damage::Held(rig.shop.hold_sale(&rush.sale).await),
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
            // Failing back is a second failover, after which the spare keeps its connections as a replica.
            Self::Demoted => {
                fail_over(&rig.spare_redis.get().unwrap().url, &rig.stack.urls().redis).await;
                rig.redirect(Service::Redis, None);
                let _ = std::fs::remove_file(rig.stack.data_dir(Service::Redis).join("dump.rdb"));
            }
            Self::Misdirected => rig.redirect(Service::Postgres, None),
            Self::Full => {
                drop(tell_redis(&rig.stack.urls().redis, "CONFIG SET maxmemory 0").await.unwrap())
            }

            Self::Skewed => {
                rig.shop.nodes[0].stop(Signal::SIGKILL).await;
                rig.shop.nodes[0] = rig.start_node(0).await;
            }
            Self::Held(lock) => drop(lock),
            Self::Nothing => {}
        }
    }
}

async fn halt(rig: &Rig, service: Service) -> Damage {
    rig.stack.halt(service).await;
    Damage::Halted(service)
}

/// Keeps the stream listening on another subject, so that it takes none of the nodes' messages. As
/// after a full disk, it stays that way when this ends, until a node makes it anew.
async fn spoil_stream(rig: &Rig) -> AbortOnDropHandle<()> {
    let (nats, name) = rig.shop.connect_to_nats().await;
    let jetstream = async_nats::jetstream::new(nats.client.clone());
    AbortOnDropHandle::new(tokio::spawn(async move {
        loop {
            if let Ok(stream) = jetstream.get_stream(&name).await {
                let mut config = stream.cached_info().config.clone();
                config.subjects = vec![nats.subject("elsewhere")];
                let _ = jetstream.update_stream(config).await;
            }
            sleep(SPOIL_EVERY).await;
        }
    }))
}

/// Starts the first node again, with libfaketime between it and the clock.
async fn skew_clock(rig: &mut Rig, seconds: i32) {
    let find = Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]).output();
    let library = String::from_utf8(find.await.unwrap().stdout).unwrap();
    let offset = format!("{seconds:+}");
    let env = [
        ("LD_PRELOAD", library.trim()),
        ("FAKETIME", &offset),
        ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
        ("FAKETIME_FORCE_MONOTONIC_FIX", "0"),
    ];
    rig.shop.nodes[0].stop(Signal::SIGKILL).await;
    rig.shop.nodes[0] = rig.start_node_with(0, &env).await;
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
    let (nats, _) = rig.shop.connect_to_nats().await;
    let mut messages = nats.client.subscribe(nats.subject("purchases")).await.unwrap();
    AbortOnDropHandle::new(tokio::spawn(async move {
        while let Some(message) = messages.next().await {
            nats.client.publish(message.subject, message.payload).await.unwrap();
        }
    }))
}
