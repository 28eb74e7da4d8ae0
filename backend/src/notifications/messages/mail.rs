//! Plain-text mail over SMTP.

use std::net::IpAddr;

use anyhow::{Context, anyhow};
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use url::Url;

use super::{Message, texts};

pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Mailer {
    pub fn new(url: &Url, from: &Mailbox, shop_name: &str) -> anyhow::Result<Self> {
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(secured(url).as_str());
        let transport = transport.context("check FLASHSALE_SMTP_URL")?.build();
        let name = from.name.clone().unwrap_or_else(|| shop_name.to_owned());
        Ok(Self { transport, from: Mailbox::new(Some(name), from.email.clone()) })
    }

    pub async fn send(&self, message: &Message, subject: &str, text: &str) -> anyhow::Result<()> {
        let greeting = texts::greeting(message.language, message.nickname.as_deref());
        let mail = lettre::Message::builder()
            .message_id(Some(format!("<{}@{}>", message.id, self.from.email.domain())))
            .from(self.from.clone())
            .to(Mailbox::new(None, message.to.as_str().parse()?))
            .subject(subject)
            .header(ContentType::TEXT_PLAIN)
            .body(format!("{greeting}\n\n{text}\n"))?;
        // Servers quote the address when they refuse it, and errors are logged and kept.
        let outcome = self.transport.send(mail).await.map(drop);
        outcome
            .map_err(|error| anyhow!(error.to_string().replace(message.to.as_str(), "recipient")))
    }
}

/// Left to itself, `smtp://` would carry the password and every code in the clear.
fn secured(url: &Url) -> Url {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let local =
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    let mut url = url.clone();
    if url.scheme() == "smtp" && !local && !url.query_pairs().any(|(name, _)| name == "tls") {
        url.query_pairs_mut().append_pair("tls", "required");
    }
    url
}

#[cfg(test)]
mod tests {
    #[test]
    fn mail_that_leaves_the_machine_needs_tls_unless_the_url_says_otherwise() {
        for (url, query) in [
            ("smtp://me:secret@mail.example:587", Some("tls=required")),
            ("smtp://mail.example?tls=opportunistic", Some("tls=opportunistic")),
            ("smtps://mail.example", None),
            ("smtp://127.0.0.1:25", None),
            ("smtp://[::1]:25", None),
        ] {
            assert_eq!(super::secured(&url.parse().unwrap()).query(), query, "{url}");
        }
    }
}
