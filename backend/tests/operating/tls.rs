use std::os::unix::fs::{MetadataExt, chown};

use flashsale::infra::stack::{Service, Stack};
use serde_json::json;
use sqlx::{Connection, Executor, PgConnection};
use tempfile::TempDir;

use super::{output, program, server};
use crate::harness::{Port, Shop, until};

const NEW_KEY: &str = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
const AUTHORITY: &str = "-subj /CN=authority -keyout ca.key -out ca.crt";
const SERVER: &str = "-subj /CN=server -CA ca.crt -CAkey ca.key -keyout server.key -out server.crt \
                      -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
pub const PASSWORD: &str = "p@ss/w:rd";
pub const ENCODED_PASSWORD: &str = "p%40ss%2Fw%3Ard";

/// Writes `ca.crt`, and `server.crt` and `server.key` for 127.0.0.1.
pub async fn make_certificates(dir: &std::path::Path) {
    for subject in [AUTHORITY, SERVER] {
        output(program("openssl", dir).args(NEW_KEY.split(' ')).args(subject.split(' '))).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn all_three_services_are_reached_over_verified_tls_with_passwords() {
    let temp = TempDir::new().unwrap();
    let dir = temp.path();
    make_certificates(dir).await;
    let stack = Stack::start(&dir.join("stack")).await.unwrap();
    let data = stack.data_dir(Service::Postgres);
    for file in ["server.crt", "server.key"] {
        std::fs::copy(dir.join(file), data.join(file)).unwrap();
        chown(data.join(file), Some(data.metadata().unwrap().uid()), None).unwrap();
    }
    let mut postgres = PgConnection::connect(&stack.urls().database).await.unwrap();
    postgres.execute("alter system set ssl = on").await.unwrap();
    postgres.execute("select pg_reload_conf()").await.unwrap();
    let encrypted = format!("{}?sslmode=require", stack.urls().database);
    until("PostgreSQL speaks TLS", async || PgConnection::connect(&encrypted).await.is_ok()).await;

    let (redis, nats) = (Port::reserve(), Port::reserve());
    let config = format!(
        "bind 127.0.0.1\nport 0\ntls-port {}\ntls-cert-file ../server.crt\ntls-key-file ../server.key\n\
         tls-auth-clients no\nuser default off\nuser shop on >{PASSWORD} ~* +@all\nsave \"\"\n",
        redis.number
    );
    let _redis = server("redis-server", &["conf"], &config, dir, &redis).await;
    let config = format!(
        "listen: \"{nats}\"\njetstream {{ store_dir: data }}\n\
         authorization {{ user: shop, password: \"{PASSWORD}\" }}\n\
         tls {{ cert_file: \"../server.crt\", key_file: \"../server.key\", timeout: 10 }}\n"
    );
    let _nats = server("nats-server", &["-c", "conf"], &config, dir, &nats).await;

    let urls = [
        ("FLASHSALE_DATABASE_URL", format!("{}?sslmode=verify-full", stack.urls().database)),
        ("FLASHSALE_REDIS_URL", format!("rediss://shop:{ENCODED_PASSWORD}@{redis}")),
        ("FLASHSALE_NATS_URL", format!("tls://shop:{ENCODED_PASSWORD}@{nats}")),
    ];
    let shop =
        Shop::build().on(stack.urls()).env("SSL_CERT_FILE", dir.join("ca.crt").to_str().unwrap());
    let shop = urls.iter().fold(shop, |shop, (name, url)| shop.env(name, url)).start().await;
    shop.buyer().await.win(&shop.sale(json!({})).await).await;

    // A certificate from another authority is refused by each of the three clients.
    output(program("openssl", dir).args(NEW_KEY.split(' ')).args(AUTHORITY.split(' '))).await;
    let plain = stack.urls();
    for (name, url) in &urls {
        let mut node = shop.command();
        node.envs(urls.iter().map(|(name, _)| name).zip([
            &plain.database,
            &plain.redis,
            &plain.nats,
        ]));
        let refusal = super::node::failure(node.env(name, url)).await;
        assert!(
            refusal.contains(name) && refusal.to_lowercase().contains("certificate"),
            "{refusal}"
        );
    }
}
