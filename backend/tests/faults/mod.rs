//! The promises through crashes, lost data and broken links, judged from the clients' side.

mod checker;
pub mod crowd;
mod draw;
mod fault;
mod link;
mod rig;
mod schedule;
mod spares;
mod step;

use std::panic::AssertUnwindSafe;

use flashsale::infra::stack::{Service, Stack};
use futures_util::FutureExt;
use futures_util::future::join_all;
use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::json;

use self::checker::{History, Order, check};
use self::crowd::{Crowd, RUSH};
use self::draw::{Draw, Record};
use self::fault::Fault;
use self::link::Break;
use self::rig::Rig;
use self::schedule::{Figures, Schedule};
use crate::harness::{Shop, in_seconds, until};

/// A schedule is mostly waiting, so several run side by side.
const RIGS: usize = 4;
const SCHEDULES_PER_RIG: usize = 8;

async fn run_all(schedules: Vec<Schedule>, rigs: usize) {
    let count = schedules.len();
    let (waiting, worst) =
        (Mutex::new(schedules.into_iter().peekable()), Mutex::new(Figures::default()));
    let next = || waiting.lock().next();
    let lane = async |_| {
        while waiting.lock().peek().is_some() {
            let mut rig = Rig::start().await;
            for schedule in std::iter::from_fn(next).take(SCHEDULES_PER_RIG) {
                let outcome = AssertUnwindSafe(schedule.run(&mut rig)).catch_unwind().await;
                match outcome.unwrap_or_else(|_| Err(vec!["see the panic above".to_owned()])) {
                    Ok(figures) => {
                        println!("ok: {figures}: {schedule:?}");
                        worst.lock().add(&figures);
                    }
                    Err(broken) => {
                        panic!("seed {} failed: {schedule:?}\n{}", schedule.seed, broken.join("\n"))
                    }
                }
            }
        }
    };
    join_all((0..rigs).map(lane)).await;
    println!("{count} schedules kept the promises; at worst {}", worst.lock());
}

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_fault_keeps_the_promises() {
    let faults = Fault::every_kind().into_iter().zip(1..);
    run_all(faults.map(|(fault, seed)| Schedule::of(fault, seed)).collect(), RIGS).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "long; run it with make chaos"]
async fn chaos() {
    let setting = |name| std::env::var(name).ok().filter(|text| !text.is_empty());
    let number = |name| setting(name).map(|text| text.parse::<u64>().unwrap());
    let first = number("CHAOS_SEED").unwrap_or_else(|| fastrand::u64(..1 << 32));
    let seeds = first..first + number("CHAOS_COUNT").unwrap_or(200);
    println!("seeds {seeds:?}; repeat one with: make chaos SEED=<seed> COUNT=1");
    let rigs = number("CHAOS_RIGS").map_or(RIGS, |rigs| rigs as usize);
    run_all(seeds.map(Schedule::random).collect(), rigs).await;
}

#[tokio::test]
async fn the_checker_notices_each_broken_promise() {
    let shop = Shop::start().await;
    let (buyers, origins) = (shop.buyers(30).await.into(), vec![shop.nodes[0].origin.clone()]);
    let crowd = Crowd::gather(&shop, &buyers, origins, 10, 1).await;
    crowd.arrive_every(RUSH);
    crowd.buy_out(&shop).await;
    assert_eq!(crowd.disperse(&shop).await, [""; 0]);

    let orders = crowd.orders(&shop).await;
    let history = crowd.seen.lock().history.clone();
    let won = orders.iter().find(|order| history.attempts[&order.purchase].accepted).unwrap();
    let after = |tamper: &dyn Fn(&mut History, &mut Vec<Order>)| {
        let (mut history, mut orders) = (history.clone(), orders.clone());
        tamper(&mut history, &mut orders);
        let broken = check(&history, &orders);
        broken.iter().map(|line| line.split(':').next().unwrap()).unique().join(", ")
    };
    let hearing = |verdicts: &[Option<String>]| {
        after(&|history, _| {
            history.attempts.get_mut(&won.purchase).unwrap().verdicts = verdicts.into()
        })
    };
    assert_eq!(after(&|history, _| history.stock -= 1), "oversold");
    assert_eq!(after(&|history, _| history.per_buyer_limit = 0), "over the limit");
    assert_eq!(after(&|history, _| drop(history.attempts.remove(&won.purchase))), "unasked");
    assert_eq!(
        after(&|_, orders| orders.retain(|order| order.id != won.id)),
        "undersold, order lost"
    );
    assert!(after(&|_, orders| orders.push(won.clone())).ends_with("twice ordered"));
    assert_eq!(hearing(&[]), "unanswered");
    assert_eq!(hearing(&[None]), "lost but ordered");
    assert_eq!(hearing(&[None, Some(won.id.clone())]), "verdict changed");
}

#[tokio::test]
async fn the_check_of_a_draw_notices_each_broken_promise() {
    let shop = Shop::start().await;
    let (buyers, origins) = (shop.buyers(20).await, [shop.nodes[0].origin.clone()]);
    let record = Draw::start(&shop, &buyers, &origins, true).await.finish(&shop).await;
    assert_eq!(draw::check(&record), [""; 0]);

    let [winner, loser] = [true, false].map(|won| {
        record
            .stories
            .iter()
            .position(|story| story.order.is_some() == won && !story.excluded)
            .unwrap()
    });
    let finds = |kind: &str, tamper: &dyn Fn(&mut Record)| {
        let mut record = record.clone();
        tamper(&mut record);
        draw::check(&record).iter().any(|line| line.starts_with(kind))
    };
    let id = |story: usize| record.stories[story].purchase.clone();
    assert!(finds("overtaken", &|record| record.ranks = vec![id(loser), id(winner)]));
    assert!(finds("misranked", &|record| record.ranks = vec![id(loser), id(winner), id(loser)]));
    assert!(finds("entry missed", &|record| (record.ranks, record.stories[loser].in_time) =
        (vec![], true)));
    assert!(finds("missold", &|record| record.orders.push(Default::default())));
    assert!(finds("missold", &|record| record.orders.clear()));
    assert!(finds("money", &|record| record.orders[0].2 += 1));
}

#[tokio::test]
async fn polls_give_committed_verdicts_while_redis_is_full() {
    let folder = tempfile::tempdir().unwrap();
    let stack = Stack::start(folder.path()).await.unwrap();
    let shop = Shop::build().on(stack.urls()).nodes(&["api"]).start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    let pass = buyer.pass(&sale, json!({})).await.expect(201);
    let purchase = buyer.buy(&sale, &pass).await.expect(202);
    spares::tell_redis(&stack.urls().redis, "CONFIG SET maxmemory 1").await.unwrap();
    let _worker = shop.start_node("worker").await;
    assert_eq!(buyer.verdict(&purchase["id"]).await["status"], "won");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_draw_waits_for_a_queue_that_is_out_of_reach() {
    let rig = Rig::start().await;
    let set_links =
        |state| rig.links.iter().for_each(|links| links[Service::Nats as usize].set(state));
    set_links(Some(Break::Cut));
    let sale = rig.shop.sale(json!({"mode": "draw", "draw_at": in_seconds(0.5)})).await;
    let is_held = async || {
        rig.shop.admin.get(&format!("{}/draw", sale.path())).await.body["seed"].is_string()
    };
    // The scheduler has looked at the draw by the time it closes the line of a sale that ends later.
    let later = rig.shop.sale(json!({"total_stock": 1, "waiting_list": true})).await;
    rig.buyers[0].win(&later).await;
    let waiter = rig.buyers[1].attempt(&later, json!({"join_line": true})).await.unwrap();
    rig.shop
        .admin
        .patch(&later.admin_path(""), json!({"ends_at": in_seconds(3.0)}))
        .await
        .expect(200);
    until("the later sale's line is closed", async || {
        rig.buyers[1].verdict(&waiter["id"]).await["status"] == "lost"
    })
    .await;
    assert!(!is_held().await);

    set_links(None);
    until("the draw is held", is_held).await;
}
