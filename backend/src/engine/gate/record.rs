//! The packed form of a purchase, which `layout.lua` describes. The gate, the queue and passes all
//! carry it: Lua takes fixed-width bytes apart far faster than it parses anything.

use bytes::{Buf, BufMut};
use uuid::Uuid;

use crate::engine::ledger::changes::PurchaseRow;
use crate::engine::ledger::{
    Admission, LossReason, Purchase, PurchaseRequest, PurchaseStatus, Ticket,
};
use crate::types::{
    AccountId, Channel, OrderId, PurchaseId, PurchaseKey, SaleId, Timestamp, VariantId,
};

pub const ID_BYTES: usize = 16;
pub const RECORD_BYTES: usize = 55;
pub const ENTRY_BYTES: usize = ID_BYTES + RECORD_BYTES;

/// A buyer's id and then a record.
pub type Entry = [u8; ENTRY_BYTES];

/// The version of the gate's keys and records. It is in the names of those keys and of their
/// broadcasts, so nodes of two layouts each keep a gate of their own, and both follow the ledger.
/// A change to a record also needs a new format for the queue, and a new purpose for passes.
pub(super) const LAYOUT: &str = "gate1";

/// The byte that says what a record stands for, and so what its detail holds.
#[derive(Clone, Copy, PartialEq, strum::FromRepr)]
#[repr(u8)]
enum Kind {
    Admit = b'A',
    Check = b'C',
    Reserving = b'R',
    Entering = b'E',
    Joining = b'J',
    Waiting = b'W',
    Won = b'O',
    Lost = b'L',
}

/// A request that the gate will admit until its time is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    pub request: PurchaseRequest,
    /// By the gate's clock.
    pub expires_at: Timestamp,
}

/// The fields that every record starts with.
struct Start {
    key: PurchaseKey,
    kind: Kind,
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
        out.put_slice(&[self.kind as u8, self.holds.into(), self.lapsed.into()]);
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
            kind: Kind::from_repr(record.get_u8())?,
            holds: record.get_u8() == 1,
            lapsed: record.get_u8() == 1,
            quantity: record.get_u16().into(),
            variant: VariantId(Uuid::from_u128(record.get_u128())),
        };
        Some((start, record))
    }
}

pub fn pack_pass(pass: &Pass) -> Entry {
    pack_request(&pass.request, Kind::Admit, pass.expires_at.millis())
}

pub fn pack_admission(admission: &Admission) -> Entry {
    pack_request(&admission.request, Kind::Admit, admission.admitted_at.millis())
}

pub(super) fn pack_check(request: &PurchaseRequest) -> Entry {
    pack_request(request, Kind::Check, 0)
}

fn pack_request(request: &PurchaseRequest, kind: Kind, millis: i64) -> Entry {
    let PurchaseRequest { key, buyer, variant, quantity, unit_price, channel, join_line } =
        *request;
    Start { key, kind, holds: true, lapsed: false, quantity, variant }.pack(buyer, |detail| {
        detail.put_i64(unit_price);
        detail.put_slice(&[channel as u8, join_line.into()]);
        detail.put_i64(millis);
    })
}

pub fn unpack_pass(buyer: AccountId, record: &[u8]) -> Option<Pass> {
    unpack_request(buyer, record).map(|(request, expires_at)| Pass { request, expires_at })
}

/// `None` unless `record` is that of a pending purchase.
pub fn unpack_admission(buyer: AccountId, record: &[u8]) -> Option<Admission> {
    unpack_request(buyer, record).map(|(request, admitted_at)| Admission { request, admitted_at })
}

fn unpack_request(buyer: AccountId, record: &[u8]) -> Option<(PurchaseRequest, Timestamp)> {
    let (start, mut detail) = Start::unpack(record)?;
    if !matches!(start.kind, Kind::Admit | Kind::Reserving | Kind::Entering | Kind::Joining) {
        return None;
    }
    let request = PurchaseRequest {
        key: start.key,
        buyer,
        variant: start.variant,
        quantity: Some(start.quantity).filter(|quantity| *quantity > 0)?,
        unit_price: detail.get_i64(),
        channel: Channel::from_repr(detail.get_u8().into())?,
        join_line: detail.get_u8() == 1,
    };
    Some((request, Timestamp::from_millis(detail.get_i64())))
}

/// The admissions in entries laid end to end.
pub fn unpack_admissions(entries: &[u8]) -> impl Iterator<Item = Admission> {
    entries.chunks_exact(ENTRY_BYTES).filter_map(|mut entry| {
        let buyer = AccountId(Uuid::from_u128(entry.get_u128()));
        unpack_admission(buyer, entry)
    })
}

pub(super) fn pack_row(row: &PurchaseRow) -> Entry {
    let kind = match row.status {
        PurchaseStatus::Queued | PurchaseStatus::Waiting => Kind::Waiting,
        PurchaseStatus::Won => Kind::Won,
        PurchaseStatus::Lost => Kind::Lost,
    };
    let PurchaseRow { id: key, variant_id: variant, quantity, holds, lapsed, .. } = *row;
    let start = Start { key, kind, holds, lapsed, quantity, variant };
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
    let (status, order_id, reason) = match start.kind {
        Kind::Waiting => (PurchaseStatus::Waiting, None, None),
        Kind::Won => (PurchaseStatus::Won, Some(OrderId(Uuid::from_u128(detail.get_u128()))), None),
        Kind::Lost => (PurchaseStatus::Lost, None, LossReason::from_repr(detail.get_u8().into())),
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

    const BUYER: &str = "11111111111111111111111111111111";
    const KEY: &str = "22222222222222222222222222222222";
    const VARIANT: &str = "33333333333333333333333333333333";

    fn id<T: std::str::FromStr<Err: std::fmt::Debug>>(digits: &str) -> T {
        digits.parse().unwrap()
    }

    /// Queued messages and passes hold these bytes, so they must never come to mean anything else.
    #[test]
    fn an_admission_has_fixed_bytes() {
        let channels = [
            (Channel::Web, "00"),
            (Channel::Android, "01"),
            (Channel::Ios, "02"),
            (Channel::Api, "03"),
        ];
        for (channel, number) in channels {
            let request = PurchaseRequest {
                key: id(KEY),
                buyer: id(BUYER),
                variant: id(VARIANT),
                quantity: 258,
                unit_price: 4900,
                channel,
                join_line: true,
            };
            let admission = Admission { request, admitted_at: id("2030-01-01T00:00:00Z") };
            let bytes = format!(
                "{BUYER}{KEY}4101000102{VARIANT}0000000000001324{number}01000001b8dac5b400"
            );
            assert_eq!(hex::encode(pack_admission(&admission)), bytes);
            assert_eq!(unpack_admissions(&hex::decode(bytes).unwrap()).next(), Some(admission));
        }
    }

    #[test]
    fn a_decided_purchase_has_fixed_bytes() {
        use LossReason::*;
        use PurchaseStatus::{Lost, Waiting, Won};
        let order = "44444444444444444444444444444444";
        let lost = |reason, number| (Lost, None, Some(reason), None, "4c", format!("{number:02x}"));
        for (status, order_id, reason, ticket, kind, detail) in [
            (Waiting, None, None, Some(Ticket([0x55; 18])), "57", "55".repeat(18)),
            (Won, Some(id(order)), None, None, "4f", order.to_owned()),
            lost(SoldOut, 0),
            lost(BuyerLimitReached, 1),
            lost(NotEligible, 2),
            lost(Ended, 3),
            lost(Withdrawn, 4),
            lost(Excluded, 5),
        ] {
            let row = PurchaseRow {
                id: id(KEY),
                buyer_id: id(BUYER),
                variant_id: id(VARIANT),
                quantity: 2,
                status,
                reason,
                order_id,
                ticket,
                holds: false,
                lapsed: true,
                version: 1,
            };
            let entry = pack_row(&row);
            assert_eq!(
                hex::encode(entry),
                format!("{BUYER}{KEY}{kind}00010002{VARIANT}{detail:0<36}")
            );
            let read = unpack_purchase(SaleId::generate(), &entry[ID_BYTES..], None).unwrap();
            assert_eq!((read.status, read.order_id, read.reason), (status, order_id, reason));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn an_admission_survives_packing(
            ids: [u128; 3], quantity in 1..=1000, unit_price in 0..=1_000_000_000_000i64,
            channel in 0..4usize, join_line: bool, at in 0..1i64 << 45,
        ) {
            let [key, buyer, variant] = ids.map(Uuid::from_u128);
            let request = PurchaseRequest { key: PurchaseKey(key), buyer: AccountId(buyer), variant: VariantId(variant), quantity, unit_price,
                channel: Channel::from_repr(channel).unwrap(), join_line,
            };
            let admission = Admission { request, admitted_at: Timestamp::from_millis(at) };
            prop_assert_eq!(unpack_admissions(&pack_admission(&admission)).collect::<Vec<_>>(), [admission]);
        }

        #[test]
        fn any_bytes_unpack_without_a_panic(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
            prop_assert!(unpack_admissions(&bytes).count() <= bytes.len() / ENTRY_BYTES);
        }
    }
}
