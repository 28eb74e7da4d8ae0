//! The two cookies: the session, and a mark that this device has signed in with a login before,
//! which keeps its tries apart from a stranger's.

use std::time::Duration;

use poem::Request;
use poem::http::header::{ORIGIN, SET_COOKIE};
use poem_openapi::payload::Response;
use url::Url;

use super::registration::Registered;
use super::sign_in::SignedIn;
use super::{Account, Accounts, Login};
use crate::access::{SESSION_COOKIE, SESSION_LIFETIME};
use crate::web::{Created, NoContent};

pub const DEVICE_COOKIE: &str = "flashsale_device";
const DEVICE_LIFETIME: Duration = Duration::from_secs(365 * 24 * 3600);
const PURPOSE: &str = "device 1";

impl Accounts {
    pub(super) fn with_cookies(
        &self,
        request: &Request,
        session: SignedIn,
    ) -> Response<Created<SignedIn>> {
        let cookies = self.cookies(request, &session.token, &session.account);
        with(cookies, Created::new(session))
    }

    pub(super) fn with_any_cookies(
        &self,
        request: &Request,
        new: Registered,
    ) -> Response<Created<Registered>> {
        let cookies = new.token.as_ref().map(|token| self.cookies(request, token, &new.account));
        with(cookies.unwrap_or_default(), Created::new(new))
    }

    fn cookies(&self, request: &Request, token: &str, account: &Account) -> Vec<String> {
        let mut cookies = vec![self.cookie(request, SESSION_COOKIE, token, "/", SESSION_LIFETIME)];
        if let Some(login) = &account.login {
            let mark = hex::encode(self.signer.sign(PURPOSE, &[login.as_bytes()]));
            cookies.push(self.cookie(
                request,
                DEVICE_COOKIE,
                &mark,
                "/api/v1/sessions",
                DEVICE_LIFETIME,
            ));
        }
        cookies
    }

    pub(super) fn signed_out(&self) -> Response<NoContent> {
        let expired = format!("{SESSION_COOKIE}=; Path=/; Max-Age=0; HttpOnly; SameSite=Lax");
        Response::new(NoContent::Done).header(SET_COOKIE, expired)
    }

    pub(super) fn knows_device(&self, login: &Login, mark: &str) -> bool {
        hex::decode(mark)
            .is_ok_and(|tag| self.signer.verify(PURPOSE, &[login.as_str().as_bytes()], &tag))
    }

    fn cookie(
        &self,
        request: &Request,
        name: &str,
        value: &str,
        path: &str,
        lifetime: Duration,
    ) -> String {
        let secure = if wants_secure(&self.shop.identity().origin, request.header(ORIGIN)) {
            "; Secure"
        } else {
            ""
        };
        format!(
            "{name}={value}; Path={path}; Max-Age={}; HttpOnly; SameSite=Lax{secure}",
            lifetime.as_secs()
        )
    }
}

fn with<T>(cookies: Vec<String>, body: T) -> Response<T> {
    cookies
        .into_iter()
        .fold(Response::new(body), |response, cookie| response.header(SET_COOKIE, cookie))
}

/// A browser drops a `Secure` cookie that is set over plain http. A page at another host, such as the
/// server's own address, therefore gets a plain one, or a mistyped public address would lock the
/// merchant out of the console in which to correct it.
fn wants_secure(shop_origin: &str, page_origin: Option<&str>) -> bool {
    let host = |origin: &str| Url::parse(origin).ok()?.host_str().map(str::to_owned);
    let is_elsewhere = |page: &str| page.starts_with("http:") && host(page) != host(shop_origin);
    shop_origin.starts_with("https:") && !page_origin.is_some_and(is_elsewhere)
}
