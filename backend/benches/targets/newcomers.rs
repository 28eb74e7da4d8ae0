//! Newcomers who ask for a code, read it in their mail, and sign in with it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use flashsale::app::bench::{Connection, Rig};
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use crate::load::{CONNECTIONS, cpu_seconds_for};
use crate::sheet::{Sheet, per_second};

const NEWCOMERS: usize = 30_000;
const MAIL_PATIENCE: Duration = Duration::from_secs(20);
/// The whole crowd comes from one address.
const LIMITS_PER_ADDRESS: &str = "code_address=1000000/1,public_query=1000000/1";

/// Who waits for a code, by their address.
type Inboxes = Arc<Mutex<HashMap<String, oneshot::Sender<String>>>>;

pub async fn run(sheet: &mut Sheet, rig: &mut Rig) -> anyhow::Result<()> {
    let (sink, inboxes) = (TcpListener::bind("127.0.0.1:0").await?, Inboxes::default());
    let url = format!("smtp://{}", sink.local_addr()?);
    let _sink = AbortOnDropHandle::new(tokio::spawn(take_mail(sink, inboxes.clone())));
    let flags = [
        ["--smtp-url", &url],
        ["--mail-from", "shop@example.com"],
        ["--smtp-mails-per-minute", "100000000"],
        ["--rate-limits", LIMITS_PER_ADDRESS],
    ];
    rig.start_nodes(1, flags.as_flattened()).await?;

    let started = Instant::now();
    let arriving = (0..CONNECTIONS).map(async |first| {
        let mut connection = Connection::open(rig.nodes[0].address).await?;
        for n in (first..NEWCOMERS).step_by(CONNECTIONS) {
            sign_in(&mut connection, &inboxes, format!("newcomer{n}@example.com")).await?;
        }
        anyhow::Ok(())
    });
    let (cpu, _) = cpu_seconds_for(rig, try_join_all(arriving)).await?;
    let rate = NEWCOMERS as f64 / started.elapsed().as_secs_f64();

    let made = "select count(*) from accounts join sessions on account_id = id where verified";
    let made: i64 = sqlx::query_scalar(made).fetch_one(&rig.db).await?;
    ensure!(made == NEWCOMERS as i64, "{made} accounts have a session");
    let measured =
        format!("{}, {:.0} µs of CPU each", per_second(rate), cpu * 1e6 / NEWCOMERS as f64);
    sheet.goal(
        "A newcomer gets an account and a session, by code",
        measured,
        "1,000/s",
        rate >= 1000.0,
    );
    Ok(())
}

async fn sign_in(
    connection: &mut Connection,
    inboxes: &Inboxes,
    login: String,
) -> anyhow::Result<()> {
    let ((inbox, mail), request) = (oneshot::channel(), json!({"login": login}).to_string());
    inboxes.lock().insert(login, inbox);
    let (status, body) = connection.call("POST", "/codes", "", &request).await?;
    ensure!(status == 201, "a code got {status}: {}", String::from_utf8_lossy(body));
    let id = serde_json::from_slice::<Value>(body)?["id"].take();
    let code = tokio::time::timeout(MAIL_PATIENCE, mail).await.context("no mail came")??;
    let request = json!({"code_id": id, "code": code, "time_zone": "Europe/Lisbon"}).to_string();
    let (status, body) = connection.call("POST", "/sessions", "", &request).await?;
    ensure!(status == 201, "a sign-in got {status}: {}", String::from_utf8_lossy(body));
    Ok(())
}

pub async fn take_mail(sink: TcpListener, inboxes: Inboxes) {
    while let Ok((stream, _)) = sink.accept().await {
        tokio::spawn(converse(stream, inboxes.clone()));
    }
}

/// The least SMTP server that will do.
async fn converse(stream: TcpStream, inboxes: Inboxes) -> anyhow::Result<()> {
    let (mut stream, mut line, mut to) = (BufReader::new(stream), String::new(), String::new());
    stream.write_all(b"220 sink\r\n").await?;
    loop {
        line.clear();
        ensure!(stream.read_line(&mut line).await? > 0, "the node has hung up");
        if let Some(address) = line.strip_prefix("RCPT TO:<") {
            to = address.trim_end().trim_end_matches('>').to_owned();
        } else if line == "DATA\r\n" {
            stream.write_all(b"354 Go on\r\n").await?;
            let mut mail = String::new();
            while !mail.ends_with("\r\n.\r\n") {
                ensure!(stream.read_line(&mut mail).await? > 0, "the mail is cut short");
            }
            let (_, text) = mail.split_once("text/plain").context("the mail has no text")?;
            let code =
                text.split(|letter: char| !letter.is_ascii_digit()).find(|run| run.len() == 6);
            if let Some((code, inbox)) = code.zip(inboxes.lock().remove(&to)) {
                let _ = inbox.send(code.to_owned());
            }
        }
        stream.write_all(b"250 OK\r\n").await?;
    }
}
