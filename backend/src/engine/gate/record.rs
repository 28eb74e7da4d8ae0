//! The packed form of a purchase, which `layout.lua` describes. The gate, the queue and passes all
//! carry it: Lua takes fixed-width bytes apart far faster than it parses anything.

use bytes::{Buf, BufMut};
use uuid::Uuid;

use crate::engine::ledger::changes::PurchaseRow;
use crate::engine::ledger::{Admission, LossReason, Purchase, PurchaseStatus, Ticket};
use crate::types::{
    AccountId, Channel, OrderId, PurchaseId, PurchaseKey, SaleId, Timestamp, VariantId,
};

pub const ID_BYTES: usize = 16;
pub const RECORD_BYTES: usize = 55;
pub const ENTRY_BYTES: usize = ID_BYTES + RECORD_BYTES;

/// A buyer's id and then a record.
pub type Entry = [u8; ENTRY_BYTES];

const ADMIT: u8 = b'A';
pub(super) const CHECK: u8 = b'C';

/// The fields that every record starts with.
struct Start {
    key: PurchaseKey,
    status: u8,
    holds: bool,
    lapsed: bool,
    quantity: i32,
    variant: VariantId,
}

impl Start {
    fn pack(&self, buyer: AccountId, detail: impl FnOnce(&mut &mut [u8])) -> Entry {
        let mut entry = [0; ENTRY_BYTES];
        let mut out = &mut entry[..];
        out.put_slice(buyer.0.as_bytes());
        out.put_slice(self.key.0.as_bytes());
        out.put_slice(&[self.status, self.holds.into(), self.lapsed.into()]);
        out.put_u16(self.quantity as u16);
        out.put_slice(self.variant.0.as_bytes());
        detail(&mut out);
        entry
    }

    /// Also returns the record's detail.
    fn unpack(mut record: &[u8]) -> Option<(Self, &[u8])> {
        if record.len() != RECORD_BYTES {
            return None;
        }
        let start = Self {
            key: PurchaseKey(Uuid::from_u128(record.get_u128())),
            status: record.get_u8(),
            holds: record.get_u8() == 1,
            lapsed: record.get_u8() == 1,
            quantity: record.get_u16().into(),
            variant: VariantId(Uuid::from_u128(record.get_u128())),
        };
        Some((start, record))
    }
}

pub fn pack_admission(admission: &Admission) -> Entry {
    pack_attempt(admission, ADMIT)
}

pub(super) fn pack_attempt(admission: &Admission, status: u8) -> Entry {
    let Admission { key, buyer, variant, quantity, unit_price, channel, join_line, at } =
        *admission;
    Start { key, status, holds: true, lapsed: false, quantity, variant }.pack(buyer, |detail| {
        detail.put_i64(unit_price);
        detail.put_slice(&[channel as u8, join_line.into()]);
        detail.put_i64(at.millis());
    })
}

/// `None` unless `record` is that of a pending purchase.
pub fn unpack_admission(buyer: AccountId, record: &[u8]) -> Option<Admission> {
    let (start, mut detail) =
        Start::unpack(record).filter(|(start, _)| b"AREJ".contains(&start.status))?;
    Some(Admission {
        key: start.key,
        buyer,
        variant: start.variant,
        quantity: Some(start.quantity).filter(|quantity| *quantity > 0)?,
        unit_price: detail.get_i64(),
        channel: Channel::from_repr(detail.get_u8().into())?,
        join_line: detail.get_u8() == 1,
        at: Timestamp::from_millis(detail.get_i64()),
    })
}

/// The admissions in entries laid end to end.
pub fn unpack_admissions(entries: &[u8]) -> impl Iterator<Item = Admission> {
    entries.chunks_exact(ENTRY_BYTES).filter_map(|mut entry| {
        let buyer = AccountId(Uuid::from_u128(entry.get_u128()));
        unpack_admission(buyer, entry)
    })
}

pub(super) fn pack_row(row: &PurchaseRow) -> Entry {
    let status = match row.status {
        PurchaseStatus::Queued | PurchaseStatus::Waiting => b'W',
        PurchaseStatus::Won => b'O',
        PurchaseStatus::Lost => b'L',
    };
    let PurchaseRow { id: key, variant_id: variant, quantity, holds, lapsed, .. } = *row;
    let start = Start { key, status, holds, lapsed, quantity, variant };
    start.pack(row.buyer_id, |detail| match (row.order_id, row.reason, row.ticket) {
        (Some(order), ..) => detail.put_slice(order.0.as_bytes()),
        (_, Some(reason), _) => detail.put_u8(reason as u8),
        (.., Some(Ticket(ticket))) => detail.put_slice(&ticket),
        _ => {}
    })
}

pub(super) fn unpack_purchase(
    sale: SaleId,
    record: &[u8],
    position: Option<u32>,
) -> Option<Purchase> {
    let (start, mut detail) = Start::unpack(record)?;
    let (status, order_id, reason) = match start.status {
        b'W' => (PurchaseStatus::Waiting, None, None),
        b'O' => (PurchaseStatus::Won, Some(OrderId(Uuid::from_u128(detail.get_u128()))), None),
        b'L' => (PurchaseStatus::Lost, None, LossReason::from_repr(detail.get_u8().into())),
        _ => (PurchaseStatus::Queued, None, None),
    };
    Some(Purchase {
        id: PurchaseId { sale, key: start.key },
        sale_id: sale,
        variant_id: start.variant,
        quantity: start.quantity,
        status,
        order_id,
        reason,
        position,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn an_admission_survives_packing(
            ids: [u128; 3], quantity in 1..=1000, unit_price in 0..=1_000_000_000_000i64,
            channel in 0..4usize, join_line: bool, at in 0..1i64 << 45,
        ) {
            let [key, buyer, variant] = ids.map(Uuid::from_u128);
            let admission = Admission {
                key: PurchaseKey(key), buyer: AccountId(buyer), variant: VariantId(variant), quantity, unit_price,
                channel: Channel::from_repr(channel).unwrap(), join_line, at: Timestamp::from_millis(at),
            };
            prop_assert_eq!(unpack_admissions(&pack_admission(&admission)).collect::<Vec<_>>(), [admission]);
        }

        #[test]
        fn any_bytes_unpack_without_a_panic(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
            prop_assert!(unpack_admissions(&bytes).count() <= bytes.len() / ENTRY_BYTES);
        }
    }
}
