//! What a node holds for each browser that is connected to it and waits.

use std::time::Duration;

use anyhow::{Context, ensure};
use flashsale::app::bench::{Connection, Rig};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::load::buyers;
use crate::sheet::Sheet;

const BROWSERS: usize = 10_000;
const ARRIVING_AT_ONCE: usize = 100;
/// A waiting poll looks again each second, and the memory for that counts too.
const SETTLING: Duration = Duration::from_secs(3);
/// What Chrome sends with a `fetch`, but for the cookie.
const BROWSER_HEADERS: &str = "host: shop.example\r\nconnection: keep-alive\r\n\
    sec-ch-ua-platform: \"Android\"\r\nsec-ch-ua-mobile: ?1\r\n\
    sec-ch-ua: \"Chromium\";v=\"140\", \"Not=A?Brand\";v=\"24\", \"Google Chrome\";v=\"140\"\r\n\
    user-agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) \
    Chrome/140.0.0.0 Mobile Safari/537.36\r\naccept: */*\r\n\
    sec-fetch-site: same-origin\r\nsec-fetch-mode: cors\r\nsec-fetch-dest: empty\r\n\
    referer: https://shop.example/\r\naccept-encoding: gzip, deflate, br, zstd\r\n\
    accept-language: en-GB,en;q=0.9\r\n";

pub async fn run(sheet: &mut Sheet, rig: &mut Rig) -> anyhow::Result<()> {
    // With no worker, purchases stay queued and their polls wait.
    let no_worker = ["--role", "api"];
    let (sale, tokens) =
        (rig.sale(BROWSERS as u32, &Value::Null).await?, buyers(rig, BROWSERS).await?);
    rig.start_nodes(1, &no_worker).await?;
    let (mut connection, mut purchases) =
        (Connection::open(rig.nodes[0].address).await?, Vec::new());
    for token in &tokens {
        let (_, body) =
            connection.call("POST", &format!("/sales/{sale}/passes"), token, "").await?;
        let pass = serde_json::from_slice::<Value>(body)?["pass"].take();
        let buy = format!("/sales/{sale}/buy/{}", pass.as_str().context("no pass")?);
        let (_, body) = connection.call("POST", &buy, token, "").await?;
        let id = serde_json::from_slice::<Value>(body)?["id"].take();
        purchases.push(id.as_str().context("no purchase")?.to_owned());
    }

    for (held, wait_seconds) in [("idle connection", None), ("waiting poll", Some(25))] {
        // An old node would reuse the memory that it has freed.
        rig.start_nodes(1, &no_worker).await?;
        let rig = &*rig;
        let memory = || rig.nodes[0].peak_memory_mb().context("no memory figure");
        rig.call("GET", &format!("/sales/{sale}"), &Value::Null).await?;
        tokio::time::sleep(SETTLING).await;
        let before = memory()?;
        let visit = async |(purchase, token): (&String, &String)| {
            let mut stream = TcpStream::connect(rig.nodes[0].address).await?;
            let request = |query: &str| {
                format!(
                    "GET /api/v1/purchases/{purchase}{query} HTTP/1.1\r\n{BROWSER_HEADERS}\
                     cookie: flashsale_session={token}\r\n\r\n"
                )
            };
            stream.write_all(request("").as_bytes()).await?;
            let mut answer = Vec::new();
            while !answer.ends_with(b"}") {
                ensure!(stream.read_buf(&mut answer).await? > 0, "a node closed its connection");
            }
            ensure!(answer.starts_with(b"HTTP/1.1 200"), "{}", String::from_utf8_lossy(&answer));
            if let Some(seconds) = wait_seconds {
                stream.write_all(request(&format!("?wait_seconds={seconds}")).as_bytes()).await?;
            }
            Ok(stream)
        };
        let visits = stream::iter(purchases.iter().zip(&tokens)).map(visit);
        let open: Vec<_> = visits.buffer_unordered(ARRIVING_AT_ONCE).try_collect().await?;
        tokio::time::sleep(SETTLING).await;
        let each = (memory()? - before) * 1000.0 / BROWSERS as f64;
        // An answer or a hang-up would have freed what is being measured.
        ensure!(
            open.iter().all(|stream| stream.try_read(&mut [0]).is_err()),
            "not all are waiting"
        );
        sheet.goal(
            &format!("Memory for each {held}"),
            format!("{each:.1} kB"),
            "10 kB",
            each <= 10.0,
        );
    }
    Ok(())
}
