//! Finds out who sent a request.

use std::ops::Deref;
use std::sync::Arc;

use poem::Request;
use poem::http::header;

use super::{Access, Scope, Secret, SecretHash, Session, StaffRole};
use crate::types::{AccountId, Timestamp};
use crate::web::{Code, Problem, Reason, RequestContext, Result};

pub const SESSION_COOKIE: &str = "flashsale_session";

/// Gives the shop's public address as it is now. The app shares it with the edge.
#[derive(Clone)]
pub struct PublicUrl(pub Arc<dyn Fn() -> Option<String> + Send + Sync>);

/// What the caller presented, not yet looked up. A route that can refuse without knowing who is
/// calling takes this and verifies it afterwards.
pub struct Credentials<'a>(&'a Request);

impl Credentials<'_> {
    pub fn of(request: &Request) -> Credentials<'_> {
        Credentials(request)
    }

    pub fn request(&self) -> &Request {
        self.0
    }

    fn access(&self) -> Result<&Access> {
        let access = RequestContext::of(self.0)?.shared.get::<Arc<Access>>().map(Arc::as_ref);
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
        let token = cookie(request, SESSION_COOKIE).ok_or(Code::Unauthenticated)?;
        if !request.method().is_safe() && !is_from_own_page(request) {
            return Err(Reason::CrossOrigin.into());
        }
        Ok(token)
    }

    pub async fn buyer(&self) -> Result<Buyer> {
        let secret = self.secret()?;
        let hash = SecretHash::of(secret);
        if secret.starts_with(Secret::API_TOKEN) {
            self.access()?.tokens.get(&hash).await?.ok_or(Code::Unauthenticated)?;
            return Err(Reason::NeedsSession.into());
        }
        if !secret.starts_with(Secret::SESSION) {
            return Err(Code::Unauthenticated.into());
        }
        let session = self.access()?.sessions.get(&hash).await?;
        let session = session.filter(|session| Timestamp::now() < session.expires_at);
        Ok(Buyer { session: session.ok_or(Code::Unauthenticated)?, hash })
    }

    /// Any account or API token.
    pub async fn caller(&self) -> Result<Caller> {
        let secret = self.secret()?;
        if !secret.starts_with(Secret::API_TOKEN) {
            let buyer = self.buyer().await?;
            return Ok(Caller {
                actor: buyer.actor(),
                scopes: StaffRole::scopes(buyer.role),
                person: Some(buyer.account_id),
                lacks_second_factor: buyer.lacks_second_factor,
            });
        }
        let grant = self.access()?.tokens.get(&SecretHash::of(secret)).await?;
        let grant = grant.ok_or(Code::Unauthenticated)?;
        Ok(Caller {
            actor: format!("token:{}", grant.id),
            scopes: grant.scopes.clone(),
            person: grant.maker_id,
            lacks_second_factor: false,
        })
    }
}

pub struct Caller {
    /// As a history names them.
    pub actor: String,
    /// None for a buyer.
    pub scopes: Vec<Scope>,
    /// The account that is signed in, or the member of staff who made the token.
    pub person: Option<AccountId>,
    lacks_second_factor: bool,
}

impl Caller {
    pub fn require(&self, scopes: &[Scope]) -> Result<()> {
        match scopes.iter().find(|scope| !scope.is_within(&self.scopes)) {
            _ if self.lacks_second_factor => Err(Reason::SecondFactorRequired.into()),
            None => Ok(()),
            Some(_) if self.scopes.is_empty() => Err(Code::Forbidden.into()),
            Some(scope) => {
                Err(Problem::from(Reason::MissingScope)
                    .detail(format!("This needs the scope {scope}")))
            }
        }
    }
}

pub fn cookie<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    let lines = request.headers().get_all(header::COOKIE).into_iter();
    lines
        .flat_map(|line| line.as_bytes().split(|byte| *byte == b';'))
        .filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
        .find_map(|(found, value)| (found == name).then_some(value))
}

/// Browsers say where a write comes from. A client that says nothing is no browser, and no other
/// site can make it send a cookie.
fn is_from_own_page(request: &Request) -> bool {
    if let Some(site) = request.header("sec-fetch-site") {
        return site == "same-origin";
    }
    let Some(origin) = request.headers().get(header::ORIGIN) else { return true };
    let origin = origin.to_str().unwrap_or_default();
    let public_url = RequestContext::of(request).ok().and_then(|at| at.shared.get::<PublicUrl>());
    let host = origin.split_once("://").map(|(_, host)| host);
    public_url.and_then(|current| current.0()).as_deref() == Some(origin)
        || host.is_some_and(|host| request.header(header::HOST) == Some(host))
}

pub fn account_actor(id: AccountId) -> String {
    format!("account:{id}")
}

/// A signed-in account.
pub struct Buyer {
    session: Arc<Session>,
    /// Names the session itself.
    pub hash: SecretHash,
}

impl Buyer {
    pub fn actor(&self) -> String {
        account_actor(self.account_id)
    }
}

impl Deref for Buyer {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

/// A member of staff, or an API token, with the given [`Scope`].
pub struct Admin<const SCOPE: usize>(pub(super) Caller);

impl<const SCOPE: usize> Deref for Admin<SCOPE> {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.0
    }
}

pub type CatalogAdmin = Admin<{ Scope::Catalog as usize }>;
pub type SalesAdmin = Admin<{ Scope::Sales as usize }>;
pub type OrdersAdmin = Admin<{ Scope::Orders as usize }>;
pub type AccountsAdmin = Admin<{ Scope::Accounts as usize }>;
pub type BuyerSessionsAdmin = Admin<{ Scope::BuyerSessions as usize }>;
pub type TokensAdmin = Admin<{ Scope::Tokens as usize }>;
pub type ShippingAdmin = Admin<{ Scope::Shipping as usize }>;
pub type Owner = Admin<{ Scope::Owner as usize }>;
