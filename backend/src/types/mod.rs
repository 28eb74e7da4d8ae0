//! Plain values that every layer uses: ids, instants and money.

mod channel;
mod ids;
mod money;
mod time;
pub(crate) mod wire;

pub use self::channel::Channel;
pub use self::ids::*;
pub use self::money::Currency;
pub use self::time::Timestamp;
