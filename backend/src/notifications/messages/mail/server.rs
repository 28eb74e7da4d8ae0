//! Connections to the mail server. The library's own pool has no limit on how many are open, and
//! takes back one whose exchange was abandoned, so that the next mail reads the last one's answer.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use futures_util::future::join_all;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, Tls, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use lettre::transport::smtp::{SMTP_PORT, SUBMISSION_PORT, SUBMISSIONS_PORT};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use tokio::time::timeout;
use url::Url;

const OPEN_TIMEOUT: Duration = Duration::from_secs(30);
/// For a command that asks no work of the server.
const REPLY_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_IDLE: Duration = Duration::from_secs(10);

pub struct Server {
    pub host: String,
    port: u16,
    tls: Tls,
    credentials: Option<Credentials>,
    own_name: ClientId,
    /// Each with the time of its last mail.
    idle: Mutex<Vec<(AsyncSmtpConnection, Instant)>>,
}

impl Server {
    /// A path in the URL is the name to greet with, in place of `own_name`.
    pub fn new(url: &Url, own_name: &str) -> anyhow::Result<Self> {
        ensure!(url.fragment().is_none(), "write a # in a password as %23");
        ensure!(url.query_pairs().all(|(name, _)| name == "tls"), "its only parameter is tls");
        let host =
            url.host_str().context("it has no host")?.trim_matches(['[', ']']).to_lowercase();
        let is_local =
            host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        let verified = || TlsParameters::new(host.clone());
        let asked = url.query_pairs().next().map(|(_, value)| value);
        let (tls, usual_port) = match (url.scheme(), asked.as_deref()) {
            ("smtps", _) => (Tls::Wrapper(verified()?), SUBMISSIONS_PORT),
            ("smtp", None) if is_local => (Tls::None, SMTP_PORT),
            // Without TLS the password and every code would cross the network in the clear.
            ("smtp", None | Some("required")) => (Tls::Required(verified()?), SUBMISSION_PORT),
            ("smtp", Some("opportunistic")) => (Tls::Opportunistic(verified()?), SUBMISSION_PORT),
            _ => bail!(
                "it must start with smtps:// or smtp://, and tls must be required or opportunistic"
            ),
        };
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let named = decoded(url.path().trim_matches('/'));
        let own_name = idna::domain_to_ascii(if named.is_empty() { own_name } else { &named })?;
        Ok(Self {
            port: url.port().unwrap_or(usual_port),
            credentials: url
                .password()
                .map(|password| Credentials::new(decoded(url.username()), decoded(password))),
            own_name: ClientId::Domain(own_name),
            idle: Mutex::default(),
            host,
            tls,
        })
    }

    /// A new one is opened only when none is idle, so there are never more than there are callers.
    pub async fn connection(&self) -> anyhow::Result<AsyncSmtpConnection> {
        let idle = self.idle.lock().pop();
        if let Some((mut connection, _)) = idle
            && timeout(REPLY_TIMEOUT, connection.test_connected()).await == Ok(true)
        {
            return Ok(connection);
        }
        let opened = async { timeout(OPEN_TIMEOUT, self.open()).await? };
        opened.await.context("cannot connect to the mail server")
    }

    /// It takes the place of an idle one, if there is any.
    pub async fn new_connection(&self) -> anyhow::Result<AsyncSmtpConnection> {
        drop(self.idle.lock().pop());
        self.open().await
    }

    pub fn keep(&self, connection: AsyncSmtpConnection) {
        self.idle.lock().push((connection, Instant::now()));
    }

    pub async fn close_idle(&self) {
        let unused: Vec<_> =
            self.idle.lock().extract_if(.., |(_, since)| since.elapsed() > MAX_IDLE).collect();
        let closing = unused.into_iter().map(|(mut connection, _)| async move {
            // Dropping it closes it whether or not the server says goodbye.
            let _ = timeout(REPLY_TIMEOUT, connection.quit()).await;
        });
        join_all(closing).await;
    }

    async fn open(&self) -> anyhow::Result<AsyncSmtpConnection> {
        let implicit = if let Tls::Wrapper(tls) = &self.tls { Some(tls.clone()) } else { None };
        let address = (self.host.as_str(), self.port);
        let mut connection =
            AsyncSmtpConnection::connect_tokio1(address, None, &self.own_name, implicit, None)
                .await?;
        match &self.tls {
            Tls::Opportunistic(_) if !connection.can_starttls() => {}
            Tls::Required(tls) | Tls::Opportunistic(tls) => {
                connection.starttls(tls.clone(), &self.own_name).await?;
            }
            Tls::None | Tls::Wrapper(_) => {}
        }
        if let Some(credentials) = &self.credentials {
            connection.auth(DEFAULT_MECHANISMS, credentials).await?;
        }
        Ok(connection)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mail_that_leaves_the_machine_needs_tls_unless_the_url_says_otherwise() {
        crate::infra::install_tls();
        let server = |url: &str| Server::new(&url.parse().unwrap(), "shop.example");
        for (url, tls, port) in [
            ("smtp://me:secret@mail.example", "Required", 587),
            ("smtp://mail.example:25?tls=opportunistic", "Opportunistic", 25),
            ("smtps://mail.example", "Wrapper", 465),
            ("smtp://127.0.0.1", "None", 25),
            ("smtp://[::1]:2525", "None", 2525),
        ] {
            let server = server(url).unwrap();
            assert!(format!("{:?}", server.tls).starts_with(tls) && server.port == port, "{url}");
        }
        for wrong in
            ["https://mail.example", "smtp://mail.example?tls=no", "smtp://mail.example?ssl=1"]
        {
            assert!(server(wrong).is_err(), "{wrong}");
        }
    }
}
