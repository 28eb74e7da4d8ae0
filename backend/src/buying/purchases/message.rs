//! One message of the queue. It carries a whole batch of admissions: a format byte, and then for
//! each its sale's id and its entry.

use uuid::Uuid;

use crate::engine::gate::record;
use crate::engine::ledger::Admission;
use crate::types::SaleId;

const FORMAT: u8 = 1;
const ITEM_BYTES: usize = record::ID_BYTES + record::ENTRY_BYTES;

pub enum Message {
    Admissions(Vec<(SaleId, Admission)>),
    /// Written by a later release, and left for a worker of that release.
    Newer,
    Malformed,
}

impl Message {
    pub fn pack(admissions: &[(SaleId, Admission)]) -> Vec<u8> {
        let mut payload = Vec::with_capacity(1 + admissions.len() * ITEM_BYTES);
        payload.push(FORMAT);
        for (sale, admission) in admissions {
            payload.extend(sale.0.as_bytes());
            payload.extend(record::pack_admission(admission));
        }
        payload
    }

    pub fn parse(payload: &[u8]) -> Self {
        let unpack = |item: &[u8]| {
            let (sale, entry) = item.split_first_chunk()?;
            Some((SaleId(Uuid::from_bytes(*sale)), record::unpack_admissions(entry).next()?))
        };
        match payload.split_first() {
            Some((&FORMAT, items)) => {
                let admissions: Option<_> = items.chunks(ITEM_BYTES).map(unpack).collect();
                admissions.map_or(Self::Malformed, Self::Admissions)
            }
            // Formats stay below the printable characters, so stray text is not taken for one.
            Some((format, _)) if (FORMAT..b' ').contains(format) => Self::Newer,
            _ => Self::Malformed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::ledger::PurchaseRequest;
    use crate::types::{AccountId, Channel, PurchaseKey, Timestamp, VariantId};

    #[test]
    fn a_message_is_read_whole_or_not_at_all() {
        let admissions = [1, 2, 3].map(|quantity| {
            let request = PurchaseRequest {
                key: PurchaseKey::generate(),
                buyer: AccountId::generate(),
                variant: VariantId::generate(),
                quantity,
                unit_price: 999,
                channel: Channel::Ios,
                join_line: false,
            };
            (SaleId::generate(), Admission { request, admitted_at: Timestamp::now() })
        });
        let payload = Message::pack(&admissions);
        assert!(
            matches!(Message::parse(&payload), Message::Admissions(read) if read == admissions)
        );
        assert!(matches!(Message::parse(&payload[..payload.len() - 1]), Message::Malformed));
        assert!(matches!(Message::parse(b"stray text"), Message::Malformed));
        assert!(matches!(Message::parse(&[FORMAT + 1, 0]), Message::Newer));
    }
}
