//! Order numbers: ten digits to read over the phone, such as 48271-93056.
//!
//! PostgreSQL gives each order a serial, and the number is that serial enciphered with a secret key.
//! The cipher is a permutation, so numbers are unique without being stored, and a search deciphers
//! one to find its order. Without the key, no set of numbers says how many orders lie between them.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use siphasher::sip::SipHasher24;
use sqlx::{PgConnection, PgExecutor};
use uuid::Uuid;

use crate::types::wire::string_on_the_wire;
use crate::types::{OrderId, typed};

/// The first half never starts with a zero, so a spreadsheet neither drops one nor sees a date.
const LEAST_FIRST_HALF: u64 = 10_000;
/// How many values each half can have.
const HALVES: [u64; 2] = [90_000, 100_000];
/// As many as FF1 has, which is the standard cipher of this construction.
const ROUNDS: u8 = 10;

/// Each half is counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OrderNumber([u64; 2]);

impl fmt::Display for OrderNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{:05}", LEAST_FIRST_HALF + self.0[0], self.0[1])
    }
}

impl FromStr for OrderNumber {
    type Err = &'static str;

    /// Takes any digits and grouping, and a label such as `#`, `No.` or `订单号：` before them.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let folded = typed::fold(text);
        let (label, rest) = folded.split_at(folded.find(char::is_numeric).unwrap_or(0));
        // Letters that run into the digits belong to a tracking number or a SKU. `№` folds to `no`.
        let is_code =
            label.ends_with(|sign: char| sign.is_ascii_alphabetic()) && !label.ends_with("no");
        let digits = typed::digits(rest).filter(|digits| digits.len() == 10 && !is_code);
        let halves = digits.and_then(|digits| {
            let whole: u64 = digits.parse().ok()?;
            Some([(whole / HALVES[1]).checked_sub(LEAST_FIRST_HALF)?, whole % HALVES[1]])
        });
        halves.map(Self).ok_or("is not an order number, which has ten digits")
    }
}

string_on_the_wire!(OrderNumber, "order-number");

/// A Feistel cipher on the two halves of a number. It must not change, since buyers hold its numbers.
pub(super) struct Numbering(SipHasher24);

impl Numbering {
    pub fn new(key: Uuid) -> Self {
        Self(SipHasher24::new_with_key(key.as_bytes()))
    }

    pub async fn of_shop(db: impl PgExecutor<'_>) -> sqlx::Result<Self> {
        sqlx::query_scalar!("select key from order_number_key").fetch_one(db).await.map(Self::new)
    }

    pub fn number(&self, serial: i64) -> OrderNumber {
        let serial = serial.unsigned_abs();
        let mut halves = [serial / HALVES[1], serial % HALVES[1]];
        for round in 0..ROUNDS {
            let (half, step) = self.step(round, halves);
            halves[half] = (halves[half] + step) % HALVES[half];
        }
        OrderNumber(halves)
    }

    pub fn serial(&self, OrderNumber(mut halves): OrderNumber) -> i64 {
        for round in (0..ROUNDS).rev() {
            let (half, step) = self.step(round, halves);
            halves[half] = (halves[half] + HALVES[half] - step) % HALVES[half];
        }
        (halves[0] * HALVES[1] + halves[1]) as i64
    }

    /// The half that a round changes, and by how much. The amount depends only on the other half.
    fn step(&self, round: u8, halves: [u64; 2]) -> (usize, u64) {
        let half = usize::from(round % 2);
        let input = halves[1 - half] << 8 | u64::from(round);
        (half, self.0.hash(&input.to_le_bytes()) % HALVES[half])
    }
}

/// The orders that have these numbers.
pub async fn ids_of_numbers(
    db: &mut PgConnection,
    numbers: &[OrderNumber],
) -> sqlx::Result<HashMap<OrderNumber, OrderId>> {
    let numbering = Numbering::of_shop(&mut *db).await?;
    let serials: Vec<_> = numbers.iter().map(|number| numbering.serial(*number)).collect();
    let orders = sqlx::query!("select id, serial from orders where serial = any($1)", &serials)
        .fetch_all(db)
        .await?;
    Ok(orders.into_iter().map(|order| (numbering.number(order.serial), order.id)).collect())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_serial_has_a_number_of_its_own_that_leads_back_to_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let numbering = Numbering::new(Uuid::from_u128(random.u128(..)));
        let anywhere = std::iter::repeat_with(|| random.i64(1..9_000_000_000)).take(5000);
        for serial in (1..5000).chain([8_999_999_999]).chain(anywhere) {
            let shown = numbering.number(serial).to_string();
            assert_eq!((shown.len(), numbering.serial(shown.parse().unwrap())), (11, serial));
        }
    }

    #[test]
    fn neighbouring_orders_have_unrelated_numbers() {
        let numbering = Numbering::new(Uuid::from_u128(7));
        let numbers = (1..=2000).map(|serial| numbering.number(serial).0).collect_vec();
        for half in 0..2 {
            let rises = numbers.windows(2).filter(|pair| pair[0][half] < pair[1][half]).count();
            assert!((900..1100).contains(&rises), "{rises}");
        }
        assert_ne!(Numbering::new(Uuid::from_u128(8)).number(1).0, numbers[0]);
    }

    #[test]
    fn the_cipher_does_not_change() {
        assert_eq!(Numbering::new(Uuid::from_u128(7)).number(1).to_string(), "15183-09664");
    }

    #[test]
    fn a_number_is_read_however_it_is_typed() {
        for typed in [
            "4827193056",
            " 482 719 3056 ",
            "#48271–93056",
            "４８２７１－９３０５６",
            "Order No. 48271-93056.",
            "№4827193056",
            "订单号：48271ー93056",
            "'48271-93056",
        ] {
            assert_eq!(typed.parse::<OrderNumber>().unwrap().to_string(), "48271-93056", "{typed}");
        }
        for other in ["", "order", "48271-9305", "48271-930561", "08271-93056", "SF4827193056"] {
            assert!(other.parse::<OrderNumber>().is_err(), "{other}");
        }
    }
}
