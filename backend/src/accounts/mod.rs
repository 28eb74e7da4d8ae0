//! Accounts: who can sign in, and how they show that an account is theirs. Whatever changes a
//! password also ends the sessions and links that the old one led to, in the same transaction.

pub mod admin_api;
pub mod api;
mod buyer_sessions;
mod cache;
mod code_requests;
pub mod codes;
mod cookies;
mod deletion;
mod email;
mod inboxes;
mod legacy_login;
pub mod links;
mod login;
pub mod me_api;
mod newcomers;
mod own_data;
pub mod owner;
mod passwords;
mod profile;
mod proving;
mod recovery;
mod registration;
mod search;
mod second_factor;
pub mod second_factor_api;
mod sign_in;
mod staff;
pub mod staff_api;
mod store;
mod throwaway;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use poem_openapi::{Enum, Object};
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, PgPool};

pub use self::code_requests::{Allowed, Asker, Standing};
pub use self::login::{Login, LoginKind};
use self::passwords::Passwords;
pub use self::registration::{password_fits, provision};
pub use self::staff::usual_role;
use crate::access::limits::Limiter;
use crate::access::{Access, Scope, StaffRole};
use crate::infra::Services;
use crate::infra::batcher::Batcher;
use crate::infra::cache::{Cache, Caches};
use crate::infra::signer::Signer;
use crate::shop::Shop;
use crate::types::{AccountId, Country, Timestamp};
use crate::web::{Code, Result};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "accounts")]
pub struct Settings {
    /// Whether visitors may make accounts
    #[arg(
        long,
        env = "FLASHSALE_REGISTRATION",
        value_enum,
        ignore_case = true,
        default_value = "open"
    )]
    pub registration: Registration,
    /// Accept new logins at throwaway mail services
    #[arg(long, env = "FLASHSALE_ALLOW_THROWAWAY_MAIL")]
    pub allow_throwaway_mail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, clap::ValueEnum)]
#[oai(rename_all = "snake_case")]
pub enum Registration {
    Open,
    Closed,
}

/// The language of the messages that an account is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Enum, sqlx::Type, Serialize, Deserialize)]
#[sqlx(type_name = "language")]
pub enum Language {
    #[default]
    #[oai(rename = "en")]
    #[sqlx(rename = "en")]
    #[serde(rename = "en")]
    English,
    #[oai(rename = "zh-CN")]
    #[sqlx(rename = "zh-CN")]
    #[serde(rename = "zh-CN")]
    Chinese,
}

#[derive(Clone, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Account {
    pub id: AccountId,
    /// An e-mail address in lower case, or a mobile number in E.164.
    pub login: Option<String>,
    /// The login to show: an address with its domain in its own script, or a number with spaces.
    pub login_display: Option<String>,
    /// Who this is on the merchant's own site.
    pub external_id: Option<String>,
    /// Where a user of the merchant's own site is sent messages.
    pub email: Option<String>,
    pub nickname: String,
    pub avatar_url: Option<String>,
    pub language: Language,
    /// The zone in which messages give times, such as `Europe/Lisbon`. Without one they use the shop's.
    pub time_zone: Option<String>,
    pub level: i32,
    /// The login was proved with a code, or the merchant vouches for the account.
    pub verified: bool,
    /// The account belongs to the staff, in any role.
    pub admin: bool,
    pub role: Option<StaffRole>,
    /// What its role lets it administer.
    pub scopes: Vec<Scope>,
    pub has_second_factor: bool,
    pub blocked: bool,
    pub has_password: bool,
    pub created_at: Timestamp,
    pub last_sign_in_at: Option<Timestamp>,
    pub sign_in_count: i64,
}

/// Changes what a later layer keeps about an account, in the account's transaction.
pub type Hook = for<'a> fn(&'a mut PgConnection, AccountId) -> BoxFuture<'a, Result<()>>;

#[derive(Clone)]
pub struct Hooks {
    /// Each removes what it keeps about an account, or refuses the deletion.
    pub erasers: Vec<Hook>,
    /// For an account that has passed to someone who may be a stranger.
    pub hide_addresses: Hook,
}

#[derive(Clone)]
pub struct Accounts {
    db: PgPool,
    access: Arc<Access>,
    profiles: Cache<AccountId, Account>,
    known_logins: Batcher<String, code_requests::KnownLogin>,
    newcomers: newcomers::Newcomers,
    limiter: Limiter,
    signer: Signer,
    passwords: Passwords,
    settings: Settings,
    shop: Shop,
    hooks: Hooks,
}

impl Accounts {
    pub fn new(
        services: &Services,
        caches: &Caches,
        access: &Arc<Access>,
        limiter: &Limiter,
        settings: &Settings,
        shop: &Shop,
        hooks: Hooks,
    ) -> Self {
        Self {
            db: services.db.clone(),
            access: access.clone(),
            profiles: caches.stored(cache::PROFILES, cache::load),
            known_logins: code_requests::look_ups(&services.db),
            newcomers: newcomers::Newcomers::new(&services.db, settings),
            limiter: limiter.clone(),
            signer: services.signer.clone(),
            passwords: Passwords::default(),
            settings: settings.clone(),
            shop: shop.clone(),
            hooks,
        }
    }

    /// The login that a request gives in its fields `login` and `phone_country`.
    pub fn login(&self, typed: &str, phone_country: Option<Country>) -> Result<Login> {
        Ok(Login::parse(typed, phone_country.or(self.shop.identity().country))?)
    }

    /// Stands for a login in the limiter's counters, which outlast an account's deletion.
    fn alias(&self, login: &str) -> String {
        hex::encode(self.signer.sign("alias 1", &[login.as_bytes()]))
    }

    pub async fn get(&self, id: AccountId) -> Result<Account> {
        Ok(store::load(&self.db, &[id]).await?.pop().ok_or(Code::NotFound)?)
    }
}
