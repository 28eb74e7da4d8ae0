//! Stripe Checkout. Events may repeat, come out of order or never come, so each checkout and each
//! refund also has an outbox job that asks Stripe until the matter is settled.

mod amounts;
pub mod api;
mod checkouts;
mod client;
mod refunds;
mod signature;
mod watch;

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::amounts::check_price;
pub use self::client::Stripe;
use super::Payments;
use crate::engine::ledger::{OrderStatus, Subscriber};
use crate::infra::Services;
use crate::infra::outbox::Topic;
use crate::types::OrderId;
use crate::web::parse_http_url;

/// How histories name Stripe.
const ACTOR: &str = "stripe";

/// Closing has a topic of its own, since units wait for it and polls must not be ahead of it.
pub const CLOSE: Topic = Topic { name: "stripe_close", concurrency: 16, max_attempts: 20 };
const POLL: Topic = Topic { name: "stripe_poll", concurrency: 8, max_attempts: 40 };
pub const REFUND: Topic = Topic { name: "stripe_refund", concurrency: 8, max_attempts: 25 };

/// The job of closing an order's checkouts. An order event can be read as one.
#[derive(Serialize, Deserialize)]
pub struct Close {
    pub order_id: OrderId,
}

#[derive(Clone, clap::Args)]
#[group(id = "stripe")]
pub struct Settings {
    /// A secret or restricted key, which switches Stripe Checkout on
    #[arg(long, env = "FLASHSALE_STRIPE_SECRET_KEY", value_name = "KEY", hide_env_values = true)]
    #[arg(requires = "stripe_webhook_secret", requires = "public_url")]
    pub stripe_secret_key: Option<String>,
    /// The signing secret of the Stripe endpoint that posts to /api/v1/stripe/events
    #[arg(
        long,
        env = "FLASHSALE_STRIPE_WEBHOOK_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    #[arg(requires = "stripe_secret_key")]
    pub stripe_webhook_secret: Option<String>,
    /// Where Stripe's API is
    #[arg(long, env = "FLASHSALE_STRIPE_API_URL", value_name = "URL", value_parser = parse_http_url)]
    #[arg(default_value = "https://api.stripe.com")]
    pub stripe_api_url: Url,
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("stripe_api_url", &self.stripe_api_url)
            .finish_non_exhaustive()
    }
}

impl Settings {
    /// A cancelled order's checkout is closed at once rather than at `pay_by`.
    pub fn subscriber(&self) -> Option<Subscriber> {
        let subscriber = Subscriber {
            topic: CLOSE,
            wants: |event| event.status == Some(OrderStatus::Cancelled),
        };
        self.stripe_secret_key.as_ref().map(|_| subscriber)
    }
}

impl Payments {
    pub fn watch_stripe(&self, Services { db, tasks, .. }: &Services) {
        let Some(stripe) = &self.stripe else { return };
        let state = (self.clone(), stripe.clone());
        CLOSE.run(db.clone(), tasks, state.clone(), watch::close);
        POLL.run(db.clone(), tasks, state.clone(), watch::poll);
        REFUND.run(db.clone(), tasks, state, refunds::follow);
    }
}
