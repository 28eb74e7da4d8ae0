//! Who gets a unit. These rules do no I/O; `gate/admit.lua` applies a copy of them ahead of time,
//! and both are tested on `tests/cases/admission.json`.

use sha2::{Digest, Sha256};

use super::{Admission, LossReason, Mode};
use crate::types::{PurchaseId, Timestamp};

/// A buyer with this many expired or cancelled orders in a sale gets no other.
pub const MAX_LAPSES: i32 = 2;

/// What the rules need of a sale.
#[derive(Clone, Debug)]
pub struct Rules {
    pub per_buyer_limit: i32,
    pub mode: Mode,
    pub waiting_list: bool,
    pub draw_at: Option<Timestamp>,
    pub drawn: bool,
    pub line_due: bool,
    pub line_closed: bool,
}

/// What a buyer already has in a sale.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holdings {
    pub units: i32,
    pub lapses: i32,
    /// The merchant has shut one of their purchases out, and so them.
    pub excluded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Win,
    /// Wait at a drawn place.
    Enter,
    /// Wait behind everyone.
    Join,
    Lose(LossReason),
}

impl Rules {
    pub fn awaits_draw(&self) -> bool {
        self.mode.is_drawn() && !self.drawn
    }

    pub fn allows(&self, holdings: Holdings, quantity: i32) -> bool {
        holdings.units + quantity <= self.per_buyer_limit
            && holdings.lapses < MAX_LAPSES
            && !holdings.excluded
    }

    /// The window and the pause are not looked at: the gate judged those, once, on admission.
    pub fn decide(&self, admission: &Admission, holdings: Holdings, free: i32) -> Decision {
        let request = &admission.request;
        if holdings.excluded {
            return Decision::Lose(LossReason::Excluded);
        }
        if !self.allows(holdings, request.quantity) || self.awaits_draw() && holdings.units > 0 {
            return Decision::Lose(LossReason::BuyerLimitReached);
        }
        if !self.awaits_draw() && request.quantity <= free {
            return Decision::Win;
        }
        if !self.waiting_list
            || !(request.join_line || self.mode == Mode::Draw || self.awaits_draw())
        {
            Decision::Lose(LossReason::SoldOut)
        } else if self.line_closed {
            Decision::Lose(LossReason::Ended)
        } else if self.awaits_draw()
            && self.draw_at.is_some_and(|draw_at| admission.admitted_at < draw_at)
        {
            Decision::Enter
        } else {
            Decision::Join
        }
    }
}

/// A place in a line. Tickets ascend bytewise, and every drawn one comes before every other.
///
/// An entry gets its drawn ticket as it enters, from the seed that is still secret. The line is
/// thus always in order, and the draw itself only has to open it and reveal the seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct Ticket(pub [u8; Ticket::BYTES]);

impl Ticket {
    pub const BYTES: usize = 18;

    pub fn drawn(seed: &str, purchase: PurchaseId) -> Self {
        let digest = Sha256::digest(format!("{seed}:{purchase}"));
        let mut bytes = [0; Self::BYTES];
        bytes[1..].copy_from_slice(&digest[..Self::BYTES - 1]);
        Self(bytes)
    }

    pub fn is_drawn(&self) -> bool {
        self.0[0] == 0
    }

    pub fn on_arrival(sale_version: i64, place_in_batch: usize) -> Self {
        let mut bytes = [1; Self::BYTES];
        bytes[1..9].copy_from_slice(&sale_version.to_be_bytes());
        bytes[9..17].copy_from_slice(&(place_in_batch as u64).to_be_bytes());
        Self(bytes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use strum::VariantArray;
    use uuid::Uuid;

    use super::*;
    use crate::engine::ledger::PurchaseRequest;
    use crate::types::{AccountId, Channel, PurchaseKey, SaleId, VariantId};

    fn admission(quantity: i32, join_line: bool, at: i64) -> Admission {
        let request = PurchaseRequest {
            key: PurchaseKey::generate(),
            buyer: AccountId::generate(),
            variant: VariantId::generate(),
            quantity,
            unit_price: 1,
            channel: Channel::Api,
            join_line,
        };
        Admission { request, admitted_at: Timestamp::from_millis(at) }
    }

    prop_compose! {
        fn rules()(limit in 1..5, mode in prop::sample::select(Mode::VARIANTS), flags: [bool; 4]) -> Rules {
            let draw = mode.is_drawn();
            let [waiting_list, drawn, line_due, line_closed] = flags;
            Rules {
                per_buyer_limit: limit,
                mode,
                waiting_list: waiting_list || draw,
                draw_at: draw.then(|| Timestamp::from_millis(5)),
                drawn: draw && drawn,
                line_due,
                line_closed,
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..Default::default() })]

        #[test]
        fn a_decision_keeps_the_promises(
            rules in rules(), quantity in 1..5, join: bool, at in 0..10i64,
            units in 0..4, lapses in 0..3, free in 0..5, excluded in prop::bool::weighted(0.1),
        ) {
            let decision = rules.decide(&admission(quantity, join, at), Holdings { units, lapses, excluded }, free);
            let within_limit = units + quantity <= rules.per_buyer_limit && lapses < 2 && !excluded;
            let open_to_newcomers = rules.mode == Mode::FirstCome || rules.drawn;
            prop_assert_eq!(decision == Decision::Win, within_limit && open_to_newcomers && quantity <= free);
            if matches!(decision, Decision::Enter | Decision::Join) {
                prop_assert!(within_limit && rules.waiting_list && !rules.line_closed);
            }
            if decision == Decision::Enter {
                prop_assert!(units == 0 && at < 5 && !rules.drawn);
            }
        }
    }

    #[test]
    fn the_first_and_the_last_tenth_of_entries_win_equally_often() {
        let sale = SaleId(Uuid::from_u128(1));
        let mut random = fastrand::Rng::with_seed(7);
        let (mut first, mut last) = (0i32, 0i32);
        for _ in 0..1000 {
            let seed = format!("{:032x}", random.u128(..));
            // Keys grow with the time of entry, as real ones do.
            let id =
                |entry: u128| PurchaseId { sale, key: PurchaseKey(Uuid::from_u128(entry << 80)) };
            let mut entries: Vec<u128> = (0..100).collect();
            entries.sort_by_cached_key(|entry| Ticket::drawn(&seed, id(*entry)));
            first += entries[..10].iter().filter(|entry| **entry < 10).count() as i32;
            last += entries[..10].iter().filter(|entry| **entry >= 90).count() as i32;
        }
        // Each expects 1,000 wins, with a standard deviation of 29.
        assert!((first - 1000).abs() < 90 && (last - 1000).abs() < 90, "{first} and {last}");
    }

    #[test]
    fn arrivals_line_up_in_order_behind_every_entry() {
        let entry = PurchaseId { sale: SaleId::generate(), key: PurchaseKey::generate() };
        let line =
            [Ticket::drawn("seed", entry), Ticket::on_arrival(1, 999), Ticket::on_arrival(256, 0)];
        assert!(line.is_sorted());
    }
}
