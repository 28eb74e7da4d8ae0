//! One node, as its operator and its load balancer see it.

use flashsale::infra::stack::{Service, Stack};
use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use crate::harness::{Answer, Caller, Node, PATIENCE, Port, Shop, eventually, text, until};

async fn fetch(origin: &str, path: &str) -> Answer {
    let caller = Caller::anonymous(origin).once();
    caller.send(caller.request(Method::GET, path)).await
}

/// The one line with which a node refuses to start.
pub async fn failure(command: &mut Command) -> String {
    let running = command.env("FLASHSALE_LISTEN", "127.0.0.1:0").arg("serve").output();
    let output = tokio::time::timeout(PATIENCE, running).await.unwrap().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    message
}

#[tokio::test]
async fn without_a_service_a_node_is_not_ready_but_browsing_works() {
    let dir = TempDir::new().unwrap();
    let stack = Stack::start(dir.path()).await.unwrap();
    let shop = Shop::build().on(stack.urls()).nodes(&["api", "worker"]).start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    let pass = buyer.pass(&sale, json!({})).await.expect(201);
    let until_readiness_says = async |words: &str| {
        for Node { origin, .. } in &shop.nodes {
            until(words, async || fetch(origin, "/readyz").await.text.contains(words)).await;
            assert_eq!(fetch(origin, "/healthz").await.status, 200);
        }
    };
    for (service, name) in
        [(Service::Nats, "NATS"), (Service::Redis, "Redis"), (Service::Postgres, "PostgreSQL")]
    {
        stack.halt(service).await;
        until_readiness_says(&format!("{name}: not answering")).await;
        assert_eq!(shop.visitor.get(&sale.path()).await.expect(200)["total_stock"], 10);
        assert_eq!(shop.visitor.get("/sales").await.expect(200)["items"][0]["id"], sale.id);
        if service == Service::Nats {
            shop.buyer().await.win(&sale).await;
            continue;
        }
        let refusal = buyer.once().buy(&sale, &pass).await;
        refusal.refused(503, "unavailable");
        assert_eq!(refusal.headers["retry-after"], "1");
    }
    shop.admin.once().get("/admin/sales").await.refused(503, "unavailable");
    for service in [Service::Nats, Service::Redis, Service::Postgres] {
        stack.resume(service).await.unwrap();
    }
    until_readiness_says("ok\n").await;
    buyer.win(&sale).await;
}

#[tokio::test]
async fn metrics_need_a_token_except_on_their_own_address() {
    let private = Port::reserve();
    let shop = Shop::build().env("FLASHSALE_METRICS_LISTEN", &private.to_string()).start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    buyer.win(&sale).await;
    buyer.pass(&sale, json!({})).await.refused(409, "buyer_limit_reached");

    fetch(&shop.visitor.origin, "/metrics").await.refused(401, "unauthenticated");
    let private = format!("http://{private}");
    fetch(&private, "/api/v1/time").await.refused(404, "not_found");
    for line in [
        "requests_total ",
        "refusals_total{code=\"buyer_limit_reached\"} 1",
        "in_flight{lane=\"writes\"} 0",
        "service_up{service=\"Redis\"} 1",
        "queue_messages ",
        "queue_age_milliseconds ",
        "batch_size_count{stage=\"ledger\"} ",
        "purchases_total{status=\"won\"} 1",
        "verdict_seconds_count 1",
        "cache_reads_total{cache=\"session\",layer=\"memory\"} ",
        "gate_lag_versions ",
    ] {
        let line = format!("\nflashsale_{line}");
        until(&line, async || fetch(&private, "/metrics").await.text.contains(&line)).await;
    }
}

#[tokio::test]
async fn a_worker_serves_only_its_probes_and_metrics() {
    let shop = Shop::build().nodes(&["api", "worker"]).start().await;
    let worker = shop.admin.at(&shop.nodes[1]);
    let served = [("/healthz", 200), ("/readyz", 200), ("/metrics", 200)];
    let unserved = ["/", "/docs", "/openapi.yaml", "/api/v1/time"].map(|path| (path, 404));
    for (path, status) in served.into_iter().chain(unserved) {
        assert_eq!(worker.send(worker.request(Method::GET, path)).await.status, status, "{path}");
    }
}

#[tokio::test]
async fn logs_are_json_with_a_request_id_and_no_secret() {
    let shop = Shop::build().env("FLASHSALE_LOG", "debug").start().await;
    let sale = shop.sale(json!({})).await;
    let sign_in = json!({"login": "buyer@example.com", "password": "an unguessed password"});
    let mut account = sign_in.clone();
    account["nickname"] = json!("Buyer");
    shop.visitor.post("/accounts", account).await.expect(201);
    let token = text(&shop.visitor.post("/sessions", sign_in).await.expect(201)["token"]);
    let buyer = shop.visitor.with_token(&token);
    let pass = buyer.pass(&sale, json!({})).await;
    let own_id = pass.headers["x-request-id"].to_str().unwrap();
    buyer.with_header("x-request-id", "from-the-proxy").buy(&sale, &pass.body).await.expect(202);

    let log = shop.nodes[0].log();
    let whole_lines = log.rsplit_once('\n').unwrap().0.lines();
    let lines: Vec<Value> = whole_lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let route = |id| text(&lines.iter().find(|line| line["request_id"] == id).unwrap()["route"]);
    assert!(route(own_id).ends_with("/passes") && route("from-the-proxy").contains("/buy/"));
    let urls = [&shop.urls.database, &shop.urls.redis, &shop.urls.nats];
    let passwords = urls.map(|url| url::Url::parse(url).unwrap().password().unwrap().to_owned());
    let others =
        [token, shop.admin.token.clone().unwrap(), text(&pass.body["pass"]), "unguessed".into()];
    for secret in passwords.iter().chain(&others) {
        assert_eq!(log.lines().find(|line| line.contains(secret)), None);
    }
}

#[tokio::test]
async fn a_wrong_setting_stops_a_node_with_one_line_that_names_it() {
    let (shop, closed) = (Shop::start().await, Port::reserve());
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let urls =
        [("DATABASE", &shop.urls.database), ("REDIS", &shop.urls.redis), ("NATS", &shop.urls.nats)];
    let refusals = urls.into_iter().flat_map(|(name, url)| {
        let mut wrong = [(); 3].map(|()| url::Url::parse(url).unwrap());
        wrong[0].set_port(Some(closed.number)).unwrap();
        wrong[1].set_port(Some(silent.local_addr().unwrap().port())).unwrap();
        wrong.iter_mut().for_each(|url| url.set_password(Some("hunter2")).unwrap());
        let name = format!("FLASHSALE_{name}_URL");
        let wrong = wrong.map(String::from).into_iter().chain(["x://:hunter2@[".to_owned()]);
        wrong.map(move |url| (name.clone(), url))
    });
    futures_util::future::join_all(refusals.map(async |(name, url)| {
        let message = failure(shop.command().env(&name, url)).await;
        assert!(message.contains(&name) && !message.contains("hunter2"), "{message}");
    }))
    .await;
    let taken = silent.local_addr().unwrap().to_string();
    let message = failure(shop.command().env("FLASHSALE_METRICS_LISTEN", &taken)).await;
    assert!(message.contains(&taken) && message.contains("in use"), "{message}");
}

#[tokio::test]
async fn a_stopping_node_warns_its_balancer_and_answers_its_waiting_polls() {
    let mut shop = Shop::build().nodes(&["api"]).start().await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await);
    let pass = buyer.pass(&sale, json!({})).await.expect(201);
    let path = format!(
        "/purchases/{}?wait_seconds=25",
        text(&buyer.buy(&sale, &pass).await.expect(202)["id"])
    );
    let (poll, status) = tokio::join!(buyer.get(&path), async {
        let waiting =
            async || shop.admin.metric("flashsale_in_flight{lane=\"polls\"}").await == 1.0;
        until("the poll waits", waiting).await;
        shop.nodes[0].stop(Signal::SIGTERM).await
    });
    assert_eq!(poll.headers["connection"], "close");
    assert!(poll.expect(200)["status"] == "queued" && status.success());

    let mut command = shop.command();
    command.args(["serve", "--listen", "127.0.0.1:0", "--stop-delay-seconds", "600"]);
    let node = Node::start(command).await;
    node.signal(Signal::SIGTERM);
    let unhealthy =
        async || Some(fetch(&node.origin, "/healthz").await).filter(|answer| answer.status != 200);
    eventually("the node says that it is stopping", unhealthy).await.refused(503, "unavailable");
    assert_eq!(buyer.at(&node).verdict(&pass["purchase_id"]).await["status"], "won");
}
