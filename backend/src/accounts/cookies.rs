//! The two cookies: the session, and a mark that this device has signed in with a login before,
//! which keeps its tries apart from a stranger's.

use std::time::Duration;

use poem::http::header::SET_COOKIE;
use poem_openapi::payload::Response;

use super::sign_in::SignedIn;
use super::{Accounts, Login};
use crate::access::{SESSION_COOKIE, SESSION_LIFETIME};
use crate::web::{Created, NoContent};

pub const DEVICE_COOKIE: &str = "flashsale_device";
const DEVICE_LIFETIME: Duration = Duration::from_secs(365 * 24 * 3600);
const PURPOSE: &str = "device 1";

impl Accounts {
    pub(super) fn with_cookies(&self, session: SignedIn) -> Response<Created<SignedIn>> {
        let mut cookies = vec![self.cookie(SESSION_COOKIE, &session.token, "/", SESSION_LIFETIME)];
        if let Some(login) = &session.account.login {
            let mark = hex::encode(self.signer.sign(PURPOSE, &[login.as_bytes()]));
            cookies.push(self.cookie(DEVICE_COOKIE, &mark, "/api/v1/sessions", DEVICE_LIFETIME));
        }
        let response = Response::new(Created::new(session));
        cookies.into_iter().fold(response, |response, cookie| response.header(SET_COOKIE, cookie))
    }

    pub(super) fn signed_out(&self) -> Response<NoContent> {
        Response::new(NoContent::Done)
            .header(SET_COOKIE, self.cookie(SESSION_COOKIE, "", "/", Duration::ZERO))
    }

    pub(super) fn knows_device(&self, login: &Login, mark: &str) -> bool {
        hex::decode(mark)
            .is_ok_and(|tag| self.signer.verify(PURPOSE, &[login.as_str().as_bytes()], &tag))
    }

    fn cookie(&self, name: &str, value: &str, path: &str, lifetime: Duration) -> String {
        let secure = if self.origin.starts_with("https:") { "; Secure" } else { "" };
        format!(
            "{name}={value}; Path={path}; Max-Age={}; HttpOnly; SameSite=Lax{secure}",
            lifetime.as_secs()
        )
    }
}
