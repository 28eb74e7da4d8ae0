//! Mail through chasquid, a real mail server that takes nothing without TLS and a password.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;
use tokio::process::Child;

use super::tls::{ENCODED_PASSWORD, PASSWORD, make_certificates};
use super::{listening, output, program};
use crate::harness::{Port, Shop, eventually, until};

/// It has the users shop and mei at example.com, and appends each one's mail to a file of that name.
async fn mail_server(dir: &Path, [smtp, starttls, tls]: &[Port; 3]) -> Child {
    make_certificates(dir).await;
    for folder in ["certs/mail.example.com", "domains/example.com", "data"] {
        std::fs::create_dir_all(dir.join(folder)).unwrap();
    }
    for (file, name) in [("server.crt", "fullchain.pem"), ("server.key", "privkey.pem")] {
        std::fs::copy(dir.join(file), dir.join("certs/mail.example.com").join(name)).unwrap();
    }
    let config = format!(
        r#"hostname: "mail.example.com" data_dir: "data" mail_log_path: "<stderr>"
           smtp_address: "{smtp}" submission_address: "{starttls}" submission_over_tls_address: "{tls}"
           mail_delivery_agent_bin: "tee" mail_delivery_agent_args: ["-a", "%to_user%"]"#
    );
    std::fs::write(dir.join("chasquid.conf"), config).unwrap();
    for user in ["shop@example.com", "mei@example.com"] {
        let add = ["-C=.", "user-add", user, &format!("--password={PASSWORD}")];
        output(program("chasquid-util", dir).args(add)).await;
    }
    listening(program("chasquid", dir).arg("-config_dir").arg(dir), tls).await
}

async fn shop_that_mails(dir: &Path, url: &str, authority: &str) -> Shop {
    Shop::build()
        .env("FLASHSALE_SMTP_URL", url)
        .env("FLASHSALE_MAIL_FROM", "shop@example.com")
        .env("FLASHSALE_PUBLIC_URL", "https://drops.example.com")
        .env("SSL_CERT_FILE", dir.join(authority).to_str().unwrap())
        .start()
        .await
}

/// Asks for a code that cannot be sent: why it failed, and whether it will be tried again.
async fn failure(shop: &Shop, login: &str) -> (String, bool) {
    shop.visitor.post("/codes", json!({"login": login})).await.expect(201);
    let query = "select last_error, failed_at is null from outbox where last_error is not null";
    eventually("it fails", async || sqlx::query_as(query).fetch_optional(&shop.db).await.unwrap())
        .await
}

#[tokio::test]
async fn a_real_server_takes_mail_over_starttls_and_implicit_tls() {
    let (temp, ports) = (TempDir::new().unwrap(), [(); 3].map(|()| Port::reserve()));
    let (dir, [_, starttls, tls]) = (temp.path(), &ports);
    let _server = mail_server(dir, &ports).await;
    let user = format!("shop%40example.com:{ENCODED_PASSWORD}");

    for (url, greeting) in [
        (format!("smtp://{user}@{starttls}?tls=required"), "drops.example.com"),
        (
            format!("smtp://{user}@{starttls}/node1.example.com?tls=opportunistic"),
            "node1.example.com",
        ),
        (format!("smtps://{user}@{tls}"), "drops.example.com"),
    ] {
        let shop = shop_that_mails(dir, &url, "ca.crt").await;
        let (error, retried) = failure(&shop, "nobody@example.com").await;
        assert!(error.contains("550") && !retried, "{error}");

        for count in 1..=2 {
            shop.visitor.post("/codes", json!({"login": "mei@example.com"})).await.expect(201);
            let inbox = || std::fs::read_to_string(dir.join("mei")).unwrap_or_default();
            until("Mei has mail", async || {
                inbox().matches("Subject: Your flashsale code").count() == count
            })
            .await;
            assert!(inbox().contains(&format!("Received: from {greeting}")), "{}", inbox());
        }
        std::fs::remove_file(dir.join("mei")).unwrap();
    }

    // These the operator can put right, so the mail is kept.
    for (url, authority, cause) in [
        (format!("smtps://shop%40example.com:wrong@{tls}"), "ca.crt", "535"),
        (format!("smtp://{user}@{starttls}?tls=required"), "absent.crt", "certificate"),
    ] {
        let (error, retried) =
            failure(&shop_that_mails(dir, &url, authority).await, "mei@example.com").await;
        assert!(error.to_lowercase().contains(cause) && retried, "{error}");
    }
}

#[tokio::test]
async fn a_test_message_is_answered_with_the_servers_verdict() {
    let (temp, ports) = (TempDir::new().unwrap(), [(); 3].map(|()| Port::reserve()));
    let (dir, [_, starttls, tls], closed) = (temp.path(), &ports, Port::reserve());
    let _server = mail_server(dir, &ports).await;
    let user = format!("shop%40example.com:{ENCODED_PASSWORD}");
    let test = async |shop: &Shop, to| {
        shop.admin.post("/admin/shop/test-message", json!({"to": to})).await
    };

    let shop = shop_that_mails(dir, &format!("smtps://{user}@{tls}"), "ca.crt").await;
    assert_eq!(test(&shop, " Mei@Example.com").await.expect(200)["accepted"], true);
    let inbox = || std::fs::read_to_string(dir.join("mei")).unwrap_or_default();
    until("Mei has mail", async || inbox().contains("A test message from")).await;
    let refused = test(&shop, "nobody@example.com").await.expect(200);
    assert_eq!((&refused["accepted"], &refused["outcome"]), (&json!(false), &json!("refused")));
    assert!(refused["server_reply"].as_str().unwrap().contains("550"), "{refused}");
    assert_eq!(test(&shop, "+14155550123").await.expect(400)["errors"][0]["pointer"], "/to");
    drop(shop);

    for (url, authority, outcome) in [
        (format!("smtps://shop%40example.com:wrong@{tls}"), "ca.crt", "sign_in_refused"),
        (format!("smtp://{user}@{starttls}?tls=required"), "absent.crt", "tls_failed"),
        (format!("smtps://{user}@{starttls}"), "ca.crt", "tls_failed"),
        (format!("smtp://{closed}"), "ca.crt", "cannot_connect"),
    ] {
        let verdict = test(&shop_that_mails(dir, &url, authority).await, "mei@example.com").await;
        assert_eq!(verdict.body["outcome"], outcome, "{verdict:?}");
    }
    let verdict = test(&Shop::start().await, "mei@example.com").await.expect(200);
    assert_eq!(verdict["outcome"], "not_set_up");
}
