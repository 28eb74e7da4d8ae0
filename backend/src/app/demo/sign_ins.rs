//! The demo's two accounts. Their passwords follow from the shop's secret key, so they differ between
//! shops and can be printed at every start without being stored or reset.

use std::fmt;

use itertools::Itertools;

use crate::access::StaffRole;
use crate::accounts::{Login, password_fits, provision};
use crate::infra::Services;

/// Nickname, login, and whether it administers.
const ACCOUNTS: [(&str, &str, bool); 2] =
    [("Buyer", "buyer@demo.example", false), ("Merchant", "admin@demo.example", true)];
/// Thirty-two letters that are not taken for one another.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

pub struct SignIn {
    pub admin: bool,
    login: &'static str,
    /// Absent if the account has another password, which makes it somebody's own.
    password: Option<String>,
}

pub async fn sign_ins(services: &Services) -> anyhow::Result<Vec<SignIn>> {
    let mut sign_ins = Vec::new();
    for (nickname, login, admin) in ACCOUNTS {
        let secret = services.signer.sign("demo password", &[login.as_bytes()]);
        let letters = secret.map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
        let password = letters.chunks(4).map(String::from_iter).join("-");
        let stored = Login::from_stored(login.to_owned());
        let fits = match password_fits(&services.db, &stored, &password).await? {
            Some(fits) => fits,
            None => {
                let role = admin.then_some(StaffRole::Owner);
                provision(&services.db, &stored, &password, nickname, role).await.map(|_| true)?
            }
        };
        sign_ins.push(SignIn { admin, login, password: fits.then_some(password) });
    }
    Ok(sign_ins)
}

impl fmt::Display for SignIn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let password = self.password.as_deref().unwrap_or("(it has a password of its own)");
        write!(f, "{}  {password}", self.login)
    }
}
