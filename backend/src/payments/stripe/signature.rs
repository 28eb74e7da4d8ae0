//! Checking the `Stripe-Signature` header.

use hmac::{Hmac, Mac};
use sha2::Sha256;

use crate::types::Timestamp;

const TOLERANCE_SECONDS: u64 = 300;

/// The header is `t=<seconds>` and, while a secret is being rolled, several `v1=<hex>`.
pub fn is_genuine(key: &Hmac<Sha256>, header: &str, body: &[u8], now: Timestamp) -> bool {
    let values = |name: &'static str| {
        header.split(',').filter_map(move |part| part.trim().strip_prefix(name))
    };
    let Some(signed_at) = values("t=").next() else { return false };
    let recent =
        signed_at.parse().is_ok_and(|at| now.0.timestamp().abs_diff(at) <= TOLERANCE_SECONDS);
    let mac = key.clone().chain_update(signed_at).chain_update(".").chain_update(body);
    recent && values("v1=").flat_map(hex::decode).any(|tag| mac.clone().verify_slice(&tag).is_ok())
}
