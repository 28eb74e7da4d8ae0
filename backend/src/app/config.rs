//! Every setting of a serving node. Each capability declares its own; all are checked at start.

use crate::access::limits;
use crate::buying::purchases;
use crate::infra::{DEFAULT_PREFIX, cache};
use crate::{accounts, web};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Role {
    /// Both of the others
    All,
    /// The API and the pages
    Api,
    /// The queue, expiry, the line and calls to the outside
    Worker,
}

impl Role {
    pub fn serves_api(self) -> bool {
        self != Self::Worker
    }

    pub fn works(self) -> bool {
        self != Self::Api
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct Config {
    #[command(flatten)]
    pub web: web::Settings,
    #[command(flatten)]
    pub shop: crate::shop::Settings,
    #[command(flatten)]
    pub challenges: crate::buying::challenges::Settings,
    /// The start of this shop's names in Redis and NATS
    #[arg(long, env = "FLASHSALE_PREFIX", default_value = DEFAULT_PREFIX, value_parser = parse_prefix)]
    pub prefix: String,
    #[command(flatten)]
    pub cache: cache::Settings,
    #[command(flatten)]
    pub queue: purchases::QueueSettings,
    #[command(flatten)]
    pub limits: limits::Settings,
    #[command(flatten)]
    pub orders: crate::orders::Settings,
    #[command(flatten)]
    pub payments: crate::payments::Settings,
    #[command(flatten)]
    pub webhooks: crate::notifications::webhooks::Settings,
    #[command(flatten)]
    pub accounts: accounts::Settings,
    #[command(flatten)]
    pub messages: crate::notifications::messages::Settings,
}

fn parse_prefix(text: &str) -> Result<String, &'static str> {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let valid = (1..=32).contains(&text.len()) && text.chars().all(plain);
    valid.then(|| text.to_owned()).ok_or("must be 1 to 32 letters, digits, _ or -")
}
