use std::sync::Arc;

use parking_lot::Mutex;
use poem::http::{HeaderMap, StatusCode};
use poem::listener::TcpAcceptor;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{Sale, Shop, eventually, until};

/// A receiver of Standard Webhooks on loopback, standing for a merchant's system or an SMS gateway.
#[derive(Clone)]
pub struct Receiver {
    pub url: String,
    /// With `None` it keeps requests waiting.
    reply: watch::Sender<Option<(StatusCode, HeaderMap)>>,
    posts: Arc<Mutex<Vec<Post>>>,
    secret: Arc<Mutex<String>>,
}

#[derive(Clone)]
pub struct Post {
    pub id: String,
    pub body: Value,
    pub accepted: bool,
    raw: Vec<u8>,
    headers: HeaderMap,
}

impl Post {
    pub fn is_signed_with(&self, secret: &str) -> bool {
        standardwebhooks::Webhook::new(secret).unwrap().verify(&self.raw, &self.headers).is_ok()
    }
}

impl Receiver {
    pub const SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";

    /// It accepts what is signed with [`Receiver::SECRET`] until it is told otherwise.
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hooks", listener.local_addr().unwrap());
        let secret = Arc::new(Mutex::new(Self::SECRET.to_owned()));
        let receiver = Self { url, reply: watch::Sender::new(None), posts: Arc::default(), secret };
        receiver.answer(204, None);
        let server = receiver.clone();
        let endpoint = poem::endpoint::make(move |request| server.clone().receive(request));
        let acceptor = TcpAcceptor::from_tokio(listener).unwrap();
        tokio::spawn(poem::Server::new_with_acceptor(acceptor).run(endpoint));
        receiver
    }

    pub fn answer(&self, status: u16, retry_after: Option<&str>) {
        let header =
            retry_after.map(|wait| ("retry-after".parse().unwrap(), wait.parse().unwrap()));
        self.reply.send_replace(Some((status.try_into().unwrap(), header.into_iter().collect())));
    }

    pub fn use_secret(&self, secret: &str) {
        *self.secret.lock() = secret.to_owned();
    }

    pub fn hang(&self) {
        self.reply.send_replace(None);
    }

    /// All that it has answered.
    pub fn posts(&self) -> Vec<Post> {
        self.posts.lock().clone()
    }

    /// Waits until it has accepted a post of this type whose data has `value` in `field`.
    pub async fn accepts(&self, kind: &str, field: &str, value: &str) -> Post {
        let wanted = |post: &Post| {
            post.accepted && post.body["type"] == kind && post.body["data"][field] == value
        };
        eventually(&format!("{kind} is posted"), async || self.posts().into_iter().find(wanted))
            .await
    }

    /// A live sale whose start it has been told of, so that the next post is about something else.
    pub async fn started_sale(&self, shop: &Shop) -> Sale {
        let sale = shop.sale(json!({})).await;
        self.accepts("sale.started", "id", &sale.id).await;
        until("the job is done", async || shop.count("select count(*) from outbox").await == 0)
            .await;
        self.posts.lock().clear();
        sale
    }

    async fn receive(self, mut request: poem::Request) -> (StatusCode, HeaderMap, ()) {
        let raw = request.take_body().into_vec().await.unwrap();
        let reply = self.reply.subscribe().wait_for(Option::is_some).await.unwrap().clone();
        let (status, headers) = reply.unwrap();
        let post = Post {
            id: request.header("webhook-id").unwrap().to_owned(),
            body: serde_json::from_slice(&raw).unwrap(),
            accepted: status.is_success(),
            raw,
            headers: request.headers().clone(),
        };
        assert!(post.is_signed_with(&self.secret.lock()));
        self.posts.lock().push(post);
        (status, headers, ())
    }
}
