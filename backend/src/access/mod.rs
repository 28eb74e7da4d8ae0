//! Who is calling, and what they may do. Sessions and API tokens are stored only as hashes, and a
//! check of either is answered from the cache.

pub mod activity;
mod extract;
mod guards;
pub mod idempotency;
pub mod limits;
mod scopes;
mod secret;
mod sessions;
pub mod tokens;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::PgPool;

pub use self::extract::{
    AccountsAdmin, Admin, Buyer, BuyerSessionsAdmin, Caller, CatalogAdmin, Credentials,
    OrdersAdmin, Owner, PublicUrl, SESSION_COOKIE, SalesAdmin, ShippingAdmin, TokensAdmin,
    account_actor, cookie,
};
pub use self::scopes::{Scope, StaffRole};
pub use self::secret::{Secret, SecretHash};
pub use self::sessions::{SESSION_LIFETIME, SessionOrigin};
use crate::infra::cache::{Cache, Cached, Caches, Policy};
use crate::types::{AccountId, Channel, Timestamp, TokenId};

/// Changes arrive as invalidations, so entries can live long.
const SESSIONS: Policy = Policy {
    name: "session",
    capacity: 500_000,
    fresh: Duration::from_secs(300),
    max_age: Duration::from_secs(900),
};
const TOKENS: Policy = Policy { name: "api_token", capacity: 1000, ..SESSIONS };

/// All that a request needs to know of a signed-in account.
#[derive(Serialize, Deserialize)]
pub struct Session {
    pub account_id: AccountId,
    pub channel: Channel,
    pub level: i32,
    pub verified: bool,
    pub role: Option<StaffRole>,
    /// The shop requires its staff to have a second factor, and this account has none.
    pub lacks_second_factor: bool,
    pub expires_at: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct Grant {
    id: TokenId,
    scopes: Vec<Scope>,
    maker_id: Option<AccountId>,
}

impl Cached for Session {}
impl Cached for Grant {}

/// The app shares this with the edge, where the extractors find it.
pub struct Access {
    db: PgPool,
    sessions: Cache<SecretHash, Session>,
    tokens: Cache<SecretHash, Grant>,
}

impl Access {
    pub fn new(db: &PgPool, caches: &Caches) -> Self {
        Self {
            db: db.clone(),
            sessions: caches.stored(SESSIONS, sessions::load),
            tokens: caches.stored(TOKENS, tokens::load),
        }
    }
}
