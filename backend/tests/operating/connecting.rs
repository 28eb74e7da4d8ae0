//! Reaching PostgreSQL through a pooler, and NATS with a credentials file.

use std::os::unix::fs::PermissionsExt;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use nix::unistd::geteuid;
use nkeys::KeyPair;
use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

use super::server;
use crate::harness::{Node, Port, Shop};

async fn sells(shop: &Shop, flags: &[&str]) {
    let mut command = shop.command();
    command.args(["serve", "--listen", "127.0.0.1:0"]).args(flags);
    let node = Node::start(command).await;
    let (sale, buyer) = (shop.sale(json!({})).await, shop.buyer().await.at(&node));
    crate::harness::until("the node shows the sale", async || {
        buyer.get(&sale.path()).await.status == 200
    })
    .await;
    // The shop's first node is no worker, so this one decides the purchase.
    buyer.win(&sale).await;
    assert_eq!(shop.admin.at(&node).metric("flashsale_fault{kind=\"queue_refusing\"}").await, 0.0);
}

async fn refusal(shop: &Shop, flags: &[&str]) -> String {
    let output = shop
        .command()
        .args(["serve", "--listen", "127.0.0.1:0"])
        .args(flags)
        .output()
        .await
        .unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn a_pooler_works_in_session_mode_and_is_refused_plainly_in_transaction_mode() {
    let (shop, dir) = (Shop::build().nodes(&["api"]).start().await, TempDir::new().unwrap());
    std::fs::set_permissions(&dir, PermissionsExt::from_mode(0o755)).unwrap();
    let (direct, port) = (Url::parse(&shop.urls.database).unwrap(), Port::reserve());
    let target = format!(
        "host=127.0.0.1 port={} dbname={} user={} password={}",
        direct.port().unwrap(),
        &direct.path()[1..],
        direct.username(),
        direct.password().unwrap()
    );
    let config = format!(
        "[databases]\nsession = {target} pool_mode=session\ntransaction = {target} pool_mode=transaction\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\nauth_type = any\n",
        port.number
    );
    let flags: &[&str] = if geteuid().is_root() { &["-u", "nobody", "conf"] } else { &["conf"] };
    let _pooler = server("pgbouncer", flags, &config, dir.path(), &port).await;
    sells(&shop, &["--database-url", &format!("postgres://shop@{port}/session")]).await;
    let refusal =
        refusal(&shop, &["--database-url", &format!("postgres://shop@{port}/transaction")]).await;
    assert!(refusal.contains("set its pool_mode to session"), "{refusal}");
}

/// A NATS JWT, in which `issuer` vouches for `subject`.
fn jwt(issuer: &KeyPair, subject: &KeyPair, mut nats: Value) -> String {
    nats["version"] = json!(2);
    let claims =
        json!({"iat": 1, "iss": issuer.public_key(), "sub": subject.public_key(), "nats": nats});
    let [head, body] = [json!({"typ": "JWT", "alg": "ed25519-nkey"}), claims]
        .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()));
    let signature = issuer.sign(format!("{head}.{body}").as_bytes()).unwrap();
    format!("{head}.{body}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
}

#[tokio::test]
async fn a_credentials_file_opens_a_nats_that_authenticates_by_jwt() {
    let (shop, dir, port) =
        (Shop::build().nodes(&["api"]).start().await, TempDir::new().unwrap(), Port::reserve());
    let (operator, system, account, user) = (
        KeyPair::new_operator(),
        KeyPair::new_account(),
        KeyPair::new_account(),
        KeyPair::new_user(),
    );
    let limits = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1, "disk_storage": -1, "streams": -1, "consumer": -1});
    let config = format!(
        "listen: \"{port}\"\njetstream {{ store_dir: data }}\noperator: \"{}\"\nsystem_account: {}\n\
         resolver: MEMORY\nresolver_preload {{\n{}: \"{}\"\n{}: \"{}\"\n}}\n",
        jwt(&operator, &operator, json!({"type": "operator"})),
        system.public_key(),
        system.public_key(),
        jwt(&operator, &system, json!({"type": "account"})),
        account.public_key(),
        jwt(&operator, &account, json!({"type": "account", "limits": limits})),
    );
    let _nats = server("nats-server", &["-c", "conf"], &config, dir.path(), &port).await;
    let section =
        |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n\n");
    let claims = json!({"type": "user", "subs": -1, "data": -1, "payload": -1});
    let credentials = section("NATS USER JWT", jwt(&account, &user, claims))
        + &section("USER NKEY SEED", user.seed().unwrap());
    let (file, url) = (dir.path().join("shop.creds"), format!("nats://{port}"));
    std::fs::write(&file, credentials).unwrap();

    assert!(refusal(&shop, &["--nats-url", &url]).await.contains("cannot use NATS"));
    sells(&shop, &["--nats-url", &url, "--nats-credentials", file.to_str().unwrap()]).await;
}
