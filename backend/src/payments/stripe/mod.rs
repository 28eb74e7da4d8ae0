//! Stripe Checkout: its requests, its answers and its events. Nothing here is stored.

mod amounts;
mod client;
mod disputes;
mod events;
mod lists;
mod refunds;
mod sessions;
mod signature;

use url::Url;

pub use self::amounts::{can_charge, check_price};
pub use self::client::{Lane, Stripe};
pub use self::lists::Listed;
pub use self::sessions::SHORTEST_SESSION;
use crate::web::parse_http_url;

#[derive(Clone, clap::Args)]
#[group(id = "stripe")]
pub struct Settings {
    /// A secret or restricted key, which switches Stripe Checkout on
    #[arg(long, env = "FLASHSALE_STRIPE_SECRET_KEY", value_name = "KEY", hide_env_values = true)]
    #[arg(requires = "stripe_webhook_secret")]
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
