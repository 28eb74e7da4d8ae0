use nix::sys::signal::Signal;
use reqwest::Method;
use tempfile::TempDir;

use super::server;
use crate::faults::crowd::{Crowd, RUSH};
use crate::harness::{Caller, Node, Port, Shop, until};

/// nginx with the shipped configuration, in front of the nodes at these addresses.
async fn nginx(front: &Port, nodes: [&str; 2], dir: &std::path::Path) -> tokio::process::Child {
    let config = include_str!("../../../deploy/nginx.conf")
        .replace("127.0.0.1:8081", nodes[0])
        .replace("127.0.0.1:8082", nodes[1])
        .replace("listen 8000", &format!("listen {front}"));
    let flags = ["-p", ".", "-g", "daemon off; master_process off;", "-c", "conf"];
    server("nginx", &flags, &config, dir, front).await
}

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
    let _nginx = nginx(&front, [&ports[0].to_string(), &ports[1].to_string()], dir.path()).await;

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

#[tokio::test]
async fn with_cors_on_nginx_compresses_only_for_those_who_ask() {
    let partner = "https://partner.example";
    let shop = Shop::build().env("FLASHSALE_CORS_ORIGINS", partner).start().await;
    let (front, dir) = (Port::reserve(), TempDir::new().unwrap());
    let node = shop.nodes[0].origin.trim_start_matches("http://");
    let _nginx = nginx(&front, [node, node], dir.path()).await;
    let visitor = Caller::anonymous(&format!("http://{front}"));
    let callers = [
        (visitor.with_header("accept-encoding", "gzip"), [true, false]),
        (visitor.clone(), [false, false]),
        (visitor.with_header("origin", partner), [false, true]),
    ];
    for path in ["/openapi.yaml", "/api/v1/countries"] {
        for (caller, expected) in &callers {
            until("nginx answers from its cache", async || {
                let headers = caller.send(caller.request(Method::GET, path)).await.headers;
                let names = ["content-encoding", "access-control-allow-origin"];
                assert_eq!(names.map(|name| headers.contains_key(name)), *expected, "{path}");
                headers["x-cache"] == "HIT"
            })
            .await;
        }
    }
}
