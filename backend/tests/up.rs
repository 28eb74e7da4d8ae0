//! `flashsale up`, as someone trying the product runs it.

use std::path::Path;
use std::process::Stdio;

use flashsale::infra::stack::Stack;
use itertools::Itertools;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::net::TcpStream;
use tokio::process::{Child, ChildStdout, Command};

use crate::harness::{Caller, Node, PATIENCE, Sale, flashsale, text, until};

const A_WEEK_PASSES: &str = "update sales set version = version + 1,
    starts_at = starts_at - interval '7 days', ends_at = ends_at - interval '7 days',
    draw_at = draw_at - interval '7 days'";

struct Up {
    process: Child,
    visitor: Caller,
    /// The demo's two lines of sign-ins, as their words.
    sign_ins: Vec<Vec<String>>,
    _output: Lines<BufReader<ChildStdout>>,
}

fn command(dir: &Path, args: &[&str]) -> Command {
    let mut command = flashsale();
    command.args(args).arg("--data-dir").arg(dir).env("FLASHSALE_LISTEN", "127.0.0.1:0");
    command
}

impl Up {
    async fn start(dir: &Path) -> Self {
        let mut command = command(dir, &["up", "--demo", "--log", "error"]);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap()).lines();
        let (mut origin, mut sign_ins) = (String::new(), Vec::new());
        while sign_ins.len() < 2 {
            let line = tokio::time::timeout(PATIENCE, output.next_line()).await.unwrap().unwrap();
            let line = line.expect("up stopped before it was ready");
            if let Some(address) = line.strip_prefix("Listening on ") {
                origin = address.to_owned();
            } else if line.contains('@') {
                sign_ins.push(line.split_whitespace().skip(2).map(str::to_owned).collect());
            }
        }
        Self { process, visitor: Caller::anonymous(&origin), sign_ins, _output: output }
    }

    async fn sign_in(&self, login: &str, password: &str) -> Caller {
        let session = self.visitor.post("/sessions", json!({"login": login, "password": password}));
        self.visitor.with_token(&text(&session.await.expect(201)["token"]))
    }

    async fn printed(&self, line: usize) -> Caller {
        self.sign_in(&self.sign_ins[line][0], &self.sign_ins[line][1]).await
    }

    async fn sales(&self) -> Vec<Value> {
        self.visitor.get("/sales").await.expect(200)["items"].as_array().unwrap().clone()
    }

    async fn statuses(&self) -> String {
        self.sales().await.iter().map(|sale| text(&sale["status"])).join(" ")
    }

    /// Wins a pair from the sale with variants, which asks a lone buyer for no challenge.
    async fn win(&self, buyer: &Caller) -> Value {
        let sales = self.sales().await.into_iter();
        let body = sales.into_iter().find(|sale| sale["variants"][1].is_object()).unwrap();
        let sale = Sale { id: text(&body["id"]), body };
        let purchase = buyer.attempt(&sale, json!({"variant_id": sale.variant(0)})).await.unwrap();
        assert_eq!(purchase["status"], "won");
        purchase
    }

    async fn stop(mut self, dir: &Path, signal: Signal) -> bool {
        let urls = Stack::find(dir).unwrap();
        kill(Pid::from_raw(self.process.id().unwrap() as i32), signal).unwrap();
        let status = tokio::time::timeout(PATIENCE, self.process.wait()).await.unwrap().unwrap();
        for url in [urls.database, urls.redis, urls.nats] {
            let port = url::Url::parse(&url).unwrap().port().unwrap();
            let gone = async || TcpStream::connect(("127.0.0.1", port)).await.is_err();
            until("the private server has stopped", gone).await;
        }
        status.success()
    }
}

#[tokio::test]
async fn the_demo_runs_from_one_command_and_is_still_a_shop_a_week_later() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let up = Up::start(dir).await;
    assert_eq!(up.statuses().await, "live live live upcoming upcoming ended");
    let home = up.visitor.get("/home").await.expect(200);
    for url in [&home["banners"][0]["image_url"], &home["featured"][0]["image_url"]] {
        let picture = up.visitor.send(up.visitor.request(Method::GET, &text(url))).await;
        assert_eq!(picture.headers["content-type"], "image/svg+xml");
    }
    let (buyer, admin) = (up.printed(0).await, up.printed(1).await);
    buyer.get("/admin/products").await.refused(403, "forbidden");
    admin.patch("/admin/home", json!({"brands": []})).await.expect(200);
    let won = up.win(&buyer).await;

    let second = command(dir, &["up"]).output().await.unwrap();
    assert!(!second.status.success());
    assert!(String::from_utf8_lossy(&second.stderr).contains("in use"), "{second:?}");
    assert!(command(dir, &["audit"]).output().await.unwrap().status.success());
    let token = command(dir, &["admin", "token"]).output().await.unwrap().stdout;
    let script = up.visitor.with_token(str::from_utf8(&token).unwrap().trim());
    script.get("/admin/sales").await.expect(200);

    // Ctrl-C, and a second run that finds everything as it was.
    let sign_ins = up.sign_ins.clone();
    assert!(up.stop(dir, Signal::SIGINT).await);
    let up = Up::start(dir).await;
    assert_eq!(up.sign_ins, sign_ins);
    assert_eq!(up.statuses().await, "live live live upcoming upcoming ended");
    let buyer = up.visitor.with_token(buyer.token.as_ref().unwrap());
    buyer.get(&format!("/orders/{}", text(&won["order_id"]))).await.expect(200);

    // The administrator makes the account their own, a week passes, and the process is killed.
    let change = json!({"current_password": sign_ins[1][1], "new_password": "mine from now on"});
    up.printed(1).await.put("/me/password", change).await.expect(204);
    let mut db = PgConnection::connect(&Stack::find(dir).unwrap().database).await.unwrap();
    sqlx::query(A_WEEK_PASSES).execute(&mut db).await.unwrap();
    assert!(!up.stop(dir, Signal::SIGKILL).await);

    let up = Up::start(dir).await;
    assert_eq!(up.sign_ins[1][1..].join(" "), "(it has a password of its own)");
    let admin = up.sign_in(&sign_ins[1][0], "mine from now on").await;
    assert_eq!(admin.get("/admin/products").await.body["items"].as_array().unwrap().len(), 6);
    // The one sale that had a buyer stays as history.
    assert_eq!(up.statuses().await, "live live live upcoming upcoming ended ended");
    let again = up.win(&up.printed(0).await).await;
    let home = up.visitor.get("/home").await.expect(200);
    assert_eq!(home["banners"][1]["link_url"], format!("/sales/{}", text(&again["sale_id"])));
    assert_eq!(home["brands"], json!([]));
    assert!(command(dir, &["audit"]).output().await.unwrap().status.success());
    assert!(up.stop(dir, Signal::SIGTERM).await);
}

#[tokio::test]
async fn the_demo_is_refused_in_a_real_shops_folder() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let mut shop = Node::start(command(dir, &["up"])).await;
    let token = command(dir, &["admin", "token"]).output().await.unwrap().stdout;
    let admin = Caller::anonymous(&shop.origin).with_token(str::from_utf8(&token).unwrap().trim());
    let product = json!({"name": "Trail jacket", "list_price": 12_000, "currency": "USD"});
    admin.post("/admin/products", product).await.expect(201);
    assert!(shop.stop(Signal::SIGINT).await.success());

    let demo = command(dir, &["up", "--demo"]).output().await.unwrap();
    assert!(!demo.status.success());
    assert!(String::from_utf8_lossy(&demo.stderr).contains("holds a real shop"), "{demo:?}");
}
