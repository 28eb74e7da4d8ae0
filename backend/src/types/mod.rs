//! Plain values that every layer uses: ids, instants, money, countries and phone numbers.

mod channel;
mod country;
mod ids;
pub(crate) mod markup;
mod money;
mod phone;
mod qr_code;
mod time;
mod time_zone;
pub(crate) mod typed;
pub(crate) mod wire;

pub use self::channel::Channel;
pub use self::country::Country;
pub use self::ids::*;
pub use self::money::Currency;
pub use self::phone::{Dialled, Phone};
pub use self::qr_code::qr_code;
pub use self::time::Timestamp;
pub use self::time_zone::TimeZone;
