use serde_json::{Value, json};
use tempfile::TempDir;

use super::tls::make_certificates;
use super::{listening, output, program};
use crate::harness::{Port, Shop, text};

#[tokio::test]
async fn a_browser_signs_in_and_buys_through_caddy_over_http_2() {
    let (front, dir) = (Port::reserve(), TempDir::new().unwrap());
    let origin = format!("https://{front}");
    let shop = Shop::build()
        .env("FLASHSALE_TRUSTED_PROXIES", "127.0.0.1")
        .env("FLASHSALE_PUBLIC_URL", &origin);
    let shop = shop.env("FLASHSALE_RATE_LIMITS", "register_address=1/3600").start().await;
    make_certificates(dir.path()).await;
    // It gets its own addresses and certificate, and no HTTP/3, whose UDP port `Port` holds.
    let config = include_str!("../../../deploy/Caddyfile")
        .replacen(
            "\n{\n",
            "\n{\nadmin off\nauto_https disable_redirects\ndefault_sni 127.0.0.1\nservers {\nprotocols h1 h2\n}\n",
            1,
        )
        .replace(
            "shop.example {",
            &format!("{origin} {{\nbind 127.0.0.1\ntls server.crt server.key"),
        )
        .replace("127.0.0.1:8080", shop.nodes[0].origin.trim_start_matches("http://"));
    std::fs::write(dir.path().join("Caddyfile"), config).unwrap();
    let mut caddy = program("caddy", dir.path());
    caddy
        .arg("run")
        .envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, dir.path())));
    let _caddy = listening(&mut caddy, &front).await;

    // Each call claims to come from another address.
    let call = async |expected: u16, path: &str, body: Option<Value>| {
        let mut curl = program("curl", dir.path());
        curl.args(["-sS", "--noproxy", "*", "--cacert", "ca.crt", "-b", "jar", "-c", "jar"]);
        curl.args(["-w", "\n%{http_version} %{http_code}", "-H", &format!("origin: {origin}")]);
        curl.args(["-H", &format!("x-forwarded-for: 192.0.2.{}", expected % 256)]);
        for body in body.iter().map(Value::to_string) {
            curl.args(["-H", "content-type: application/json", "-d", &body]);
        }
        let printed = output(curl.arg(format!("{origin}{path}"))).await;
        let (answer, outcome) = printed.rsplit_once('\n').unwrap();
        assert_eq!(outcome, format!("2 {expected}"), "{path}: {answer}");
        serde_json::from_str::<Value>(answer).unwrap_or_default()
    };
    let account =
        |login: &str| Some(json!({"login": login, "password": "correct horse", "sign_in": true}));
    call(200, "/", None).await;
    call(404, "/metrics", None).await;
    call(201, "/api/v1/accounts", account("a@example.com")).await;
    call(429, "/api/v1/accounts", account("b@example.com")).await;
    let jar = std::fs::read_to_string(dir.path().join("jar")).unwrap();
    let session = jar.lines().find(|line| line.contains("flashsale_session")).unwrap();
    assert_eq!(session.split('\t').nth(3), Some("TRUE"), "the cookie is not Secure");

    let sale = format!("/api/v1{}", shop.sale(json!({})).await.path());
    let pass = call(201, &format!("{sale}/passes"), Some(json!({}))).await;
    let purchase = call(202, &format!("{sale}/buy/{}", text(&pass["pass"])), Some(json!({}))).await;
    let poll = format!("/api/v1/purchases/{}?wait_seconds=25", text(&purchase["id"]));
    assert_eq!(call(200, &poll, None).await["status"], "won");
}
