//! `flashsale backup`, `restore` and `upgrade-postgres`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use crate::harness::{Caller, Node, Port, Shop, flashsale, text, until};

/// What the command printed, given that it succeeds.
async fn done(command: &mut Command) -> String {
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

async fn refused(command: &mut Command, why: &str) {
    let output = command.output().await.unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains(why), "{output:?}");
}

/// Waits until the node is back, and answers `path` with `status`.
async fn until_it_answers(caller: &Caller, path: &str, status: u16) {
    until("the node has started again", async || {
        let answer = caller.request(reqwest::Method::GET, &format!("/api/v1{path}")).send().await;
        answer.is_ok_and(|answer| answer.status() == status)
    })
    .await;
}

#[tokio::test]
async fn running_nodes_forget_all_that_came_after_the_backup() {
    let (mut shop, folder) = (Shop::build().nodes(&[]).start().await, TempDir::new().unwrap());
    let ports = [Port::reserve(), Port::reserve()];
    for port in &ports {
        let mut command = shop.command();
        command.args(["serve", "--listen", &port.to_string()]);
        shop.nodes.push(Node::start(command).await);
    }
    (shop.visitor, shop.admin) = (shop.visitor.at(&shop.nodes[0]), shop.admin.at(&shop.nodes[0]));
    let command = |args: &[&str]| {
        let mut command = shop.command();
        command.args(args).current_dir(folder.path());
        command
    };
    let (sale, buyers) = (shop.sale(json!({"total_stock": 2})).await, shop.buyers(3).await);
    let kept = buyers[0].win(&sale).await;
    done(&mut command(&["backup", "shop.dump"])).await;
    let file = folder.path().join("shop.dump");
    assert_eq!(fs::metadata(&file).unwrap().mode() & 0o777, 0o600);

    let (lost, newcomer) = (buyers[1].win(&sale).await, shop.buyer().await);
    let lost_number = buyers[1].get(&format!("/orders/{lost}")).await.expect(200)["number"].take();
    for node in &shop.nodes {
        newcomer.at(node).get("/me").await.expect(200);
    }
    // A later release's table, which the backup knows nothing of.
    shop.sql("create table later (sale_id uuid references sales, kind channel)").await;

    let whole = fs::read(&file).unwrap();
    fs::write(folder.path().join("cut.dump"), &whole[..whole.len() - 100]).unwrap();
    fs::write(folder.path().join("notes.txt"), "Remember to make a backup.").unwrap();
    refused(&mut command(&["restore", "shop.dump"]), "add --replace").await;
    refused(&mut command(&["restore", "notes.txt", "--replace"]), "is not a backup").await;
    refused(&mut command(&["restore", "cut.dump", "--replace"]), "cannot restore").await;
    for node in &shop.nodes {
        until_it_answers(&buyers[1].at(node), &format!("/orders/{lost}"), 200).await;
        newcomer.at(node).get("/me").await.expect(200);
    }

    done(&mut command(&["restore", "shop.dump", "--replace"])).await;
    for node in &shop.nodes {
        until_it_answers(&buyers[0].at(node), &format!("/orders/{kept}"), 200).await;
        newcomer.at(node).get("/me").await.refused(401, "unauthenticated");
        buyers[1].at(node).get(&format!("/orders/{lost}")).await.refused(404, "not_found");
    }
    assert_eq!(shop.count("select count(*) from pg_tables where tablename = 'later'").await, 0);
    until("the unit is on sale again", async || {
        shop.visitor.get(&sale.path()).await.body["available"] == 1
    })
    .await;
    let next = buyers[2].win(&sale).await;
    assert_ne!(buyers[2].get(&format!("/orders/{next}")).await.expect(200)["number"], lost_number);
    buyers[1].pass(&sale, json!({})).await.refused(409, "sold_out");
    shop.assert_clean_audit().await;
}

/// A data folder of `up`, and the shop's port.
struct Folder {
    dir: TempDir,
    port: Port,
    path_variable: String,
}

impl Folder {
    fn new() -> Self {
        let path_variable = std::env::var("PATH").unwrap();
        Self { dir: TempDir::new().unwrap(), port: Port::reserve(), path_variable }
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = flashsale();
        command.args(args).args(["--data-dir", "shop"]).current_dir(self.dir.path());
        command.env("FLASHSALE_LISTEN", self.port.to_string()).env("PATH", &self.path_variable);
        command
    }

    fn file(&self, name: &str) -> std::path::PathBuf {
        self.dir.path().join("shop").join(name)
    }

    /// Starts a new shop with one product. Returns its administrator, and the product's path too.
    async fn open_shop(&self) -> (Node, Caller, String) {
        let node = Node::start(self.command(&["up"])).await;
        let token = done(&mut self.command(&["admin", "token"])).await;
        let admin = Caller::anonymous(&node.origin).with_token(token.trim());
        let product = add_product(&admin).await;
        (node, admin, product)
    }
}

async fn add_product(admin: &Caller) -> String {
    let product = json!({"name": "Été 秒杀", "list_price": 12_000, "currency": "USD"});
    format!(
        "/admin/products/{}",
        text(&admin.post("/admin/products", product).await.expect(201)["id"])
    )
}

#[tokio::test]
async fn up_is_restored_while_it_runs_and_when_its_postgres_is_gone() {
    let folder = Folder::new();
    refused(&mut folder.command(&["backup", "running.dump"]), "holds no shop").await;
    let (mut node, admin, first) = folder.open_shop().await;
    done(&mut folder.command(&["backup", "running.dump"])).await;
    let second = add_product(&admin).await;
    done(&mut folder.command(&["restore", "running.dump", "--replace"])).await;
    until_it_answers(&admin, &first, 200).await;
    admin.get(&second).await.refused(404, "not_found");
    let third = add_product(&admin).await;
    refused(&mut folder.command(&["upgrade-postgres"]), "in use").await;
    assert!(node.stop(Signal::SIGINT).await.success());
    done(&mut folder.command(&["backup", "stopped.dump"])).await;

    fs::write(folder.file("postgres/data/PG_VERSION"), "12\n").unwrap();
    refused(&mut folder.command(&["up"]), "flashsale upgrade-postgres").await;
    refused(&mut folder.command(&["upgrade-postgres"]), "install PostgreSQL 12").await;
    refused(&mut folder.command(&["restore", "stopped.dump"]), "add --replace").await;
    let said = done(&mut folder.command(&["restore", "stopped.dump", "--replace"])).await;
    let earlier = said.split_whitespace().find(|word| word.contains("postgres.before-")).unwrap();
    assert!(Path::new(earlier.trim_end_matches('.')).join("data/PG_VERSION").exists());

    // A crash came between the two renames that swap the databases.
    fs::rename(folder.file("postgres"), folder.file("postgres.next")).unwrap();
    let mut node = Node::start(folder.command(&["up"])).await;
    until_it_answers(&admin, &third, 200).await;
    assert!(node.stop(Signal::SIGINT).await.success());
}

/// `NEWER_POSTGRES=/opt/postgres-18/bin cargo test -- --ignored moves_to_a_newer`
#[tokio::test]
#[ignore = "needs the folder of a newer PostgreSQL than the system's in NEWER_POSTGRES"]
async fn a_folder_moves_to_a_newer_postgres() {
    let mut folder = Folder::new();
    let (mut node, admin, product) = folder.open_shop().await;
    let before: Value = admin.get(&product).await.expect(200);
    assert!(node.stop(Signal::SIGINT).await.success());
    let version_file = folder.file("postgres/data/PG_VERSION");
    let version = || fs::read_to_string(&version_file).unwrap().trim().parse::<u32>().unwrap();
    let old = version();

    folder.path_variable += &format!(":{}", std::env::var("NEWER_POSTGRES").unwrap());
    let mut node = Node::start(folder.command(&["up"])).await;
    assert!(node.log().contains("flashsale upgrade-postgres"));
    assert!(node.stop(Signal::SIGINT).await.success());
    done(&mut folder.command(&["upgrade-postgres"])).await;
    assert!(version() > old);
    assert!(done(&mut folder.command(&["upgrade-postgres"])).await.contains("no newer one"));

    let mut node = Node::start(folder.command(&["up"])).await;
    until_it_answers(&admin, &product, 200).await;
    assert_eq!(admin.get(&product).await.expect(200), before);
    let found = admin.get("/admin/products?q=%C3%A9t%C3%A9").await.expect(200);
    assert_eq!(found["items"][0], before);
    add_product(&admin).await;
    done(&mut folder.command(&["audit"])).await;
    assert!(node.stop(Signal::SIGINT).await.success());
}
