//! The token in a reminder's unsubscribe link. It never expires, and can do nothing but cancel its
//! account's reminders.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use uuid::Uuid;

use crate::infra::signer::Signer;
use crate::types::AccountId;

const PURPOSE: &str = "unsubscribe 1";

pub fn token(signer: &Signer, account: AccountId) -> String {
    let id = account.0.as_bytes();
    BASE64_URL_SAFE_NO_PAD.encode([&id[..], &signer.sign(PURPOSE, &[id])].concat())
}

pub fn account_of(signer: &Signer, token: &str) -> Option<AccountId> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(token).ok()?;
    let (id, tag) = bytes.split_first_chunk()?;
    signer.verify(PURPOSE, &[id], tag).then(|| AccountId(Uuid::from_bytes(*id)))
}

/// The path of the storefront's page, which asks before it acts.
pub fn page(token: &str) -> String {
    format!("/unsubscribe#token={token}")
}
