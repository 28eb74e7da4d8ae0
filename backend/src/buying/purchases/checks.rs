//! What a node can refuse a buyer for from its own memory.

use crate::catalog::sales::{Availability, Listing, Sale};
use crate::engine::ledger::{Mode, SaleStatus};
use crate::types::VariantId;
use crate::web::{Code, Reason, Result};

pub fn check_any_stock(listing: &Listing, join_line: bool) -> Result<()> {
    let sold_out = listing.stock_is_fresh && !join_line && listing.sale.available == 0;
    if sold_out { Err(Code::SoldOut.into()) } else { Ok(()) }
}

/// The variant asked for, unless this node already knows that the request cannot be met.
pub fn choose(
    listing: &Listing,
    variant: Option<VariantId>,
    quantity: i32,
    join_line: bool,
) -> Result<VariantId> {
    check_any_stock(listing, join_line)?;
    let (terms, variant) = (&listing.sale.terms, listing.sale.variant(variant)?);
    // A waiter may be served by units that come back or are added, but a draw has only its stock.
    let most = if terms.mode == Mode::Draw || listing.sale.awaits_draw() {
        variant.total_stock
    } else if listing.stock_is_fresh && !join_line {
        variant.available
    } else {
        i32::MAX
    };
    if most == 0 {
        Err(Code::SoldOut.into())
    } else if quantity > terms.per_buyer_limit {
        Err(Reason::OverLimit.into())
    } else if quantity > most {
        Err(Code::InsufficientStock.into())
    } else {
        Ok(variant.id)
    }
}

pub fn check_open(status: SaleStatus) -> Result<(), Code> {
    match status {
        SaleStatus::Draft => Err(Code::NotFound),
        SaleStatus::Upcoming => Err(Code::NotStarted),
        SaleStatus::Live => Ok(()),
        SaleStatus::Paused => Err(Code::Paused),
        SaleStatus::Ended => Err(Code::Ended),
    }
}

/// Whether a request waits in line if it finds no units. `asked` is its `join_line`.
pub fn joins_line(sale: &Sale, variant: Option<VariantId>, asked: Option<bool>) -> Result<bool> {
    Ok(match sale.terms.mode {
        Mode::FirstCome => sale.terms.waiting_list && asked == Some(true),
        Mode::Draw => true,
        Mode::FairStart => {
            // A latecomer goes behind those who wait, as long as some unit may still come back.
            let variant = sale.variant(variant)?;
            let has_hope = variant.waiters > 0 && variant.availability != Availability::SoldOut;
            sale.awaits_draw() || asked.unwrap_or(has_hope)
        }
    })
}
