//! Alipay's desktop and phone pages, through `gateway.do`. Nothing here is stored.

mod client;
mod notices;
mod refunds;
mod settings;
mod trades;

pub use self::client::Alipay;
pub use self::settings::Settings;
