//! The systems that the stored shop owes calls to: Stripe, a mail server, and one receiver for both
//! webhooks and text messages.

use std::sync::Arc;

use parking_lot::Mutex;
use poem::listener::TcpAcceptor;
use reqwest::Method;
use serde_json::Value;
use tokio::process::Command;

use crate::harness::{Caller, Mailbox, Node, ROOT, eventually};

const SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";

pub struct Outside {
    pub mailbox: Mailbox,
    stripe: Node,
    receiver_url: String,
    posted: Arc<Mutex<Vec<Value>>>,
}

impl Outside {
    pub async fn start() -> Self {
        let mut stripe = Command::new("node");
        stripe.arg(format!("{ROOT}/backend/tests/money/fake_stripe.mjs"));
        stripe.args(["sk_test_fake", "whsec_fake"]).kill_on_drop(true);

        let posted = Arc::<Mutex<Vec<Value>>>::default();
        let receiver = poem::endpoint::make({
            let posted = posted.clone();
            move |mut request: poem::Request| {
                let posted = posted.clone();
                async move {
                    let message = request.take_body().into_json().await.unwrap();
                    posted.lock().push(message);
                }
            }
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let receiver_url = format!("http://{}", listener.local_addr().unwrap());
        let acceptor = TcpAcceptor::from_tokio(listener).unwrap();
        tokio::spawn(poem::Server::new_with_acceptor(acceptor).run(receiver));
        let (mailbox, stripe) = (Mailbox::start().await, Node::start(stripe).await);
        Self { mailbox, stripe, receiver_url, posted }
    }

    /// The settings that the shop ran with under 0.1.0.
    pub fn settings(&self) -> [(&str, &str); 11] {
        [
            ("FLASHSALE_PUBLIC_URL", "https://shop.example"),
            ("FLASHSALE_RATE_LIMITS", "buyer_query=1000/5"),
            ("FLASHSALE_STRIPE_API_URL", &self.stripe.origin),
            ("FLASHSALE_STRIPE_SECRET_KEY", "sk_test_fake"),
            ("FLASHSALE_STRIPE_WEBHOOK_SECRET", "whsec_fake"),
            ("FLASHSALE_WEBHOOK_URL", &self.receiver_url),
            ("FLASHSALE_WEBHOOK_SECRET", SECRET),
            ("FLASHSALE_SMS_WEBHOOK_URL", &self.receiver_url),
            ("FLASHSALE_SMS_WEBHOOK_SECRET", SECRET),
            ("FLASHSALE_SMTP_URL", &self.mailbox.url),
            ("FLASHSALE_MAIL_FROM", "shop@example.com"),
        ]
    }

    /// Uses one of the controls in `fake_stripe.mjs`.
    pub async fn at_stripe(&self, control: &str, body: Value) -> Value {
        let stripe = Caller::anonymous(&self.stripe.origin);
        let request = stripe.request(Method::POST, &format!("/control/{control}")).json(&body);
        stripe.send(request).await.expect(200)
    }

    /// Waits for a post of this type whose data has `value` in `field`, and returns the data.
    pub async fn posted(&self, kind: &str, field: &str, value: &str) -> Value {
        let wanted = |post: &&Value| post["type"] == kind && post["data"][field] == value;
        let find = async || Some(self.posted.lock().iter().find(wanted)?["data"].clone());
        eventually(&format!("{kind} is posted"), find).await
    }
}
