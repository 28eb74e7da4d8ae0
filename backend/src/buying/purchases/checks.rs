//! What a node can refuse a buyer for from its own memory.

use crate::access::Session;
use crate::catalog::sales::{Listing, Sale};
use crate::engine::ledger::{Mode, SaleStatus};
use crate::types::VariantId;
use crate::web::{Code, Problem, Reason, Result};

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
    let most = if terms.mode == Mode::Draw {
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

pub fn check_eligible(sale: &Sale, buyer: &Session) -> Result<()> {
    if buyer.level < sale.terms.min_level {
        let detail =
            format!("This sale is for accounts of level {} and above", sale.terms.min_level);
        Err(Problem::from(Reason::LevelTooLow).detail(detail))
    } else if sale.terms.require_verified && !buyer.verified {
        Err(Reason::NotVerified.into())
    } else {
        Ok(())
    }
}
