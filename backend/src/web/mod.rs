//! HTTP in general: the server loop, errors, bodies, replies and static files. Nothing here knows
//! what is being sold.

mod address;
pub mod assets;
mod body;
mod code;
mod connection;
mod cors;
mod dispatch;
mod edge;
mod field;
mod host;
mod lanes;
mod link;
mod page;
mod params;
mod prepared;
mod problem;
mod reason;
mod reply;
mod router;
mod schema;
pub mod server;
mod socket;
pub mod spreadsheet;
mod strict_query;

use std::net::SocketAddr;
use std::num::{NonZeroU16, NonZeroUsize};
use std::time::Duration;

use ipnet::IpNet;
use url::Url;

pub use self::address::ClientAddress;
pub use self::body::{Body, MAX_JSON_BYTES, UnreadBody, from_json, read_body};
pub use self::code::Code;
pub use self::edge::{Edge, RequestContext};
pub use self::field::{FieldCode, FieldError};
pub use self::link::{check_link, check_picture_link};
pub use self::page::{Limit, Page};
pub use self::params::{Path, Query};
pub use self::prepared::{Prepared, Ready};
pub use self::problem::{Problem, Result};
pub use self::reason::Reason;
pub use self::reply::{Accepted, Created, NoContent};
pub use self::router::{Routes, get, shape};
pub use self::strict_query::refuse_unknown_parameters;

pub const DEFAULT_LISTEN: &str = "127.0.0.1:8080";

/// The sections of the API reference.
#[derive(poem_openapi::Tags)]
pub enum Tag {
    /// What is on sale. These reads are public, cacheable and served from memory.
    Browsing,
    /// From a challenge to a verdict.
    Buying,
    /// Registration, sessions and the buyer's profile.
    Accounts,
    /// The buyer's orders and their payment.
    Orders,
    /// Running the shop. Needs a session of the staff, or an API token with the right scope.
    Administering,
}

#[derive(Clone, Debug, clap::Args)]
#[group(id = "web")]
pub struct Settings {
    /// The address to listen on
    #[arg(long, env = "FLASHSALE_LISTEN", value_name = "ADDR", default_value = DEFAULT_LISTEN)]
    pub listen: SocketAddr,
    /// Proxies whose X-Forwarded-For is believed, as addresses or CIDRs
    #[arg(long, env = "FLASHSALE_TRUSTED_PROXIES", value_name = "CIDRS")]
    #[arg(value_delimiter = ',', value_parser = parse_network)]
    pub trusted_proxies: Vec<IpNet>,
    /// Other sites whose pages may call the API, such as https://shop.example
    #[arg(long, env = "FLASHSALE_CORS_ORIGINS", value_name = "ORIGINS")]
    #[arg(value_delimiter = ',', value_parser = parse_origin)]
    pub cors_origins: Vec<String>,
    /// The URL schemes of your apps, such as myshop, to which buyers may return after paying
    #[arg(long, env = "FLASHSALE_APP_SCHEMES", value_name = "SCHEMES")]
    #[arg(value_delimiter = ',', value_parser = parse_app_scheme)]
    pub app_schemes: Vec<String>,
    /// A second, private address for /metrics, /healthz and /readyz, which asks for no token
    #[arg(long, env = "FLASHSALE_METRICS_LISTEN", value_name = "ADDR")]
    pub metrics_listen: Option<SocketAddr>,
    /// The most writes, and apart from them reads, that may be waiting; more get 503
    #[arg(long, env = "FLASHSALE_MAX_IN_FLIGHT", value_name = "N", default_value = "10000")]
    pub max_in_flight: NonZeroUsize,
    /// The most polls that may be waiting for a verdict; more get 503
    #[arg(long, env = "FLASHSALE_MAX_POLLS", value_name = "N", default_value = "20000")]
    pub max_polls: NonZeroUsize,
    /// How long a client may stay idle, take over a request, or leave an answer unread
    #[arg(long, env = "FLASHSALE_CLIENT_TIMEOUT_SECONDS", value_name = "N", default_value = "30")]
    pub client_timeout_seconds: NonZeroU16,
    /// How long to go on serving after SIGTERM while /healthz says 503, for a balancer to notice
    #[arg(long, env = "FLASHSALE_STOP_DELAY_SECONDS", value_name = "N", default_value_t = 0)]
    pub stop_delay_seconds: u16,
}

impl Settings {
    fn client_timeout(&self) -> Duration {
        Duration::from_secs(self.client_timeout_seconds.get().into())
    }
}

/// Parses a link that a browser may be sent to.
pub fn parse_http_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("must be a URL that starts with https:// or http://")
}

pub fn parse_origin(text: &str) -> Result<String, &'static str> {
    let url = parse_http_url(text)?;
    if url.path() != "/" || url.query().is_some() {
        return Err("must have nothing after the host and port");
    }
    Ok(url.origin().ascii_serialization())
}

fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<std::net::IpAddr>().map(IpNet::from));
    network.map_err(|_| "must be an IP address or a CIDR, such as 10.0.0.0/8")
}

fn parse_app_scheme(text: &str) -> Result<String, &'static str> {
    const BROWSERS_OWN: [&str; 8] =
        ["http", "https", "javascript", "data", "blob", "file", "about", "vbscript"];
    let name = text.trim().trim_end_matches([':', '/']).to_lowercase();
    let is_scheme = Url::parse(&format!("{name}://app")).is_ok_and(|url| url.scheme() == name);
    Some(name)
        .filter(|name| is_scheme && !BROWSERS_OWN.contains(&&**name))
        .ok_or("must be an app's own scheme, such as myshop")
}
