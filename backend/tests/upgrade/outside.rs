//! The systems that the stored shop owes calls to: Stripe, a mail server, and one receiver for both
//! webhooks and text messages.

use reqwest::Method;
use serde_json::Value;
use tokio::process::Command;

use crate::harness::{Caller, Mailbox, Node, ROOT, Receiver};

pub struct Outside {
    pub mailbox: Mailbox,
    stripe: Node,
    receiver: Receiver,
}

impl Outside {
    pub async fn start() -> Self {
        let mut stripe = Command::new("node");
        stripe.arg(format!("{ROOT}/backend/tests/money/fake_stripe.mjs"));
        stripe.args(["sk_test_fake", "whsec_fake"]).kill_on_drop(true);

        let (mailbox, stripe) = (Mailbox::start().await, Node::start(stripe).await);
        Self { mailbox, stripe, receiver: Receiver::start().await }
    }

    /// The settings that the shop ran with under 0.1.0.
    pub fn settings(&self) -> [(&str, &str); 11] {
        [
            ("FLASHSALE_PUBLIC_URL", "https://shop.example"),
            ("FLASHSALE_RATE_LIMITS", "buyer_query=1000/5"),
            ("FLASHSALE_STRIPE_API_URL", &self.stripe.origin),
            ("FLASHSALE_STRIPE_SECRET_KEY", "sk_test_fake"),
            ("FLASHSALE_STRIPE_WEBHOOK_SECRET", "whsec_fake"),
            ("FLASHSALE_WEBHOOK_URL", &self.receiver.url),
            ("FLASHSALE_WEBHOOK_SECRET", Receiver::SECRET),
            ("FLASHSALE_SMS_WEBHOOK_URL", &self.receiver.url),
            ("FLASHSALE_SMS_WEBHOOK_SECRET", Receiver::SECRET),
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
        self.receiver.accepts(kind, field, value).await.body["data"].take()
    }
}
