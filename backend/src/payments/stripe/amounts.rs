//! Stripe's units and its limits on a charge, as docs.stripe.com/currencies gives them.

use crate::engine::ledger::Terms;
use crate::types::Currency;
use crate::web::{FieldCode, Problem, Result};

/// How many of Stripe's units make how many of ISO 4217's minor units.
fn ratio(currency: &Currency) -> (i64, i64) {
    match currency.code() {
        "ISK" | "UGX" => (100, 1),
        "MGA" => (1, 100),
        _ => (1, 1),
    }
}

pub fn to_stripe(amount: i64, currency: &Currency) -> i64 {
    let (theirs, ours) = ratio(currency);
    amount * theirs / ours
}

pub fn from_stripe(amount: i64, currency: &Currency) -> i64 {
    let (theirs, ours) = ratio(currency);
    amount.saturating_mul(ours) / theirs
}

/// What an amount in minor units must be a multiple of.
pub fn step(currency: &Currency) -> i64 {
    if currency.decimals() == 3 { 10 } else { ratio(currency).1 }
}

/// In minor units. A charge in another currency must reach the minimum of the account's own once
/// converted, which cannot be known here. The figure for CNY is such a conversion, rounded up.
fn minimum(currency: &Currency) -> i64 {
    match currency.code() {
        "GBP" => 30,
        "USD" | "ARS" | "AUD" | "BRL" | "CAD" | "CHF" | "COP" | "EUR" | "IDR" | "ILS" | "INR"
        | "JPY" | "KRW" | "NZD" | "PHP" | "RUB" | "SGD" | "ZAR" => 50,
        "AED" | "MYR" | "PLN" | "RON" => 200,
        "DKK" => 250,
        "NOK" | "SEK" => 300,
        "HKD" | "CNY" => 400,
        "MXN" | "THB" => 1000,
        "CZK" => 1500,
        "HUF" => 17_500,
        _ => 1,
    }
}

/// In minor units.
fn maximum(currency: &Currency) -> i64 {
    let digits = match currency.code() {
        "IDR" | "COP" | "HUF" | "LBP" => 12,
        "JPY" => 10,
        "INR" => 9,
        _ => 8,
    };
    from_stripe(10i64.pow(digits) - 1, currency)
}

pub fn can_charge(total: i64, currency: &Currency) -> bool {
    (minimum(currency)..=maximum(currency)).contains(&total) && total % step(currency) == 0
}

/// Refuses a sale that could make an order whose total Stripe would not charge.
pub fn check_price(terms: &Terms, currency: &Currency) -> Result<()> {
    terms.shipping_fees().enumerate().try_for_each(|(index, fee)| {
        let field = match terms.shipping_rates {
            Some(_) => format!("/shipping_rates/{index}/fee"),
            None => "/shipping_fee".to_owned(),
        };
        check_totals(terms, (&field, fee), currency)
    })
}

fn check_totals(
    terms: &Terms,
    (fee_field, shipping_fee): (&str, i64),
    currency: &Currency,
) -> Result<()> {
    let price = terms.price;
    let (least, most) =
        (price + shipping_fee, price * i64::from(terms.per_buyer_limit) + shipping_fee);
    let money = |amount| format!("{} {currency}", currency.in_major_units(amount));
    let refuse = |field: &str, why: String| {
        Err(Problem::invalid(
            field,
            FieldCode::NotChargeable,
            format!("cannot be charged through Stripe: {why}"),
        ))
    };
    if least == 0 {
        return Ok(());
    }
    for (field, amount) in [("/price", price), (fee_field, shipping_fee)] {
        if amount % step(currency) != 0 {
            return refuse(field, format!("it must be a multiple of {}", money(step(currency))));
        }
    }
    if least < minimum(currency) {
        return refuse(
            "/price",
            format!("an order must come to at least {}", money(minimum(currency))),
        );
    }
    if most > maximum(currency) {
        return refuse(
            "/price",
            format!("an order must come to at most {}", money(maximum(currency))),
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_major_units_are_what_stripe_documents() {
        for (code, theirs) in [
            ("USD", 500),
            ("JPY", 5),
            ("KRW", 5),
            ("ISK", 500),
            ("UGX", 500),
            ("MGA", 5),
            ("HUF", 500),
            ("KWD", 5000),
        ] {
            let currency: Currency = code.parse().unwrap();
            let ours = 5 * 10i64.pow(currency.decimals().into());
            assert_eq!(
                (to_stripe(ours, &currency), from_stripe(theirs, &currency)),
                (theirs, ours),
                "{code}"
            );
        }
    }
}
