//! Mail over SMTP, within the server's limits on connections and rate.

mod letter;
mod server;
mod turns;
mod verdict;

use std::num::{NonZeroU16, NonZeroU32};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use askama::Template;
use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Mailbox, MultiPart};
use lettre::transport::smtp;
use tokio::time::timeout;
use url::Url;
use uuid::Uuid;

use self::letter::Letter;
use self::server::Server;
use self::turns::{Turn, Turns};
pub use self::verdict::{Outcome, Verdict};
use super::Message;
use super::lanes::Urgency;
use crate::infra::outbox::{Remedy, RunAgainAfter};
use crate::infra::tasks::Tasks;
use crate::shop::Shop;

/// After this a mail that has had no turn goes back to the outbox.
const TURN_TIMEOUT: Duration = Duration::from_secs(30);
/// A server may well deliver a mail that its client has stopped waiting for, so RFC 5321 (4.5.3.2)
/// asks for ten minutes' patience.
const MAIL_TIMEOUT: Duration = Duration::from_secs(600);
/// A second copy of a code does less harm than keeping the codes behind it waiting.
const CODE_TIMEOUT: Duration = Duration::from_secs(60);
/// Someone is waiting in the console.
const TEST_TIMEOUT: Duration = Duration::from_secs(20);
/// Longer than all of an attempt's own time-outs together.
pub const LONGEST_ATTEMPT: Duration = Duration::from_secs(720);
const CLOSE_IDLE_EVERY: Duration = Duration::from_secs(5);

const MAILS_PER_MINUTE: u32 = 600;
/// Microsoft 365 takes no more from one mailbox.
const MICROSOFT_MAILS_PER_MINUTE: u32 = 30;
const MICROSOFT_HOSTS: [&str; 2] = ["smtp.office365.com", "smtp-mail.outlook.com"];

#[derive(Clone, Debug, clap::Args)]
#[group(id = "mail")]
pub struct Settings {
    /// The mail server, such as smtps://user:password@host or smtp://user:password@host:587
    #[arg(long, env = "FLASHSALE_SMTP_URL", value_name = "URL")]
    #[arg(hide_env_values = true, requires = "mail_from")]
    pub smtp_url: Option<Url>,
    /// The sender of mail, such as shop@example.com or "Shop <shop@example.com>"
    #[arg(long, env = "FLASHSALE_MAIL_FROM", value_name = "ADDRESS", requires = "smtp_url")]
    pub mail_from: Option<Mailbox>,
    /// The most connections that this node opens to the mail server
    #[arg(long, env = "FLASHSALE_SMTP_CONNECTIONS", value_name = "N", default_value = "3")]
    pub smtp_connections: NonZeroU16,
    /// The most mails that this node sends in a minute [default: 600, or 30 to Microsoft 365]
    #[arg(long, env = "FLASHSALE_SMTP_MAILS_PER_MINUTE", value_name = "N")]
    pub smtp_mails_per_minute: Option<NonZeroU32>,
}

pub struct Mailer {
    server: Arc<Server>,
    turns: Turns,
    from: Mailbox,
    shop: Shop,
}

impl Mailer {
    /// Nothing if there is no mail server.
    pub fn new(settings: &Settings, shop: &Shop) -> anyhow::Result<Option<Self>> {
        let (Some(url), Some(from)) = (&settings.smtp_url, &settings.mail_from) else {
            return Ok(None);
        };
        let server = Server::new(url, &own_name(&shop.identity().origin, from))
            .context("check FLASHSALE_SMTP_URL")?;
        let is_microsoft = MICROSOFT_HOSTS.contains(&server.host.as_str());
        let usual = if is_microsoft { MICROSOFT_MAILS_PER_MINUTE } else { MAILS_PER_MINUTE };
        let per_minute = settings.smtp_mails_per_minute.map_or(usual, NonZeroU32::get);
        Ok(Some(Self {
            server: Arc::new(server),
            turns: Turns::new(settings.smtp_connections.get().into(), per_minute),
            from: from.clone(),
            shop: shop.clone(),
        }))
    }

    pub fn most_claimed(&self, urgency: Urgency) -> usize {
        self.turns.most_claimed(urgency)
    }

    /// An idle connection counts against the server's limit, which other nodes share.
    pub fn keep_closing_idle_connections(&self, tasks: &Tasks) {
        tasks.every(
            "close idle mail connections",
            CLOSE_IDLE_EVERY,
            self.server.clone(),
            |server| async move {
                server.close_idle().await;
                Ok(())
            },
        );
    }

    fn write(&self, id: Uuid, message: &Message) -> anyhow::Result<lettre::Message> {
        let shop = self.shop.identity();
        let letter = Letter::new(message, &shop);
        let name = self.from.name.clone().unwrap_or_else(|| shop.name.clone());
        let to = message.to.as_str().parse().map_err(|error| Remedy::GiveUp.because(error))?;
        let header = |name, value: &str| {
            HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
        };
        let mut mail = lettre::Message::builder()
            .message_id(Some(format!("<{id}@{}>", self.from.email.domain())))
            .from(Mailbox::new(Some(name), self.from.email.clone()))
            .to(Mailbox::new(None, to))
            .subject(&letter.words.subject)
            .raw_header(header("Auto-Submitted", "auto-generated"));
        if let Some(contact) = shop.contact_email.as_ref().and_then(|address| address.parse().ok())
        {
            mail = mail.reply_to(Mailbox::new(None, contact));
        }
        if let Some(token) = &message.unsubscribe {
            let link = format!("<{}/api/v1/unsubscribe/{token}>", shop.origin);
            mail = mail.raw_header(header("List-Unsubscribe", &link));
            // RFC 8058 allows one click only over https.
            if shop.origin.starts_with("https:") {
                mail =
                    mail.raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
            }
        }
        Ok(mail.multipart(MultiPart::alternative_plain_html(letter.text(), letter.render()?))?)
    }

    /// Sends one mail now, on a new connection, so that connecting and signing in are tested too.
    pub async fn test(&self, message: &Message) -> Verdict {
        let Ok(mail) = self.write(Uuid::now_v7(), message) else {
            return Outcome::Refused.into();
        };
        let sending = async {
            let _turn = self.turns.wait(Urgency::Code).await?;
            let mut connection = self.server.new_connection().await?;
            connection.send(mail.envelope(), &mail.formatted()).await?;
            // The mail has been accepted, whether or not the server says goodbye.
            tokio::spawn(timeout(TEST_TIMEOUT, async move { connection.quit().await }));
            anyhow::Ok(())
        };
        match async { timeout(TEST_TIMEOUT, sending).await? }.await {
            Ok(()) => Outcome::Accepted.into(),
            Err(error) => Verdict::of_failure(&error),
        }
    }

    pub async fn turn(&self, urgency: Urgency) -> anyhow::Result<Turn<'_>> {
        let turn = timeout(TURN_TIMEOUT, self.turns.wait(urgency)).await;
        Ok(turn.map_err(|_| RunAgainAfter(Duration::ZERO))??)
    }

    /// `id` is the same on every attempt.
    pub async fn send(&self, turn: Turn<'_>, id: Uuid, message: &Message) -> anyhow::Result<()> {
        let mail = self.write(id, message)?;
        let mut connection = self.server.connection().await?;
        let limit = if turn.urgency == Urgency::Code { CODE_TIMEOUT } else { MAIL_TIMEOUT };
        let sent = timeout(limit, connection.send(mail.envelope(), &mail.formatted())).await;
        // Only a connection whose last exchange is complete is used again.
        let Err(error) = sent.context("the mail server did not answer")? else {
            self.server.keep(connection);
            return Ok(());
        };
        // Servers quote the address when they refuse it, and errors are logged and kept.
        let cause = error.to_string().replace(message.to.as_str(), "recipient");
        Err(if is_final(&error) { Remedy::GiveUp.because(cause) } else { anyhow!(cause) })
    }
}

/// Whether the server will never take this mail. A 530 asks for a password or for TLS, which the
/// operator can still supply. A client error is an address that needs an extension the server lacks.
fn is_final(error: &smtp::Error) -> bool {
    error.is_client() || error.is_permanent() && error.status().map(u16::from) != Some(530)
}

/// The domain to greet with: the shop's if it has a public one, or else the sender's.
fn own_name(origin: &str, from: &Mailbox) -> String {
    let origin = Url::parse(origin).ok();
    let domain = origin.as_ref().and_then(Url::domain).filter(|domain| domain.contains('.'));
    domain.unwrap_or(from.email.domain()).to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_greeting_is_never_an_address_or_a_local_name() {
        for (origin, name) in [
            ("https://drops.example.com:8443", "drops.example.com"),
            ("http://127.0.0.1:8080", "example.org"),
            ("http://localhost:8080", "example.org"),
        ] {
            assert_eq!(super::own_name(origin, &"shop@example.org".parse().unwrap()), name);
        }
    }
}
