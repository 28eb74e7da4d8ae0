//! Sales on the engines' own clustering, with a member killed in the middle.

use std::path::Path;
use std::time::Duration;

use flashsale::infra::nats::Nats;
use flashsale::infra::tasks::Tasks;
use futures_util::future::join_all;
use itertools::Itertools;
use tempfile::TempDir;
use tokio::process::Child;
use tokio::time::sleep;

use super::{output, program, server};
use crate::faults::crowd::{Crowd, RUSH};
use crate::harness::{Port, Shop, eventually, until};

const REDIS: &str = "bind 127.0.0.1\nrequirepass secret\nmasterauth secret\nsave \"\"\n\
                     repl-diskless-sync-delay 0\n";

const FAILOVER_PAUSE: Duration = Duration::from_millis(200);

fn ports(count: usize) -> Vec<Port> {
    std::iter::repeat_with(Port::reserve).take(count).collect()
}

async fn redis(more: &str, dir: &Path, port: &Port) -> Child {
    server("redis-server", &["conf"], &format!("{REDIS}port {}\n{more}", port.number), dir, port)
        .await
}

async fn ask(port: &Port, command: &str) -> String {
    let mut cli = program("redis-cli", Path::new("/"));
    cli.env("REDISCLI_AUTH", "secret").args(["-p", &port.number.to_string()]);
    output(cli.args(command.split(' '))).await
}

async fn until_it_says(port: &Port, command: &str, words: &[&str]) {
    until(&format!("{command} says {words:?}"), async || {
        let answer = ask(port, command).await;
        words.iter().any(|word| answer.contains(word))
    })
    .await;
}

/// Sells out, with `fault` after the first few units.
async fn sell_through(shop: &Shop, fault: impl AsyncFnOnce(&str)) {
    let origins = shop.nodes.iter().map(|node| node.origin.clone()).collect();
    let crowd = Crowd::gather(shop, &shop.buyers(200).await.into(), origins, 150, 1).await;
    crowd.arrive_every(RUSH);
    crowd.sell(10).await;
    fault(&crowd.sale.id).await;
    crowd.buy_out(shop).await;
    assert_eq!(crowd.disperse(shop).await, [""; 0]);
    shop.assert_clean_audit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sale_on_redis_and_nats_clusters_outlives_a_member_of_each() {
    let dir = TempDir::new().unwrap();
    let (redis_ports, buses, nats_ports, routes) = (ports(6), ports(6), ports(3), ports(3));
    let mut redises = join_all(redis_ports.iter().zip(&buses).map(async |(port, bus)| {
        let config =
            format!("cluster-enabled yes\ncluster-port {}\ncluster-node-timeout 1500", bus.number);
        redis(&config, dir.path(), port).await
    }))
    .await;
    let peers = routes.iter().map(|route| format!("\"nats://{route}\"")).join(", ");
    let mut natses = join_all(nats_ports.iter().zip(&routes).enumerate().map(async |(name, (port, route))| {
        let config = format!(
            "server_name: \"member{name}\"\nlisten: \"{port}\"\njetstream {{ store_dir: data }}\n\
             authorization {{ token: secret }}\n\
             cluster {{ name: shop, listen: \"{route}\", routes: [{peers}] }}\n"
        );
        server("nats-server", &["-c", "conf"], &config, dir.path(), port).await
    }))
    .await;
    let members = redis_ports.iter().join(" ");
    ask(&redis_ports[0], &format!("--cluster create {members} --cluster-replicas 1 --cluster-yes"))
        .await;
    for port in &redis_ports {
        until_it_says(port, "cluster info", &["cluster_state:ok"]).await;
        until_it_says(port, "info replication", &["state=online", "master_link_status:up"]).await;
    }

    let others = redis_ports[1..].iter().map(|port| format!("node={port}")).join("&");
    let nats_url = nats_ports.iter().map(|port| format!("nats://secret@{port}")).join(",");
    let shop = Shop::build()
        .nodes(&["all", "all"])
        .env("FLASHSALE_REDIS_URL", &format!("redis-cluster://:secret@{}?{others}", redis_ports[0]))
        .env("FLASHSALE_NATS_URL", &nats_url);
    let shop = shop.start().await;
    let namespace = shop.namespace().await;
    let nats = Nats::connect(&nats_url, None, &namespace, &Tasks::default()).await.unwrap();
    let jetstream = async_nats::jetstream::new(nats.client);

    crate::many_sales::sell_six_sales_at_once(&shop).await;
    // A planned failover leaves the old primary running, as a replica.
    sell_through(&shop, async |sale| {
        let look_up = format!("exists {namespace}:{{{sale}}}:gate1:state");
        let answers = join_all(redis_ports.iter().map(|port| ask(port, &look_up))).await;
        let primary = &redis_ports[answers.iter().position(|answer| answer.trim() == "1").unwrap()];
        let follows = format!("master_port:{}", primary.number);
        for port in &redis_ports {
            if ask(port, "info replication").await.contains(&follows) {
                until("the replica has taken over", async || {
                    ask(port, "cluster failover").await;
                    sleep(FAILOVER_PAUSE).await;
                    ask(port, "info replication").await.contains("role:master")
                })
                .await;
            }
        }
        until_it_says(primary, "info replication", &["master_link_status:up"]).await;
    })
    .await;

    // The victims are the queue's leader and the primary that has the sale's gate.
    sell_through(&shop, async |sale| {
        let leader = eventually("the queue has a leader", async || {
            let stream = jetstream.get_stream(format!("{namespace}_purchases")).await.ok()?;
            assert_eq!(stream.cached_info().config.num_replicas, 3);
            stream
                .cached_info()
                .cluster
                .clone()?
                .leader?
                .strip_prefix("member")?
                .parse::<usize>()
                .ok()
        });
        natses[leader.await].kill().await.unwrap();
        let look_up = format!("exists {namespace}:{{{sale}}}:gate1:state");
        let answers = join_all(redis_ports.iter().map(|port| ask(port, &look_up))).await;
        redises[answers.iter().position(|answer| answer.trim() == "1").unwrap()]
            .kill()
            .await
            .unwrap();
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sale_follows_a_sentinel_failover() {
    let dir = TempDir::new().unwrap();
    let [first, second, watcher] = [(); 3].map(|()| Port::reserve());
    let _first = redis("", dir.path(), &first).await;
    let mut promoted =
        redis(&format!("replicaof 127.0.0.1 {}", first.number), dir.path(), &second).await;
    until_it_says(&first, "info replication", &["state=online"]).await;
    let config = format!(
        "bind 127.0.0.1\nport {}\nrequirepass secret\nsentinel monitor shop 127.0.0.1 {} 1\n\
         sentinel auth-pass shop secret\nsentinel down-after-milliseconds shop 1500\n\
         sentinel failover-timeout shop 5000\n",
        watcher.number, first.number
    );
    let _sentinel =
        server("redis-server", &["conf", "--sentinel"], &config, dir.path(), &watcher).await;
    until_it_says(&watcher, "sentinel replicas shop", &["master-link-status\nok"]).await;

    let url = format!(
        "redis-sentinel://:secret@{watcher}?sentinelServiceName=shop&sentinelPassword=secret"
    );
    let shop = Shop::build().nodes(&["all", "all"]).env("FLASHSALE_REDIS_URL", &url).start().await;
    // A planned failover leaves the old primary running, and only later makes it a replica.
    sell_through(&shop, async |_| until_it_says(&watcher, "sentinel failover shop", &["OK"]).await)
        .await;
    until_it_says(&first, "info replication", &["master_link_status:up"]).await;
    until_it_says(&watcher, "sentinel replicas shop", &["master-link-status\nok"]).await;
    sell_through(&shop, async |_| promoted.kill().await.unwrap()).await;
}
