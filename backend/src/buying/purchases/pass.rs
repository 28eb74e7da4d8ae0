//! A pass is a signed request for a purchase. Issuing one stores nothing, and since it
//! fixes the purchase's key, no number of uses can make two.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

pub use crate::engine::gate::Pass;
use crate::engine::gate::record::{self, ID_BYTES, RECORD_BYTES};
use crate::infra::signer::Signer;
use crate::types::{AccountId, SaleId};

pub const LIFETIME: Duration = Duration::from_secs(60);
const PURPOSE: &str = "pass 1";

/// The sale and the buyer are signed but not carried: the request that uses the pass names both.
pub fn seal(signer: &Signer, sale: SaleId, pass: &Pass) -> String {
    let entry = record::pack_pass(pass);
    let (buyer, record) = entry.split_at(ID_BYTES);
    let tag = signer.sign(PURPOSE, &[sale.0.as_bytes(), buyer, record]);
    BASE64_URL_SAFE_NO_PAD.encode([record, &tag].concat())
}

/// An expired pass opens too, so that a late retry can still find its purchase.
pub fn open(signer: &Signer, sale: SaleId, buyer: AccountId, pass: &str) -> Option<Pass> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(pass).ok()?;
    let (record, tag) = bytes.split_at_checked(RECORD_BYTES)?;
    signer.verify(PURPOSE, &[sale.0.as_bytes(), buyer.0.as_bytes(), record], tag).then_some(())?;
    record::unpack_pass(buyer, record)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::ledger::PurchaseRequest;
    use crate::types::{Channel, PurchaseKey, Timestamp, VariantId};

    #[test]
    fn a_pass_opens_only_unchanged_for_its_own_buyer_sale_and_shop() {
        let (signer, sale) = (Signer::new(b"key").unwrap(), SaleId::generate());
        let request = PurchaseRequest {
            key: PurchaseKey::generate(),
            buyer: AccountId::generate(),
            variant: VariantId::generate(),
            quantity: 2,
            unit_price: 999,
            channel: Channel::Ios,
            join_line: false,
        };
        let sealed = Pass { request, expires_at: Timestamp::now() };
        let (pass, buyer) = (seal(&signer, sale, &sealed), request.buyer);
        assert_eq!(open(&signer, sale, buyer, &pass), Some(sealed));
        assert_eq!(open(&signer, sale, AccountId::generate(), &pass), None);
        assert_eq!(open(&signer, SaleId::generate(), buyer, &pass), None);
        assert_eq!(open(&Signer::new(b"other").unwrap(), sale, buyer, &pass), None);
        for at in 0..pass.len() {
            let other = if &pass[at..=at] == "A" { "Q" } else { "A" };
            let altered = format!("{}{other}{}", &pass[..at], &pass[at + 1..]);
            assert_eq!(open(&signer, sale, buyer, &altered), None);
            assert_eq!(open(&signer, sale, buyer, &pass[..at]), None);
        }
    }
}
