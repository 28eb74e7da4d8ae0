use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::eventually;

/// An SMTP server on loopback. It puts off the first mail it is offered, as a greylist would.
#[derive(Clone)]
pub struct Mailbox {
    pub url: String,
    /// Absent until a mail has been put off.
    unread: Arc<Mutex<Option<Vec<Mail>>>>,
    /// It takes mail to addresses that start with this, but does not say so.
    stalled: watch::Sender<Option<&'static str>>,
    /// How many are open, and the most that have been.
    connections: Arc<Mutex<(usize, usize)>>,
}

#[derive(Debug)]
pub struct Mail {
    pub recipients: Vec<String>,
    /// One line each, unfolded.
    pub headers: Vec<String>,
    /// The plain part.
    pub body: String,
    pub html: String,
}

impl Mailbox {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mailbox = Self {
            url: format!("smtp://{}", listener.local_addr().unwrap()),
            unread: Arc::default(),
            stalled: watch::Sender::new(None),
            connections: Arc::default(),
        };
        let server = mailbox.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(server.clone().serve(stream));
            }
        });
        mailbox
    }

    /// Takes the oldest unread mail to this address, once there is one.
    pub async fn next(&self, address: &str) -> Mail {
        eventually(&format!("{address} has mail"), async || {
            let mut unread = self.unread.lock();
            unread.as_mut()?.extract_if(.., |mail| mail.recipients == [address]).next()
        })
        .await
    }

    pub fn unread(&self) -> usize {
        self.unread.lock().as_ref().map_or(0, Vec::len)
    }

    pub fn stall(&self, start_of_address: &'static str) {
        self.stalled.send_replace(Some(start_of_address));
    }

    pub fn resume(&self) {
        self.stalled.send_replace(None);
    }

    pub fn most_connections(&self) -> usize {
        self.connections.lock().1
    }

    async fn serve(self, stream: TcpStream) {
        {
            let (open, most) = &mut *self.connections.lock();
            (*open, *most) = (*open + 1, (*open + 1).max(*most));
        }
        // A client may hang up at any point.
        let _ = self.converse(stream).await;
        self.connections.lock().0 -= 1;
    }

    async fn converse(&self, mut stream: TcpStream) -> std::io::Result<()> {
        let (reader, mut writer) = stream.split();
        let (mut lines, mut recipients) = (BufReader::new(reader).lines(), Vec::new());
        writer.write_all(b"220 localhost\r\n").await?;
        while let Some(command) = lines.next_line().await? {
            let mut reply = "250 OK\r\n";
            if let Some(address) = command.strip_prefix("RCPT TO:<") {
                recipients.push(address.trim_end_matches('>').to_owned());
            } else if command == "QUIT" {
                return writer.write_all(b"221 Bye\r\n").await;
            } else if command == "DATA" {
                writer.write_all(b"354 Go on\r\n").await?;
                let mut data = String::new();
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    data += &format!("{}\n", line.strip_prefix('.').unwrap_or(&line));
                }
                let to = recipients.concat();
                let mail = Mail::parse(std::mem::take(&mut recipients), &data);
                match &mut *self.unread.lock() {
                    Some(unread) => unread.push(mail),
                    first => (*first, reply) = (Some(Vec::new()), "451 Try again\r\n"),
                }
                let may_answer =
                    |stalled: &Option<&str>| stalled.is_none_or(|start| !to.starts_with(start));
                self.stalled.subscribe().wait_for(may_answer).await.unwrap();
            }
            writer.write_all(reply.as_bytes()).await?;
        }
        Ok(())
    }
}

impl Mail {
    /// Every mail must have a plain part and then an HTML one, in lines that SMTP allows.
    fn parse(recipients: Vec<String>, data: &str) -> Self {
        assert!(data.lines().all(|line| line.len() <= 998), "{data}");
        let (head, parts) = data.split_once("\n\n").unwrap();
        let head = head.replace("\n ", " ");
        let (_, boundary) = head.split_once("multipart/alternative; boundary=\"").unwrap();
        let boundary = format!("--{}", boundary.split('"').next().unwrap());
        let mut parts = parts.split(&boundary).skip(1);
        let [body, html] =
            ["text/plain", "text/html"].map(|kind| decode(parts.next().unwrap(), kind));
        Self { recipients, headers: head.lines().map(str::to_owned).collect(), body, html }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))
            .map(str::trim)
    }
}

fn decode(part: &str, content_type: &str) -> String {
    let (head, body) = part.split_once("\n\n").unwrap();
    assert!(head.contains(&format!("Content-Type: {content_type}; charset=utf-8")), "{head}");
    let body = if head.contains("Content-Transfer-Encoding: base64") {
        BASE64_STANDARD.decode(body.replace('\n', "")).unwrap()
    } else if head.contains("Content-Transfer-Encoding: quoted-printable") {
        let escaped = body.replace("=\n", "").replace('%', "%25").replace('=', "%");
        percent_encoding::percent_decode_str(&escaped).collect()
    } else {
        body.into()
    };
    String::from_utf8(body).unwrap().replace("\r\n", "\n")
}
