use std::time::{Duration, Instant};

use reqwest::Method;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::{Node, PATIENCE, Sale, text};

/// Someone calling one node. Like a good client, it tries again after a 503.
#[derive(Clone)]
pub struct Caller {
    pub http: reqwest::Client,
    pub origin: String,
    pub token: Option<String>,
    /// The account's id, for a buyer.
    pub id: String,
    headers: Vec<(String, String)>,
    retries: bool,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    /// Null unless `text` is JSON.
    pub body: Value,
    pub text: String,
}

impl Answer {
    /// The body, given that this is the status.
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.body
    }

    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) {
        assert_eq!((self.status, self.code()), (status, code), "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/problem+json");
    }

    /// Empty for a success.
    pub fn code(&self) -> &str {
        self.body["code"].as_str().unwrap_or_default()
    }
}

impl Caller {
    pub fn anonymous(origin: &str) -> Self {
        flashsale::infra::install_tls();
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(reqwest::redirect::Policy::none())
            .pool_idle_timeout(Duration::from_secs(10))
            .timeout(PATIENCE);
        let (http, origin) = (http.build().unwrap(), origin.to_owned());
        Self { http, origin, token: None, id: String::new(), headers: Vec::new(), retries: true }
    }

    /// The same caller at another node.
    pub fn at(&self, node: &Node) -> Self {
        Self { origin: node.origin.clone(), ..self.clone() }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: Some(token.to_owned()), ..self.clone() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut caller = self.clone();
        caller.headers.push((name.to_owned(), value.to_owned()));
        caller
    }

    /// The same caller, taking a 503 for an answer.
    pub fn once(&self) -> Self {
        Self { retries: false, ..self.clone() }
    }

    /// A request to any path of the node, for a test to finish and [`Caller::send`].
    pub fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.origin));
        let request = self.token.iter().fold(request, |request, token| request.bearer_auth(token));
        self.headers.iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    pub async fn send(&self, request: reqwest::RequestBuilder) -> Answer {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let response = request.try_clone().unwrap().send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            let text = String::from_utf8_lossy(&response.bytes().await.unwrap()).into_owned();
            if status != 503 || !self.retries || Instant::now() > deadline {
                return Answer {
                    status,
                    headers,
                    body: serde_json::from_str(&text).unwrap_or_default(),
                    text,
                };
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }

    /// Calls `path` under `/api/v1`. A null body is none.
    pub async fn call(&self, method: Method, path: &str, body: Value) -> Answer {
        let request = self.request(method, &format!("/api/v1{path}"));
        self.send(if body.is_null() { request } else { request.json(&body) }).await
    }

    pub async fn get(&self, path: &str) -> Answer {
        self.call(Method::GET, path, Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        self.call(Method::POST, path, body).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Answer {
        self.call(Method::PUT, path, body).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Answer {
        self.call(Method::PATCH, path, body).await
    }

    pub async fn delete(&self, path: &str) -> Answer {
        self.call(Method::DELETE, path, Value::Null).await
    }

    /// The value of a metric, named with its labels as `/metrics` prints them. 0 if it is absent.
    pub async fn metric(&self, name: &str) -> f64 {
        let metrics = self.send(self.request(Method::GET, "/metrics")).await;
        assert_eq!(metrics.status, 200, "{}", metrics.text);
        let value =
            metrics.text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.map_or(0.0, |value| value.parse().unwrap())
    }

    pub async fn pass(&self, sale: &Sale, request: Value) -> Answer {
        self.post(&format!("/sales/{}/passes", sale.id), request).await
    }

    /// `pass` is the body that [`Caller::pass`] got.
    pub async fn buy(&self, sale: &Sale, pass: &Value) -> Answer {
        self.post(&format!("/sales/{}/buy/{}", sale.id, text(&pass["pass"])), Value::Null).await
    }

    /// Polls until the purchase is no longer queued.
    pub async fn verdict(&self, purchase_id: &Value) -> Value {
        let path = format!("/purchases/{}?wait_seconds=5", text(purchase_id));
        let deadline = Instant::now() + PATIENCE;
        loop {
            let purchase = self.get(&path).await.expect(200);
            if purchase["status"] != "queued" {
                return purchase;
            }
            assert!(Instant::now() < deadline, "no verdict for {purchase}");
        }
    }

    /// The whole journey: the purchase once it is no longer queued, or the refusal.
    pub async fn attempt(&self, sale: &Sale, request: Value) -> Result<Value, Answer> {
        let pass = self.pass(sale, request).await;
        if pass.status != 201 {
            return Err(pass);
        }
        let purchase = self.buy(sale, &pass.body).await;
        if purchase.status != 202 {
            return Err(purchase);
        }
        Ok(self.verdict(&purchase.body["id"]).await)
    }

    /// Wins one unit of a plain sale, and returns the order's id.
    pub async fn win(&self, sale: &Sale) -> String {
        let purchase = self.attempt(sale, json!({})).await.unwrap();
        assert_eq!(purchase["status"], "won", "{purchase}");
        text(&purchase["order_id"])
    }
}
