//! Handler arguments that guard a route and document the guard at once.

use std::ops::Deref;
use std::sync::Arc;

use poem::http::header;
use poem::{Request, RequestBody};
use poem_openapi::registry::{MetaSecurityScheme, Registry};
use poem_openapi::{ApiExtractor, ApiExtractorType, ExtractParamOptions};

use super::{Access, Scope, Secret, SecretHash, Session};
use crate::time::Timestamp;
use crate::web::{self, Code, Problem, Result};

pub const SESSION_COOKIE: &str = "flashsale_session";

/// What the caller presented, not yet looked up. A route that can refuse without knowing who is
/// calling takes this and verifies it afterwards.
pub struct Credentials<'a>(&'a Request);

impl Credentials<'_> {
    pub fn of(request: &Request) -> Credentials<'_> {
        Credentials(request)
    }

    fn access(&self) -> Result<&Access> {
        let access = self.0.data::<Arc<Access>>().map(Arc::as_ref);
        access.ok_or_else(|| Problem::internal("the route is mounted without Access"))
    }

    /// The bearer token, or else the cookie's.
    pub fn secret(&self) -> Result<&str> {
        let request = self.0;
        if let Some(authorization) = request.header(header::AUTHORIZATION) {
            let (scheme, token) = authorization.split_once(' ').unwrap_or_default();
            // A proxy's own Basic credentials may ride along with the cookie.
            if scheme.eq_ignore_ascii_case("bearer") {
                return Ok(token.trim());
            }
        }
        let lines = request.headers().get_all(header::COOKIE).into_iter();
        let token = lines
            .flat_map(|line| line.as_bytes().split(|byte| *byte == b';'))
            .filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
            .find_map(|(name, value)| (name == SESSION_COOKIE).then_some(value))
            .ok_or(Code::Unauthenticated)?;
        if !request.method().is_safe() && !is_from_own_page(request) {
            return Err(
                Problem::from(Code::Forbidden).detail("A cookie cannot write from another origin")
            );
        }
        Ok(token)
    }

    pub async fn buyer(&self) -> Result<Buyer> {
        let secret = self.secret()?;
        let hash = SecretHash::of(secret);
        if secret.starts_with(Secret::API_TOKEN) {
            self.access()?.tokens.get(&hash).await?.ok_or(Code::Unauthenticated)?;
            return Err(
                Problem::from(Code::Forbidden).detail("This needs a session, not an API token")
            );
        }
        if !secret.starts_with(Secret::SESSION) {
            return Err(Code::Unauthenticated.into());
        }
        let session = self.access()?.sessions.get(&hash).await?;
        let session = session.filter(|session| Timestamp::now() < session.expires_at);
        Ok(Buyer { session: session.ok_or(Code::Unauthenticated)?, hash })
    }

    /// The caller as a history names them, if they may administer `scope`.
    pub async fn actor(&self, scope: Scope) -> Result<String> {
        let secret = self.secret()?;
        if !secret.starts_with(Secret::API_TOKEN) {
            let buyer = self.buyer().await?;
            return if buyer.admin { Ok(buyer.actor()) } else { Err(Code::Forbidden.into()) };
        }
        let grant = self.access()?.tokens.get(&SecretHash::of(secret)).await?;
        let grant = grant.ok_or(Code::Unauthenticated)?;
        if !grant.scopes.contains(&scope) {
            return Err(
                Problem::from(Code::Forbidden).detail(format!("This needs the scope {scope}"))
            );
        }
        Ok(format!("token:{}", grant.id))
    }
}

/// Browsers say where a write comes from. A client that says nothing is no browser, and no other
/// site can make it send a cookie.
fn is_from_own_page(request: &Request) -> bool {
    if let Some(site) = request.header("sec-fetch-site") {
        return site == "same-origin";
    }
    let Some(origin) = request.headers().get(header::ORIGIN) else { return true };
    let origin = origin.to_str().unwrap_or_default();
    let public_url = request.data::<Arc<web::Settings>>().and_then(|web| web.public_url.as_deref());
    let host = origin.split_once("://").map(|(_, host)| host);
    public_url == Some(origin)
        || host.is_some_and(|host| request.header(header::HOST) == Some(host))
}

/// A signed-in account.
pub struct Buyer {
    session: Arc<Session>,
    /// Names the session itself.
    pub hash: SecretHash,
}

impl Buyer {
    pub fn actor(&self) -> String {
        format!("account:{}", self.account_id)
    }
}

impl Deref for Buyer {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

/// An administrator, or an API token with the given [`Scope`].
pub struct Admin<const SCOPE: usize> {
    pub actor: String,
}

pub type CatalogAdmin = Admin<{ Scope::Catalog as usize }>;
pub type SalesAdmin = Admin<{ Scope::Sales as usize }>;
pub type OrdersAdmin = Admin<{ Scope::Orders as usize }>;
pub type AccountsAdmin = Admin<{ Scope::Accounts as usize }>;
pub type BuyerSessionsAdmin = Admin<{ Scope::BuyerSessions as usize }>;
pub type TokensAdmin = Admin<{ Scope::Tokens as usize }>;
pub type MetricsAdmin = Admin<{ Scope::Metrics as usize }>;

fn register_schemes(registry: &mut Registry) {
    let scheme = |ty, description| MetaSecurityScheme {
        ty,
        description: Some(description),
        name: None,
        key_in: None,
        scheme: None,
        bearer_format: None,
        flows: None,
        openid_connect_url: None,
    };
    let bearer = scheme("http", "A session's token or, for administering, an API token.");
    registry
        .create_security_scheme("bearer", MetaSecurityScheme { scheme: Some("bearer"), ..bearer });
    let cookie =
        scheme("apiKey", "Set by signing in. It can write only from the shop's own pages.");
    let cookie =
        MetaSecurityScheme { name: Some(SESSION_COOKIE), key_in: Some("cookie"), ..cookie };
    registry.create_security_scheme("cookie", cookie);
}

macro_rules! guard {
    ([$($generics:tt)*] $type:ty, |$credentials:ident| $verify:expr) => {
        impl<'a, $($generics)*> ApiExtractor<'a> for $type {
            const TYPES: &'static [ApiExtractorType] = &[ApiExtractorType::SecurityScheme];
            type ParamType = ();
            type ParamRawType = ();

            fn register(registry: &mut Registry) {
                register_schemes(registry);
            }

            fn security_schemes() -> Vec<&'static str> {
                vec!["bearer", "cookie"]
            }

            async fn from_request(
                request: &'a Request,
                _: &mut RequestBody,
                _: ExtractParamOptions<()>,
            ) -> poem::Result<Self> {
                let $credentials = Credentials(request);
                Ok($verify)
            }
        }
    };
}

guard!([] Credentials<'a>, |credentials| credentials);
guard!([] Buyer, |credentials| credentials.buyer().await?);
guard!([const SCOPE: usize] Admin<SCOPE>, |credentials| {
    Admin { actor: credentials.actor(<Scope as strum::VariantArray>::VARIANTS[SCOPE]).await? }
});
