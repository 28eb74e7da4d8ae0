//! What became of a test mail, in words that say what to put right.

use lettre::transport::smtp;
use poem_openapi::{Enum, Object};
use tokio::time::error::Elapsed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
#[oai(rename = "MailOutcome", rename_all = "snake_case")]
pub enum Outcome {
    Accepted,
    NotSetUp,
    CannotConnect,
    TlsFailed,
    SignInRefused,
    PutOff,
    Refused,
    NoAnswer,
}

#[derive(Debug, Object)]
#[oai(rename = "MailVerdict", skip_serializing_if_is_none)]
pub struct Verdict {
    /// Whether the mail server took the mail. It may still end in a spam folder.
    accepted: bool,
    outcome: Outcome,
    /// The outcome in plain English.
    detail: String,
    /// The server's own words, or the network's error.
    server_reply: Option<String>,
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        let detail = match outcome {
            Outcome::Accepted => {
                "The mail server accepted the message. If it does not arrive, look in the spam folder."
            }
            Outcome::NotSetUp => {
                "No mail server is set up. Set FLASHSALE_SMTP_URL and FLASHSALE_MAIL_FROM, and restart."
            }
            Outcome::CannotConnect => {
                "The mail server could not be reached. Check the host and port in FLASHSALE_SMTP_URL."
            }
            Outcome::TlsFailed => {
                "No secure connection could be made. Check the server's certificate, and use smtps:// \
                 for port 465 and smtp:// for port 587."
            }
            Outcome::SignInRefused => {
                "The mail server did not let the shop sign in. Check the user and password in FLASHSALE_SMTP_URL."
            }
            Outcome::PutOff => "The mail server put the message off. Try again in a few minutes.",
            Outcome::Refused => {
                "The mail server refused the message. Check the recipient, and that FLASHSALE_MAIL_FROM \
                 is a sender that the server allows."
            }
            Outcome::NoAnswer => {
                "The mail server did not answer in time. Check the port, that a firewall lets it out, \
                 and that port 465 has smtps://."
            }
        };
        let accepted = outcome == Outcome::Accepted;
        Self { accepted, outcome, detail: detail.to_owned(), server_reply: None }
    }
}

impl Verdict {
    pub fn of_failure(error: &anyhow::Error) -> Self {
        let Some(error) = error.downcast_ref::<smtp::Error>() else {
            let timed_out = error.is::<Elapsed>();
            return if timed_out { Outcome::NoAnswer } else { Outcome::CannotConnect }.into();
        };
        let reply = error.to_string();
        // The library reports a failed handshake as a failed connection, and a missing extension as
        // its own fault, so only the text tells them apart.
        let mentions = |words: &[&str]| words.iter().any(|word| reply.contains(word));
        let outcome = match error.status().map(u16::from) {
            Some(530 | 534 | 535 | 538) => Outcome::SignInRefused,
            Some(400..500) => Outcome::PutOff,
            Some(_) => Outcome::Refused,
            None if error.is_tls()
                || mentions(&["certificate", "TLS", "corrupt message", "alert"]) =>
            {
                Outcome::TlsFailed
            }
            None if mentions(&["authentication"]) => Outcome::SignInRefused,
            None if error.is_client() => Outcome::Refused,
            None => Outcome::CannotConnect,
        };
        Self { server_reply: Some(reply), ..outcome.into() }
    }
}
