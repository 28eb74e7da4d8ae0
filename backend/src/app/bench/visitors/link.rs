//! A visitor's connection: HTTP/1.1 straight to a node, or HTTP/2 over TLS to the proxy.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::Context;
use bytes::Bytes;
use h2::client::SendRequest;
use hyper::header::{CONTENT_ENCODING, ETAG};
use rustls::client::Resumption;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpSocket;
use tokio_rustls::TlsConnector;
use tokio_util::task::AbortOnDropHandle;

use crate::app::bench::client::{Connection, Request, Response};

/// Like a browser's, it is so wide that no answer waits for it.
const WINDOW_BYTES: u32 = 6 << 20;
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 1);

pub enum Link {
    Plain(Connection),
    Secure { requests: SendRequest<Bytes>, _driver: AbortOnDropHandle<Result<(), h2::Error>> },
}

/// Trusts this one certificate. Every handshake is a whole one, as a newcomer's is.
pub fn connector(certificate: &str) -> anyhow::Result<TlsConnector> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(certificate.as_bytes())?)?;
    let provider = CryptoProvider::get_default().context("TLS is not set up")?.clone();
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let mut config = config.with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![b"h2".to_vec()];
    config.resumption = Resumption::disabled();
    Ok(Arc::new(config).into())
}

impl Link {
    pub async fn open(
        visitor: u32,
        server: SocketAddr,
        tls: Option<&TlsConnector>,
    ) -> anyhow::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        // One address has too few ports for a crowd. Linux answers at all of 127.0.0.0/8.
        if cfg!(target_os = "linux") {
            socket.bind((Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + visitor), 0).into())?;
        }
        let stream = socket.connect(server).await?;
        stream.set_nodelay(true)?;
        let Some(tls) = tls else { return Ok(Self::Plain(Connection::on(stream))) };
        // Boxed, so that visitors who do without it do not carry its state.
        Box::pin(async {
            let stream = tls.connect(server.ip().into(), stream).await?;
            let mut http2 = h2::client::Builder::new();
            http2.initial_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
            let (requests, driver) = http2.handshake(stream).await?;
            Ok(Self::Secure { requests, _driver: AbortOnDropHandle::new(tokio::spawn(driver)) })
        })
        .await
    }

    pub async fn send(&mut self, request: &Request<'_>) -> anyhow::Result<Response> {
        match self {
            Self::Plain(connection) => connection.send(request).await,
            Self::Secure { requests, .. } => Box::pin(send_secure(requests, request)).await,
        }
    }
}

async fn send_secure(
    requests: &SendRequest<Bytes>,
    request: &Request<'_>,
) -> anyhow::Result<Response> {
    let url = format!("https://{}{}", request.host, request.path);
    let mut head = hyper::Request::builder().method(request.method).uri(url);
    for (name, value) in request.headers {
        head = head.header(*name, *value);
    }
    if request.method != "GET" {
        head = head.header("content-length", request.body.len());
    }
    let mut requests = requests.clone().ready().await?;
    let (response, mut sending) = requests.send_request(head.body(())?, request.body.is_empty())?;
    if !request.body.is_empty() {
        sending.send_data(Bytes::copy_from_slice(request.body), true)?;
    }
    let (head, mut stream) = response.await?.into_parts();
    let mut body = Vec::new();
    while let Some(chunk) = stream.data().await.transpose()? {
        stream.flow_control().release_capacity(chunk.len())?;
        body.extend_from_slice(&chunk);
    }
    Ok(Response {
        status: head.status.as_u16(),
        etag: head.headers.get(ETAG).and_then(|tag| Some(tag.to_str().ok()?.to_owned())),
        gzipped: head.headers.contains_key(CONTENT_ENCODING),
        body: body.into(),
    })
}
