use nix::sys::signal::Signal;
use reqwest::Method;
use tempfile::TempDir;

use super::server;
use crate::faults::crowd::{Crowd, RUSH};
use crate::harness::{Node, Port, Shop, until};

#[tokio::test(flavor = "multi_thread")]
async fn a_rolling_restart_behind_nginx_fails_no_purchase() {
    // The first node only sets the sale up; nginx does not know of it.
    let shop = Shop::build().nodes(&["api"]).env("FLASHSALE_TRUSTED_PROXIES", "127.0.0.1");
    let (shop, dir) = (shop.start().await, TempDir::new().unwrap());
    let (front, ports) = (Port::reserve(), [Port::reserve(), Port::reserve()]);
    let buyers = shop.buyers(2000).await.into();
    let crowd = Crowd::gather(&shop, &buyers, vec![format!("http://{front}")], 100_000, 1).await;
    let start = async |port: &Port| {
        let mut command = shop.command();
        command.args(["serve", "--listen", &port.to_string()]);
        Node::start(command).await
    };
    let mut nodes = [start(&ports[0]).await, start(&ports[1]).await];
    let config = include_str!("../../../deploy/nginx.conf")
        .replace("127.0.0.1:8081", &ports[0].to_string())
        .replace("127.0.0.1:8082", &ports[1].to_string())
        .replace("listen 8000", &format!("listen {front}"));
    let flags = ["-p", ".", "-g", "daemon off; master_process off;", "-c", "conf"];
    let _nginx = server("nginx", &flags, &config, dir.path(), &front).await;

    crowd.arrive_every(RUSH);
    for node in [0, 1, 0, 1] {
        crowd.sell(20).await;
        assert!(nodes[node].stop(Signal::SIGTERM).await.success());
        nodes[node] = start(&ports[node]).await;
    }
    crowd.sell(20).await;
    assert_eq!(crowd.disperse(&shop).await, [""; 0]);
    assert_eq!(crowd.seen.lock().unanswered, 0);

    let [mut first, mut second] = [buyers[0].clone(), buyers[1].clone()];
    (first.origin, second.origin) = (format!("http://{front}"), format!("http://{front}"));
    until("nginx serves the sale from its cache", async || {
        first.get(&crowd.sale.path()).await.headers["x-cache"] == "HIT"
    })
    .await;
    for buyer in [&first, &second] {
        assert_eq!(buyer.get("/me").await.expect(200)["id"], buyer.id);
    }
    for (path, status) in [("/", 200), ("/healthz", 200), ("/readyz", 200), ("/metrics", 404)] {
        assert_eq!(first.send(first.request(Method::GET, path)).await.status, status, "{path}");
    }
    let log = dir.path().join(front.number.to_string()).join("access.log");
    let read_log = || std::fs::read_to_string(&log).unwrap();
    until("nginx has logged a buy", async || read_log().contains("/buy/")).await;
    assert_eq!(read_log().matches("/buy/").count(), read_log().matches("/buy/ ").count());
}
