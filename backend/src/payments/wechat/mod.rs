//! WeChat Pay, version 3: a QR code on a desktop, H5 in a phone's browser, and JSAPI inside WeChat.
//! Nothing here is stored.

mod client;
mod notices;
mod orders;
mod refunds;
mod settings;
mod users;

pub use self::client::WechatPay;
pub use self::settings::Settings;
