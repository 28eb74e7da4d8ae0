//! Posts the feed's events to the merchant's systems, at least once and in no particular order. Each
//! endpoint follows the feed at its own pace, so a rush waits for none of them.

pub mod admin_api;
mod delivery;
mod endpoints;
pub mod endpoints_api;

use url::Url;

pub use self::delivery::Delivery;
use crate::infra::webhook::Secrets;
use crate::web::parse_http_url;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "webhooks")]
pub struct Settings {
    /// Where all events are posted, besides any endpoints that the owner adds
    #[arg(long, env = "FLASHSALE_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = parse_http_url, requires = "webhook_secret")]
    pub webhook_url: Option<Url>,
    /// The key that signs webhooks: whsec_ and 24 or more random bytes in base64; commas separate several
    #[arg(long, env = "FLASHSALE_WEBHOOK_SECRET", value_name = "SECRET", hide_env_values = true)]
    pub webhook_secret: Option<Secrets>,
    /// Let the owner's webhook endpoints be at private addresses, such as those of your own network
    #[arg(long, env = "FLASHSALE_ALLOW_PRIVATE_WEBHOOKS")]
    pub allow_private_webhooks: bool,
}
