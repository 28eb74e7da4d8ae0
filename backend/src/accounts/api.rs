//! Getting in and out.

use poem::Request;
use poem_openapi::payload::Response;
use poem_openapi::{Object, OpenApi};

use super::Accounts;
use super::cookies::DEVICE_COOKIE;
use super::links::Link;
use super::owner::NewOwner;
use super::recovery::PasswordReset;
use super::registration::{NewAccount, Registered};
use super::sign_in::{SignIn, SignedIn};
use crate::access::limits::Rule;
use crate::access::{Buyer, Credentials, cookie};
use crate::types::AccountId;
use crate::web::{Body, ClientAddress, Code, Created, NoContent, Result, Tag};

#[derive(Object)]
struct Handoff {
    /// From the link's fragment.
    #[oai(validator(max_length = 100))]
    token: String,
    /// The device's zone, such as `Europe/Lisbon`, for the times in messages. An unknown one is ignored.
    #[oai(validator(max_length = 100))]
    time_zone: Option<String>,
}

/// The account of the session that came with a request which needs none.
pub async fn session_of(request: &Request) -> Result<Option<AccountId>> {
    match Credentials::of(request).buyer().await {
        Ok(buyer) => Ok(Some(buyer.account_id)),
        Err(problem) if problem.code == Code::Unavailable => Err(problem),
        Err(_) => Ok(None),
    }
}

pub struct Api {
    pub accounts: Accounts,
}

#[OpenApi(tag = "Tag::Accounts")]
impl Api {
    /// Register
    ///
    /// With a code sent to the login, the account is verified from the start. If an unverified
    /// account had the login, that one is taken over, as in signing in with a code.
    ///
    /// 409 `login_taken`; 403 `registration_closed`, `wrong_code`, `code_expired`.
    #[oai(path = "/accounts", method = "post", operation_id = "register")]
    async fn register(
        &self,
        request: &Request,
        from: ClientAddress,
        new: Body<NewAccount>,
    ) -> Result<Response<Created<Registered>>> {
        let new = self.accounts.register(new.0, from, session_of(request).await?).await?;
        Ok(self.accounts.with_any_cookies(request, new))
    }

    /// Sign in
    ///
    /// Also sets the session cookie. A session lasts 30 days.
    ///
    /// A code opens the account that has its login, or makes one, verified. If that account was
    /// unverified, its sessions, links and password end, and its addresses are hidden unless this
    /// request also has one of those sessions or that password.
    ///
    /// 401 `bad_credentials`, alike for an unknown login and a wrong password; 403 `account_blocked`;
    /// 403 `second_factor_needed`, after which send the request again with `second_factor`.
    /// With a code: 403 `wrong_code`, `code_expired`, `registration_closed`, and `forbidden` for an
    /// administrator's login; 409 `login_taken` if another spelling of the address has an account.
    #[oai(path = "/sessions", method = "post", operation_id = "signIn")]
    async fn sign_in(
        &self,
        request: &Request,
        from: ClientAddress,
        body: Body<SignIn>,
    ) -> Result<Response<Created<SignedIn>>> {
        let session = self
            .accounts
            .sign_in(body.0, from, cookie(request, DEVICE_COOKIE), session_of(request).await?)
            .await?;
        Ok(self.accounts.with_cookies(request, session))
    }

    /// Become the owner of a new shop
    ///
    /// The token is from the link that `flashsale up` or `flashsale admin owner-link` prints. This
    /// makes the first administrator, signs them in and sets the session cookie.
    ///
    /// 403 `link_expired` after an hour, or once the shop has had an administrator.
    #[oai(path = "/owner", method = "post", operation_id = "createOwner")]
    async fn create_owner(
        &self,
        request: &Request,
        from: ClientAddress,
        owner: Body<NewOwner>,
    ) -> Result<Response<Created<SignedIn>>> {
        self.accounts.limiter.check(Rule::PublicQuery, from).await?;
        Ok(self.accounts.with_cookies(request, self.accounts.make_owner(owner.0).await?))
    }

    /// Sign out
    #[oai(path = "/sessions/current", method = "delete", operation_id = "signOut")]
    async fn sign_out(&self, buyer: Buyer) -> Result<Response<NoContent>> {
        self.accounts.access.end_session(buyer.hash).await?;
        Ok(self.accounts.signed_out())
    }

    /// Make a link that signs this buyer in to the storefront
    ///
    /// It works once, within 2 minutes. Append `&next=` and a path to choose the page that it opens.
    #[oai(path = "/me/handoff-links", method = "post", operation_id = "createHandoffLink")]
    async fn handoff_link(&self, buyer: Buyer) -> Result<Created<Link>> {
        self.accounts.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        Ok(Created::new(self.accounts.handoff(buyer.account_id, buyer.hash).await?))
    }

    /// Sign in with a handoff link
    ///
    /// Also sets the session cookie. 403 `link_expired`.
    #[oai(path = "/sessions/handoff", method = "post", operation_id = "acceptHandoff")]
    async fn accept_handoff(
        &self,
        request: &Request,
        from: ClientAddress,
        handoff: Body<Handoff>,
    ) -> Result<Response<Created<SignedIn>>> {
        self.accounts.limiter.check(Rule::PublicQuery, from).await?;
        Ok(self.accounts.with_cookies(
            request,
            self.accounts.accept_handoff(&handoff.0.token, handoff.0.time_zone.as_deref()).await?,
        ))
    }

    /// Set a new password with a code or a reset link
    ///
    /// Ends the account's sessions and opens a new one, with its cookie. A code opens the same
    /// account as in signing in. If there is none, it is 409 `login_unverified`, and the code is still good.
    ///
    /// 403 `link_expired`, `wrong_code`, `code_expired`, `account_blocked`, and `forbidden` for a
    /// code to an administrator's login.
    #[oai(path = "/password-resets", method = "post", operation_id = "resetPassword")]
    async fn reset_password(
        &self,
        request: &Request,
        from: ClientAddress,
        reset: Body<PasswordReset>,
    ) -> Result<Response<Created<SignedIn>>> {
        Ok(self.accounts.with_cookies(
            request,
            self.accounts.reset_password(reset.0, from, session_of(request).await?).await?,
        ))
    }
}
